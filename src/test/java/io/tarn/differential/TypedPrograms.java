package io.tarn.differential;

import io.tarn.differential.TypedExpressions.Named;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Blocks of PL/pgSQL, which tell what they do by their notices. */
final class TypedPrograms {
  private final Dice dice;
  private final TypedExpressions expressions;
  private final TypedQueries queries;
  private final List<Named> variables = new ArrayList<>();

  /** The variables, and those of the loops around the present statement. */
  private final List<Named> visible = new ArrayList<>();

  private final List<String> loops = new ArrayList<>();

  TypedPrograms(Dice dice, List<String> tables) {
    this.dice = dice;
    this.expressions = new TypedExpressions(dice);
    this.queries = new TypedQueries(dice, tables);
  }

  /** A DO, or a function and a query that calls it. */
  List<String> statements() {
    if (dice.oneIn(2)) {
      return List.of("DO $body$ " + block(() -> "") + " $body$");
    }
    String type = SampledType.anyRelational(dice);
    String sql = SampledType.named(type).sql();
    visible.add(new Named("p", "int"));
    if (dice.oneIn(2)) {
      return List.of(
          "CREATE FUNCTION made(p int) RETURNS "
              + sql
              + " LANGUAGE plpgsql AS $body$ "
              + block(() -> "RETURN " + value(type) + "; ")
              + " $body$",
          dice.pick("SELECT made(1)", "SELECT n, made(n) FROM generate_series(1, 2) AS n"));
    }
    String body =
        block(() ->
            "RETURN NEXT "
                + value(type)
                + "; RETURN QUERY "
                + queries.statement(List.of(type), visible, 0)
                + "; ");
    return List.of(
        "CREATE FUNCTION made(p int) RETURNS SETOF "
            + sql
            + " LANGUAGE plpgsql AS $body$ "
            + body
            + " $body$",
        "SELECT * FROM made(2)");
  }

  private String block(Supplier<String> ending) {
    StringBuilder sql = new StringBuilder("DECLARE rec record; n bigint; e int; ");
    for (String type :
        TypedQueries.both(List.of("int"), dice.upTo(4, () -> SampledType.anyRelational(dice)))) {
      Named variable = new Named(dice.name("v"), type);
      sql.append(variable.sql())
          .append(' ')
          .append(SampledType.named(type).sql())
          .append(" := ")
          .append(value(type))
          .append("; ");
      variables.add(variable);
      visible.add(variable);
    }
    String all = variables.stream().map(Named::sql).collect(Collectors.joining(", "));
    return sql
        + "BEGIN "
        + sequence(2)
        + "RAISE NOTICE '"
        + "% ".repeat(variables.size())
        + "', "
        + all
        + "; "
        + ending.get()
        + "END";
  }

  private String sequence(int depth) {
    return String.join(
        "",
        dice.upTo(3, () -> (depth > 0 && dice.oneIn(2) ? compound(depth - 1) : simple()) + "; "));
  }

  private String value(String type) {
    return expressions.of(type, visible, dice.below(3));
  }

  private String simple() {
    Named variable = dice.pick(variables);
    return switch (dice.below(12)) {
      case 0, 1 -> notice(value(SampledType.anyRelational(dice)));
      case 2 ->
          "SELECT c0 INTO "
              + dice.pick("", "", "STRICT ")
              + variable.sql()
              + " FROM ("
              + queries.query(List.of(variable.type()), visible, 0)
              + ") AS q ORDER BY 1; "
              + notice("FOUND");
      case 3 ->
          "PERFORM 1 FROM ("
              + queries.query(List.of("int"), visible, 0)
              + ") AS q; "
              + notice("FOUND");
      case 4 ->
          new TypedWrites(dice, queries, visible).statement(0)
              + "; GET DIAGNOSTICS n = ROW_COUNT; "
              + notice("n");
      case 5 ->
          "EXECUTE $text$SELECT "
              + expressions.of(
                  variable.type(), List.of(new Named("$1", "int"), new Named("$2", "text")), 2)
              + "$text$ INTO "
              + variable.sql()
              + " USING "
              + value("int")
              + ", "
              + value("text");
      case 6 ->
          loops.isEmpty()
              ? "ASSERT " + value("bool") + " IS NOT FALSE"
              : dice.pick("EXIT ", "CONTINUE ")
                  + dice.pick("", dice.pick(loops))
                  + " WHEN "
                  + value("bool");
      case 7 ->
          "BEGIN "
              + notice(expressions.partial(expressions::edgeValue))
              + "; EXCEPTION WHEN OTHERS THEN "
              + notice("SQLSTATE")
              + "; END";
      default -> variable.sql() + " := " + value(variable.type());
    };
  }

  private static String notice(String value) {
    return "RAISE NOTICE '%', " + value;
  }

  private String compound(int depth) {
    return switch (dice.below(7)) {
      case 0 ->
          "IF "
              + value("bool")
              + " THEN "
              + sequence(depth)
              + "ELSIF "
              + value("bool")
              + " THEN "
              + sequence(depth)
              + "ELSE "
              + sequence(depth)
              + "END IF";
      case 1 ->
          "CASE "
              + value("int")
              + " WHEN 0, 1 THEN "
              + sequence(depth)
              + "WHEN 2 THEN "
              + sequence(depth)
              + dice.pick("", "ELSE NULL; ", "ELSE NULL; ")
              + "END CASE";
      case 2 -> {
        String counter = dice.name("i");
        yield loop(
            "FOR " + counter + " IN " + dice.pick("1..3", "REVERSE 4..1 BY 2", "2..1"),
            List.of(new Named(counter, "int")),
            depth);
      }
      case 3 -> {
        List<String> types = queries.someTypes();
        String head = "FOR rec IN " + queries.statement(types, visible, 0) + " LIMIT 3";
        yield visible.stream().anyMatch(name -> name.sql().startsWith("rec."))
            ? simple()
            : loop(head, TypedQueries.columns("rec", types), depth);
      }
      case 4 ->
          loop(
              "FOREACH e IN ARRAY coalesce((" + value("ints") + ")[1:3], '{}')",
              List.of(new Named("e", "int")),
              depth);
      default -> guarded(depth);
    };
  }

  private String loop(String head, List<Named> own, int depth) {
    String label = dice.name("loop");
    loops.add(label);
    visible.addAll(own);
    String body = sequence(depth);
    visible.subList(visible.size() - own.size(), visible.size()).clear();
    loops.removeLast();
    return "<<" + label + ">> " + head + " LOOP " + body + "END LOOP";
  }

  private String guarded(int depth) {
    String raise =
        dice.pick(
            "RAISE 'stop'",
            "RAISE division_by_zero",
            "RAISE 'bad' USING ERRCODE = 'U0001'",
            "e := 1 / (e - e)",
            "INSERT INTO keyed (id) VALUES (NULL)");
    String condition =
        dice.pick(
            "OTHERS",
            "OTHERS",
            "data_exception OR raise_exception",
            "integrity_constraint_violation",
            "SQLSTATE 'U0001'");
    return "BEGIN "
        + sequence(depth)
        + "IF "
        + value("bool")
        + " THEN "
        + raise
        + "; END IF; EXCEPTION WHEN "
        + condition
        + " THEN "
        + notice("SQLSTATE")
        + "; "
        + sequence(depth)
        + dice.pick("", "", "", "RAISE; ")
        + "END";
  }
}
