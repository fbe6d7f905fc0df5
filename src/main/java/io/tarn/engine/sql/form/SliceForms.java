package io.tarn.engine.sql.form;

import io.tarn.ir.function.Templates;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.function.cast.TextCasts;
import io.tarn.ir.function.text.Ascii;
import io.tarn.ir.function.text.CodePoints;
import io.tarn.ir.function.text.Compositions;
import io.tarn.ir.function.text.Folding;
import io.tarn.ir.function.text.Searches;
import io.tarn.ir.function.text.Slices;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lengths, places and parts of text. */
final class SliceForms extends Subject {
  SliceForms(Vocabulary words) {
    super(words);
  }

  @Override
  void addTo(Forms forms) {
    forms.add(Lengths.FIT, call -> fit(call.type(), false));
    forms.add(Lengths.FIT_WHOLE, call -> fit(call.type(), true));
    forms.add(
        TextCasts.FIT,
        call ->
            !((Type.Text) call.type()).hasOwnName()
                ? fit(call.type(), !Boolean.TRUE.equals(Templates.constant(call, 1)))
                : null);
    forms.add(Slices.LENGTH, call -> typed(call, units("{0}")));
    forms.add(Slices.SUBSTRING, call -> narrow(call, failsIf("{2} < 0", substring())));
    forms.add(
        Slices.SUBSTRING_FROM_EITHER_END,
        call ->
            narrow(
                call,
                strict(
                    3,
                    choose(
                        "{1} = 0 OR {2} < 0 OR {1} < -length({0})",
                        "''", part(choose("{1} < 0", "length({0}) + {1} + 1", "{1}"), "{2}")))));
    forms.add(Slices.LEFT, call -> narrow(call, failsIf("{1} < 0", part("1", "{1}"))));
    forms.add(Slices.RIGHT, call -> narrow(call, failsIf("{1} < 0", last("{1}"))));
    forms.add(
        Slices.OVERLAY,
        call ->
            narrow(
                call,
                "CASE WHEN {1} BETWEEN 1 AND length({0}) AND {2} >= 0 THEN %s || {3} || substr({0}, {1} + %s) END"
                    .formatted(part("1", "{1} - 1"), bounded("{2}"))));
    forms.add(Slices.TRIM, call -> trim(call, "BOTH"));
    forms.add(Slices.TRIM_START, call -> trim(call, "LEADING"));
    forms.add(Slices.TRIM_END, call -> trim(call, "TRAILING"));
    forms.add(Slices.SPLIT_PART, this::splitPart);
    forms.add(Compositions.PAD_START, call -> ifNarrow(call, pad("lpad"), 0, 2));
    forms.add(Compositions.PAD_END, call -> ifNarrow(call, pad("rpad"), 0, 2));
    forms.add(Searches.POSITION, this::position);
    forms.add(
        Searches.OCCURRENCE,
        call ->
            Long.valueOf(1).equals(Templates.constant(call, 3))
                ? Templates.when("{2} > 0", ifNarrow(call, found(call, "{0}", "{1}"), 0))
                : null);
    forms.add(Searches.REPLACE, this::replace);
    forms.add(Searches.TRANSLATE, this::translate);
    codePoints(forms);
  }

  private void codePoints(Forms forms) {
    forms.add(CodePoints.LENGTH, call -> typed(call, "length({0})"));
    forms.add(CodePoints.UTF8_LENGTH, call -> typed(call, word(Word.UTF8_LENGTH, "{0}")));
    forms.add(CodePoints.POSITION, call -> typed(call, word(Word.POSITION, "{0}", "{1}")));
    forms.add(CodePoints.REST, "substr({0}, " + choose("{1} < 1", "1", "{1}") + ")");
    forms.add(CodePoints.SUBSTRING, failsIf("{2} < 0", substring()));
    forms.add(
        CodePoints.LEFT, part("1", choose("{1} < 0", "greatest(0, length({0}) + {1})", "{1}")));
    forms.add(CodePoints.RIGHT, last(choose("{1} < 0", "greatest(0, length({0}) + {1})", "{1}")));
    forms.add(CodePoints.PAD_START, pad("lpad"));
    forms.add(CodePoints.PAD_END, pad("rpad"));
    forms.add(CodePoints.STARTS_WITH, word(Word.STARTS_WITH, "{0}", "{1}"));
    forms.add(CodePoints.FIELD, this::splitPart);
  }

  private @Nullable String narrow(Expr.Call call, String sql) {
    return call.type() instanceof Type.Text ? ifNarrow(call, sql, 0) : null;
  }

  /** The length in UTF-16 units. */
  private String units(String text) {
    return choose(
        isAscii(text), "length(" + text + ")", "length(" + replacing(text, WIDE, "..") + ")");
  }

  /** A count or a place that no text reaches, where the engine takes 32 bits. */
  private static String bounded(String number) {
    return choose(number + " > 1000000000", "1000000000", number);
  }

  private static String part(String start, String length) {
    return "substr({0}, %s, %s)"
        .formatted(start.equals("1") ? start : bounded(start), bounded(length));
  }

  private static String last(String count) {
    return "substr({0}, "
        + choose(count + " >= length({0})", "1", "length({0}) - " + count + " + 1")
        + ")";
  }

  /** Places before the first use up the length. */
  private String substring() {
    String rest = cast("{2}", BIGINT) + " + {1}";
    return choose(
        "{1} < 1", part("1", choose(rest + " < 1", "0", rest + " - 1")), part("{1}", "{2}"));
  }

  private String fit(Type type, boolean whole) {
    int length = Lengths.lengthOf(type);
    if (!(type instanceof Type.Text text)) {
      String hex = "rpad(%s, %d, '0')".formatted(word(Word.HEX, "{0}"), 2 * length);
      String sql =
          Lengths.isPadded(type) ? word(Word.FROM_HEX, hex) : "substr({0}, 1, " + length + ")";
      return whole ? Templates.unless("length({0}) > " + length, sql) : sql;
    }
    String sql =
        text.padded() ? "rpad({0}, " + length + ", ' ')" : "substr({0}, 1, " + length + ")";
    if (whole) {
      sql = failsIf("length(" + withoutTrailingBlanks("{0}") + ") > " + length, sql);
    }
    if (text.national()) {
      sql =
          Templates.unless(
              "NOT "
                  + isAscii("{0}")
                  + " AND "
                  + finds("{0}", WIDE)
                  + (text.padded() ? "" : " AND " + units("{0}") + " > " + length),
              sql);
    }
    return whole && !text.padded()
        ? choose(word(Word.UTF8_LENGTH, "{0}") + " <= " + length, "{0}", sql)
        : sql;
  }

  private String pad(String function) {
    return Templates.unless(
        "{1} NOT BETWEEN 0 AND 65535 OR {2} = ''",
        function + "({0}, " + cast("{1}", Type.Int.INT32) + ", {2})");
  }

  /** The folding that makes a difference to a search for an argument. */
  private static Folding folding(Expr.Call call, int option, int sought) {
    Folding folding = Templates.option(call, option, Folding.class);
    return folding.isExactFor(Templates.constant(call, sought)) ? Folding.NONE : folding;
  }

  private @Nullable String trim(Expr.Call call, String ends) {
    return folding(call, 2, 1) == Folding.NONE ? "trim(" + ends + " {1} FROM {0})" : null;
  }

  private @Nullable String splitPart(Expr.Call call) {
    if (!(Templates.constant(call, 1) instanceof String separator) || separator.isEmpty()) {
      return null;
    }
    String element =
        word(Word.ELEMENT, word(Word.SPLIT, "{0}", words.text(exactly(separator))), "{2}");
    return failsIf(
        "{2} = 0",
        strict(
            3,
            choose(
                "{2} BETWEEN -1000000000 AND 1000000000", "COALESCE(" + element + ", '')", "''")));
  }

  /** The place of some text from the third argument on; empty text is never found. */
  private String found(Expr.Call call, String text, String sought) {
    if (Templates.constant(call, 2) instanceof Long start && start <= 1) {
      return typed(
          call, strict(2, choose(sought + " = ''", "0", word(Word.POSITION, text, sought))));
    }
    String start = choose("{2} < 1", "1", bounded("{2}"));
    String rest = word(Word.POSITION, "substr(" + text + ", " + start + ")", sought);
    return typed(
        call,
        strict(
            3, choose(sought + " = '' OR " + rest + " = 0", "0", rest + " + " + start + " - 1")));
  }

  private String position(Expr.Call call) {
    Folding folding = folding(call, 3, 0);
    if (folding == Folding.NONE) {
      return ifNarrow(call, found(call, "{1}", "{0}"), 1);
    }
    boolean lowers = folding == Folding.CASE || folding == Folding.CASE_AND_ACCENTS;
    return Templates.unless(
        foldsOddly(folding, "{0} || {1}"),
        lowers ? found(call, "lower({1})", "lower({0})") : found(call, "{1}", "{0}"));
  }

  /** Whether the text has a character that the folding does not simply put in lower case. */
  private String foldsOddly(Folding folding, String text) {
    return finds(
        text,
        folding == Folding.CASE
            ? "[^\\x{0}-\\x{B4}\\x{B6}-\\x{12F}\\x{132}-\\x{17E}\\x{400}-\\x{45F}\\x{2010}-\\x{20BF}\\x{3000}-\\x{9FFF}]"
            : "[^\\x{0}-\\x{7F}]");
  }

  private @Nullable String replace(Expr.Call call) {
    Folding folding = folding(call, 3, 1);
    String sql;
    if (folding == Folding.NONE) {
      sql =
          Templates.constant(call, 1) instanceof String sought && !sought.isEmpty()
              ? "replace({0}, {1}, {2})"
              : strict(3, choose("{1} = ''", "{0}", "replace({0}, {1}, {2})"));
    } else if (folding == Folding.CASE
        && Templates.constant(call, 1) instanceof String sought
        && Ascii.isAscii(sought)) {
      String expression =
          sought
              .toLowerCase(Locale.ROOT)
              .chars()
              .mapToObj(each -> "[" + exactly(sameLetters(each)) + "]")
              .collect(Collectors.joining());
      sql =
          "regexp_replace({0}, %s, %s)"
              .formatted(words.text(expression), replacing("{2}", "([\\\\$])", "\\\\$1"));
    } else {
      return null;
    }
    int length = ((Type.Text) call.type()).length();
    boolean shrinks =
        Templates.constant(call, 1) instanceof String sought
            && Templates.constant(call, 2) instanceof String put
            && put.length() <= sought.length();
    boolean fits =
        length == Type.UNLIMITED
            || (shrinks
                && Templates.argumentType(call, 0) instanceof Type.Text text
                && text.length() != Type.UNLIMITED
                && text.length() <= length);
    return fits ? sql : "substr(" + sql + ", 1, " + length + ")";
  }

  /** The long s and the sign for kelvins fold to letters of ASCII. */
  private static String sameLetters(int lower) {
    return Character.toString(lower)
        + Character.toString(Character.toUpperCase(lower))
        + (lower == 's' ? "\u017F" : lower == 'k' ? "\u212A" : "");
  }

  /** Engines differ in which of two equal characters counts, and in a NUL. */
  private @Nullable String translate(Expr.Call call) {
    return folding(call, 3, 1) == Folding.NONE
            && Templates.constant(call, 1) instanceof String from
            && Templates.constant(call, 2) instanceof String to
            && from.codePoints().distinct().count() == from.length()
            && to.indexOf(0) < 0
        ? "translate({0}, {1}, {2})"
        : null;
  }
}
