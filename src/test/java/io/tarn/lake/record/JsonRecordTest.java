package io.tarn.lake.record;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonRecordTest {
  private static final String SAMPLE =
      "{\"a\": [1, -0.5e+3, {\"b\": null}, []], \"k\\u00e9y\": \"a long é \\\"x\\\\ 😀\", \"t\":true,\"\":{}, \"n\":\"-12.50\"}";
  private static final String MARKS = "{}[]\",:\\ \n01-+.eEtu/é";

  @Test
  void acceptsAndReadsWhatJacksonDoes() throws IOException {
    ObjectMapper jackson = new ObjectMapper();
    Random random = new Random(9);
    int accepted = 0;
    for (int i = 0; i < 20_000; i++) {
      byte[] text = damaged(random).getBytes(StandardCharsets.UTF_8);
      JsonRecord record = new JsonRecord();
      JsonNode expected = parsed(jackson, text);
      assertThat(reads(record, text))
          .as(() -> new String(text, StandardCharsets.UTF_8))
          .isEqualTo(expected != null);
      if (expected != null) {
        accepted++;
        assertThat(jackson.readTree(record.json())).isEqualTo(expected);
        for (Map.Entry<String, JsonNode> field : expected.properties()) {
          int member = record.find(field.getKey().getBytes(StandardCharsets.UTF_8));
          assertThat(jackson.readTree(record.json(member))).isEqualTo(field.getValue());
          assertThat(
                  !field.getValue().isTextual()
                      || record.text(member).equals(field.getValue().asText()))
              .isTrue();
          if (record.plainNumber(member) instanceof BigDecimal number) {
            assertThat(number).isEqualTo(new BigDecimal(record.text(member)));
          }
        }
      }
    }
    assertThat(accepted).isBetween(2000, 18_000);
  }

  private static String damaged(Random random) {
    StringBuilder text = new StringBuilder(SAMPLE);
    for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
      int at = 1 + random.nextInt(text.length() - 1);
      text.replace(
          at,
          at + random.nextInt(2),
          random.nextBoolean() ? "" : String.valueOf(MARKS.charAt(random.nextInt(MARKS.length()))));
    }
    return text.toString();
  }

  private static JsonNode parsed(ObjectMapper jackson, byte[] text) {
    try (JsonParser parser = jackson.createParser(text)) {
      return jackson.readTree(parser);
    } catch (IOException _) {
      return null;
    }
  }

  private static boolean reads(JsonRecord record, byte[] text) {
    try {
      return record.read(Arrays.copyOf(text, text.length + JsonRecord.PADDING), 0) <= text.length;
    } catch (JsonRecord.Fault _) {
      return false;
    }
  }
}
