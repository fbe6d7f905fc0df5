package io.tarn.engine.spark;

import io.tarn.analysis.TypeNames;
import io.tarn.engine.sql.Select;
import io.tarn.engine.sql.cluster.Grammar;
import io.tarn.engine.sql.form.Word;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.Type;
import io.tarn.syntax.token.Trait;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Spark's SQL, in ANSI mode. */
final class SparkGrammar extends Grammar {
  /** The least scale of a quotient of two decimals of 38 digits. */
  private static final int LEAST_QUOTIENT_SCALE = 18;

  SparkGrammar() {
    super(
        "Spark",
        new TypeNames("STRING", "BINARY", "TIMESTAMP_NTZ", "ARRAY<%s>", "STRUCT<%s>", "%s: %s"),
        EnumSet.of(Trait.ORDERS_NAN, Trait.HASHES_NULLS, Trait.SEMI_JOINS));
  }

  @Override
  protected String template(Word word) {
    return switch (word) {
      case RAISE -> "raise_error({0})";
      case QUOTIENT -> "({0} div {1})";
      case PRODUCT_OR_NULL -> "try_multiply({0}, {1})";
      case BIT_AND -> "({0} & {1})";
      case BIT_OR -> "({0} | {1})";
      case BIT_XOR -> "({0} ^ {1})";
      // Its isnan is false for NULL, and NaN equals itself.
      case IS_NAN -> "({0} = CAST('NaN' AS DOUBLE))";
      // Its floor gives a BIGINT.
      case FLOOR -> "CASE WHEN rint({0}) > {0} THEN rint({0}) - 1 ELSE rint({0}) END";
      case ROUND_TO_EVEN -> "rint({0})";
      case RANDOM_FRACTION -> "rand()";
      case HASH -> "shiftrightunsigned(xxhash64({0}), 1)";
      // Its lower makes two characters of a dotted capital I, and a final sigma at a word's end.
      case LOWER -> "lower(replace(replace({0}, '\u0130', 'i'), '\u03A3', '\u03C3'))";
      case UPPER -> "upper({0})";
      case UTF8 -> "CAST({0} AS BINARY)";
      case UTF8_LENGTH -> "octet_length({0})";
      case POSITION -> "instr({0}, {1})";
      case STARTS_WITH -> "startswith({0}, {1})";
      case REPEAT -> "repeat({0}, CAST({1} AS INTEGER))";
      case SPLIT -> "split({0}, {1}, -1)";
      case CHARACTER -> "decode(unhex(lpad(hex({0}), 4, '0')), 'UTF-16BE')";
      case FIRST_CODE_POINT -> "ascii({0})";
      case HEX, HEX_OF_NUMBER -> "hex({0})";
      case FROM_HEX -> "unhex({0})";
      case MD5 -> "unhex(md5({0}))";
      case SHA_1 -> "unhex(sha1({0}))";
      case SHA_256 -> "unhex(sha2({0}, 256))";
      case SHA_512 -> "unhex(sha2({0}, 512))";
      case ARRAY -> "array({0})";
      case ELEMENT -> "try_element_at({0}, CAST({1} AS INTEGER))";
      case CONTAINS -> "array_contains({0}, {1})";
      case COUNT_UP -> "sequence(0L, {0} - 1L)";
      case JSON -> "to_json({0})";
      case EPOCH_DAYS -> "unix_date({0})";
      case ADD_DAYS -> "date_add({0}, CAST({1} AS INTEGER))";
      case MONTH_END -> "last_day({0})";
      case WEEKDAY -> "(weekday({0}) + 1)";
      case DAY_OF_YEAR -> "dayofyear({0})";
      case ISO_WEEK -> "weekofyear({0})";
      case ADD_MONTHS -> "({0} + make_ym_interval(0, CAST({1} AS INTEGER)))";
      case ADD_WHOLE_DAYS -> "({0} + make_dt_interval(CAST({1} AS INTEGER)))";
      case ADD_MILLISECONDS ->
          "CAST(timestamp_micros(unix_micros(CAST({0} AS TIMESTAMP)) + ({1}) * 1000L) AS TIMESTAMP_NTZ)";
      case EPOCH_SECONDS -> "unix_seconds(CAST({0} AS TIMESTAMP))";
      case EPOCH_MICROSECONDS -> "unix_micros(CAST({0} AS TIMESTAMP))";
      case OF_EPOCH_MICROSECONDS -> "CAST(timestamp_micros({0}) AS TIMESTAMP_NTZ)";
      case MILLISECOND -> "pmod(unix_millis(CAST({0} AS TIMESTAMP)), 1000)";
      case MICROSECOND -> "pmod(unix_micros(CAST({0} AS TIMESTAMP)), 1000000)";
      case FORMAT -> "date_format({0}, {1})";
    };
  }

  /** A dollar sign could begin a variable of the server's, and a backslash is an escape. */
  @Override
  protected String quoted(String text) {
    StringBuilder sql = new StringBuilder("'");
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next < ' ' || "'$\\".indexOf(next) >= 0) {
        sql.append('\\').append('u').append(HexFormat.of().toHexDigits(next));
      } else {
        sql.append(next);
      }
    }
    return sql.append('\'').toString();
  }

  /**
   * Spark shares a quotient's 38 digits out by its operands' types: the scale is 18, and one more
   * for every two digits by which the dividend's scale exceeds the divisor's.
   */
  @Override
  public String exactQuotient(
      String dividend, int dividendScale, String divisor, int divisorScale, int scale) {
    int widened =
        Math.max(divisorScale, dividendScale - 2 * Math.max(0, scale - LEAST_QUOTIENT_SCALE));
    if (LEAST_QUOTIENT_SCALE + (dividendScale - widened + 1) / 2 < scale) {
      throw refusal("a quotient of decimals with a scale of " + scale);
    }
    return "try_divide(%s, %s)"
        .formatted(
            dividend, tryCast(divisor, new Type.Decimal(Type.Decimal.MAX_PRECISION, widened)));
  }

  @Override
  public String row(List<String> fields, Type type) {
    return cast("struct(" + String.join(", ", fields) + ")", type);
  }

  @Override
  public String limit(long offset, @Nullable Long count) {
    return (count == null ? "" : " LIMIT " + count)
        + (offset == 0 && count != null ? "" : " OFFSET " + offset);
  }

  @Override
  public String valuesRow(String fields) {
    return "(" + fields + ")";
  }

  /** Its range ends before its bound, which may then be past the greatest BIGINT. */
  @Override
  public String series(long first, long last, long step) {
    if (last == Long.MAX_VALUE || last == Long.MIN_VALUE) {
      throw refusal("a series that ends at the limit of BIGINT");
    }
    return "SELECT id FROM range(%d, %d, %d)".formatted(first, last + Long.signum(step), step);
  }

  @Override
  public String unnest(String array, String alias, String element, String place) {
    return " LATERAL VIEW posexplode(%s) %s AS %s, %s".formatted(array, alias, place, element);
  }

  @Override
  public int firstPlace() {
    return 0;
  }

  @Override
  public String bitAggregate(AggregateFunction function) {
    return function.name().toLowerCase(Locale.ROOT);
  }

  @Override
  public String anyValue(String value) {
    return "first(" + value + ", TRUE)";
  }

  /**
   * Its collect_list takes no order and drops NULL, so each value goes in a struct with its keys.
   */
  @Override
  public String collect(String value, List<Select.Key> order, String filter, String over) {
    StringBuilder fields = new StringBuilder("'v', " + value);
    StringBuilder comparison = new StringBuilder();
    for (int i = 0; i < order.size(); i++) {
      String direction = order.get(i).direction();
      fields.append(", 'k%d', %s".formatted(i, order.get(i).value()));
      comparison.append(
          " WHEN NOT l.k%1$d <=> r.k%1$d THEN CASE WHEN l.k%1$d IS NULL THEN %2$d WHEN r.k%1$d IS NULL THEN -(%2$d) WHEN l.k%1$d < r.k%1$d THEN -(%3$d) ELSE %3$d END"
              .formatted(
                  i, direction.endsWith("FIRST") ? -1 : 1, direction.contains("DESC") ? -1 : 1));
    }
    String row = "named_struct(" + fields + ")";
    String rows =
        "collect_list("
            + (filter.isEmpty() ? row : "CASE WHEN " + filter + " THEN " + row + " END")
            + ")"
            + over;
    String sorted =
        order.isEmpty()
            ? rows
            : "array_sort(%s, (l, r) -> CASE%s ELSE 0 END)".formatted(rows, comparison);
    return "CASE WHEN size(%s) > 0 THEN (%s).v END".formatted(rows, sorted);
  }

  @Override
  public @Nullable String distance(Interval span) {
    if (span.months() != 0) {
      return span.days() == 0 && span.microseconds() == 0
          ? "INTERVAL " + span.months() + " MONTHS"
          : null;
    }
    return "INTERVAL " + span.length() + " MICROSECONDS";
  }

  @Override
  public String readTime(String stored) {
    throw refusal("a stored column of type time, which it cannot read");
  }

  @Override
  public String storeTime(String microseconds) {
    throw refusal("a stored column of type time, which it cannot write");
  }

  @Override
  public String storeInstant(String utc) {
    return "CAST(" + utc + " AS TIMESTAMP)";
  }

  @Override
  public String storeUuid(String text) {
    return text;
  }

  @Override
  public @Nullable String raised(SQLException failure) {
    return SparkErrors.raised(failure);
  }

  @Override
  public SqlException classify(SQLException failure) {
    return SparkErrors.classify(failure, this);
  }
}
