package io.tarn.analysis.postgres.function;

import io.tarn.analysis.type.Constants;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.regex.Regexes;
import io.tarn.ir.function.regex.SqlPatterns;
import io.tarn.ir.function.text.ByteStrings;
import io.tarn.ir.function.text.Compositions;
import io.tarn.ir.function.text.Encodings;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;

/** LIKE, SIMILAR TO and regular expressions. */
final class PatternFunctions {
  private static final Expr NO_FLAGS = Expr.string("");
  private static final Expr ONE = Expr.integer(1);

  private PatternFunctions() {}

  static void define(Signatures all) {
    operator(
        all, "~~", (text, pattern) -> SqlPatterns.LIKE.call(Type.Simple.BOOLEAN, text, pattern));
    operator(
        all,
        "~~*",
        (text, pattern) -> SqlPatterns.LIKE.call(Type.Simple.BOOLEAN, lower(text), lower(pattern)));
    operator(
        all,
        "~",
        (text, pattern) -> Regexes.FINDS.call(Type.Simple.BOOLEAN, text, pattern, NO_FLAGS));
    operator(
        all,
        "~*",
        (text, pattern) ->
            Regexes.FINDS.call(Type.Simple.BOOLEAN, text, pattern, Expr.string("i")));
    all.define("~~(bytea, bytea) bool", PatternFunctions::likeOfBytes);
    all.define("!~~(bytea, bytea) bool", call -> new Expr.Not(likeOfBytes(call)));
    all.define("like_escape(text, text) text", SqlPatterns.WITH_BACKSLASH);
    all.define(
        "like_escape(bytea, bytea) bytea",
        call ->
            Encodings.TO_BYTES.call(
                call.result(),
                SqlPatterns.WITH_BACKSLASH.call(
                    Type.STRING, characters(call.get(0)), characters(call.get(1))),
                Expr.string("LATIN1")));
    all.define(
        "similar_to_escape(text) text", call -> call.to(SqlPatterns.SIMILAR, Expr.string("\\")));
    all.define("similar_to_escape(text, text) text", SqlPatterns.SIMILAR);
    all.define(
        "similar_escape(text, text) text",
        call ->
            SqlPatterns.SIMILAR.call(
                call.result(),
                call.get(0),
                new Expr.Coalesce(List.of(call.get(1), Expr.string("\\")), Type.STRING)));
    all.define("substring(text, text) text", call -> call.to(Regexes.FIRST_PART, NO_FLAGS));
    all.define("substring(text, text, text) text", PatternFunctions::similarPart);
    regularExpressions(all);
  }

  /** PostgreSQL drops a call on a constant NULL before it looks at the pattern or the escape. */
  private static Expr similarPart(Applied call) {
    if (Constants.fold(call.get(0)) instanceof Expr.Constant text && text.value() == null) {
      return Expr.nullOf(call.result());
    }
    return Regexes.FIRST_PART.call(
        call.result(),
        call.get(0),
        Constants.fold(SqlPatterns.SIMILAR.call(Type.STRING, call.get(1), call.get(2))),
        NO_FLAGS);
  }

  private static void regularExpressions(Signatures all) {
    all.define("regexp_like(text, text, text =) bool", Regexes.FINDS);
    all.define("regexp_match(text, text, text =) text[]", Regexes.PARTS);
    all.set("regexp_matches(text, text, text =) text[]", call -> call.members(Regexes.ALL_PARTS));
    all.define("regexp_split_to_array(text, text, text =) text[]", Regexes.SPLIT);
    all.set("regexp_split_to_table(text, text, text =) text", call -> call.members(Regexes.SPLIT));
    all.define(
        "regexp_count(text, text, int4 = 1, text =) int4",
        call -> reordered(call, Regexes.COUNT, 3, 2));
    all.define(
        "regexp_substr(text, text, int4 = 1, int4 = 1, text =, int4 = 0) text",
        call -> reordered(call, Regexes.PART, 4, 2, 3, 5));
    all.define(
        "regexp_instr(text, text, int4 = 1, int4 = 1, int4 = 0, text =, int4 = 0) int4",
        call -> reordered(call, Regexes.POSITION, 5, 2, 3, 6, 4));
    all.define(
        "regexp_replace(text, text, text, text =) text",
        call ->
            Regexes.REPLACE.call(
                call.result(), call.get(0), call.get(1), call.get(3), ONE, call.get(2)));
    all.define(
        "regexp_replace(text, text, text, int4) text",
        call ->
            Regexes.REPLACE.call(
                call.result(), call.get(0), call.get(1), NO_FLAGS, call.get(3), call.get(2)));
    all.define(
        "regexp_replace(text, text, text, int4, int4, text =) text",
        call -> reordered(call, Regexes.REPLACE, 5, 3, 4, 2));
  }

  /** Defines a test and its negation. The blanks that fill a character value are matched too. */
  private static void operator(Signatures all, String symbol, BinaryOperator<Expr> test) {
    for (String type : List.of("text", "bpchar")) {
      Signatures.Rule rule = call -> test.apply(call.get(0), Constants.fold(call.get(1)));
      all.define(symbol + "(" + type + ", text) bool", rule);
      all.define("!" + symbol + "(" + type + ", text) bool", call -> new Expr.Not(rule.bind(call)));
    }
  }

  /** Calls an entry with the text, the pattern, and the arguments in these places. */
  private static Expr reordered(Applied call, ScalarFunction entry, int... places) {
    return new Expr.Call(
        entry,
        IntStream.concat(IntStream.of(0, 1), IntStream.of(places)).mapToObj(call::get).toList(),
        call.result());
  }

  private static Expr lower(Expr text) {
    return Constants.fold(Compositions.LOWER.call(Type.STRING, text));
  }

  private static Expr likeOfBytes(Applied call) {
    return SqlPatterns.LIKE.call(call.result(), characters(call.get(0)), characters(call.get(1)));
  }

  private static Expr characters(Expr bytes) {
    return ByteStrings.AS_CHARACTERS.call(Type.STRING, bytes);
  }
}
