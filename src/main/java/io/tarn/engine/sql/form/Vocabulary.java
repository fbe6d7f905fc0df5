package io.tarn.engine.sql.form;

import io.tarn.engine.sql.Instants;
import io.tarn.engine.sql.SqlText;
import io.tarn.engine.sql.Template;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.ObjectName;
import io.tarn.ir.type.ShapedArray;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Variant;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How an engine spells types, values and the operations that differ. Small integers are all held as
 * INTEGER, a UUID as its text in lower case, a time as its microseconds, an instant as a timestamp
 * in UTC, and an interval as an array of its months, days and microseconds.
 */
public abstract class Vocabulary {
  public static final Type TIMESTAMP = new Type.Timestamp(6);
  public static final Type.Decimal WHOLE = new Type.Decimal(Type.Decimal.MAX_PRECISION, 0);
  public static final Type INTERVAL_PARTS = new Type.Array(Type.Int.INT64);

  /** Words nest, so one that repeats a long operand names it. */
  private static final int LONGEST_REPEATED = 100;

  /** The types whose names differ. */
  public record TypeNames(
      String text, String bytes, String timestamp, String array, String row, String field) {}

  private final String engine;
  private final TypeNames names;

  protected Vocabulary(String engine, TypeNames names) {
    this.engine = engine;
    this.names = names;
  }

  /** The SQL of a word, with {@code {0}} for its first operand. */
  protected abstract String template(Word word);

  /** Text as a literal, in which a quote is either doubled or not seen. */
  protected abstract String quoted(String text);

  /**
   * Divides decimals whose quotient is known to need no more than a scale; NULL where the engine
   * cannot hold it.
   *
   * @param dividendScale that of the dividend, whose precision is 38
   */
  public abstract String exactQuotient(
      String dividend, int dividendScale, String divisor, int divisorScale, int scale);

  public final String engine() {
    return engine;
  }

  public final SqlException refusal(String what) {
    return GeneralError.INEXPRESSIBLE.error(engine, what);
  }

  public final String word(Word word, String... operands) {
    Template template = new Template(template(word));
    int[] uses = template.uses(operands.length);
    List<String> written = new ArrayList<>(List.of(operands));
    for (int i = 0; i < operands.length; i++) {
      if (uses[i] > 1 && operands[i].length() > LONGEST_REPEATED) {
        String name = word.name().toLowerCase(Locale.ROOT) + "_" + i;
        written.set(i, name);
        return let(name, operands[i], word(word, written.toArray(String[]::new)));
      }
    }
    return template.fill(written);
  }

  public final String text(String text) {
    if (text.codePoints().anyMatch(each -> Character.getType(each) == Character.SURROGATE)) {
      throw refusal("text with half of a surrogate pair");
    }
    return quoted(text);
  }

  /** The body, in which a name stands for a value that is computed once. */
  public final String let(String name, String value, String body) {
    return word(
        Word.ELEMENT,
        "transform(" + word(Word.ARRAY, value) + ", " + name + " -> " + body + ")",
        "1");
  }

  public final String cast(String value, Type type) {
    return "CAST(" + value + " AS " + type(type) + ")";
  }

  public final String tryCast(String value, Type type) {
    return "TRY_" + cast(value, type);
  }

  public final String type(Type type) {
    return switch (type) {
      case Type.Int.INT64, Type.ObjectId.OID -> "BIGINT";
      case Type.Time _ -> "BIGINT";
      case Type.Int _ -> "INTEGER";
      case Type.Simple.NULL -> "INTEGER";
      case Type.Simple.BOOLEAN, Type.Simple.BIT -> "BOOLEAN";
      case Type.Simple.REAL -> "REAL";
      case Type.Simple.DOUBLE -> "DOUBLE";
      case Type.Simple.DATE -> "DATE";
      case Type.Simple.DATETIME, Type.Simple.SMALL_DATETIME -> names.timestamp();
      case Type.Timestamp _, Type.Instant _ -> names.timestamp();
      case Type.Binary _ -> names.bytes();
      case Type.Decimal(int precision, int scale) when !Numerics.isHeldAsText(type) -> {
        if (scale < 0 || scale > precision) {
          throw refusal("a decimal whose scale is negative or more than its precision");
        }
        yield "DECIMAL(" + precision + "," + scale + ")";
      }
      case Type.Money money -> type(money.asDecimal());
      case Type.TimestampWithOffset _ -> type(WHOLE);
      case Type.Simple.INTERVAL -> type(INTERVAL_PARTS);
      case Type.Array(Type element, _) -> names.array().formatted(type(element));
      case Type.Row row -> rowType(row);
      case Type.Simple.DYNAMIC -> throw refusal("a value of no fixed type");
      case Type.Pseudo _ -> throw refusal("a value of no fixed type");
      default -> names.text();
    };
  }

  private String rowType(Type.Row row) {
    if (row.fields().isEmpty()) {
      throw refusal("a row of no fields");
    }
    return names
        .row()
        .formatted(
            IntStream.range(0, row.fields().size())
                .mapToObj(i ->
                    names
                        .field()
                        .formatted(Templates.fieldName(i), type(row.fields().get(i).type())))
                .collect(Collectors.joining(", ")));
  }

  /** A row of a type, from the SQL of its fields. */
  public abstract String row(List<String> fields, Type type);

  public final String literal(@Nullable Object value, Type type) {
    return switch (value) {
      case null -> cast("NULL", type);
      case Boolean truth -> truth ? "TRUE" : "FALSE";
      case Long number when number >= 0 && type(type).equals("INTEGER") -> number.toString();
      case Long number ->
          cast(number == Long.MIN_VALUE ? "'" + number + "'" : number.toString(), type);
      case String text -> text(text);
      case BigDecimal number -> cast("'" + number.toPlainString() + "'", type);
      case byte[] bytes -> word(Word.FROM_HEX, "'" + HexFormat.of().formatHex(bytes) + "'");
      case LocalDate date -> "DATE '" + inCommonEra(date) + "'";
      case LocalDateTime moment ->
          cast(
              "'%s %s'"
                  .formatted(
                      inCommonEra(moment.toLocalDate()),
                      DateTimeFormatter.ISO_LOCAL_TIME.format(moment)),
              type);
      case Instant instant -> literal(Instants.inUtc(instant), type);
      case LocalTime time -> literal(time.toNanoOfDay() / 1000, Type.Int.INT64);
      case OffsetDateTime instant -> literal(Instants.pack(instant), WHOLE);
      case Interval(int months, int days, long microseconds) ->
          literal(List.of((long) months, (long) days, microseconds), INTERVAL_PARTS);
      case ObjectName name -> text(name.encode());
      case Variant variant -> text(variant.encode());
      case List<?> parts -> nested(parts, type);
      default -> cast(text(value.toString()), type);
    };
  }

  private String nested(List<?> parts, Type type) {
    if (type instanceof Type.Row row) {
      return row(
          IntStream.range(0, parts.size())
              .mapToObj(i -> literal(parts.get(i), row.fields().get(i).type()))
              .toList(),
          type);
    }
    if (parts instanceof ShapedArray) {
      throw refusal("an array with several dimensions, or another lower bound than 1");
    }
    Type element = ((Type.Array) type).element();
    return cast(word(Word.ARRAY, SqlText.list(parts, part -> literal(part, element))), type);
  }

  private LocalDate inCommonEra(LocalDate date) {
    if (date.getYear() < 1 || date.getYear() > 9999) {
      throw refusal("a date outside the years 1 to 9999");
    }
    return date;
  }
}
