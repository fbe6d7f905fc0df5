package io.tarn.ir.lake;

import io.tarn.ir.error.Suggestion;
import io.tarn.ir.result.Notice;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a table's records hold, as its sketches tell.
 *
 * @param fields the most frequent first
 * @param examples some records, each with the start of its values under the names of its fields
 * @param lacksFields whether there were more fields than a sketch keeps
 */
public record FieldProfile(
    long records, List<Field> fields, List<Map<String, String>> examples, boolean lacksFields) {
  /** The step from an array to its elements. No key is taken to be this. */
  public static final String ELEMENTS = "\0";

  /**
   * One path into the records.
   *
   * @param records those that have it, if only as null
   * @param kinds how many values there are of each kind, the most frequent first
   * @param distinct an estimate, of the values that are neither null nor containers
   * @param common the most frequent of those, with the least that their counts can be
   * @param type the narrowest that holds all the values unchanged
   */
  public record Field(
      List<String> path,
      String name,
      long records,
      Map<String, Long> kinds,
      long distinct,
      Map<String, Long> common,
      Type type) {
    public boolean isInArray() {
      return path.contains(ELEMENTS);
    }
  }

  /** Such as {@code topping[].type}. A key that would be mistaken for a path is in quotes. */
  public static String nameOf(List<String> path) {
    StringBuilder name = new StringBuilder();
    for (String step : path) {
      if (step.equals(ELEMENTS)) {
        name.append("[]");
      } else {
        boolean isPlain =
            !step.isEmpty() && step.chars().noneMatch(c -> c == '.' || c == '[' || c == '"');
        name.append(name.isEmpty() ? "" : ".")
            .append(isPlain ? step : '"' + step.replace("\"", "\"\"") + '"');
      }
    }
    return name.toString();
  }

  /** Whether some record has a path, in which a number may stand for any element of an array. */
  public boolean has(List<String> path) {
    List<String> general = general(path);
    return fields.stream()
        .map(Field::path)
        .anyMatch(known -> known.equals(path) || known.equals(general));
  }

  private static List<String> general(List<String> path) {
    return path.stream().map(step -> step.matches("[1-9][0-9]*") ? ELEMENTS : step).toList();
  }

  /** The notice for a query that reads a path, if there are records and none has it. */
  public @Nullable Notice absence(String table, List<String> path) {
    if (records == 0 || lacksFields || has(path)) {
      return null;
    }
    String hint =
        Suggestion.didYouMean(nameOf(general(path)), fields.stream().map(Field::name).toList());
    return new Notice(
        Notice.Level.NOTICE,
        "01000",
        "No record read from '" + table + "' has the field '" + nameOf(path) + "'.",
        null,
        hint);
  }
}
