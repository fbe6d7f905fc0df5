package io.tarn.ir.function.jsonb;

import com.google.common.collect.Maps;
import io.tarn.ir.error.JsonError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.type.ShapedArray;
import io.tarn.ir.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes one jsonb value from another. */
public final class JsonEdits {
  /**
   * Objects are merged. Anything else makes an array, in which an array's elements stand by
   * themselves.
   */
  public static final ScalarFunction JOIN =
      ScalarFunction.of("jsonb_join", a -> join((String) a[0], (String) a[1]));

  /** (document, a key or an array of keys), which also removes equal strings from an array. */
  public static final ScalarFunction WITHOUT_KEYS =
      edit(
          "jsonb_without_keys",
          (document, a) ->
              withoutKeys(document, a[1] instanceof List<?> keys ? plain(keys) : List.of(a[1])));

  public static final ScalarFunction WITHOUT_INDEX =
      edit("jsonb_without_index", (document, a) -> withoutIndex(document, (Long) a[1]));

  /** (document, path). */
  public static final ScalarFunction WITHOUT_PATH =
      edit(
          "jsonb_without_path",
          (document, a) ->
              PathEdit.apply(PathEdit.Kind.DELETE, document, plain(a[1]), Json.Word.NULL));

  /** (document, path, value, whether to add it if it is missing). */
  public static final ScalarFunction SET =
      atPath("jsonb_set", PathEdit.Kind.PUT, PathEdit.Kind.REPLACE);

  /** (document, path, value, whether it goes after the element there). */
  public static final ScalarFunction INSERT =
      atPath("jsonb_insert", PathEdit.Kind.INSERT_AFTER, PathEdit.Kind.INSERT_BEFORE);

  /** As SET, and what to do if the value is NULL. */
  public static final ScalarFunction SET_LAX =
      ScalarFunction.of("jsonb_set_lax", JsonEdits::setLax).acceptingNulls();

  /**
   * (document, value, subscripts…), each an integer or text. Whatever is missing on the way is
   * made.
   */
  public static final ScalarFunction ASSIGN =
      ScalarFunction.of("jsonb_assign", JsonEdits::assign).acceptingNulls();

  /** Removes the keys whose values are null. A json value is written anew, with no blanks. */
  public static final ScalarFunction WITHOUT_NULLS =
      ScalarFunction.specialised(
          "json_without_nulls",
          call ->
              a -> {
                String compact = withoutNulls(Fragment.of(a[0]));
                return call.type() == Type.Simple.JSONB ? JsonInput.canonical(compact) : compact;
              });

  public static final ScalarFunction PRETTY =
      ScalarFunction.of("jsonb_pretty", a -> JsonOutput.pretty(JsonInput.tree(a[0])));

  /** A loop edits one document again and again, which then need not be taken apart. */
  private static final LastDocument<Json> EDITED = new LastDocument<>();

  private JsonEdits() {}

  private static Json tree(Object document) {
    return EDITED.of((String) document) instanceof Json known ? known : JsonInput.tree(document);
  }

  private static String written(Json document) {
    String text = JsonOutput.canonical(document);
    EDITED.remember(text, document);
    return text;
  }

  private static ScalarFunction edit(String name, BiFunction<Json, Object[], Json> change) {
    return ScalarFunction.of(name, a -> written(change.apply(tree(a[0]), a)));
  }

  private static ScalarFunction atPath(String name, PathEdit.Kind ifTrue, PathEdit.Kind ifFalse) {
    return edit(
        name,
        (document, a) ->
            PathEdit.apply(
                (Boolean) a[3] ? ifTrue : ifFalse, document, plain(a[1]), JsonInput.tree(a[2])));
  }

  private static List<?> plain(Object array) {
    if (ShapedArray.hasSeveralDimensions((List<?>) array)) {
      throw JsonError.JSON_ARRAY_SHAPE.error("wrong number of array subscripts");
    }
    return (List<?>) array;
  }

  private static String join(String left, String right) {
    if (Fragment.of(left).isObject() && Fragment.of(right).isObject()) {
      Json.Members merged = Json.Members.of(((Json.Members) tree(left)).values());
      merged.values().putAll(((Json.Members) JsonInput.tree(right)).values());
      return written(merged);
    }
    String first = elements(left);
    String second = elements(right);
    return "[" + first + (first.isEmpty() || second.isEmpty() ? "" : ", ") + second + "]";
  }

  /** The canonical form has no blanks around an array's elements. */
  private static String elements(String document) {
    return Fragment.of(document).isArray()
        ? document.substring(1, document.length() - 1)
        : document;
  }

  private static Json withoutKeys(Json document, List<?> keys) {
    return switch (document) {
      case Json.Members(SortedMap<String, Json> values) ->
          Json.Members.of(Maps.filterKeys(values, key -> !keys.contains(key)));
      case Json.Items(List<Json> values) ->
          new Json.Items(
              values.stream()
                  .filter(item -> !(item instanceof Json.Text(String text) && keys.contains(text)))
                  .toList());
      default -> throw JsonError.JSON_WRONG_KIND.error("delete from scalar");
    };
  }

  private static Json withoutIndex(Json document, long index) {
    if (!(document instanceof Json.Items)) {
      throw JsonError.JSON_WRONG_KIND.error(
          "delete from " + (document.isScalar() ? "scalar" : "object using integer index"));
    }
    return PathEdit.apply(
        PathEdit.Kind.DELETE, document, List.of(Long.toString(index)), Json.Word.NULL);
  }

  private static @Nullable Object setLax(Object[] arguments) {
    if (arguments[0] == null || arguments[1] == null || arguments[3] == null) {
      return null;
    }
    Json document = JsonInput.tree(arguments[0]);
    PathEdit.Kind kind = (Boolean) arguments[3] ? PathEdit.Kind.PUT : PathEdit.Kind.REPLACE;
    String treatment =
        arguments[4] == null ? "" : arguments[2] == null ? (String) arguments[4] : "use_json_null";
    return JsonOutput.canonical(
        switch (treatment) {
          case "use_json_null" ->
              PathEdit.apply(kind, document, plain(arguments[1]), orNull(arguments[2]));
          case "delete_key" ->
              PathEdit.apply(PathEdit.Kind.DELETE, document, plain(arguments[1]), Json.Word.NULL);
          case "return_target" -> document;
          case "raise_exception" -> throw JsonError.JSON_NULL_VALUE.error();
          default -> throw JsonError.JSON_NULL_TREATMENT.error();
        });
  }

  private static Object assign(Object[] arguments) {
    List<Object> subscripts = Arrays.asList(arguments).subList(2, arguments.length);
    if (subscripts.contains(null)) {
      throw JsonError.JSON_NULL_SUBSCRIPT.error();
    }
    Json document =
        tree(arguments[0] != null ? arguments[0] : arguments[2] instanceof Long ? "[]" : "{}");
    return written(
        PathEdit.apply(
            PathEdit.Kind.BUILD,
            document,
            subscripts.stream().map(Object::toString).toList(),
            orNull(arguments[1])));
  }

  private static Json orNull(@Nullable Object document) {
    return document == null ? Json.Word.NULL : JsonInput.tree(document);
  }

  private static String withoutNulls(Fragment value) {
    if (value.isObject()) {
      return value.entries().stream()
          .filter(entry -> !entry.getValue().isNull())
          .map(entry -> JsonOutput.quoted(entry.getKey()) + ":" + withoutNulls(entry.getValue()))
          .collect(Collectors.joining(",", "{", "}"));
    }
    if (value.isArray()) {
      return value.values().stream()
          .map(JsonEdits::withoutNulls)
          .collect(Collectors.joining(",", "[", "]"));
    }
    return value.isString()
        ? JsonOutput.quoted(Objects.requireNonNull(value.content()))
        : value.written();
  }
}
