package io.tarn.engine.trino;

import io.tarn.analysis.TypeNames;
import io.tarn.engine.sql.Select;
import io.tarn.engine.sql.SqlText;
import io.tarn.engine.sql.cluster.Grammar;
import io.tarn.engine.sql.form.Word;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.Type;
import io.tarn.syntax.token.Trait;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Trino's SQL. */
final class TrinoGrammar extends Grammar {
  private static final String EPOCH = "TIMESTAMP '1970-01-01 00:00:00.000000'";

  TrinoGrammar() {
    super(
        "Trino",
        new TypeNames("VARCHAR", "VARBINARY", "TIMESTAMP(6)", "ARRAY(%s)", "ROW(%s)", "%s %s"),
        EnumSet.of(Trait.TOTALS_OF_NOTHING, Trait.GROUP_FRAMES));
  }

  @Override
  protected String template(Word word) {
    return switch (word) {
      case RAISE -> "fail({0})";
      case QUOTIENT -> "({0} / {1})";
      case PRODUCT_OR_NULL -> "try({0} * {1})";
      case BIT_AND -> "bitwise_and({0}, {1})";
      case BIT_OR -> "bitwise_or({0}, {1})";
      case BIT_XOR -> "bitwise_xor({0}, {1})";
      case IS_NAN -> "is_nan({0})";
      case FLOOR -> "floor({0})";
      // A double from 2^52 on has no fraction, so the sum is rounded as IEEE 754 rounds.
      case ROUND_TO_EVEN ->
          "CASE WHEN abs({0}) < 4503599627370496e0 THEN sign({0}) * (abs({0}) + 4503599627370496e0 - 4503599627370496e0) ELSE {0} END";
      case RANDOM_FRACTION -> "random()";
      case HASH -> "bitwise_right_shift(from_big_endian_64(xxhash64(to_utf8({0}))), 1)";
      case LOWER -> "lower({0})";
      case UPPER -> "upper({0})";
      case UTF8 -> "to_utf8({0})";
      case UTF8_LENGTH -> "length(to_utf8({0}))";
      case POSITION -> "strpos({0}, {1})";
      case STARTS_WITH -> "starts_with({0}, {1})";
      case REPEAT ->
          "CASE WHEN {0} IS NOT NULL THEN array_join(repeat({0}, CAST({1} AS INTEGER)), '') END";
      case SPLIT -> "regexp_split({0}, {1})";
      case CHARACTER -> "CAST(chr({0}) AS VARCHAR)";
      case FIRST_CODE_POINT -> "codepoint(CAST(substr({0}, 1, 1) AS VARCHAR(1)))";
      case HEX -> "to_hex({0})";
      case HEX_OF_NUMBER -> "to_base({0}, 16)";
      case FROM_HEX -> "from_hex({0})";
      case MD5 -> "md5({0})";
      case SHA_1 -> "sha1({0})";
      case SHA_256 -> "sha256({0})";
      case SHA_512 -> "sha512({0})";
      case ARRAY -> "ARRAY[{0}]";
      case ELEMENT -> "element_at({0}, {1})";
      case CONTAINS -> "contains({0}, {1})";
      // One sequence has at most 10,000 elements.
      case COUNT_UP ->
          "flatten(transform(sequence(0, {0} - 1, 10000), run -> sequence(run, least(run + 9999, {0} - 1))))";
      case JSON -> "json_format(CAST({0} AS JSON))";
      case EPOCH_DAYS -> "date_diff('day', DATE '1970-01-01', {0})";
      case ADD_DAYS -> "date_add('day', {1}, {0})";
      case MONTH_END -> "last_day_of_month({0})";
      case WEEKDAY -> "day_of_week({0})";
      case DAY_OF_YEAR -> "day_of_year({0})";
      case ISO_WEEK -> "week({0})";
      case ADD_MONTHS -> "date_add('month', {1}, {0})";
      case ADD_WHOLE_DAYS -> template(Word.ADD_DAYS);
      // Its date_add takes only 32 bits.
      case ADD_MILLISECONDS ->
          "date_add('millisecond', {1} % 86400000, date_add('day', {1} / 86400000, {0}))";
      case EPOCH_SECONDS -> "date_diff('second', " + EPOCH + ", date_trunc('second', {0}))";
      // No function of Trino's counts microseconds, so they pass through text.
      case EPOCH_MICROSECONDS ->
          "(" + template(Word.EPOCH_SECONDS) + " * 1000000 + " + template(Word.MICROSECOND) + ")";
      case OF_EPOCH_MICROSECONDS -> {
        String fraction = "(({0} % 1000 + 1000) % 1000)";
        yield word(
            Word.ADD_MILLISECONDS,
            "CAST('1970-01-01 00:00:00.' || lpad(CAST("
                + fraction
                + " AS VARCHAR), 6, '0') AS TIMESTAMP(6))",
            "(({0} - " + fraction + ") / 1000)");
      }
      case MILLISECOND -> "millisecond({0})";
      case MICROSECOND -> "CAST(substr(CAST({0} AS VARCHAR), -6) AS BIGINT)";
      case FORMAT -> "format_datetime(date_trunc('second', {0}), {1})";
    };
  }

  @Override
  protected String quoted(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  @Override
  public String exactQuotient(
      String dividend, int dividendScale, String divisor, int divisorScale, int scale) {
    return "try(" + dividend + " / " + divisor + ")";
  }

  @Override
  public String row(List<String> fields, Type type) {
    return cast("ROW(" + String.join(", ", fields) + ")", type);
  }

  @Override
  public String limit(long offset, @Nullable Long count) {
    return (offset == 0 && count != null ? "" : " OFFSET " + offset)
        + (count == null ? "" : " LIMIT " + count);
  }

  @Override
  public String valuesRow(String fields) {
    return "ROW(" + fields + ")";
  }

  @Override
  public String series(long first, long last, long step) {
    return "SELECT * FROM TABLE(sequence(start => %d, stop => %d, step => %d))"
        .formatted(first, last, step);
  }

  @Override
  public String unnest(String array, String alias, String element, String place) {
    return " CROSS JOIN UNNEST(%s) WITH ORDINALITY AS %s(%s, %s)"
        .formatted(array, alias, element, place);
  }

  @Override
  public int firstPlace() {
    return 1;
  }

  @Override
  public String bitAggregate(AggregateFunction function) {
    return function.name().toLowerCase(Locale.ROOT).replace("bit_", "bitwise_") + "_agg";
  }

  @Override
  public String anyValue(String value) {
    return "any_value(" + value + ")";
  }

  @Override
  public String collect(String value, List<Select.Key> order, String filter, String over) {
    if (filter.isEmpty() || over.isEmpty()) {
      return "array_agg(%s%s)%s"
          .formatted(
              value,
              SqlText.orderBy(order),
              filter.isEmpty() ? over : " FILTER (WHERE " + filter + ")");
    }
    // A window takes no FILTER, so each row gives an array of its value or of none.
    String kept =
        "flatten(array_agg(CASE WHEN %s THEN ARRAY[%s] END%s)%s)"
            .formatted(filter, value, SqlText.orderBy(order), over);
    return let("kept", kept, "CASE WHEN cardinality(kept) > 0 THEN kept END");
  }

  @Override
  public @Nullable String distance(Interval span) {
    if (span.months() != 0) {
      return span.days() == 0 && span.microseconds() == 0
          ? "INTERVAL '" + span.months() + "' MONTH"
          : null;
    }
    return span.microseconds() % 1000 == 0
        ? "INTERVAL '"
            + new BigDecimal(span.length()).movePointLeft(6).setScale(3, RoundingMode.UNNECESSARY)
            + "' SECOND"
        : null;
  }

  @Override
  public String readTime(String stored) {
    return "((hour(%1$s) * 3600 + minute(%1$s) * 60 + second(%1$s)) * 1000000 + %2$s)"
        .formatted(stored, word(Word.MICROSECOND, stored));
  }

  @Override
  public String storeTime(String microseconds) {
    return "CAST(" + word(Word.OF_EPOCH_MICROSECONDS, microseconds) + " AS TIME(6))";
  }

  @Override
  public String storeInstant(String utc) {
    return "with_timezone(" + utc + ", 'UTC')";
  }

  @Override
  public String storeUuid(String text) {
    return "CAST(" + text + " AS UUID)";
  }

  @Override
  public @Nullable String raised(SQLException failure) {
    return TrinoErrors.raised(failure);
  }

  @Override
  public SqlException classify(SQLException failure) {
    return TrinoErrors.classify(failure, this);
  }
}
