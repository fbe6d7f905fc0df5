package io.tarn.engine.sql.form;

import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.text.CodePoints;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The forms of the entries of one subject, and what they are written with. */
abstract class Subject {
  static final String ERROR = Forms.ERROR;
  static final String RARE = Forms.RARE;
  static final Type.Int BIGINT = Type.Int.INT64;
  static final Type.Simple DOUBLE = Type.Simple.DOUBLE;

  /** Matches a character that takes two UTF-16 units. */
  static final String WIDE = "[\\x{10000}-\\x{10FFFF}]";

  final Vocabulary words;

  Subject(Vocabulary words) {
    this.words = words;
  }

  abstract void addTo(Forms forms);

  final String word(Word word, String... operands) {
    return words.word(word, operands);
  }

  final String cast(String sql, Type type) {
    return words.cast(sql, type);
  }

  final String typed(Expr.Call call, String sql) {
    return words.cast(sql, call.type());
  }

  static String choose(String condition, String then, String otherwise) {
    return "CASE WHEN " + condition + " THEN " + then + " ELSE " + otherwise + " END";
  }

  /** The condition must be NULL, not false, for a NULL argument. */
  static String failsIf(String condition, String sql) {
    return choose(condition, ERROR, sql);
  }

  static String orError(String sql) {
    return "COALESCE(" + sql + ", " + ERROR + ")";
  }

  /** NULL if any of the first arguments is. */
  static String strict(int arguments, String sql) {
    return IntStream.range(0, arguments)
        .mapToObj(i -> "{" + i + "} IS NOT NULL")
        .collect(Collectors.joining(" AND ", "CASE WHEN ", " THEN " + sql + " END"));
  }

  /** Spark's own negation and abs round a decimal to 34 digits. */
  static String negated(String number, Type type) {
    return Numbers.isFloating(type) ? "(- " + number + ")" : "(0 - " + number + ")";
  }

  static String isFinite(String number) {
    return "abs(" + number + ") <= " + Double.MAX_VALUE;
  }

  /** A double without its fraction. */
  final String cut(String number) {
    return choose(
        number + " < 0", "- " + word(Word.FLOOR, "abs(" + number + ")"), word(Word.FLOOR, number));
  }

  /** The remainder of integers that is never negative. */
  static String modulo(String dividend, long divisor) {
    return "((%1$s %% %2$d + %2$d) %% %2$d)".formatted(dividend, divisor);
  }

  /** The expression is one that Java's and Trino's engines read alike. */
  final String finds(String text, String expression) {
    return "regexp_like(" + text + ", " + words.text(expression) + ")";
  }

  final String matches(String text, String expression) {
    return finds(text, "\\A(?:" + expression + ")\\z");
  }

  final String replacing(String text, String expression, String replacement) {
    return "regexp_replace(%s, %s, %s)"
        .formatted(text, words.text(expression), words.text(replacement));
  }

  /** A regular expression that matches just this text. */
  static String exactly(String text) {
    return text.codePoints()
        .mapToObj(each ->
            each < 0x80 && Character.isLetterOrDigit(each)
                ? Character.toString(each)
                : "\\x{" + Integer.toHexString(each) + "}")
        .collect(Collectors.joining());
  }

  final String isAscii(String text) {
    return word(Word.UTF8_LENGTH, text) + " = length(" + text + ")";
  }

  /** Uses the SQL, which counts code points, where those of the arguments are UTF-16 units. */
  final String ifNarrow(Expr.Call call, String sql, int... arguments) {
    return Templates.unless(
        Arrays.stream(arguments)
            .filter(i ->
                !(Templates.constant(call, i) instanceof String text
                    && CodePoints.length(text) == text.length()))
            .mapToObj(i ->
                "(NOT %s AND %s)".formatted(isAscii("{" + i + "}"), finds("{" + i + "}", WIDE)))
            .collect(Collectors.joining(" OR ")),
        sql);
  }

  static String withoutTrailingBlanks(String text) {
    return "trim(TRAILING ' ' FROM " + text + ")";
  }

  /** NULL if a text is empty. Trino's planner can fail on NULLIF in a lambda. */
  static String filled(String text, String sql) {
    return "CASE WHEN length(" + text + ") > 0 THEN " + sql + " END";
  }
}
