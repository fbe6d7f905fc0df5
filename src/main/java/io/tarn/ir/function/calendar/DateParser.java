package io.tarn.ir.function.calendar;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import io.tarn.ir.error.CalendarError;
import io.tarn.ir.error.SqlException;
import java.time.LocalDate;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives a meaning to each token of a date or time. A bare number is the first part that is still
 * missing, so the order of tokens matters, and a part that is given twice is an error.
 */
final class DateParser {
  private static final Pattern OFFSET =
      Pattern.compile("([+-])(\\d{1,9})(?::(\\d{0,9}))?(?::(\\d{0,9}))?");
  private static final Pattern DATE_PIECE = Pattern.compile("\\d+|[a-z]+");
  private static final int MOST_OFFSET_HOURS = 15;

  private enum Part {
    YEAR,
    MONTH,
    DAY,
    TIME,
    ZONE,
    DAYLIGHT,
    MERIDIEM,
    ERA,
    WEEKDAY,
    SPECIAL
  }

  private final DateInput input;
  private final String text;
  private final String typeName;
  private final List<Token> tokens;
  private final Set<Part> given = EnumSet.noneOf(Part.class);
  private boolean onlyTime;
  private int year;
  private int month;
  private int day;
  private int dayOfYear;
  private boolean shortYear;
  private boolean namedMonth;
  private boolean beforeChrist;
  private @Nullable LocalDate wholeDate;
  private ClockText clock = new ClockText(0, 0, 0, 0);
  private String meridiem = "";
  private ZoneId zone;
  private @Nullable DateParts special;

  /** The word before this token if it says what the token is: t for a time, j for a Julian day. */
  private String marker = "";

  DateParser(DateInput input, String text, String typeName) {
    this.input = input;
    this.text = text;
    this.typeName = typeName;
    this.tokens = Token.split(text);
    this.zone = input.zone();
  }

  DateParts moment() {
    tokens.forEach(this::read);
    if (special != null) {
      return special;
    }
    LocalDate date = date();
    return new DateParts(0, date, microseconds(), zone);
  }

  DateParts timeOfDay() {
    onlyTime = true;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (i == 0
          && token.kind() == Token.Kind.JOINED
          && tokens.size() > 1
          && (tokens.get(1).kind() == Token.Kind.CLOCK
              || tokens.getLast().kind() == Token.Kind.JOINED)) {
        joinedDate(token.text());
        wholeDate = date();
      } else {
        read(token);
      }
    }
    require(given.contains(Part.TIME) && special == null);
    return new DateParts(0, wholeDate != null ? wholeDate : today(), microseconds(), zone);
  }

  private void read(Token token) {
    String marked = marker;
    marker = "";
    if (marked.equals("j")) {
      julian(token.text());
      return;
    }
    switch (token.kind()) {
      case WORD -> {
        require(marked.isEmpty());
        word(token.text());
      }
      case CLOCK -> setClock(ClockText.read(token.text(), false));
      case SIGNED -> offset(token.text());
      case JOINED -> joined(token.text());
      case NUMBER -> number(token.text());
    }
  }

  private void joined(String token) {
    if (!onlyTime && !(given.contains(Part.MONTH) && given.contains(Part.DAY))) {
      joinedDate(token);
    } else if (Token.isDigit(token.charAt(0))) {
      int dash = token.indexOf('-');
      require(dash > 0);
      offset(token.substring(dash));
      runTogetherTime(token.substring(0, dash));
    } else {
      ZoneId region = TimeZones.region(token);
      if (region == null) {
        throw CalendarError.UNKNOWN_ZONE.error(token);
      }
      // The offset of a region depends on the day.
      require(!onlyTime || hasDate() || region instanceof ZoneOffset);
      setZone(region);
    }
  }

  private void joinedDate(String token) {
    List<String> numbers = new ArrayList<>();
    for (Matcher piece = DATE_PIECE.matcher(token); piece.find(); ) {
      if (Token.isDigit(piece.group().charAt(0))) {
        numbers.add(piece.group());
      } else {
        month = DateWords.month(piece.group());
        require(month > 0);
        mark(Part.MONTH);
        namedMonth = true;
      }
    }
    numbers.forEach(this::nextPart);
    require(hasDate() && !given.contains(Part.TIME) && !given.contains(Part.WEEKDAY));
  }

  private void number(String token) {
    int point = token.indexOf('.');
    boolean startsDate =
        !given.contains(Part.YEAR) && !given.contains(Part.MONTH) && !given.contains(Part.DAY);
    if (onlyTime || hasDate() || (point > 2 && !startsDate)) {
      runTogetherTime(token);
    } else if (point >= 0) {
      require(startsDate);
      joinedDate(token);
    } else if (token.length() >= 6 && (startsDate || !given.contains(Part.TIME))) {
      int end = token.length();
      setYear(token.substring(0, end - 4));
      setMonth(integer(token.substring(end - 4, end - 2)));
      setDay(integer(token.substring(end - 2)));
    } else {
      nextPart(token);
    }
  }

  private void nextPart(String digits) {
    int value = integer(digits);
    boolean hasYear = given.contains(Part.YEAR);
    boolean hasMonth = given.contains(Part.MONTH);
    boolean hasDay = given.contains(Part.DAY);
    boolean looksLikeYear = digits.length() >= 3 || input.order().equals("ymd");
    if (hasYear && !hasMonth && !hasDay && digits.length() == 3 && value >= 1 && value <= 366) {
      dayOfYear = value;
      setMonth(1);
      setDay(1);
    } else if (!hasYear && !hasMonth && !hasDay) {
      firstPart(digits, looksLikeYear);
    } else if (!hasMonth) {
      setMonth(value);
    } else if (hasDay || (!hasYear && namedMonth && looksLikeYear)) {
      setYear(digits);
    } else if (hasYear && namedMonth && shortYear && digits.length() >= 3) {
      setDay(year);
      year = value;
      shortYear = false;
    } else {
      setDay(value);
    }
  }

  private void firstPart(String digits, boolean looksLikeYear) {
    if (looksLikeYear) {
      setYear(digits);
    } else if (input.order().equals("dmy")) {
      setDay(integer(digits));
    } else {
      setMonth(integer(digits));
    }
  }

  private void runTogetherTime(String token) {
    int point = token.indexOf('.');
    int length = point < 0 ? token.length() : point;
    require((length == 4 || length == 6) && token.lastIndexOf('.') == point);
    setClock(
        new ClockText(
            integer(token.substring(0, 2)),
            integer(token.substring(2, 4)),
            length == 6 ? integer(token.substring(4, 6)) : 0,
            point < 0 ? 0 : ClockText.fraction(token.substring(point))));
  }

  private void julian(String token) {
    int end = CharMatcher.anyOf("-.").indexIn(token);
    setDate(
        LocalDate.ofEpochDay(
            integer(end < 0 ? token : token.substring(0, end)) - Timeline.JULIAN_EPOCH));
    if (end >= 0 && token.charAt(end) == '-') {
      offset(token.substring(end));
    } else if (end >= 0) {
      Double fraction = Doubles.tryParse(token.substring(end));
      require(fraction != null);
      setClock(new ClockText(0, 0, 0, (long) (Objects.requireNonNull(fraction) * Timeline.DAY)));
    }
  }

  private void offset(String token) {
    Matcher parts = OFFSET.matcher(token);
    require(parts.matches());
    int hours = integer(parts.group(2));
    int minutes = Strings.isNullOrEmpty(parts.group(3)) ? 0 : integer(parts.group(3));
    int seconds = Strings.isNullOrEmpty(parts.group(4)) ? 0 : integer(parts.group(4));
    if (parts.group(3) == null && parts.group(2).length() > 2) {
      minutes = hours % 100;
      hours /= 100;
    }
    if (hours > MOST_OFFSET_HOURS || minutes > 59 || seconds > 59) {
      throw CalendarError.DISPLACEMENT_RANGE.error(text);
    }
    int east = hours * 3600 + minutes * 60 + seconds;
    setZone(ZoneOffset.ofTotalSeconds(parts.group(1).equals("-") ? -east : east));
  }

  private void word(String word) {
    switch (word) {
      case "at", "on" -> {}
      case "t" -> {
        require(onlyTime || hasDate());
        marker = "t";
      }
      case "j", "jd", "julian" -> marker = "j";
      case "am", "pm" -> {
        mark(Part.MERIDIEM);
        meridiem = word;
      }
      case "ad", "bc" -> {
        mark(Part.ERA);
        beforeChrist = word.equals("bc");
      }
      case "dst" -> {
        mark(Part.DAYLIGHT);
        require(given.contains(Part.ZONE) && zone instanceof ZoneOffset);
        zone = TimeZones.offset(((ZoneOffset) zone).getTotalSeconds() + 3600L);
      }
      case "epoch", "infinity", "-infinity" -> {
        mark(Part.SPECIAL);
        special =
            new DateParts(
                word.equals("epoch") ? 0 : word.equals("infinity") ? 1 : -1,
                LocalDate.EPOCH,
                0,
                ZoneOffset.UTC);
      }
      case "now" -> {
        ZonedDateTime now = input.clock().instant().atZone(input.zone());
        setDate(now.toLocalDate());
        setClock(new ClockText(0, 0, 0, Timeline.microseconds(now.toLocalTime())));
        setZone(now.getOffset());
      }
      case "today" -> setDate(today());
      case "tomorrow" -> setDate(today().plusDays(1));
      case "yesterday" -> setDate(today().minusDays(1));
      case "allballs" -> {
        setClock(clock);
        setZone(ZoneOffset.UTC);
      }
      default -> name(word);
    }
  }

  private void name(String word) {
    int named = DateWords.month(word);
    if (named > 0) {
      require(!onlyTime);
      if (given.contains(Part.MONTH)
          && !namedMonth
          && !given.contains(Part.DAY)
          && month >= 1
          && month <= 31) {
        setDay(month);
        given.remove(Part.MONTH);
      }
      setMonth(named);
      namedMonth = true;
    } else if (DateWords.isWeekday(word)) {
      mark(Part.WEEKDAY);
    } else {
      ZoneId abbreviated = TimeZones.abbreviated(word);
      setZone(abbreviated != null ? abbreviated : TimeZones.region(word));
    }
  }

  private LocalDate today() {
    return LocalDate.ofInstant(input.clock().instant(), input.zone());
  }

  private LocalDate date() {
    if (wholeDate != null) {
      return wholeDate;
    }
    inRange(!given.contains(Part.YEAR) || year > 0 || (shortYear && !beforeChrist));
    if ((given.contains(Part.MONTH) && (month < 1 || month > 12))
        || (given.contains(Part.DAY) && (day < 1 || day > 31))) {
      throw CalendarError.MOMENT_FIELD_RANGE
          .error(text)
          .withHint("Perhaps you need a different \"datestyle\" setting.");
    }
    require(hasDate());
    int fullYear =
        beforeChrist ? 1 - year : !shortYear ? year : year < 70 ? year + 2000 : year + 1900;
    inRange(Math.abs(fullYear) < Year.MAX_VALUE && YearMonth.of(fullYear, month).isValidDay(day));
    return LocalDate.of(fullYear, month, day).plusDays(Math.max(dayOfYear - 1, 0));
  }

  private long microseconds() {
    if (meridiem.isEmpty()) {
      return clock.total();
    }
    inRange(clock.hours() <= 12);
    long morning = clock.total() - (clock.hours() == 12 ? 12 * Timeline.HOUR : 0);
    return meridiem.equals("pm") ? morning + 12 * Timeline.HOUR : morning;
  }

  private boolean hasDate() {
    return given.contains(Part.YEAR) && given.contains(Part.MONTH) && given.contains(Part.DAY);
  }

  private void setDate(LocalDate date) {
    mark(Part.YEAR);
    setMonth(1);
    setDay(1);
    wholeDate = date;
  }

  private void setYear(String digits) {
    mark(Part.YEAR);
    year = integer(digits);
    shortYear = digits.length() <= 2;
  }

  private void setMonth(int value) {
    mark(Part.MONTH);
    month = value;
  }

  private void setDay(int value) {
    mark(Part.DAY);
    day = value;
  }

  private void setClock(@Nullable ClockText value) {
    if (value == null) {
      throw malformed();
    }
    inRange(value.isTimeOfDay());
    mark(Part.TIME);
    clock = value;
  }

  private void setZone(@Nullable ZoneId value) {
    if (value == null) {
      throw malformed();
    }
    mark(Part.ZONE);
    zone = value;
  }

  private int integer(String digits) {
    require(!digits.isEmpty() && digits.chars().allMatch(Token::isDigit));
    Integer value = Ints.tryParse(digits);
    inRange(value != null);
    return Objects.requireNonNull(value);
  }

  private void mark(Part part) {
    require(given.add(part));
  }

  private void require(boolean holds) {
    if (!holds) {
      throw malformed();
    }
  }

  private void inRange(boolean holds) {
    if (!holds) {
      throw CalendarError.MOMENT_FIELD_RANGE.error(text);
    }
  }

  private SqlException malformed() {
    return CalendarError.MOMENT_SYNTAX.error(typeName, text);
  }
}
