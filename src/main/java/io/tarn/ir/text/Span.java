package io.tarn.ir.text;

import io.tarn.ir.error.ValueError;
import io.tarn.ir.function.calendar.DateInput;
import io.tarn.ir.function.calendar.Timeline;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Values;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A value of a range type, taken apart.
 *
 * @param lower null, as is {@code upper}, in the empty range
 */
public record Span(Type.Range type, @Nullable Edge lower, @Nullable Edge upper)
    implements Comparable<Span> {
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\"\\\\()\\[\\],\\s]");

  /**
   * A place among the values of a range's element type.
   *
   * @param value null beyond all values
   * @param side -1 just before the value, 0 at it, and 1 just after it; with no value, the end that
   *     is meant
   */
  public record Edge(@Nullable Object value, int side) implements Comparable<Edge> {
    @Override
    public int compareTo(Edge other) {
      if (value == null || other.value == null) {
        return Integer.compare(value == null ? side : 0, other.value == null ? other.side : 0);
      }
      int order = Values.compare(value, other.value);
      return order != 0 ? order : Integer.compare(side, other.side);
    }
  }

  public static Span empty(Type.Range type) {
    return new Span(type, null, null);
  }

  /** Takes bounds that are null where there are none, and brackets such as {@code [)}. */
  public static Span of(
      Type.Range type, @Nullable Object lower, @Nullable Object upper, String brackets) {
    if (!brackets.matches("[\\[(][\\])]")) {
      throw ValueError.RANGE_FLAGS
          .error()
          .withHint("Valid values are \"[]\", \"[)\", \"(]\", and \"()\".");
    }
    if (lower != null && upper != null && Values.compare(lower, upper) > 0) {
      throw ValueError.RANGE_BOUNDS.error(
          "range lower bound must be less than or equal to range upper bound");
    }
    Span given =
        between(
            type,
            new Edge(lower, lower == null || brackets.startsWith("[") ? -1 : 1),
            new Edge(upper, upper == null || brackets.endsWith("]") ? 1 : -1));
    return given.isEmpty()
        ? given
        : between(type, canonical(type, given.start()), canonical(type, given.end()));
  }

  /** Empty unless the first edge is before the second. */
  public static Span between(Type.Range type, Edge lower, Edge upper) {
    return lower.compareTo(upper) < 0 ? new Span(type, lower, upper) : empty(type);
  }

  /** Reads the text that a value of the type is held as. */
  public static Span held(Object text, Type.Range type) {
    return read((String) text, type, DateInput.in(ZoneOffset.UTC));
  }

  static Span read(String text, Type.Range type, DateInput dates) {
    String range = NumberText.SPACE.trimFrom(text);
    if (range.equalsIgnoreCase("empty")) {
      return empty(type);
    }
    List<@Nullable String> bounds =
        range.length() < 2 ? List.of() : bounds(range.substring(1, range.length() - 1));
    if (bounds.size() != 2
        || "[(".indexOf(range.charAt(0)) < 0
        || "])".indexOf(range.charAt(range.length() - 1)) < 0) {
      throw ValueError.RANGE_SYNTAX.error(text);
    }
    Function<@Nullable String, @Nullable Object> value =
        bound -> bound == null ? null : PostgresText.read(bound, type.element(), dates);
    return of(
        type,
        value.apply(bounds.getFirst()),
        value.apply(bounds.getLast()),
        range.charAt(0) + range.substring(range.length() - 1));
  }

  public boolean isEmpty() {
    return lower == null;
  }

  /** The lower edge of a range that is not empty. */
  public Edge start() {
    return Objects.requireNonNull(lower);
  }

  public Edge end() {
    return Objects.requireNonNull(upper);
  }

  /** The empty range comes first. */
  @Override
  public int compareTo(Span other) {
    if (isEmpty() || other.isEmpty()) {
      return Boolean.compare(!isEmpty(), !other.isEmpty());
    }
    int order = start().compareTo(other.start());
    return order != 0 ? order : end().compareTo(other.end());
  }

  /** The text that the value is held as. */
  public String held() {
    return write(ZoneOffset.UTC);
  }

  String write(ZoneId zone) {
    if (isEmpty()) {
      return "empty";
    }
    return (start().value() != null && start().side() < 0 ? "[" : "(")
        + write(start(), zone)
        + ","
        + write(end(), zone)
        + (end().value() != null && end().side() > 0 ? "]" : ")");
  }

  private String write(Edge edge, ZoneId zone) {
    String text =
        edge.value() == null ? "" : PostgresText.write(edge.value(), type.element(), zone);
    return NEEDS_QUOTES.matcher(text).find() ? '"' + text + '"' : text;
  }

  /** In a type of whole steps, just after one value is just before the next. */
  private static Edge canonical(Type.Range type, Edge edge) {
    if (edge.side() > 0 && edge.value() instanceof Long number) {
      if (number == ((Type.Int) type.element()).maximum()) {
        throw ValueError.TYPE_RANGE.error(TypeIdentity.name(type.element()));
      }
      return new Edge(number + 1, -1);
    }
    return edge.side() > 0 && edge.value() instanceof LocalDate day && Timeline.isFinite(day)
        ? new Edge(day.plusDays(1), -1)
        : edge;
  }

  /**
   * The texts between the commas, with null for one that is left out; none if they are malformed.
   */
  private static List<@Nullable String> bounds(String inner) {
    List<@Nullable String> bounds = new ArrayList<>();
    StringBuilder bound = new StringBuilder();
    boolean quoted = false;
    int start = 0;
    for (int at = 0; at <= inner.length(); at++) {
      char next = at == inner.length() ? ',' : inner.charAt(at);
      if (!quoted && next == ',') {
        bounds.add(at == start ? null : bound.toString());
        bound.setLength(0);
        start = at + 1;
      } else if (!quoted && (next == ')' || next == ']')) {
        return List.of();
      } else if (at + 1 < inner.length()
          && (next == '\\' || (quoted && inner.startsWith("\"\"", at)))) {
        bound.append(inner.charAt(++at));
      } else if (next == '"') {
        quoted = !quoted;
      } else {
        bound.append(next);
      }
    }
    return bounds;
  }
}
