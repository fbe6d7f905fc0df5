package io.tarn.differential;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** PostgreSQL's expressions of a wanted type, which fail on no row. */
final class TypedExpressions {
  private static final Forms TOTAL = new Forms("total");
  private static final Forms PARTIAL = new Forms("partial");
  private static final Forms AGGREGATES = new Forms("aggregates");

  private final Dice dice;

  /** A column or a variable. */
  record Named(String sql, String type) {}

  TypedExpressions(Dice dice) {
    this.dice = dice;
  }

  String of(String type, List<Named> names, int depth) {
    if (depth <= 0 || dice.oneIn(4)) {
      List<Named> fitting = names.stream().filter(name -> name.type().equals(type)).toList();
      return fitting.isEmpty() || dice.oneIn(5)
          ? SampledType.named(type).ordinaryValue(dice)
          : dice.pick(fitting).sql();
    }
    UnaryOperator<String> operand =
        wanted -> of(wanted.equals("any") ? type : wanted, names, depth - 1);
    return "(" + TOTAL.make(dice.oneIn(6) ? "any" : type, dice, operand) + ")";
  }

  /**
   * Equal values of this expression are written alike, so it does not matter which one a query
   * keeps.
   */
  String canonical(String type, List<Named> names, int depth) {
    return canonical(type, of(type, names, depth));
  }

  static String canonical(String type, String value) {
    return switch (type) {
      case "numeric" -> "round(" + value + ", 3)";
      case "interval" -> "justify_interval(" + value + ")";
      default -> value;
    };
  }

  /** An expression that may fail, though only at its root, so that the error is certain. */
  String partial(UnaryOperator<String> operand) {
    return PARTIAL.make("root", dice, operand);
  }

  String edgeValue(String name) {
    SampledType type = SampledType.named(name);
    return "(" + type.literal(dice.oneIn(15) ? null : dice.pick(type.all())) + ")";
  }

  /** An aggregate, to which OVER may be added. */
  String aggregate(String type, List<Named> names) {
    return AGGREGATES.gives(type)
        ? AGGREGATES.make(type, dice, wanted -> canonical(wanted, names, 1)) + filter(names)
        : "max(" + of("int", names, 1) + ")";
  }

  /** An aggregate that only a group can have. */
  String groupAggregate(String type, List<Named> names) {
    String value = canonical(type.equals("ints") || type.equals("jsonb") ? "int" : type, names, 1);
    String order = " ORDER BY " + value + direction() + ")";
    String distinct = dice.pick("", "DISTINCT ");
    return switch (type) {
      case "text" -> "string_agg(" + distinct + value + ", ','" + order + filter(names);
      case "ints" -> "array_agg(" + distinct + value + order + filter(names);
      case "jsonb" -> "jsonb_agg(" + value + order + filter(names);
      case "bigint" ->
          "count(DISTINCT " + of(SampledType.anyRelational(dice), names, 1) + ")" + filter(names);
      default -> dice.pick("percentile_disc(0.5)", "mode()") + " WITHIN GROUP (" + order;
    };
  }

  private String filter(List<Named> names) {
    return dice.oneIn(4) ? " FILTER (WHERE " + of("bool", names, 1) + ")" : "";
  }

  String direction() {
    return dice.pick("", "", " DESC") + dice.pick("", "", " NULLS FIRST", " NULLS LAST");
  }

  /** The columns are all those of the rows, so that sorting by them leaves no ties that matter. */
  String window(String type, List<Named> columns) {
    String partition = dice.oneIn(2) ? "PARTITION BY " + dice.pick(columns).sql() : "";
    String key = dice.pick("int", "int", "numeric", "date", "text");
    String byKey = partition + " ORDER BY " + of(key, columns, 1) + direction();
    String byAll =
        byKey + columns.stream().map(column -> ", " + column.sql()).collect(Collectors.joining());
    if (type.equals("bigint") && dice.oneIn(2)) {
      return dice.pick("rank()", "dense_rank()") + " OVER (" + byKey + ")";
    } else if (!AGGREGATES.gives(type) || dice.oneIn(4)) {
      return Forms.fill(
              "<<lag({any});lead({any}, 2);lag({any}, 1, {any});first_value({any});last_value({any});nth_value({any}, 2)>>",
              dice,
              _ -> canonical(type, columns, 0))
          + " OVER ("
          + byAll
          + (dice.oneIn(2) ? frame("ROWS", "1") : "")
          + ")";
    }
    String distance = key.equals("date") ? "'30 days'" : key.equals("numeric") ? "1.5" : "2";
    String over =
        switch (dice.below(5)) {
          case 0 -> partition;
          case 1 -> byAll + frame("ROWS", "2");
          case 2 -> byKey + frame("GROUPS", "1");
          default -> key.equals("text") ? byKey : byKey + frame("RANGE", distance);
        };
    return aggregate(type, columns) + " OVER (" + over + ")";
  }

  private String frame(String unit, String distance) {
    List<String> bounds =
        List.of(
            "UNBOUNDED PRECEDING",
            distance + " PRECEDING",
            "CURRENT ROW",
            distance + " FOLLOWING",
            "UNBOUNDED FOLLOWING");
    int start = dice.below(4);
    int end = Math.max(1, start + dice.below(5 - start));
    return " "
        + unit
        + " BETWEEN "
        + bounds.get(start)
        + " AND "
        + bounds.get(end)
        + dice.pick("", "", "", " EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES");
  }

  boolean hasAggregate(String type) {
    return AGGREGATES.gives(type);
  }
}
