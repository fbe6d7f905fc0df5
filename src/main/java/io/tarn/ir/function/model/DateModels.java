package io.tarn.ir.function.model;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.Recent;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.calendar.CalendarSql;
import io.tarn.ir.function.calendar.Datetimes;
import io.tarn.ir.function.calendar.TimeZones;
import io.tarn.ir.function.cast.Cast;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Dates and timestamps to text and back. The last argument of each entry is the connection's zone.
 */
public final class DateModels {
  private static final Map<String, String> NUMBERS_IN_SQL =
      Map.of("YYYY", "%Y", "MM", "%m", "DD", "%d", "HH24", "%H", "MI", "%M", "SS", "%S");
  private static final Map<String, String> OTHERS_IN_SQL =
      Map.of(
          "YY", "%y", "RR", "%y", "RRRR", "%Y", "HH", "%I", "HH12", "%I", "FF3", "%g", "FF6", "%f",
          "DDD", "%j", "IW", "%V");

  /** (value, model, the constant decimal character, zone). */
  public static final ScalarFunction WRITE =
      ScalarFunction.specialised("date_text", DateModels::writer).duckDb(DateModels::writeSql);

  /** (text, model, today, zone). */
  public static final ScalarFunction READ =
      Cast.of("text_date", DateModels::reader, DateModels::readSql).failing();

  private DateModels() {}

  /** Raises the error of a model that the type cannot use. */
  public static void check(String model, Type type) {
    DateModel _ = DateModel.of(model).checkedFor(type);
  }

  /** Whether reading by a model needs the clock. One that is faulty fails when it is used. */
  public static boolean needsToday(String model) {
    try {
      return DateModel.of(model).needsToday();
    } catch (SqlException _) {
      return false;
    }
  }

  private static Body writer(Expr.Call call) {
    Type type = Templates.argumentType(call, 0);
    ZoneId zone = TimeZones.ofCall(call);
    char radix = ((String) Objects.requireNonNull(Templates.constant(call, 2))).charAt(0);
    int scale = Datetimes.scaleOf(type);
    Function<String, DateModel> models =
        Recent.remembering(text -> DateModel.of(text).checkedFor(type));
    return a ->
        Strings.emptyToNull(
            new DateModelWriter(Datetimes.withOffset(a[0], zone), scale, radix)
                .write(models.apply((String) a[1])));
  }

  private static Body reader(Expr.Call call) {
    ZoneId zone = TimeZones.ofCall(call);
    Function<String, DateModel> models =
        Recent.remembering(
            text -> DateModelReader.checked(DateModel.of(text).checkedFor(call.type())));
    return a ->
        a[0].equals("")
            ? null
            : Datetimes.converted(
                new DateModelReader(
                        models.apply((String) a[1]),
                        (String) a[0],
                        ((LocalDateTime) a[2]).toLocalDate())
                    .read(zone),
                call.type(),
                zone);
  }

  /** A pattern of C's strftime, and whether its text is then put in capitals. */
  public record Written(String pattern, boolean capitals) {}

  private static @Nullable String writeSql(Expr.Call call) {
    if (!(writingPattern(call) instanceof Written(String pattern, boolean capitals))) {
      return null;
    }
    String text = "strftime({0}, '" + pattern + "')";
    return CalendarSql.usually(capitals ? "upper(" + text + ")" : text, "{0}");
  }

  /** Null if strftime has nothing like a call's model. */
  public static @Nullable Written writingPattern(Expr.Call call) {
    Type type = Templates.argumentType(call, 0);
    if (!(type instanceof Type.Timestamp) || !(model(call, type) instanceof DateModel model)) {
      return null;
    }
    if (format(model, DateModels::written) instanceof String format) {
      boolean capitals = model.elements().anyMatch(DateModels::isInCapitals);

      return capitals
              && model.elements().anyMatch(each -> each.digits() == 0 && !isInCapitals(each))
          ? null
          : new Written(format, capitals);
    }
    return null;
  }

  private static boolean isInCapitals(DateModel.Element element) {
    return element.written().equals("MON") || element.written().equals("DY");
  }

  private static @Nullable String written(DateModel.Element element) {
    return switch (element.written()) {
      case "MON", "Mon" -> "%b";
      case "DY", "Dy" -> "%a";
      default -> NUMBERS_IN_SQL.getOrDefault(element.name(), OTHERS_IN_SQL.get(element.name()));
    };
  }

  private static @Nullable String readSql(Expr.Call call) {
    return readingPattern(call) instanceof String pattern
        ? CalendarSql.reading("'" + pattern + "'", "TIMESTAMP")
        : null;
  }

  /** A call's model as a pattern of strftime that has only numbers; null if there is none. */
  public static @Nullable String readingPattern(Expr.Call call) {
    return call.type() instanceof Type.Timestamp
            && model(call, call.type()) instanceof DateModel model
            && !model.needsToday()
            && model.elements().map(DateModel.Element::name).distinct().count()
                == model.elements().count()
            && format(model, element -> NUMBERS_IN_SQL.get(element.name())) instanceof String format
        ? format
        : null;
  }

  private static @Nullable DateModel model(Expr.Call call, Type type) {
    try {
      return Templates.constant(call, 1) instanceof String text
          ? DateModel.of(text).checkedFor(type)
          : null;
    } catch (SqlException _) {
      return null;
    }
  }

  /** The model as a pattern of strftime; null if it has anything but the plainest parts. */
  private static @Nullable String format(
      DateModel model, Function<DateModel.Element, @Nullable String> codes) {
    StringBuilder format = new StringBuilder();
    for (DateModel.Item item : model.items()) {
      String part =
          switch (item) {
            case DateModel.Literal(String text, _, _) ->
                CharMatcher.anyOf("-/:., _T").matchesAllOf(text) ? text : null;
            case DateModel.Element each ->
                each.compact() || each.ordinal() || each.spelled() ? null : codes.apply(each);
          };
      if (part == null) {
        return null;
      }
      format.append(part);
    }
    return format.isEmpty() ? null : format.toString();
  }
}
