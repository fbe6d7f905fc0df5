package io.tarn.analysis.plsql.function;

import io.tarn.analysis.plsql.type.Family;
import io.tarn.analysis.plsql.type.OracleTypes;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.calendar.DatePeriods;
import io.tarn.ir.function.cast.Cast;
import io.tarn.ir.function.json.LaxQueries;
import io.tarn.ir.function.temporal.TemporalCasts;
import io.tarn.ir.function.text.Codes;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * JSON_VALUE and its kin. A clause such as ON ERROR is a word, ERROR or DEFAULT, and the default.
 */
final class JsonFunctions {
  private static final String CLAUSES = "on_error, error_default, on_empty, empty_default";
  private static final int ON_ERROR = 3;
  private static final int ON_EMPTY = 5;

  private JsonFunctions() {}

  static void define(Declarations all) {
    all.function(
        "%json_value(document, path, type, " + CLAUSES + ")",
        call -> handled(call, ask(call, LaxQueries.SCALAR, Type.VARCHAR)));
    all.function(
        "%json_query(document, path, type, " + CLAUSES + ", wrapper)",
        call -> handled(call, ask(call, LaxQueries.FRAGMENT, Type.VARCHAR, call.text(7))));
    all.function(
        "%json_exists(document, path, on_error, error_default)",
        call -> {
          Expr.Call found = ask(call, LaxQueries.EXISTS, Type.Simple.BOOLEAN);
          return call.constant(2).equals("ERROR")
              ? found
              : unlessAbsent(
                  call, new Expr.Coalesce(List.of(Cast.orNull(found), call.get(3)), found.type()));
        });
    all.function(
        "%is_json(document, strict, unique)",
        call ->
            LaxQueries.IS_JSON.call(Type.Simple.BOOLEAN, document(call), call.get(1), call.get(2)));
  }

  private static Expr document(Given call) {
    return call.family(0) == Family.BYTES
        ? Codes.FROM_UTF8.call(Type.STRING, call.get(0))
        : call.text(0);
  }

  private static Expr.Call ask(Given call, ScalarFunction query, Type type, Expr... more) {
    LaxQueries.check(call.constant(1));
    return new Expr.Call(
        query,
        Stream.concat(Stream.of(document(call), Expr.string(call.constant(1))), Stream.of(more))
            .toList(),
        type);
  }

  private static Expr unlessAbsent(Given call, Expr value) {
    return Expr.choose(new Expr.IsNull(call.get(0)), Expr.nullOf(value.type()), value);
  }

  private static Expr handled(Given call, Expr.Call text) {
    Type type = call.get(2).type();
    // The conversion is written over a column, so that none of its steps is folded or fails early.
    Column found = Column.fresh("", Type.VARCHAR);
    Expr converted = converted(call.rules(), found, type);
    Expr strict = Rewriter.substituting(Map.of(found, text)).expr(converted);
    Expr tried =
        Rewriter.substituting(Map.of(found, Cast.orNull(text))).expr(Cast.orNull(converted, found));
    IntFunction<Expr> clause =
        place -> call.constant(place).equals("ERROR") ? strict : call.as(place + 1, type);
    if (Stream.of(ON_ERROR, ON_EMPTY).map(clause::apply).allMatch(Expr.nullOf(type)::equals)) {
      return tried;
    }
    Expr isNull =
        text.function().equals(LaxQueries.SCALAR)
            ? Cast.orNull(ask(call, LaxQueries.FINDS_NULL, Type.Simple.BOOLEAN))
            : Expr.FALSE;
    Expr isEmpty = new Expr.Not(Cast.orNull(ask(call, LaxQueries.EXISTS, Type.Simple.BOOLEAN)));
    return unlessAbsent(
        call,
        new Expr.Coalesce(
            List.of(
                tried,
                Expr.choose(
                    isNull,
                    Expr.nullOf(type),
                    Expr.choose(isEmpty, clause.apply(ON_EMPTY), clause.apply(ON_ERROR)))),
            type));
  }

  /** No setting changes how JSON's numbers and moments are read. A DATE has no time of day. */
  private static Expr converted(OracleTypes rules, Expr text, Type type) {
    Expr read =
        switch (Family.of(type)) {
          case NUMBER ->
              rules.models().converted(text, Type.Simple.NUMBER, null, Expr.string(".,"));
          case DATETIME -> {
            Expr moment = LaxQueries.MOMENT.call(OracleTypes.ZONED_TIMESTAMP, text);
            Expr inUtc = TemporalCasts.TO_UTC.call(OracleTypes.TIMESTAMP, moment);
            yield type.equals(Type.DATE_WITH_TIME)
                ? DatePeriods.TRUNCATE.call(type, rules.implicit(inUtc, type), Expr.string("DD"))
                : type instanceof Type.Timestamp ? inUtc : moment;
          }
          case TEXT, BOOLEAN -> text;
          default ->
              throw GeneralError.UNSUPPORTED.error(
                  "a JSON function that returns " + rules.nameOf(type));
        };
    return rules.convert(read, type, TypeRules.Conversion.STORE);
  }
}
