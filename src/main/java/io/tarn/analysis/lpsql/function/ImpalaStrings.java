package io.tarn.analysis.lpsql.function;

import com.google.common.base.CharMatcher;
import io.tarn.analysis.function.Operands;
import io.tarn.analysis.function.Subject;
import io.tarn.analysis.rules.Arguments;
import io.tarn.analysis.rules.BuiltIn;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.json.JsonSelections;
import io.tarn.ir.function.text.Compositions;
import io.tarn.ir.function.text.Folding;
import io.tarn.ir.function.text.Likeness;
import io.tarn.ir.function.text.RegularExpressions;
import io.tarn.ir.function.text.Searches;
import io.tarn.ir.function.text.Slices;
import io.tarn.ir.function.text.Urls;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Impala's functions of text. They count characters, as Impala does with UTF8_MODE. */
final class ImpalaStrings {
  private static final Type INT = Type.Int.INT32;
  private static final Type STRING = Type.STRING;
  private static final Expr EXACT = Templates.option(Folding.NONE);

  /** Without these, a regular expression finds only itself. */
  private static final CharMatcher OPERATORS = CharMatcher.anyOf("\\^$.|?*+()[{").precomputed();

  private static final ScalarFunction UNDOUBTED_REPLACE =
      ScalarFunction.of(
          "undoubted_replace", a -> replaceUndoubted((String) a[0], (String) a[1], (String) a[2]));

  private ImpalaStrings() {}

  static void define(Subject library) {
    library.define("length|utf8_length", 1, ImpalaStrings::length);
    library.define(
        "char_length|character_length", 1, call -> Slices.LENGTH.call(INT, text(call, 0)));
    library.define("upper|ucase", 1, call -> onTexts(call, Compositions.UPPER, STRING));
    library.define("lower|lcase", 1, call -> onTexts(call, Compositions.LOWER, STRING));
    library.define("initcap", 1, call -> onTexts(call, Compositions.CAPITALISE, STRING));
    library.define("reverse|utf8_reverse", 1, call -> onTexts(call, Compositions.REVERSE, STRING));
    library.define("concat", 1, BuiltIn.MANY, ImpalaStrings::concatenate);
    library.define("concat_ws", 2, BuiltIn.MANY, call -> onTexts(call, Compositions.JOIN, STRING));
    library.define("substr|substring|utf8_substr|utf8_substring", 2, 3, ImpalaStrings::substring);
    library.define(
        "left|strleft",
        2,
        call -> Slices.LEFT.call(STRING, text(call, 0), atLeast(0, Operands.bigint(call, 1))));
    library.define(
        "right|strright",
        2,
        call -> Slices.RIGHT.call(STRING, text(call, 0), atLeast(0, Operands.bigint(call, 1))));
    library.define("trim|btrim", 1, 2, call -> trim(call, Slices.TRIM));
    library.define("ltrim", 1, 2, call -> trim(call, Slices.TRIM_START));
    library.define("rtrim", 1, 2, call -> trim(call, Slices.TRIM_END));
    library.define(
        "lpad",
        3,
        call ->
            Compositions.PAD_START.call(
                STRING, text(call, 0), Operands.bigint(call, 1), text(call, 2)));
    library.define(
        "rpad",
        3,
        call ->
            Compositions.PAD_END.call(
                STRING, text(call, 0), Operands.bigint(call, 1), text(call, 2)));
    library.define(
        "repeat",
        2,
        call ->
            Compositions.REPEAT.call(STRING, text(call, 0), atLeast(0, Operands.bigint(call, 1))));
    library.define(
        "space",
        1,
        call ->
            Compositions.REPEAT.call(
                STRING, Expr.string(" "), atLeast(0, Operands.bigint(call, 0))));
    library.define(
        "split_part",
        3,
        call ->
            Slices.SPLIT_PART.call(STRING, text(call, 0), text(call, 1), Operands.bigint(call, 2)));
    defineSearches(library);
  }

  private static Expr replace(Arguments call) {
    return call.isProcedural()
        ? onTexts(call, UNDOUBTED_REPLACE, STRING)
        : Searches.REPLACE.call(STRING, text(call, 0), text(call, 1), text(call, 2), EXACT);
  }

  /**
   * HPL/SQL reads what it seeks as a regular expression, and Impala as plain text. Nobody means a
   * single character, or a broken expression, in the first way; otherwise the two must agree.
   */
  private static String replaceUndoubted(String text, String sought, String replacement) {
    String plain = sought.isEmpty() ? text : text.replace(sought, replacement);
    try {
      if (sought.length() < 2
          || OPERATORS.matchesNoneOf(sought)
          || plain.equals(text.replaceAll(sought, Matcher.quoteReplacement(replacement)))) {
        return plain;
      }
    } catch (PatternSyntaxException _) {
      return plain;
    }
    throw GeneralError.UNSUPPORTED
        .error(
            "replace of '"
                + sought
                + "' in procedural code, which HPL/SQL reads as a regular expression")
        .withHint("Use regexp_replace, with regexp_escape for plain text.");
  }

  private static void defineSearches(Subject library) {
    library.define("replace", 3, ImpalaStrings::replace);
    library.define(
        "translate",
        3,
        call ->
            Searches.TRANSLATE.call(STRING, text(call, 0), text(call, 1), text(call, 2), EXACT));
    library.define("instr", 2, 4, ImpalaStrings::occurrence);
    library.define(
        "locate",
        2,
        3,
        call ->
            Searches.OCCURRENCE.call(
                INT,
                text(call, 1),
                text(call, 0),
                atLeast(0, Operands.bigint(call, 2, 1)),
                Expr.bigint(1)));
    library.define("find_in_set", 2, call -> onTexts(call, Searches.FIND_IN_LIST, INT));
    library.define("levenshtein|le_dst", 2, call -> onTexts(call, Likeness.EDIT_DISTANCE, INT));
    library.define(
        "damerau_levenshtein|dle_dst",
        2,
        call -> onTexts(call, Likeness.EDIT_DISTANCE_WITH_SWAPS, INT));
    library.define("jaro_similarity|jaro_sim|jaro_distance|jaro_dst", 2, call -> likeness(call, 0));
    library.define(
        "jaro_winkler_similarity|jw_sim|jaro_winkler_distance|jw_dst",
        2,
        4,
        call -> likeness(call, 0.1));
    library.define("parse_url", 2, 3, call -> onTexts(call, Urls.PART, STRING));
    library.define("get_json_object", 2, call -> onTexts(call, JsonSelections.SELECT, STRING));
    library.define(
        "regexp_like",
        2,
        3,
        call ->
            RegularExpressions.FINDS.call(
                Type.Simple.BOOLEAN, text(call, 0), text(call, 1), optional(call, 2, "")));
    library.define("regexp_match_count", 2, 4, ImpalaStrings::matchCount);
    library.define(
        "regexp_extract",
        3,
        call ->
            RegularExpressions.EXTRACT.call(
                STRING, text(call, 0), text(call, 1), Operands.bigint(call, 2)));
    library.define("regexp_replace", 3, call -> onTexts(call, RegularExpressions.REPLACE, STRING));
    library.define("regexp_escape", 1, call -> onTexts(call, RegularExpressions.ESCAPE, STRING));
  }

  /** Procedural code takes any value as text. */
  static Expr text(Arguments call, int index) {
    return call.isProcedural()
        ? Operands.cast(call, call.get(index), STRING)
        : Operands.as(call, index, STRING);
  }

  private static Expr optional(Arguments call, int index, String otherwise) {
    return index < call.count() ? text(call, index) : Expr.string(otherwise);
  }

  private static Expr onTexts(Arguments call, ScalarFunction function, Type type) {
    return new Expr.Call(function, texts(call), type);
  }

  private static List<Expr> texts(Arguments call) {
    return IntStream.range(0, call.count()).mapToObj(i -> text(call, i)).toList();
  }

  private static Expr atLeast(long least, Expr number) {
    return Operands.known(number) instanceof Long known
        ? Expr.bigint(Math.max(least, known))
        : Expr.choose(
            new Expr.Compare(Comparison.LESS, number, Expr.bigint(least)),
            Expr.bigint(least),
            number);
  }

  /** The blanks that fill a CHAR do not count. */
  private static Expr length(Arguments call) {
    boolean padded = call.get(0).type() instanceof Type.Text text && text.padded();
    return Slices.LENGTH.call(INT, padded ? trim(call, Slices.TRIM_END) : text(call, 0));
  }

  /** In procedural code it leaves out NULLs, unless there is nothing else. */
  private static Expr concatenate(Arguments call) {
    List<Expr> texts = texts(call);
    if (!call.isProcedural()) {
      return new Expr.Call(
          Compositions.JOIN,
          Stream.concat(Stream.of(Expr.string("")), texts.stream()).toList(),
          STRING);
    }
    Expr allNull = Expr.and(call.all().stream().<Expr>map(Expr.IsNull::new).toList());
    return Expr.choose(
        allNull, Expr.nullOf(STRING), new Expr.Call(Compositions.CONCAT_PRESENT, texts, STRING));
  }

  /** Procedural code reads a start of 0 as 1. */
  private static Expr substring(Arguments call) {
    Expr start = Operands.bigint(call, 1);
    if (call.isProcedural()) {
      start =
          Expr.choose(
              new Expr.Compare(Comparison.EQUAL, start, Expr.bigint(0)), Expr.bigint(1), start);
    }
    return Slices.SUBSTRING_FROM_EITHER_END.call(
        STRING, text(call, 0), start, Operands.bigint(call, 2, Integer.MAX_VALUE));
  }

  static Expr trim(Arguments call, ScalarFunction function) {
    return function.call(STRING, text(call, 0), optional(call, 1, " "), EXACT);
  }

  private static Expr occurrence(Arguments call) {
    return call.count() == 2
        ? Searches.POSITION.call(INT, text(call, 1), text(call, 0), Expr.bigint(1), EXACT)
        : Searches.OCCURRENCE.call(
            INT,
            text(call, 0),
            text(call, 1),
            Operands.bigint(call, 2),
            Operands.bigint(call, 3, 1));
  }

  private static Expr likeness(Arguments call, double prefixWeight) {
    Type type = Type.Simple.DOUBLE;
    BiFunction<Integer, Double, Expr> option =
        (index, usual) ->
            index < call.count() ? Operands.floating(call, index) : new Expr.Constant(usual, type);
    Expr similarity =
        Likeness.JARO_WINKLER.call(
            type,
            text(call, 0),
            text(call, 1),
            option.apply(2, prefixWeight),
            option.apply(3, 0.7));
    return call.name().contains("_sim")
        ? similarity
        : call.rules().apply(TypeRules.Operator.SUBTRACT, new Expr.Constant(1.0, type), similarity);
  }

  private static Expr matchCount(Arguments call) {
    Expr rest =
        Slices.SUBSTRING.call(
            STRING, text(call, 0), Operands.bigint(call, 2, 1), Expr.bigint(Integer.MAX_VALUE));
    return RegularExpressions.COUNT.call(INT, rest, text(call, 1), optional(call, 3, ""));
  }
}
