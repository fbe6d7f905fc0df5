package io.tarn.lake.copy;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.ir.text.PostgresText;
import io.tarn.ir.type.Type;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PlainValuesTest {
  private static final Map<Type, String> SAMPLES =
      Map.of(
          Type.Int.INT16,
          "-32760",
          Type.Int.INT64,
          "922337203685477580",
          new Type.Decimal(6, 2),
          "-1234.5",
          new Type.Decimal(30, 10),
          "12345678.0123456789",
          Type.Simple.DATE,
          "2024-02-29",
          new Type.Timestamp(3),
          "1999-12-31 23:59:59.99",
          new Type.Instant(6),
          "0001-10-30 20:00:50.12345-03");

  @Test
  void whateverItReadsIsWhatTheTypesOwnInputGives() {
    SAMPLES.forEach((type, sample) -> {
      Random random = new Random(sample.hashCode());
      PlainValues.Reader reader = PlainValues.of(type);
      assertThat(read(reader, sample)).isNotNull();
      for (int turn = 0; turn < 5000; turn++) {
        String text = damaged(sample, random);
        if (read(reader, text) instanceof Object value) {
          assertThat(value)
              .as(text)
              .isEqualTo(PostgresText.read(text, type, ZoneId.of("Asia/Tokyo")));
        }
      }
    });
  }

  private static Object read(PlainValues.Reader reader, String text) {
    return reader.read(text.getBytes(StandardCharsets.UTF_8), 0, text.length());
  }

  private static String damaged(String sample, Random random) {
    String letters = "01234567890123456789-+.: e";
    StringBuilder text = new StringBuilder(sample);
    for (int edits = random.nextInt(4); edits > 0; edits--) {
      int at = random.nextInt(text.length() + 1);
      String put =
          random.nextInt(5) == 0
              ? ""
              : String.valueOf(letters.charAt(random.nextInt(letters.length())));
      text.replace(at, at + (random.nextInt(5) == 0 ? 0 : 1), put);
    }
    return text.substring(
        0, random.nextInt(4) == 0 ? random.nextInt(text.length() + 1) : text.length());
  }
}
