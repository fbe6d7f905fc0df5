package io.tarn.differential;

import io.tarn.differential.TypedExpressions.Named;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** PostgreSQL's changes to the table {@code keyed}, whose outcome does not depend on the plan. */
final class TypedWrites {
  static final String TABLE =
      "CREATE TABLE keyed (id int PRIMARY KEY, amount numeric(12,2) DEFAULT 1.5, note text, day date, tags int[])";

  private static final List<Named> COLUMNS =
      List.of(
          new Named("amount", "numeric"),
          new Named("note", "text"),
          new Named("day", "date"),
          new Named("tags", "ints"));

  private final Dice dice;
  private final TypedQueries queries;
  private final List<Named> variables;

  TypedWrites(Dice dice, TypedQueries queries, List<Named> variables) {
    this.dice = dice;
    this.queries = queries;
    this.variables = variables;
  }

  String statement(int depth) {
    List<Named> target = TypedQueries.both(columnsOf("k"), variables);
    List<Named> joined =
        TypedQueries.both(target, TypedQueries.columns("s", List.of("int", "text")));
    return switch (dice.below(7)) {
      case 0 ->
          "INSERT INTO keyed AS k VALUES "
              + row(1 + dice.below(5))
              + ", "
              + row(6 + dice.below(5))
              + conflict(target);
      case 1 ->
          "INSERT INTO keyed AS k (id, note) SELECT * FROM "
              + source(depth)
              + " WHERE true"
              + conflict(target);
      case 2 ->
          "UPDATE keyed AS k SET "
              + assignment(target, depth)
              + " WHERE "
              + queries.condition(target, depth);
      case 3 ->
          "UPDATE keyed AS k SET "
              + assignment(joined, 0)
              + " FROM "
              + source(depth)
              + " WHERE k.id = s.c0";
      case 4 -> "DELETE FROM keyed AS k WHERE " + queries.condition(target, depth);
      case 5 ->
          "DELETE FROM keyed AS k USING "
              + source(depth)
              + " WHERE k.id = s.c0 AND ("
              + queries.condition(joined, 0)
              + ")";
      default ->
          "MERGE INTO keyed AS k USING "
              + source(depth)
              + " ON k.id = s.c0 WHEN MATCHED AND "
              + queries.condition(joined, 0)
              + " THEN DELETE WHEN MATCHED THEN UPDATE SET "
              + assignment(joined, 0)
              + " WHEN NOT MATCHED THEN INSERT (id, note) VALUES (s.c0, s.c1)";
    };
  }

  String row(int id) {
    return COLUMNS.stream()
        .map(column -> dice.oneIn(6) ? "DEFAULT" : queries.value(column.type(), variables, 0))
        .collect(Collectors.joining(", ", "(" + id + ", ", ")"));
  }

  private static List<Named> columnsOf(String alias) {
    return Stream.concat(Stream.of(new Named("id", "int")), COLUMNS.stream())
        .map(column -> new Named(alias + "." + column.sql(), column.type()))
        .toList();
  }

  /** One row for each key. */
  private String source(int depth) {
    return "(SELECT c0, max(c1) AS c1 FROM ("
        + queries.query(List.of("int", "text"), variables, depth)
        + ") AS g WHERE c0 IS NOT NULL GROUP BY c0) AS s";
  }

  private String assignment(List<Named> names, int depth) {
    Named column = dice.pick(COLUMNS);
    return column.sql() + " = " + queries.value(column.type(), names, depth);
  }

  private String conflict(List<Named> target) {
    List<Named> names = TypedQueries.both(target, columnsOf("excluded"));
    String update = " ON CONFLICT (id) DO UPDATE SET " + assignment(names, 0);
    return dice.pick(
        "", " ON CONFLICT DO NOTHING", update, update + " WHERE " + queries.condition(names, 0));
  }
}
