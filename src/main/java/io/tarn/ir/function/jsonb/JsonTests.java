package io.tarn.ir.function.jsonb;

import io.tarn.ir.function.Recent;
import io.tarn.ir.function.ScalarFunction;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares jsonb values, and asks what they hold. */
public final class JsonTests {
  /** (whole, part). */
  public static final ScalarFunction CONTAINS =
      ScalarFunction.specialised(
          "jsonb_contains",
          _ -> {
            Function<Object, Json> parts = Recent.remembering(JsonInput::tree);
            return a -> {
              Json whole = JsonInput.tree(a[0]);
              Json part = parts.apply(a[1]);
              // Only at the top does an array contain a bare value.
              return contains(
                  whole,
                  whole instanceof Json.Items && part.isScalar()
                      ? new Json.Items(List.of(part))
                      : part);
            };
          });

  /** (document, text): whether it is a key, an element, or the whole. */
  public static final ScalarFunction HAS =
      ScalarFunction.of("jsonb_has", a -> names(a[0]).contains(a[1]));

  /** (document, array of texts), whose NULLs are ignored. */
  public static final ScalarFunction HAS_ANY =
      ScalarFunction.of("jsonb_has_any", a -> present(a[1]).anyMatch(names(a[0])::contains));

  public static final ScalarFunction HAS_ALL =
      ScalarFunction.of("jsonb_has_all", a -> present(a[1]).allMatch(names(a[0])::contains));

  /** Text that compares by its code points as the documents do. */
  public static final ScalarFunction KEY =
      ScalarFunction.of("jsonb_key", a -> key(JsonInput.tree(a[0])));

  /** Keeps the count of a number's digits positive, and of one width. */
  private static final int MAGNITUDE_BIAS = 500_000;

  private JsonTests() {}

  private static boolean areEqual(Json left, Json right) {
    return (left instanceof Json.Numeric(BigDecimal first)
            && right instanceof Json.Numeric(BigDecimal second))
        ? first.compareTo(second) == 0
        : left.equals(right);
  }

  private static boolean contains(Json whole, Json part) {
    return switch (part) {
      case Json.Members(SortedMap<String, Json> wanted) ->
          whole instanceof Json.Members(SortedMap<String, Json> held)
              && wanted.entrySet().stream()
                  .allMatch(member ->
                      held.get(member.getKey()) instanceof Json value
                          && contains(value, member.getValue()));
      case Json.Items(List<Json> wanted) ->
          whole instanceof Json.Items(List<Json> held)
              && wanted.stream()
                  .allMatch(item -> held.stream().anyMatch(value -> contains(value, item)));
      default -> areEqual(whole, part);
    };
  }

  private static List<@Nullable String> names(Object value) {
    Fragment document = Fragment.of(value);
    return document.isObject()
        ? document.entries().stream().<@Nullable String>map(Map.Entry::getKey).toList()
        : (document.isArray() ? document.values() : List.of(document))
            .stream().filter(Fragment::isString).<@Nullable String>map(Fragment::content).toList();
  }

  private static Stream<?> present(Object array) {
    return ((List<?>) array).stream().filter(Objects::nonNull);
  }

  /** PostgreSQL puts an empty array at the top before everything else. */
  private static String key(Json value) {
    StringBuilder key = new StringBuilder();
    if (!value.equals(new Json.Items(List.of()))) {
      appendKey(key, value);
    }
    return key.toString();
  }

  /**
   * The kinds go null, string, number, boolean, array, object; and containers first by their sizes.
   */
  private static void appendKey(StringBuilder key, Json value) {
    switch (value) {
      case Json.Word word ->
          key.append(word == Json.Word.NULL ? "a" : word == Json.Word.FALSE ? "d0" : "d1");
      case Json.Text(String text) ->
          key.append('b').append(text.replace("\1", "\1\2")).append("\1\1");
      case Json.Numeric(BigDecimal number) ->
          appendNumber(key.append('c'), number.stripTrailingZeros());
      case Json.Items(List<Json> values) -> {
        key.append('e').append(HexFormat.of().toHexDigits(values.size()));
        values.forEach(item -> appendKey(key, item));
      }
      case Json.Members(SortedMap<String, Json> values) -> {
        key.append('f').append(HexFormat.of().toHexDigits(values.size()));
        values.forEach((name, member) -> {
          appendKey(key, new Json.Text(name));
          appendKey(key, member);
        });
      }
    }
  }

  private static void appendNumber(StringBuilder key, BigDecimal number) {
    int sign = number.signum();
    key.append(sign + 1).append(MAGNITUDE_BIAS + sign * (number.precision() - number.scale()));
    number
        .unscaledValue()
        .abs()
        .toString()
        .chars()
        .forEach(digit -> key.append((char) (sign < 0 ? '0' + '9' - digit : digit)));
    key.append(sign < 0 ? '~' : '!');
  }
}
