package io.tarn.ir.function.calendar;

import io.tarn.ir.function.Recent;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.calendar.DateTemplate.Keyword;
import io.tarn.ir.function.calendar.DateTemplate.Literal;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Interval;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads moments by a template. Each entry takes the value, the template and the zone.
 */
public final class MomentTemplates {
  /** The keywords that strftime has too. */
  private static final Map<String, String> NUMBERS_IN_SQL =
      Map.of("YYYY", "%Y", "MM", "%m", "DD", "%d", "HH24", "%H", "MI", "%M", "SS", "%S");

  private static final Map<String, String> OTHERS_IN_SQL =
      Map.of(
          "Mon", "%b", "Dy", "%a", "FMMonth", "%B", "FMDay", "%A", "YY", "%y", "HH12", "%I", "MS",
          "%g", "US", "%f", "DDD", "%j", "AM", "%p");

  /** NULL for an infinity, and for an empty template. */
  public static final ScalarFunction WRITE =
      entry(
              "to_char_moment",
              (template, value, zone) ->
                  template.items().isEmpty() || !Timeline.isFinite(value)
                      ? null
                      : writer(value, zone).write(template))
          .duckDb(call ->
              CalendarSql.holdsReading(call, 0) && format(call, true) instanceof String format
                  ? CalendarSql.usually("strftime({0}, " + format + ")", "{0}")
                  : null);

  public static final ScalarFunction READ_DATE =
      entry("to_date", (template, text, _) -> TemplateReader.read(template, (String) text).date())
          .duckDb(call -> readSql(call, "DATE"));

  public static final ScalarFunction READ_INSTANT =
      entry(
              "to_instant",
              (template, text, zone) -> TemplateReader.read(template, (String) text).instant(zone))
          .duckDb(call -> CalendarSql.isInUtc(call) ? readSql(call, "TIMESTAMP") : null);

  private interface Use {
    @Nullable Object apply(DateTemplate template, Object value, ZoneId zone);
  }

  private MomentTemplates() {}

  private static ScalarFunction entry(String name, Use use) {
    return ScalarFunction.specialised(
        name,
        call -> {
          ZoneId zone = TimeZones.ofCall(call);
          Function<String, DateTemplate> templates = Recent.remembering(DateTemplate::of);
          return a -> use.apply(templates.apply((String) a[1]), a[0], zone);
        });
  }

  private static TemplateWriter writer(Object value, ZoneId zone) {
    return switch (value) {
      case Interval interval -> new TemplateWriter(interval);
      case Instant instant ->
          new TemplateWriter(TimeZones.reading(instant, zone), instant.atZone(zone));
      default -> new TemplateWriter((LocalDateTime) value, null);
    };
  }

  private static @Nullable String readSql(Expr.Call call, String type) {
    String format = format(call, false);
    if (format == null
        || !format.contains("%Y")
        || NUMBERS_IN_SQL.values().stream()
            .anyMatch(part -> format.indexOf(part) != format.lastIndexOf(part))) {
      return null;
    }
    return CalendarSql.reading(format, type);
  }

  /**
   * A constant template as a literal for strftime; null if it has anything but the plainest parts.
   */
  private static @Nullable String format(Expr.Call call, boolean writes) {
    return strftimePattern(call, writes) instanceof String pattern
        ? Templates.literal(pattern)
        : null;
  }

  /** A call's constant template as a pattern of C's strftime; null if there is none like it. */
  public static @Nullable String strftimePattern(Expr.Call call, boolean writes) {
    if (!(Templates.constant(call, 1) instanceof String template)) {
      return null;
    }
    StringBuilder format = new StringBuilder();
    for (DateTemplate.Item item : DateTemplate.of(template).items()) {
      String part =
          switch (item) {
            case Literal(int character, _) ->
                "-/:., T".indexOf(character) >= 0 ? Character.toString(character) : null;
            case Keyword key when !key.suffix().isEmpty() -> null;
            case Keyword key ->
                NUMBERS_IN_SQL.getOrDefault(
                    (key.prefix() + key.spelling()).toUpperCase(Locale.ROOT),
                    writes ? OTHERS_IN_SQL.get(key.prefix() + key.spelling()) : null);
          };
      if (part == null) {
        return null;
      }
      format.append(part);
    }
    return format.isEmpty() ? null : format.toString();
  }
}
