package io.tarn.differential;

import io.tarn.differential.TypedExpressions.Named;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * PostgreSQL's queries, whose rows do not depend on the plan. Their columns are c0, c1 and so on.
 */
final class TypedQueries {
  /** The types of every table's columns. */
  static final List<String> COLUMNS =
      Stream.concat(Stream.of("int"), SampledType.RELATIONAL.stream()).toList();

  private final Dice dice;
  private final TypedExpressions expressions;
  private final List<String> tables;

  private record From(String sql, List<Named> columns) {}

  TypedQueries(Dice dice, List<String> tables) {
    this.dice = dice;
    this.expressions = new TypedExpressions(dice);
    this.tables = new ArrayList<>(tables);
  }

  static List<Named> columns(String alias, List<String> types) {
    return IntStream.range(0, types.size())
        .mapToObj(i -> new Named(alias + ".c" + i, types.get(i)))
        .toList();
  }

  List<String> someTypes() {
    return dice.upTo(3, () -> SampledType.anyRelational(dice));
  }

  /** A whole query, ordered by all its columns. */
  String statement(List<String> types, List<Named> outer, int depth) {
    List<String> stored = List.copyOf(tables);
    String sql = (dice.oneIn(5) ? with(depth) : "") + body(types, outer, depth) + orderByAll(types);
    tables.retainAll(stored);
    return sql;
  }

  private String with(int depth) {
    String table = dice.pick(tables);
    String rest =
        IntStream.range(2, COLUMNS.size()).mapToObj(i -> ", r.c" + i).collect(Collectors.joining());
    String entry =
        dice.oneIn(3)
            ? "RECURSIVE w AS (SELECT c0, 0 AS c1"
                + rest
                + " FROM "
                + table
                + " AS r WHERE c0 < 2 UNION "
                + dice.pick("", "ALL ")
                + "SELECT r.c0, w.c1 + 1"
                + rest
                + " FROM w JOIN "
                + table
                + " AS r ON r.c1 = w.c0 WHERE w.c1 < 2 AND "
                + expressions.of("bool", both(columns("w", COLUMNS), columns("r", COLUMNS)), 1)
            : "w AS "
                + dice.pick("", "MATERIALIZED ", "NOT MATERIALIZED ")
                + "("
                + query(COLUMNS, List.of(), depth - 1);
    tables.addAll(Collections.nCopies(tables.size(), "w"));
    return "WITH " + entry + ") ";
  }

  String query(List<String> types, List<Named> outer, int depth) {
    String body = body(types, outer, depth);
    return switch (dice.below(12)) {
      case 0 ->
          body
              + orderByAll(types)
              + " LIMIT "
              + dice.pick("0", "1", "3", "ALL", "NULL")
              + dice.pick("", " OFFSET 1");
      case 1 -> body + " ORDER BY 1" + expressions.direction() + " FETCH FIRST 2 ROWS WITH TIES";
      case 2 ->
          "SELECT DISTINCT ON (c0) * FROM (" + body + ") AS " + dice.name("q") + orderByAll(types);
      default -> body;
    };
  }

  private String orderByAll(List<String> types) {
    return IntStream.rangeClosed(1, types.size())
        .mapToObj(i -> i + expressions.direction())
        .collect(Collectors.joining(", ", " ORDER BY ", ""));
  }

  private String body(List<String> types, List<Named> outer, int depth) {
    String first = select(types, outer, depth);
    return dice.oneIn(6)
        ? first
            + dice.pick(" UNION ", " INTERSECT ", " EXCEPT ")
            + dice.pick("", "ALL ")
            + select(types, outer, depth - 1)
        : first;
  }

  private String select(List<String> types, List<Named> outer, int depth) {
    if (dice.oneIn(15)) {
      return "SELECT " + items(types, type -> value(type, outer, depth));
    }
    From from = from(outer, depth);
    List<Named> seen = both(from.columns(), outer);
    String rest = " FROM " + from.sql() + (dice.oneIn(2) ? " WHERE " + condition(seen, depth) : "");
    String select = dice.oneIn(6) ? "SELECT DISTINCT " : "SELECT ";
    return switch (dice.below(5)) {
      case 0 -> grouped(select, types, from.columns(), rest);
      case 1 ->
          select
              + items(
                  types,
                  type ->
                      dice.oneIn(3)
                          ? expressions.of(type, from.columns(), 0)
                          : expressions.window(type, from.columns()))
              + rest;
      default -> select + items(types, type -> value(type, seen, depth)) + rest;
    };
  }

  private String grouped(String select, List<String> types, List<Named> columns, String rest) {
    List<Named> keys = dice.upTo(2, () -> dice.pick(columns));
    String list = keys.stream().map(Named::sql).collect(Collectors.joining(", "));
    String grouping =
        dice.pick(
            list,
            list,
            list,
            "ROLLUP (" + list + ")",
            "CUBE (" + list + ")",
            "GROUPING SETS ((" + list + "), (), " + keys.getLast().sql() + ")");
    List<Named> terms = new ArrayList<>(keys);
    terms.add(new Named("GROUPING(" + list + ")", "int"));
    String items =
        items(
            types,
            type -> dice.oneIn(3) ? expressions.of(type, terms, 1) : aggregate(type, columns));
    return select
        + items
        + rest
        + " GROUP BY "
        + grouping
        + (dice.oneIn(4) ? " HAVING " + aggregate("bigint", columns) + " > 1" : "");
  }

  /**
   * An aggregate of constants would do, but one of an outer query's columns alone would be that
   * query's.
   */
  private String aggregate(String type, List<Named> columns) {
    return expressions.hasAggregate(type) && !dice.oneIn(3)
        ? expressions.aggregate(type, columns)
        : expressions.groupAggregate(type, columns);
  }

  private static String items(List<String> types, UnaryOperator<String> value) {
    return IntStream.range(0, types.size())
        .mapToObj(
            i -> TypedExpressions.canonical(types.get(i), value.apply(types.get(i))) + " AS c" + i)
        .collect(Collectors.joining(", "));
  }

  String value(String type, List<Named> names, int depth) {
    if (depth <= 0 || !dice.oneIn(5)) {
      return expressions.of(type, names, dice.below(3));
    }
    return switch (type) {
      case "bool" -> "(" + condition(names, depth) + ")";
      case "ints" -> "ARRAY(" + body(List.of("int"), names, depth - 1) + " ORDER BY 1)";
      default ->
          "(" + body(List.of(type), names, depth - 1) + orderByAll(List.of(type)) + " LIMIT 1)";
    };
  }

  String condition(List<Named> names, int depth) {
    if (depth <= 0 || dice.oneIn(2)) {
      return expressions.of("bool", names, 1 + dice.below(2));
    }
    List<String> types = dice.upTo(2, () -> SampledType.anyRelational(dice));
    String left =
        types.stream()
            .map(type -> expressions.of(type, names, 1))
            .collect(Collectors.joining(", ", "(", ")"));
    String test =
        dice.pick(
            "EXISTS",
            "NOT EXISTS",
            left + " IN",
            left + " NOT IN",
            left + dice.pick(" < ", " <> ", " >= ") + dice.pick("ANY", "ALL"));
    return test
        + " ("
        + query(types, names, depth - 1)
        + ")"
        + (dice.oneIn(4) ? dice.pick(" AND ", " OR ") + condition(names, 0) : "");
  }

  private From from(List<Named> outer, int depth) {
    From left = source(outer, depth);
    if (dice.oneIn(2)) {
      return left;
    } else if (dice.oneIn(4)) {
      return lateral(left, outer, depth);
    }
    From right = source(outer, depth);
    List<Named> columns = both(left.columns(), right.columns());
    String kind = dice.pick(" JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN ");
    if (dice.oneIn(4)) {
      return new From(left.sql() + kind + right.sql() + " USING (c0)", columns);
    }
    // PostgreSQL's FULL JOIN needs an equality.
    String on = left.columns().getFirst().sql() + " = " + right.columns().getFirst().sql();
    String more = condition(columns, depth - 1);
    return new From(
        left.sql()
            + kind
            + right.sql()
            + " ON "
            + dice.pick(on, on + " AND (" + more + ")", kind.contains("FULL") ? on : more),
        columns);
  }

  private From lateral(From left, List<Named> outer, int depth) {
    String alias = dice.name("l");
    List<String> types = depth <= 0 || dice.oneIn(3) ? List.of() : someTypes();
    String rows =
        types.isEmpty()
            ? Forms.fill(
                    "<<unnest({ints});generate_series(1, {int} % 4)>>",
                    dice, type -> expressions.of(type, left.columns(), 0))
                + " AS "
                + alias
                + " (c0)"
            : "(" + query(types, both(left.columns(), outer), depth - 1) + ") AS " + alias;
    List<Named> columns =
        both(left.columns(), columns(alias, types.isEmpty() ? List.of("int") : types));
    return new From(
        left.sql()
            + (dice.oneIn(2)
                ? ", LATERAL " + rows
                : " LEFT JOIN LATERAL " + rows + " ON " + dice.pick("true", condition(columns, 0))),
        columns);
  }

  /** Its first column is an integer. */
  private From source(List<Named> outer, int depth) {
    String alias = dice.name("t");
    if (depth <= 0 || !dice.oneIn(3)) {
      return new From(dice.pick(tables) + " AS " + alias, columns(alias, COLUMNS));
    }
    List<String> types = both(List.of("int"), someTypes());
    return new From("(" + query(types, outer, depth - 1) + ") AS " + alias, columns(alias, types));
  }

  static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
