package io.tarn.ir.function.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes JSON as Oracle does. Its lax syntax allows names without quotes, single quotes,
 * a last comma, loose numerals and keywords in any case. A value is a Map in the order written, a
 * List, a String, a BigDecimal or a {@link Word}.
 */
final class LaxJson {
  private static final JsonFactory STRICT = limited().build();
  private static final JsonFactory LAX =
      limited()
          .enable(
              JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES,
              JsonReadFeature.ALLOW_SINGLE_QUOTES,
              JsonReadFeature.ALLOW_TRAILING_COMMA,
              JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS,
              JsonReadFeature.ALLOW_LEADING_PLUS_SIGN_FOR_NUMBERS,
              JsonReadFeature.ALLOW_LEADING_DECIMAL_POINT_FOR_NUMBERS,
              JsonReadFeature.ALLOW_TRAILING_DECIMAL_POINT_FOR_NUMBERS,
              JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
              JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER)
          .build();

  private static final Pattern STRING_OR_KEYWORD =
      Pattern.compile(
          "\"(?:\\\\.|[^\"\\\\]++)*+\"|'(?:\\\\.|[^'\\\\]++)*+'|\\b(true|false|null)\\b(?!\\s*:)",
          Pattern.CASE_INSENSITIVE);

  private static final int MOST_PLAIN_DIGITS = 40;

  enum Word {
    NULL,
    FALSE,
    TRUE
  }

  private LaxJson() {}

  private static JsonFactoryBuilder limited() {
    return new JsonFactoryBuilder()
        .streamReadConstraints(
            StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build());
  }

  /** Null if it is no JSON. */
  static @Nullable Object read(String text, boolean strict, boolean uniqueKeys) {
    Object value = parse(strict ? STRICT : LAX, text, uniqueKeys);
    return value != null || strict
        ? value
        : parse(
            LAX,
            STRING_OR_KEYWORD
                .matcher(text)
                .replaceAll(found ->
                    found.group(1) == null ? "$0" : found.group(1).toLowerCase(Locale.ROOT)),
            uniqueKeys);
  }

  private static @Nullable Object parse(JsonFactory syntax, String text, boolean uniqueKeys) {
    try (JsonParser in = syntax.createParser(text)) {
      in.configure(JsonParser.Feature.STRICT_DUPLICATE_DETECTION, uniqueKeys);
      Object value = in.nextToken() == null ? null : value(in);
      return in.nextToken() == null ? value : null;
    } catch (IOException | NumberFormatException _) {
      return null;
    }
  }

  private static Object value(JsonParser in) throws IOException {
    return switch (in.currentToken()) {
      case START_OBJECT -> {
        Map<String, Object> members = new LinkedHashMap<>();
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
          in.nextToken();
          members.putIfAbsent(name, value(in));
        }
        yield members;
      }
      case START_ARRAY -> {
        List<Object> items = new ArrayList<>();
        while (in.nextToken() != JsonToken.END_ARRAY) {
          items.add(value(in));
        }
        yield items;
      }
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> new BigDecimal(in.getText());
      case VALUE_TRUE -> Word.TRUE;
      case VALUE_FALSE -> Word.FALSE;
      case VALUE_NULL -> Word.NULL;
      default -> in.getText();
    };
  }

  static String write(Object value) {
    return switch (value) {
      case Map<?, ?> members ->
          members.entrySet().stream()
              .map(member -> write(member.getKey()) + ":" + write(member.getValue()))
              .collect(Collectors.joining(",", "{", "}"));
      case List<?> items ->
          items.stream().map(LaxJson::write).collect(Collectors.joining(",", "[", "]"));
      case String text ->
          '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
      case BigDecimal number ->
          Math.abs(number.scale()) > MOST_PLAIN_DIGITS
              ? number.toString()
              : number.stripTrailingZeros().toPlainString();
      default -> value.toString().toLowerCase(Locale.ROOT);
    };
  }
}
