package io.tarn.ir.function.jsonb;

import com.google.common.primitives.Ints;
import io.tarn.ir.error.JsonError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads parts of a json or jsonb value. Where a call's type is text, a part is given as its
 * content, and otherwise as a document. The entries for sets give arrays.
 */
public final class JsonParts {
  private static final Pattern PLAIN_KEY = Pattern.compile("[\\w -]+");

  /** (document, keys…), each of which is looked up in the value of the one before. */
  public static final ScalarFunction FIELD =
      ScalarFunction.specialised(
              "json_field",
              call ->
                  a -> {
                    Fragment part = Fragment.of(a[0]);
                    for (int i = 1; i < a.length && part != null; i++) {
                      part = part.field((String) a[i]);
                    }
                    return shown(part, call.type());
                  })
          .duckDb(JsonParts::fieldSql);

  /** (document, index). */
  public static final ScalarFunction ELEMENT =
      ScalarFunction.specialised(
          "json_element",
          call ->
              a -> {
                Fragment document = Fragment.of(a[0]);
                long index = (Long) a[1];
                // A scalar of jsonb is held as an array of one, and it shows here.
                boolean isOwnElement =
                    isBinary(call)
                        && !document.isArray()
                        && !document.isObject()
                        && (index == 0 || index == -1);
                return shown(isOwnElement ? document : document.element(index), call.type());
              });

  /** (document, array of keys and indexes). */
  public static final ScalarFunction PATH =
      ScalarFunction.specialised(
          "json_path", call -> a -> shown(follow(Fragment.of(a[0]), (List<?>) a[1]), call.type()));

  public static final ScalarFunction KIND =
      ScalarFunction.of("json_kind", a -> Fragment.of(a[0]).kind().name().toLowerCase(Locale.ROOT));

  public static final ScalarFunction LENGTH =
      ScalarFunction.of(
          "json_length",
          a -> {
            Fragment document = Fragment.of(a[0]);
            if (!document.isArray()) {
              throw JsonError.JSON_WRONG_KIND.error(
                  "get array length of a " + (document.isObject() ? "non-array" : "scalar"));
            }
            return (long) document.length();
          });

  public static final ScalarFunction ELEMENTS =
      ScalarFunction.specialised(
          "json_elements",
          call ->
              a ->
                  array(Fragment.of(a[0]), call).values().stream()
                      .map(value -> shown(value, elementType(call)))
                      .toList());

  /** Gives rows of a key and a value. */
  public static final ScalarFunction ENTRIES =
      ScalarFunction.specialised(
          "json_entries",
          call -> {
            Type type = ((Type.Row) elementType(call)).fields().getLast().type();
            return a ->
                object(Fragment.of(a[0]), call, type).entries().stream()
                    .map(entry -> Arrays.asList(entry.getKey(), shown(entry.getValue(), type)))
                    .toList();
          });

  public static final ScalarFunction KEYS =
      ScalarFunction.specialised(
          "json_keys",
          call ->
              a -> {
                Fragment document = Fragment.of(a[0]);
                if (!document.isObject()) {
                  throw unsuitable(family(call) + "_object_keys", document);
                }
                return document.entries().stream().map(Map.Entry::getKey).toList();
              });

  private JsonParts() {}

  /** The index that a step of a path stands for in an array; null if it is no integer. */
  static @Nullable Integer index(String step) {
    String digits = step.stripLeading();
    return Ints.tryParse(
        digits.startsWith("+") && !digits.startsWith("+-") ? digits.substring(1) : digits);
  }

  static SqlException unsuitable(String function, Fragment document) {
    return JsonError.JSON_WRONG_KIND.error(
        "call "
            + function
            + " on "
            + (document.isArray() ? "an array" : document.isObject() ? "an object" : "a scalar"));
  }

  /**
   * DuckDB writes fractions and containers in its own way, and takes the first of a repeated key.
   */
  private static @Nullable String fieldSql(Expr.Call call) {
    StringBuilder path = new StringBuilder("$");
    for (int i = 1; i < call.arguments().size(); i++) {
      if (!(Templates.constant(call, i) instanceof String key
          && PLAIN_KEY.matcher(key).matches())) {
        return null;
      }
      path.append(".\"").append(key).append('"');
    }
    return isBinary(call) && call.type() instanceof Type.Text
        ? Templates.unless(
            "json_type({0}, '" + path + "') IN ('DOUBLE', 'OBJECT', 'ARRAY')",
            "json_extract_string({0}, '" + path + "')")
        : null;
  }

  private static @Nullable String shown(@Nullable Fragment part, Type type) {
    return part == null ? null : type instanceof Type.Text ? part.content() : part.written();
  }

  private static @Nullable Fragment follow(Fragment document, List<?> path) {
    Fragment part = document;
    for (Object step : path) {
      if (part == null || step == null) {
        return null;
      }
      part =
          part.isArray() && index((String) step) instanceof Integer index
              ? part.element(index)
              : part.field((String) step);
    }
    return part;
  }

  private static Fragment array(Fragment document, Expr.Call call) {
    if (document.isArray()) {
      return document;
    }
    String function =
        "json_array_elements" + (elementType(call) instanceof Type.Text ? "_text" : "");
    throw JsonError.JSON_WRONG_KIND.error(
        isBinary(call)
            ? "extract elements from " + (document.isObject() ? "an object" : "a scalar")
            : "call " + function + " on a " + (document.isObject() ? "non-array" : "scalar"));
  }

  private static Fragment object(Fragment document, Expr.Call call, Type valueType) {
    if (document.isObject()) {
      return document;
    }
    throw JsonError.JSON_WRONG_KIND.error(
        isBinary(call)
            ? "call jsonb_each"
                + (valueType instanceof Type.Text ? "_text" : "")
                + " on a non-object"
            : "deconstruct " + (document.isArray() ? "an array as an object" : "a scalar"));
  }

  private static Type elementType(Expr.Call call) {
    return ((Type.Array) call.type()).element();
  }

  private static boolean isBinary(Expr.Call call) {
    return Templates.argumentType(call, 0) == Type.Simple.JSONB;
  }

  private static String family(Expr.Call call) {
    return isBinary(call) ? "jsonb" : "json";
  }
}
