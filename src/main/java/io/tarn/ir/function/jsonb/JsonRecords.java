package io.tarn.ir.function.jsonb;

import io.tarn.ir.error.JsonError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.calendar.DateInput;
import io.tarn.ir.text.PostgresText;
import io.tarn.ir.type.Dimension;
import io.tarn.ir.type.ShapedArray;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fills rows from objects. The entries take a document, a row for the fields that it lacks, the
 * function's name, the order of a date's parts, and the time zone.
 */
public final class JsonRecords {
  public static final ScalarFunction ROW =
      ScalarFunction.specialised(
              "json_row",
              call -> {
                JsonRecords records = new JsonRecords(DateInput.ofCall(call));
                return a ->
                    a[0] == null
                        ? a[1]
                        : records.row(Fragment.of(a[0]), (Type.Row) call.type(), a[1]);
              })
          .acceptingNulls();

  /** Gives an array of a row for each object of an array. */
  public static final ScalarFunction ROWS =
      ScalarFunction.specialised(
              "json_rows",
              call -> {
                JsonRecords records = new JsonRecords(DateInput.ofCall(call));
                Type.Row type = (Type.Row) ((Type.Array) call.type()).element();
                return a ->
                    a[0] == null
                        ? null
                        : objects(Fragment.of(a[0]), (String) a[2])
                            .map(object -> records.row(object, type, a[1]))
                            .toList();
              })
          .acceptingNulls();

  private final DateInput dates;

  private JsonRecords(DateInput dates) {
    this.dates = dates;
  }

  private static Stream<Fragment> objects(Fragment document, String function) {
    if (!document.isArray()) {
      throw function.startsWith("jsonb")
          ? JsonError.JSON_WRONG_KIND.error("call " + function + " on a non-array")
          : JsonParts.unsuitable(function, document);
    }
    List<Fragment> objects = document.values();
    if (!objects.stream().allMatch(Fragment::isObject)) {
      throw JsonError.JSON_NOT_OBJECTS.error(function);
    }
    return objects.stream();
  }

  private List<@Nullable Object> row(Fragment object, Type.Row type, @Nullable Object defaults) {
    if (!object.isObject()) {
      throw JsonParts.unsuitable("populate_composite", object);
    }
    Map<String, Fragment> members = new HashMap<>();
    object.entries().forEach(entry -> members.put(entry.getKey(), entry.getValue()));
    List<@Nullable Object> values = new ArrayList<>();
    for (Type.Field field : type.fields()) {
      Object present = defaults instanceof List<?> row ? row.get(values.size()) : null;
      values.add(
          members.get(field.name()) instanceof Fragment member
              ? value(member, field.type(), present, field.name())
              : present);
    }
    return values;
  }

  /** A string is read as the text of any type, an array or a row included. */
  private @Nullable Object value(Fragment member, Type type, @Nullable Object present, String key) {
    if (member.isNull()) {
      return null;
    }
    if (type instanceof Type.Row row && !member.isString()) {
      return row(member, row, present);
    }
    if (type instanceof Type.Array(Type element, _) && !member.isString()) {
      return array(member, element, key);
    }
    return PostgresText.read(
        JsonOfValue.isJson(type) ? member.written() : Objects.requireNonNull(member.content()),
        type,
        dates);
  }

  /** The first element at each depth decides the dimensions. */
  private List<?> array(Fragment member, Type element, String key) {
    List<Dimension> dimensions = new ArrayList<>();
    List<Fragment> level = List.of(member);
    do {
      if (!level.stream().allMatch(Fragment::isArray)) {
        throw JsonError.JSON_EXPECTED_ARRAY
            .error()
            .withHint("See the value of key \"" + key + "\".");
      }
      List<List<Fragment>> arrays = level.stream().map(Fragment::values).toList();
      if (arrays.stream().anyMatch(array -> array.size() != arrays.getFirst().size())) {
        throw JsonError.JSON_RAGGED_ARRAY
            .error()
            .withDetail("Multidimensional arrays must have sub-arrays with matching dimensions.");
      }
      dimensions.add(new Dimension(1, arrays.getFirst().size()));
      level = arrays.stream().flatMap(List::stream).toList();
    } while (!level.isEmpty() && level.getFirst().isArray());
    return ShapedArray.of(
        level.stream().map(item -> value(item, element, null, key)).toList(), dimensions);
  }
}
