package io.tarn.ir.function.json;

import com.google.common.base.Strings;
import io.tarn.ir.error.OracleError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.TableFunction;
import io.tarn.ir.function.Templates;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Oracle's queries of JSON text. Each takes a document and a constant path, and fails where the
 * function's ON ERROR clause would act.
 */
public final class LaxQueries {
  /** The one scalar that is found, as text; NULL for JSON's null. */
  public static final ScalarFunction SCALAR =
      query("lax_json_value", (found, _) -> scalar(sole(found)));

  /** Also takes WITHOUT, CONDITIONAL or UNCONDITIONAL, for the array around what is found. */
  public static final ScalarFunction FRAGMENT =
      query("lax_json_query", (found, a) -> fragment(found, (String) a[2]));

  public static final ScalarFunction EXISTS =
      query("lax_json_exists", (found, _) -> !found.isEmpty());

  /** Whether what is found is a value that Oracle takes for NULL. */
  public static final ScalarFunction FINDS_NULL =
      query(
          "lax_json_finds_null",
          (found, _) -> found.equals(List.of(LaxJson.Word.NULL)) || found.equals(List.of("")));

  /** (text, whether its syntax must be strict, whether its keys must be unique). */
  public static final ScalarFunction IS_JSON =
      ScalarFunction.of(
          "is_lax_json",
          a -> isDocument(LaxJson.read((String) a[0], (Boolean) a[1], (Boolean) a[2])));

  /** Text in ISO 8601's form as a timestamp with its offset, which is UTC unless it says. */
  public static final ScalarFunction MOMENT =
      ScalarFunction.of("lax_json_moment", a -> moment((String) a[0]));

  /**
   * A level of JSON_TABLE's rows, and the place of the one that it is nested in; -1 for the first.
   */
  public record Level(String path, int parent) {}

  private LaxQueries() {}

  private static ScalarFunction query(
      String name, BiFunction<List<?>, Object[], @Nullable Object> answer) {
    return ScalarFunction.specialised(
        name,
        call -> {
          LaxPath path = LaxPath.of(String.valueOf(Templates.constant(call, 1)));
          return a -> answer.apply(path.find(document((String) a[0])), a);
        });
  }

  /** Fails unless it is a path that Tarn can follow. */
  public static void check(String path) {
    var _ = LaxPath.of(path);
  }

  private static boolean isDocument(@Nullable Object value) {
    return value instanceof Map || value instanceof List;
  }

  /** A row of JSON_TABLE may be a scalar. */
  private static Object document(String text) {
    if (LaxJson.read(text, false, false) instanceof Object document) {
      return document;
    }
    throw OracleError.NOT_JSON_TEXT.error();
  }

  private static Object sole(List<?> found) {
    if (found.size() != 1) {
      throw (found.isEmpty() ? OracleError.JSON_NO_VALUE : OracleError.JSON_SEVERAL_VALUES).error();
    }
    return found.getFirst();
  }

  private static @Nullable String scalar(Object value) {
    if (isDocument(value)) {
      throw OracleError.JSON_VALUE_NOT_SCALAR.error();
    }
    return value == LaxJson.Word.NULL
        ? null
        : value instanceof String text ? Strings.emptyToNull(text) : LaxJson.write(value);
  }

  private static String fragment(List<?> found, String wrapper) {
    boolean isWhole = found.size() == 1 && isDocument(found.getFirst());
    if (found.isEmpty()) {
      throw OracleError.JSON_NO_VALUE.error();
    } else if (wrapper.equals("WITHOUT") && !isWhole) {
      throw OracleError.JSON_NEEDS_WRAPPER.error();
    }
    return LaxJson.write(isWhole && !wrapper.equals("UNCONDITIONAL") ? found.getFirst() : found);
  }

  private static OffsetDateTime moment(String text) {
    try {
      TemporalAccessor read =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              text.contains("T") ? text : text + "T00:00",
              OffsetDateTime::from,
              LocalDateTime::from);
      return (read instanceof LocalDateTime local
              ? local.atOffset(ZoneOffset.UTC)
              : (OffsetDateTime) read)
          .truncatedTo(ChronoUnit.MICROS);
    } catch (DateTimeException _) {
      throw OracleError.LITERAL_MISMATCH.error();
    }
  }

  /**
   * The rows of JSON_TABLE, with an item and its number for each level. A level is joined to its
   * parent by an outer join, and to its siblings by a union.
   *
   * @param fails whether a document that is no JSON is an error, rather than having no rows
   */
  public static TableFunction rows(List<Level> levels, boolean fails) {
    List<LaxPath> paths = levels.stream().map(level -> LaxPath.of(level.path())).toList();
    return new TableFunction(
        "lax_json_rows " + levels + fails,
        _ ->
            a -> {
              List<@Nullable Object[]> rows = new ArrayList<>();
              if (a[0] instanceof String text
                  && (fails ? document(text) : LaxJson.read(text, false, false))
                      instanceof Object document) {
                expand(levels, paths, 0, document, new Object[2 * levels.size()], rows);
              }
              return rows;
            },
        _ -> null);
  }

  private static void expand(
      List<Level> levels,
      List<LaxPath> paths,
      int level,
      Object around,
      @Nullable Object[] outer,
      List<@Nullable Object[]> rows) {
    long number = 0;
    for (Object item : paths.get(level).find(around)) {
      @Nullable Object[] row = outer.clone();
      row[2 * level] = LaxJson.write(item);
      row[2 * level + 1] = ++number;
      int before = rows.size();
      IntStream.range(0, levels.size())
          .filter(inner -> levels.get(inner).parent() == level)
          .forEach(inner -> expand(levels, paths, inner, item, row, rows));
      if (rows.size() == before) {
        rows.add(row);
      }
    }
  }
}
