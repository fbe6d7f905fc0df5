package io.tarn.lake.copy;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.ir.function.calendar.DateInput;
import io.tarn.ir.lake.CopyFormat;
import io.tarn.ir.result.Rows;
import io.tarn.ir.type.Type;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CopyRoundTripTest {
  private static final List<String> PIECES =
      List.of(
          "a", "é", "😀", ",", "|", "\t", "\n", "\r", "\\", "\"", "'", "\\N", "\\.", "null", " ",
          "");

  @Test
  void whatIsWrittenReadsBackHoweverTheStreamIsCut() throws IOException {
    for (int seed = 0; seed < 400; seed++) {
      Random random = new Random(seed);
      CopyFormat format = format(random);
      List<Type.Field> columns =
          Collections.nCopies(1 + random.nextInt(3), new Type.Field("c", Type.STRING));
      List<Object[]> rows =
          Stream.generate(() -> columns.stream().map(_ -> value(random)).toArray())
              .limit(random.nextInt(40))
              .toList();
      ByteArrayOutputStream written = new ByteArrayOutputStream();
      new CopyWriter(format, columns, ZoneOffset.UTC).write(Rows.of(rows), written);

      CopyReader reader =
          CopyReader.of(
              inPieces(written.toByteArray(), random),
              format,
              "t",
              columns,
              DateInput.in(ZoneOffset.UTC));
      List<Object[]> read = new ArrayList<>();
      for (Object[] row = new Object[columns.size()]; reader.next(row); ) {
        read.add(row.clone());
      }
      assertThat(read).as("seed %d, %s", seed, format).containsExactlyElementsOf(rows);
    }
  }

  private static CopyFormat format(Random random) {
    CopyFormat.Kind kind = pick(random, List.of(CopyFormat.Kind.values()));
    boolean csv = kind == CopyFormat.Kind.CSV;
    String quote = csv ? pick(random, List.of("\"", "'")) : "";
    return new CopyFormat(
        kind,
        pick(random, List.of(",", "|", "\t")),
        csv ? pick(random, List.of("", "null")) : "\\N",
        quote,
        csv && random.nextBoolean() ? quote : "\\",
        pick(random, List.of(CopyFormat.Header.values())),
        new CopyFormat.Forced(random.nextBoolean() ? Set.of(0) : Set.of(), Set.of(), Set.of()),
        "UTF-8",
        pick(random, List.of("", "\r\n", "\r")),
        false,
        null);
  }

  /** Some values are longer than the reader's first buffer. */
  private static Object value(Random random) {
    String text =
        Stream.generate(() -> pick(random, PIECES))
            .limit(random.nextInt(4))
            .collect(Collectors.joining());
    return random.nextInt(8) == 0 ? null : text.repeat(random.nextInt(400) == 0 ? 30_000 : 1);
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static InputStream inPieces(byte[] bytes, Random random) {
    return new FilterInputStream(new ByteArrayInputStream(bytes)) {
      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        return super.read(into, offset, Math.min(length, 1 + random.nextInt(20)));
      }
    };
  }
}
