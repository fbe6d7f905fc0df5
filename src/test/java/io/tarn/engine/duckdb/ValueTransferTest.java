package io.tarn.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.engine.WrittenFile;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.TableFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Relation;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Variant;
import io.tarn.lake.Outbox;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Every type keeps its values on each way into and out of DuckDB. */
class ValueTransferTest extends EngineFixture {
  private static final List<Expr> SAMPLES =
      List.of(
          new Expr.Constant(255L, Type.Int.UINT8),
          new Expr.Constant(-128L, Type.Int.INT8),
          new Expr.Constant((long) Integer.MIN_VALUE, INT),
          Expr.bigint(Long.MIN_VALUE),
          new Expr.Constant(true, Type.Simple.BIT),
          new Expr.Constant(1.1f, Type.Simple.REAL),
          new Expr.Constant(4.9e-324, Type.Simple.DOUBLE),
          new Expr.Constant(new BigDecimal("-0.50"), new Type.Decimal(2, 2)),
          new Expr.Constant(
              new BigDecimal("-" + "9".repeat(28) + ".0123456789"), new Type.Decimal(38, 10)),
          new Expr.Constant(BigDecimal.valueOf(Long.MIN_VALUE, 2), new Type.Decimal(19, 2)),
          new Expr.Constant(new BigDecimal("92233720368547758.08"), new Type.Decimal(19, 2)),
          new Expr.Constant(new BigDecimal("-92233720368547758.09"), new Type.Decimal(19, 2)),
          Expr.string("twelve bytes"),
          Expr.string("twelve bytés"),
          new Expr.Constant(new BigDecimal("12.3400"), Type.Money.MONEY),
          Expr.string("it's {0} \0 \\ \"é\" \u00a0 😀 ? $1 --"),
          Expr.string(""),
          new Expr.Constant(new byte[] {0, -1, 39}, new Type.Binary(3, false)),
          new Expr.Constant(new byte[0], new Type.Binary(3, false)),
          new Expr.Constant(new UUID(-1, 5), Type.Simple.UUID),
          new Expr.Constant(LocalDate.of(1, 1, 1), Type.Simple.DATE),
          new Expr.Constant(LocalTime.of(23, 59, 59, 999_999_000), new Type.Time(6)),
          new Expr.Constant(LocalDateTime.of(1500, 3, 1, 0, 0, 0, 1000), new Type.Timestamp(6)),
          new Expr.Constant(LocalDateTime.of(9999, 12, 31, 23, 59), Type.Simple.DATETIME),
          new Expr.Constant(
              OffsetDateTime.parse("1960-01-01T01:02:03.5-05:30"), new Type.TimestampWithOffset(3)),
          new Expr.Constant(new Variant(7L, INT), Type.Simple.ANY),
          Expr.nullOf(Type.Simple.NULL),
          Expr.nullOf(Type.STRING));

  private static final Object[] VALUES = SAMPLES.stream().map(Evaluator::constant).toArray();
  private static final List<Type> TYPES = SAMPLES.stream().map(Expr::type).toList();

  private static List<Column> columns() {
    return IntStream.range(0, TYPES.size())
        .mapToObj(i -> Column.fresh("a \"" + i + ".'", TYPES.get(i)))
        .toList();
  }

  private static Plan samples() {
    return new Plan.Values(columns(), List.of(SAMPLES));
  }

  private static void assertSamples(Plan plan) {
    assertThat(rows(plan).getFirst().toArray()).isEqualTo(VALUES);
  }

  @Test
  void literals() {
    assertSamples(samples());
  }

  @Test
  void manyConstantRows() {
    Plan plan = new Plan.Values(columns(), Collections.nCopies(10_000, SAMPLES));
    assertThat(rows(plan)).hasSize(10_000).last().extracting(List::toArray).isEqualTo(VALUES);
  }

  @Test
  void javaBodies() {
    Plan input = samples();
    ScalarFunction same = ScalarFunction.of("same", arguments -> arguments[0]);
    assertSamples(
        compute(
            input, input.columns().stream().map(c -> same.call(c.type(), c)).toArray(Expr[]::new)));
  }

  @Test
  void lateralJavaTableFunctions() {
    Plan input = samples();
    TableFunction same =
        new TableFunction("same", _ -> row -> List.<Object[]>of(row.clone()), _ -> null);
    Plan call = new Plan.TableCall(same, List.copyOf(input.columns()), columns());
    assertSamples(
        Plan.select(
            new Plan.Join(Plan.JoinKind.INNER, input, call, Expr.TRUE, true), call.columns()));
  }

  @Test
  void heldRows() {
    try (Relation held = connection.hold(TYPES, List.<Object[]>of(VALUES))) {
      assertThat(held.rowCount()).isOne();
      assertSamples(new Plan.Held(held, columns(), null));
    }
  }

  @Test
  void heldRowsKeepTheirOrder() {
    try (Relation held = connection.hold(sorted(range(400_000), true))) {
      Column value = Column.fresh("", BIGINT);
      Column position = Column.fresh("", BIGINT);
      Expr inPlace = compare(sql("{0} + {1}", BIGINT, value, position), Comparison.EQUAL, 399_999);
      Plan matching = new Plan.Filter(new Plan.Held(held, List.of(value), position), inPlace);
      assertThat(text(total(matching, AggregateFunction.COUNT_ROWS, INT))).isEqualTo("[[400000]]");
    }
  }

  @Test
  void parquetFiles() {
    List<Integer> ids = IntStream.rangeClosed(1, TYPES.size()).boxed().toList();
    WrittenFile file =
        connection.writeParquet(samples(), Outbox.local(folder.resolve("a[1]*'")), ids).getFirst();
    // An Iceberg file holds an instant without its offset, which is in a column of its own.
    List<Integer> whole =
        ids.stream()
            .filter(id -> !(TYPES.get(id - 1) instanceof Type.TimestampWithOffset))
            .toList();
    Plan read =
        new Plan.DataFiles(
            List.of(file.path()),
            whole.stream().map(id -> columns().get(id - 1)).toList(),
            whole,
            null,
            null);
    assertThat(rows(read).getFirst().toArray())
        .isEqualTo(whole.stream().map(id -> VALUES[id - 1]).toArray());
    for (int i = 0; i < VALUES.length; i++) {
      WrittenFile.Statistics statistics = file.columns().get(i);
      assertThat(statistics.nullCount()).isEqualTo(VALUES[i] == null ? 1 : 0);
      assertThat(statistics.minimum()).isIn(null, VALUES[i]);
    }
    assertThat(file.columns().getFirst().maximum()).isEqualTo(255L);
  }

  @Test
  void filesOutliveChangesToTheirTable() {
    Plan old = compute(Plan.ONE_ROW, Expr.integer(7));
    Path file = connection.writeParquet(old, Outbox.local(folder), List.of(2)).getFirst().path();
    List<Column> now = List.of(Column.fresh("added", Type.STRING), Column.fresh("widened", BIGINT));
    Plan read =
        new Plan.DataFiles(
            List.of(file, file),
            now,
            List.of(3, 2),
            Column.fresh("", BIGINT),
            Column.fresh("", BIGINT));
    assertThat(text(read)).isEqualTo("[[null, 7, 0, 0], [null, 7, 1, 0]]");
    assertThat(rows(new Plan.DataFiles(List.of(file), List.of(), List.of(), null, null)))
        .hasSize(1);
  }

  @Test
  void noRowsMakeNoFile() {
    assertThat(connection.writeParquet(range(0), Outbox.local(folder.resolve("none")), List.of(1)))
        .isEmpty();
    assertThat(folder.resolve("none")).isEmptyDirectory();
  }

  @Test
  void aTypeWithNoFormIsRefusedByName() {
    assertThat(failure(compute(Plan.ONE_ROW, Expr.nullOf(Type.Pseudo.TRIGGER))))
        .hasMessageContaining("TRIGGER");
  }
}
