package io.tarn.analysis;

import io.tarn.analysis.postgres.Overloads;
import io.tarn.analysis.postgres.PostgresTypes;
import io.tarn.analysis.postgres.function.Definition;
import io.tarn.analysis.postgres.function.PostgresFunctions;
import io.tarn.analysis.rules.BuiltIn;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Calls each of PostgreSQL's scalar functions and operators by its signatures, on columns and on
 * constants that choose a form.
 */
record SignatureCalls(PostgresTypes rules, Consumer<Expr> found) {
  private static final int MOST_VARIED = 4;
  private static final List<String> REGULAR_EXPRESSIONS =
      List.of(
          "a",
          "^a.*b$",
          "[^0-9]",
          "\\s+",
          "(\\d+)-(\\d\\d)",
          "\\w+?",
          "a|b,",
          "(?i)É",
          "(?n)^.+$",
          "[[:upper:]]",
          "(a)*b{2}",
          "😀.");
  private static final List<String> OTHER_TEXTS =
      List.of(
          "a%",
          "_",
          "a\\_b%",
          "a\\",
          ",",
          "hex",
          "UTF8",
          "UTC",
          "YYYY-MM-DD",
          "yyyymmdd",
          "YYYY-MM-DD HH24:MI:SS",
          "Dy, FMDay Mon FMMonth YY DDD HH12 AM MS.US");
  private static final List<String> UNITS =
      List.of(
          "microseconds",
          "milliseconds",
          "second",
          "minute",
          "hour",
          "day",
          "week",
          "month",
          "quarter",
          "year",
          "dow",
          "isodow",
          "doy",
          "epoch");
  private static final List<String> INTERVALS = List.of("1 day", "-13 months 2 days", "90 seconds");

  void all() {
    for (String name : PostgresFunctions.LIBRARY.names()) {
      for (Definition definition : PostgresFunctions.LIBRARY.definitions(name)) {
        List<Type> types =
            definition.candidate().parameters().stream().map(Overloads.Parameter::type).toList();
        if (definition.kind() != BuiltIn.Kind.WINDOW
            && definition.kind() != BuiltIn.Kind.AGGREGATE
            && Stream.concat(types.stream(), Stream.of(definition.result()))
                .noneMatch(Type.Pseudo.class::isInstance)) {
          signature(name, types);
        }
      }
    }
    for (String pattern : REGULAR_EXPRESSIONS) {
      for (String flags : List.of("", "g", "gi")) {
        attempt(
            "regexp_replace",
            List.of(
                column(Type.STRING),
                Expr.string(pattern),
                Expr.string("<\\1\\&\\2\\x>"),
                Expr.string(flags)));
      }
    }
  }

  private void signature(String name, List<Type> types) {
    List<Expr> columns = types.stream().map(SignatureCalls::column).toList();
    attempt(name, columns);
    for (int i = 0; i < types.size() && types.size() <= MOST_VARIED; i++) {
      for (Expr constant : constants(types.get(i))) {
        List<Expr> arguments = new ArrayList<>(columns);
        arguments.set(i, constant);
        attempt(name, arguments);
      }
    }
  }

  private List<Expr> constants(Type type) {
    Stream<String> texts =
        type instanceof Type.Text
            ? Stream.of(REGULAR_EXPRESSIONS, OTHER_TEXTS, UNITS).flatMap(List::stream)
            : type == Type.Simple.INTERVAL ? INTERVALS.stream() : Stream.empty();
    return texts.map(text -> rules.cast(rules.text(text, false), type)).toList();
  }

  private static Expr column(Type type) {
    return Column.fresh("", type);
  }

  private void attempt(String name, List<Expr> arguments) {
    Expr bound;
    try {
      bound = rules.call(name, arguments.toArray(Expr[]::new));
    } catch (SqlException _) {
      // Some functions need a constant, or a statement around them.
      return;
    }
    found.accept(bound);
  }
}
