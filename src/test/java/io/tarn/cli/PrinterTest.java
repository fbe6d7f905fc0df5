package io.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.SyntaxError;
import io.tarn.ir.result.Rows;
import io.tarn.ir.type.Type;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PrinterTest {
  private static final List<Type.Field> COLUMNS =
      List.of(new Type.Field("price", new Type.Decimal(9, 2)), new Type.Field("note", Type.STRING));

  private static final List<Object[]> ROWS =
      List.of(
          new Object[] {new BigDecimal("1.50"), ""},
          new Object[] {null, "a,\"b\"\nc"},
          new Object[] {new BigDecimal("-100.00"), null});

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  private Printer printer(Format format) {
    return new Printer(
        new Screen(Invocation.surroundings(Path.of(""), "", out, err)), format, Dialect.TSQL);
  }

  private String printed() {
    return out.toString(StandardCharsets.UTF_8);
  }

  private String twoResults(Format format) {
    Printer printer = printer(format);
    printer.resultSet(COLUMNS, Rows.of(ROWS));
    printer.resultSet(COLUMNS, Rows.of(List.of()));
    return printed();
  }

  @Test
  void csvTellsNullFromEmptyText() {
    assertThat(twoResults(Format.CSV))
        .isEqualTo("price,note\n1.50,\"\"\n,\"a,\"\"b\"\"\nc\"\n-100.00,\n\nprice,note\n");
  }

  @Test
  void jsonHasALineForEachResult() {
    assertThat(twoResults(Format.JSON))
        .isEqualTo(
            """
            {"columns":["price","note"],"rows":[[1.50,""],[null,"a,\\"b\\"\\nc"],[-100.00,null]]}
            {"columns":["price","note"],"rows":[]}
            """);
  }

  @Test
  void aTableAlignsItsColumns() {
    assertThat(twoResults(Format.TABLE))
        .isEqualTo(
            """
              price | note
            --------+------
               1.50 |\s
               NULL | a,"b"
                    | c
            -100.00 | NULL

            price | note
            ------+-----
            """);
  }

  @Test
  void aTableKnowsWideCharactersAndDisarmsControlOnes() {
    printer(Format.TABLE)
        .resultSet(
            List.of(new Type.Field("a", Type.STRING), new Type.Field("b", Type.STRING)),
            Rows.of(List.<Object[]>of(new Object[] {"湖水", "\033[2J"})));
    assertThat(printed()).isEqualTo("a    | b\n-----+-----\n湖水 | ␛[2J\n");
  }

  @Test
  void jsonWritesEachKindOfValue() {
    Type.Row row = new Type.Row(List.of(new Type.Field("id", Type.Int.INT32)));
    List<Type> types =
        List.of(
            Type.Simple.BIT,
            Type.Simple.BOOLEAN,
            Type.Simple.NUMBER,
            Type.Simple.DOUBLE,
            Type.Simple.DOUBLE,
            Type.Simple.REAL,
            Type.Simple.DATETIME,
            new Type.TimestampWithOffset(6),
            new Type.Binary(2, true),
            new Type.Array(row));
    Object[] values = {
      true,
      true,
      new BigDecimal("100.500"),
      1.5e20,
      Double.NaN,
      0.1f,
      LocalDateTime.parse("2024-02-29T13:05"),
      OffsetDateTime.parse("2024-02-29T13:05:00.25Z"),
      new byte[] {10, -1},
      List.of(List.of(7L))
    };
    printer(Format.JSON)
        .resultSet(
            types.stream().map(type -> new Type.Field("", type)).toList(),
            Rows.of(List.<Object[]>of(values)));
    assertThat(printed())
        .endsWith(
            """
            [[1,true,100.500,1.5e+20,"NaN",0.1,"2024-02-29 13:05:00","2024-02-29 13:05:00.25+00:00","0x0AFF",[{"id":7}]]]}
            """);
  }

  @ParameterizedTest
  @EnumSource
  void rowsArePrintedBeforeTheLastIsRead(Format format) {
    Rows rows = rowsThen(20_000, () -> assertThat(out.size()).isGreaterThan(100_000));
    printer(format).resultSet(COLUMNS, rows);
    assertThat(printed().split("1\\.50", -1)).hasSize(20_001);
  }

  @Test
  void aFailureLeavesWholeLinesOrNothing() {
    Runnable fail =
        () -> {
          throw GeneralError.CANCELLED.error();
        };
    assertThatThrownBy(() -> printer(Format.JSON).resultSet(COLUMNS, rowsThen(0, fail)))
        .isInstanceOf(SqlException.class);
    assertThat(printed()).isEmpty();
    assertThatThrownBy(() -> printer(Format.JSON).resultSet(COLUMNS, rowsThen(1, fail)))
        .isInstanceOf(SqlException.class);
    assertThat(printed()).endsWith("[[1.50,\"\"]]}\n");
  }

  @Test
  void anErrorShowsItsPlaceItsCallersAndItsFix() {
    Source routine = new Source("load.sql", "BEGIN\n\tSELECT x y z\nEND", 9);
    printer(Format.TABLE)
        .error(
            SyntaxError.SYNTAX
                .error("z")
                .at(routine.at(routine.text().indexOf('z')))
                .inRoutine("dbo.load")
                .calledFrom(new Source("nightly.sql", "EXEC load").at(0))
                .withHint("Add a comma."));
    assertThat(err.toString(StandardCharsets.UTF_8))
        .isEqualTo(
            """
            load.sql:10:13: error 102: Incorrect syntax near 'z'.
              10 |  SELECT x y z
                 |             ^
              in dbo.load
              called from nightly.sql:1:1
              hint: Add a comma.
            """);
  }

  @Test
  void anErrorStaysShortOnALongLineAndADeepStack() {
    Source source = new Source("long.sql", "x".repeat(100_000));
    SqlException error = SyntaxError.SYNTAX.error("x").at(source.at(50_000));
    IntStream.range(0, 1000).forEach(i -> error.calledFrom(source.at(i)));
    assertThat(ErrorReport.of(error, Dialect.LPSQL))
        .startsWith("long.sql:1:50001: error 42601")
        .contains("... 984 more calls")
        .endsWith("called from long.sql:1:1000")
        .hasSizeLessThan(1000);
  }

  private static Rows rowsThen(int count, Runnable atEnd) {
    return new Rows() {
      private int read;

      @Override
      public boolean next() {
        if (read == count) {
          atEnd.run();
        }
        return read++ < count;
      }

      @Override
      public Object get(int column) {
        return ROWS.getFirst()[column];
      }

      @Override
      public void close() {}
    };
  }
}
