package io.tarn.engine.sql.form;

import io.tarn.ir.function.Templates;
import io.tarn.ir.function.calendar.MomentReading;
import io.tarn.ir.function.calendar.MomentTemplates;
import io.tarn.ir.function.cast.Cast;
import io.tarn.ir.function.cast.TextCasts;
import io.tarn.ir.function.format.CultureText;
import io.tarn.ir.function.temporal.DateFields;
import io.tarn.ir.function.temporal.DateStyle;
import io.tarn.ir.function.temporal.Moments;
import io.tarn.ir.function.temporal.TemporalReading;
import io.tarn.ir.function.temporal.TemporalWriting;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Dates and times as text, and back. */
final class MomentTextForms extends Readings {
  private static final Map<Character, String> NUMBERS =
      Map.of(
          'Y', "yyyy", 'y', "yy", 'm', "MM", 'd', "dd", 'H', "HH", 'I', "hh", 'M', "mm", 'S', "ss",
          'j', "DDD");

  private static final String DAY_TEXT = "(?!0000)[0-9]{4}-[0-9]{2}-[0-9]{2}";
  private static final String CLOCK_TEXT = "(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]";

  /** The styles of CONVERT that read an ISO date whatever the order of the setting. */
  private static final Set<Long> ISO_STYLES = Set.of(20L, 21L, 23L, 120L, 121L, 126L);

  private final MomentForms moments;

  MomentTextForms(Vocabulary words) {
    super(words);
    moments = new MomentForms(words);
  }

  @Override
  void addTo(Forms forms) {
    forms.add(DateFields.MONTH_NAME, call -> written("%B", reading(call, 0)));
    forms.add(DateFields.DAY_NAME, call -> written("%A", reading(call, 0)));
    forms.add(TemporalWriting.STYLED, this::styled);
    forms.add(TemporalWriting.PLAIN, call -> iso(call, fraction -> fraction + " || '000'"));
    forms.add(TextCasts.WRITE, this::output);
    forms.add(
        MomentTemplates.WRITE,
        call ->
            CalendarForms.holdsReading(call, 0)
                ? formatted(call, MomentTemplates.strftimePattern(call, true))
                : null);
    forms.add(
        CultureText.FORMAT,
        call ->
            CultureText.strftimePattern(call) instanceof String pattern
                ? written(pattern, reading(call, 0))
                : null);
    forms.add(TemporalReading.STYLED, this::readStyled);
    forms.add(
        TemporalReading.PLAIN,
        call -> readIso(call.type(), "{0}", 1400, choose(finds("{0}", "[0-9]{4}-"), RARE, ERROR)));
    forms.add(
        Cast.ofFailing(MomentReading.READ),
        call ->
            call.type() instanceof Type.Instant && !CalendarForms.isInUtc(call)
                ? null
                : readIso(call.type(), expanded("{0}"), 1, RARE));
    forms.add(MomentTemplates.READ_DATE, this::readTemplate);
    forms.add(
        MomentTemplates.READ_INSTANT,
        call -> CalendarForms.isInUtc(call) ? readTemplate(call) : null);
  }

  private @Nullable String formatted(Expr.Call call, @Nullable String pattern) {
    return pattern == null ? null : usually(call, 0, written(pattern, reading(call, 0)));
  }

  /**
   * Follows a pattern of C's strftime. Names are looked up, since engines take them from a locale.
   */
  String written(String pattern, String reading) {
    List<String> parts = new ArrayList<>();
    StringBuilder numbers = new StringBuilder();
    Runnable flush =
        () -> {
          if (!numbers.isEmpty()) {
            parts.add(
                numbers.chars().anyMatch(Character::isLetter)
                    ? word(Word.FORMAT, reading, words.text(numbers.toString()))
                    : words.text(numbers.toString()));
            numbers.setLength(0);
          }
        };
    for (int i = 0; i < pattern.length(); i++) {
      char next = pattern.charAt(i);
      String number =
          next == '%'
              ? NUMBERS.get(pattern.charAt(++i))
              : " -/:.,".indexOf(next) >= 0 ? String.valueOf(next) : null;
      if (number == null
          || (!numbers.isEmpty() && numbers.charAt(numbers.length() - 1) == number.charAt(0))) {
        flush.run();
      }
      if (number != null) {
        numbers.append(number);
      } else {
        parts.add(
            next == '%' ? field(pattern.charAt(i), reading) : words.text(String.valueOf(next)));
      }
    }
    flush.run();
    String text = "(" + String.join(" || ", parts) + ")";
    return pattern.contains("%")
        ? text
        : "CASE WHEN " + reading + " IS NOT NULL THEN " + text + " END";
  }

  private String field(char code, String reading) {
    return switch (code) {
      case 'B' -> name(Month.values(), "month(" + reading + ")");
      case 'A' -> name(DayOfWeek.values(), word(Word.WEEKDAY, reading));
      case 'b', 'a' -> "substr(" + field(Character.toUpperCase(code), reading) + ", 1, 3)";
      case 'e' -> padded("day(" + reading + ")", 2, ' ');
      case 'l' -> padded("(hour(" + reading + ") + 11) % 12 + 1", 2, ' ');
      case 'p' ->
          "CASE WHEN hour(%1$s) < 12 THEN 'AM' WHEN hour(%1$s) >= 12 THEN 'PM' END"
              .formatted(reading);
      case 'V' -> padded(word(Word.ISO_WEEK, reading), 2, '0');
      case 'g' -> padded(word(Word.MILLISECOND, reading), 3, '0');
      case 'f' -> padded(word(Word.MICROSECOND, reading), 6, '0');
      default -> throw new IllegalArgumentException("no pattern has %" + code);
    };
  }

  private String padded(String number, int width, char filling) {
    return "lpad(%s, %d, '%s')".formatted(cast(number, Type.STRING), width, filling);
  }

  private String name(Enum<?>[] names, String number) {
    return word(
        Word.ELEMENT,
        words.literal(
            Stream.of(names).map(DateFields::englishName).toList(), new Type.Array(Type.STRING)),
        number);
  }

  private @Nullable String styled(Expr.Call call) {
    Type source = Templates.argumentType(call, 0);
    if (source instanceof Type.TimestampWithOffset
        || !(Templates.constant(call, 1) instanceof Long number)
        || number == 130
        || number == 131) {
      return null;
    }
    DateStyle style = DateStyle.numbered(number);
    String pattern = style == null ? "" : TemporalWriting.pattern(style, source);
    if (style == null || pattern.isEmpty()) {
      return ERROR;
    }
    String reading = source instanceof Type.Time ? "reading" : reading(call, 0);
    int place = pattern.indexOf("%f");
    int scale = Moments.countsDays(source) ? 3 : Moments.scaleOf(source);
    String text = written(place < 0 ? pattern : pattern.substring(0, place), reading);
    if (place >= 0 && scale > 0) {
      String mark = Moments.countsDays(source) && !style.date().startsWith("%Y") ? "':'" : "'.'";
      String fraction = mark + " || rpad(" + field('f', reading) + ", " + scale + ", '0')";
      text +=
          " || "
              + (style.isIso()
                  ? choose(word(Word.MICROSECOND, reading) + " = 0", "''", fraction)
                  : fraction);
    }
    if (place >= 0 && place + 2 < pattern.length()) {
      text += " || " + written(pattern.substring(place + 2), reading);
    }
    return source instanceof Type.Time
        ? words.let(
            reading,
            reading(call, 0),
            number % 100 == 22 ? text : "trim(LEADING ' ' FROM " + text + ")")
        : text;
  }

  /** A date, or a timestamp with a fraction unless that is zero. */
  private String iso(Expr.Call call, UnaryOperator<String> fraction) {
    String reading = reading(call, 0);
    return Templates.argumentType(call, 0) == Type.Simple.DATE
        ? written("%Y-%m-%d", reading)
        : written("%Y-%m-%d %H:%M:%S", reading)
            + " || "
            + choose(
                word(Word.MICROSECOND, reading) + " = 0",
                "''",
                "'.' || " + fraction.apply(field('f', reading)));
  }

  private @Nullable String output(Expr.Call call) {
    UnaryOperator<String> trimmed = fraction -> "trim(TRAILING '0' FROM " + fraction + ")";
    return switch (Templates.argumentType(call, 0)) {
      case Type.Text _, Type.Enumeration _ -> "{0}";
      case Type.Simple.UUID, Type.Simple.NUMBER, Type.Simple.JSON, Type.Simple.JSONB -> "{0}";
      case Type.Int _, Type.Decimal _ -> cast("{0}", Type.STRING);
      case Type.Simple.BOOLEAN -> "CASE WHEN {0} THEN 't' WHEN NOT {0} THEN 'f' END";
      case Type.Simple.DATE -> usually(call, 0, iso(call, trimmed));
      case Type.Timestamp _ -> usually(call, 0, iso(call, trimmed));
      case Type.Instant _ when CalendarForms.isInUtc(call) ->
          usually(call, 0, iso(call, trimmed) + " || '+00'");
      default -> null;
    };
  }

  /** Puts the hyphens into eight digits. */
  private String expanded(String text) {
    return replacing(text, "\\A([0-9]{4})([0-9]{2})([0-9]{2})\\z", "$1-$2-$3");
  }

  private @Nullable String readStyled(Expr.Call call) {
    if (!(Templates.constant(call, 1) instanceof Long number
        && Templates.constant(call, 2) instanceof String order)) {
      return null;
    }
    String otherwise = choose(finds("{0}", "\\A[^0-9]*[!-~&&[^0-9]][^0-9]*\\z"), ERROR, RARE);
    int firstYear = call.type() == Type.Simple.DATETIME ? 1753 : 1;
    if (ISO_STYLES.contains(number)
        || (number == 0 && (!Moments.countsDays(call.type()) || order.equals("mdy")))) {
      return readIso(call.type(), number == 0 ? expanded("{0}") : "{0}", firstYear, otherwise);
    }
    DateStyle style = number >= 101 && number <= 112 ? DateStyle.numbered(number) : null;
    return style == null || !style.clock().isEmpty()
        ? null
        : readPattern(call.type(), style.date(), firstYear, otherwise);
  }

  private @Nullable String readTemplate(Expr.Call call) {
    return MomentTemplates.strftimePattern(call, false) instanceof String pattern
        ? readPattern(call.type(), pattern, 1, RARE)
        : null;
  }

  /** Reads text in which each number has all its digits, by putting them in ISO order. */
  @Nullable String readPattern(Type type, String pattern, int firstYear, String otherwise) {
    StringBuilder expression = new StringBuilder();
    StringBuilder fields = new StringBuilder();
    for (int i = 0; i < pattern.length(); i++) {
      if (pattern.charAt(i) != '%') {
        expression.append(exactly(pattern.substring(i, i + 1)));
        continue;
      }
      char code = pattern.charAt(++i);
      if ("YmdHMS".indexOf(code) < 0 || fields.indexOf(String.valueOf(code)) >= 0) {
        return null;
      }
      fields.append(code);
      expression.append(code == 'Y' ? "([0-9]{4})" : "([0-9]{2})");
    }
    BinaryOperator<String> group =
        (code, absent) -> fields.indexOf(code) < 0 ? absent : "$" + (fields.indexOf(code) + 1);
    String iso =
        "%s-%s-%s %s:%s:%s"
            .formatted(
                group.apply("Y", "0000"),
                group.apply("m", "01"),
                group.apply("d", "01"),
                group.apply("H", "00"),
                group.apply("M", "00"),
                group.apply("S", "00"));
    String read = readIso(type, replacing("{0}", expression.toString(), iso), firstYear, RARE);
    return read == null ? null : choose(matches("{0}", expression.toString()), read, otherwise);
  }

  /** Engines read more spellings than Tarn does, so they are trusted only with these. */
  private @Nullable String readIso(Type type, String text, int firstYear, String otherwise) {
    boolean isDate = type == Type.Simple.DATE;
    if (!isDate
        && type != Type.Simple.DATETIME
        && !(type instanceof Type.Timestamp || type instanceof Type.Instant)) {
      return null;
    }
    int scale =
        type instanceof Type.Instant(int digits) ? digits : Math.min(Moments.scaleOf(type), 6);
    String fraction = scale == 0 ? "" : "(?:[.][0-9]{1," + scale + "})?";
    String read =
        words.tryCast(
            isDate ? "substr(" + text + ", 1, 10)" : text, isDate ? type : Vocabulary.TIMESTAMP);
    String value =
        type == Type.Simple.DATETIME ? moments.fitted(read, new Type.Timestamp(3), type) : read;
    return choose(
        matches(text, DAY_TEXT + "(?: " + CLOCK_TEXT + fraction + ")?")
            + " AND "
            + text
            + " >= '%04d'".formatted(firstYear),
        orError(value),
        otherwise);
  }
}
