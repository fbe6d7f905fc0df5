package io.tarn.ir.function.jsonb;

import io.tarn.ir.error.JsonError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.calendar.TimeZones;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Dimension;
import io.tarn.ir.type.ShapedArray;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes documents of SQL values. The call's type says whether json or jsonb, and the last argument
 * is the time zone.
 */
public final class JsonBuilders {
  /** (value, whether to put its outermost parts on lines of their own). */
  public static final ScalarFunction OF_VALUE =
      builder(
          "to_json",
          (writer, call, a) -> {
            StringBuilder json = new StringBuilder();
            writer.append(
                json, a[0], Templates.argumentType(call, 0), (Boolean) a[1] ? ",\n " : ",");
            return json.toString();
          });

  /** (values…). */
  public static final ScalarFunction ARRAY =
      builder("json_build_array", (writer, call, a) -> array(writer, typed(call, a), ", "))
          .acceptingNulls();

  /** (key, value…). */
  public static final ScalarFunction OBJECT =
      builder("json_build_object", (writer, call, a) -> object(writer, call, typed(call, a)))
          .acceptingNulls();

  /** This and the next take those values as one array. */
  public static final ScalarFunction ARRAY_OF_ELEMENTS =
      builder("json_array_of", (writer, call, a) -> array(writer, elements(call, a), ", "));

  public static final ScalarFunction OBJECT_OF_ELEMENTS =
      builder("json_object_of", (writer, call, a) -> object(writer, call, elements(call, a)));

  /** (array of a group's values). Rows and arrays each start a line. */
  public static final ScalarFunction GROUP_ARRAY =
      builder(
          "json_group_array",
          (writer, call, a) -> {
            Type element = ((Type.Array) Templates.argumentType(call, 0)).element();
            return array(
                writer,
                elements(call, a),
                element instanceof Type.Row || element instanceof Type.Array ? ", \n " : ", ");
          });

  /** (array of a group's rows, each of a key and a value). */
  public static final ScalarFunction GROUP_OBJECT =
      builder(
          "json_group_object",
          (writer, call, a) -> {
            List<Type.Field> fields =
                ((Type.Row) ((Type.Array) Templates.argumentType(call, 0)).element()).fields();
            List<Typed> values =
                ((List<?>) a[0])
                    .stream()
                        .flatMap(row ->
                            Stream.of(0, 1)
                                .map(i -> new Typed(((List<?>) row).get(i), fields.get(i).type())))
                        .toList();
            return "{ "
                + members(writer, values, _ -> JsonError.JSON_NULL_FIELD_NAME.error())
                + " }";
          });

  /** (array of texts that are keys and values in turn), or (keys, values). */
  public static final ScalarFunction OBJECT_OF_TEXTS =
      builder(
          "json_object",
          (writer, _, a) -> {
            Stream<?> texts =
                a.length == 2
                    ? pairs((List<?>) a[0]).stream()
                    : zipped((List<?>) a[0], (List<?>) a[1]);
            return "{"
                + members(
                    writer,
                    texts.map(text -> new Typed(text, Type.STRING)).toList(),
                    _ -> JsonError.NULL_OBJECT_KEY.error())
                + "}";
          });

  private record Typed(@Nullable Object value, Type type) {}

  private interface Building {
    String json(JsonOfValue writer, Expr.Call call, Object[] arguments);
  }

  private JsonBuilders() {}

  private static ScalarFunction builder(String name, Building building) {
    return ScalarFunction.specialised(
        name,
        call -> {
          JsonOfValue writer = new JsonOfValue(TimeZones.ofCall(call));
          return call.type() == Type.Simple.JSONB
              ? a -> JsonOutput.canonical(JsonInput.tree(building.json(writer, call, a)))
              : a -> building.json(writer, call, a);
        });
  }

  private static List<Typed> typed(Expr.Call call, Object[] arguments) {
    return IntStream.range(0, arguments.length - 1)
        .mapToObj(i -> new Typed(arguments[i], Templates.argumentType(call, i)))
        .toList();
  }

  private static List<Typed> elements(Expr.Call call, Object[] arguments) {
    Type element = ((Type.Array) Templates.argumentType(call, 0)).element();
    return ((List<?>) arguments[0]).stream().map(value -> new Typed(value, element)).toList();
  }

  private static String array(JsonOfValue writer, List<Typed> values, String separator) {
    StringBuilder json = new StringBuilder("[");
    for (Typed each : values) {
      writer.append(
          json.append(json.length() == 1 ? "" : each.value() == null ? ", " : separator),
          each.value(),
          each.type(),
          ",");
    }
    return json.append(']').toString();
  }

  private static String object(JsonOfValue writer, Expr.Call call, List<Typed> values) {
    if (values.size() % 2 != 0) {
      throw JsonError.JSON_ODD_ARGUMENTS
          .error()
          .withHint("The arguments must consist of alternating keys and values.");
    }
    JsonError nullKey =
        call.type() == Type.Simple.JSONB
            ? JsonError.JSONB_NULL_ARGUMENT
            : JsonError.JSON_NULL_ARGUMENT;
    return "{" + members(writer, values, nullKey::error) + "}";
  }

  private static String members(
      JsonOfValue writer, List<Typed> values, IntFunction<SqlException> nullKeyAt) {
    StringJoiner members = new StringJoiner(", ");
    for (int i = 0; i < values.size(); i += 2) {
      Object key = values.get(i).value();
      if (key == null) {
        throw nullKeyAt.apply(i + 1);
      }
      members.add(
          writer.key(key, values.get(i).type())
              + " : "
              + writer.write(values.get(i + 1).value(), values.get(i + 1).type()));
    }
    return members.toString();
  }

  private static List<?> pairs(List<?> array) {
    List<Dimension> dimensions = ShapedArray.dimensionsOf(array);
    requireShape(dimensions.size() <= 2, "wrong number of array subscripts");
    requireShape(
        dimensions.size() < 2 || dimensions.getLast().length() == 2, "array must have two columns");
    requireShape(array.size() % 2 == 0, "array must have even number of elements");
    return array;
  }

  private static Stream<?> zipped(List<?> keys, List<?> values) {
    int dimensions = ShapedArray.dimensionsOf(keys).size();
    requireShape(
        dimensions <= 1 && dimensions == ShapedArray.dimensionsOf(values).size(),
        "wrong number of array subscripts");
    requireShape(keys.size() == values.size(), "mismatched array dimensions");
    return IntStream.range(0, 2 * keys.size())
        .mapToObj(i -> (i % 2 == 0 ? keys : values).get(i / 2));
  }

  private static void requireShape(boolean holds, String fault) {
    if (!holds) {
      throw JsonError.JSON_ARRAY_SHAPE.error(fault);
    }
  }
}
