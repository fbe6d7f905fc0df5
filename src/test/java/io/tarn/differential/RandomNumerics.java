package io.tarn.differential;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Seeded queries that compute with numerics of fixed and of free scales, in PostgreSQL's dialect.
 */
final class RandomNumerics {
  static final String TABLE = "amounts";

  private static final List<String> COLUMNS =
      List.of("i", "b", "price", "rate", "share", "free", "wide");
  private static final List<String> DEFINITIONS =
      List.of(
          "int",
          "bigint",
          "numeric(12,2)",
          "numeric(9,5)",
          "numeric(3,3)",
          "numeric",
          "numeric(45,10)");
  private static final int ROWS = 14;

  private final Dice dice;

  RandomNumerics(Dice dice) {
    this.dice = dice;
  }

  static String definition() {
    return IntStream.range(0, COLUMNS.size())
        .mapToObj(i -> COLUMNS.get(i) + " " + DEFINITIONS.get(i))
        .collect(Collectors.joining(", ", "CREATE TABLE " + TABLE + " (id int, g int, ", ")"));
  }

  String rows() {
    return IntStream.range(0, ROWS)
        .mapToObj(id ->
            Stream.of(
                    number(3, 0),
                    number(11, 0),
                    number(5, 2),
                    number(2, 5),
                    number(0, 3),
                    number(4, dice.below(9)),
                    number(8, 10))
                .map(value -> dice.oneIn(8) ? "NULL" : value)
                .collect(Collectors.joining(", ", "(" + id + ", " + id % 3 + ", ", ")")))
        .collect(Collectors.joining(", ", "INSERT INTO " + TABLE + " VALUES ", ""));
  }

  String query() {
    Supplier<String> column = () -> dice.pick(COLUMNS);
    String source = TABLE;
    if (dice.oneIn(3)) {
      source =
          "(SELECT id, g, %s AS x, %s AS y FROM %s) AS nested"
              .formatted(value(2, column), value(1, column), TABLE);
      if (dice.oneIn(3)) {
        source =
            "(SELECT * FROM %s UNION ALL SELECT id + 100, g, %s, %s FROM %s) AS joined"
                .formatted(source, value(1, column), value(0, column), TABLE);
      }
      column = () -> dice.pick("x", "y");
    }
    Supplier<String> leaf = column;
    return switch (dice.below(8)) {
      case 0 -> "SELECT " + value(3, this::literal);
      case 1 ->
          "SELECT id, %s FROM %s WHERE %s ORDER BY id"
              .formatted(value(3, leaf), source, test(1, leaf));
      case 2 ->
          "SELECT id FROM %s ORDER BY %s + 0.0, id"
              .formatted(source, operation(2, leaf) + " + " + leaf.get());
      case 3 ->
          "SELECT g, %s FROM %s GROUP BY g ORDER BY g"
              .formatted(value(1, () -> aggregate(leaf, "")), source);
      case 4 ->
          "SELECT id, %s FROM %s ORDER BY id"
              .formatted(aggregate(leaf, " OVER (PARTITION BY g ORDER BY id)"), source);
      case 5 ->
          "SELECT trim_scale(k), count(*) FROM (SELECT %s AS k FROM %s) AS keyed GROUP BY k ORDER BY k"
              .formatted(value(2, leaf), source);
      case 6 ->
          "SELECT one.id, other.k FROM %s AS one LEFT JOIN (SELECT id, %s AS k FROM %s) AS other ON other.id = one.id + 3 AND other.k %s one.%s ORDER BY 1"
              .formatted(
                  TABLE, value(2, leaf), source, dice.pick("<", "<>", ">="), dice.pick(COLUMNS));
      default -> "SELECT id, %s FROM %s ORDER BY id".formatted(value(3, leaf), source);
    };
  }

  /**
   * Which of several equal values is the least or the distinct one is left open, and so its scale.
   */
  private String aggregate(Supplier<String> leaf, String over) {
    String argument = value(2, leaf);
    return switch (dice.below(over.isEmpty() ? 6 : 5)) {
      case 0 -> "trim_scale(%s(%s)%s)".formatted(dice.pick("min", "max"), argument, over);
      case 1 -> "sum(%s) FILTER (WHERE %s)%s".formatted(argument, test(0, leaf), over);
      case 2 -> "%s(%s)%s".formatted(dice.pick("avg", "stddev", "var_pop"), argument, over);
      case 5 ->
          "trim_scale(%s(DISTINCT %s)::numeric)".formatted(dice.pick("sum", "count"), argument);
      default -> "sum(%s)%s".formatted(argument, over);
    };
  }

  private String value(int depth, Supplier<String> leaf) {
    return "(" + operation(depth, leaf) + ")::numeric";
  }

  private String operation(int depth, Supplier<String> leaf) {
    if (depth == 0) {
      return dice.oneIn(4) ? literal() : leaf.get();
    }
    String left = value(dice.below(depth), leaf);
    String right = "(" + operation(dice.below(depth), leaf) + ")";
    return switch (dice.below(13)) {
      case 12 -> "round(%s / nullif(%s, 0), %d)".formatted(left, right, dice.below(5));
      case 0, 1, 2 -> left + dice.pick(" + ", " - ") + right;
      case 3, 4 -> left + " * " + right;
      case 5 -> left + dice.pick(" / ", " / ", " % ") + "nullif(" + right + ", 0)";
      case 6 -> "%s(%s, %d)".formatted(dice.pick("round", "trunc"), left, dice.below(8) - 1);
      case 7 -> dice.pick("-", "abs", "ceil", "floor", "round", "sign") + "(" + left + ")";
      case 8 -> "coalesce(%s, %s)".formatted(left, right);
      case 9 -> "CASE WHEN %s THEN %s ELSE %s END".formatted(test(0, leaf), left, right);
      case 10 -> left + dice.pick("::numeric(38,3)", "::numeric(60,7)", "::text", "::float8");
      default ->
          dice.pick(
                  "sqrt(abs(%s))",
                  "ln(abs(%s) + 0.5)",
                  "log(abs(%s) + 2)",
                  "(%s) ^ 2",
                  "(abs(%s) + 1) ^ 0.25",
                  "exp(%s %% 7)")
              .formatted(left);
    };
  }

  private String test(int depth, Supplier<String> leaf) {
    String left = operation(depth, leaf) + " + 0.0";
    return dice.oneIn(5)
        ? "%s IN (%s, 0, %s)".formatted(left, literal(), leaf.get())
        : left + dice.pick(" < ", " >= ", " = ", " <> ") + value(depth, leaf);
  }

  private String literal() {
    return "(" + number(dice.below(4), dice.below(5)) + ")";
  }

  private String number(int wholeDigits, int scale) {
    return (dice.oneIn(4) ? "-0" : "0")
        + digits(dice.below(wholeDigits + 1))
        + (scale == 0 ? "" : "." + digits(scale));
  }

  /** Zeros, fives and nines are where rounding and scales go wrong. */
  private String digits(int count) {
    return Stream.generate(() -> dice.pick("0", "0", "0", "5", "9", "1", "3", "7"))
        .limit(count)
        .collect(Collectors.joining());
  }
}
