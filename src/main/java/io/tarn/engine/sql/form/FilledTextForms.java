package io.tarn.engine.sql.form;

import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.cast.Cast;
import io.tarn.ir.function.model.NumberModels;
import io.tarn.ir.function.text.CharacterCodes;
import io.tarn.ir.function.text.FilledTexts;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import org.jspecify.annotations.Nullable;

/** Oracle's text, which is never empty, and its numbers as text. */
final class FilledTextForms extends Subject {
  private static final int LONGEST_NUMBER = 40;

  FilledTextForms(Vocabulary words) {
    super(words);
  }

  @Override
  void addTo(Forms forms) {
    forms.add(FilledTexts.NULL_IF_EMPTY, filled("{0}", "{0}"));
    forms.add(
        FilledTexts.CONCATENATE,
        call -> "NULLIF(concat_ws('', " + Templates.placeholders(call, 0) + "), '')");
    forms.add(FilledTexts.SUBSTRING, substring());
    forms.add(FilledTexts.POSITION, this::position);
    forms.add(FilledTexts.FIT, this::fit);
    forms.add(
        FilledTexts.BYTE_PREFIX, Templates.when(word(Word.UTF8_LENGTH, "{0}") + " <= {1}", "{0}"));
    forms.add(
        CharacterCodes.FIRST,
        call ->
            Templates.when(
                isAscii("substr({0}, 1, 1)") + " AND {0} <> ''",
                typed(call, word(Word.FIRST_CODE_POINT, "{0}"))));
    forms.add(
        CharacterCodes.CHARACTER,
        Templates.when("{0} BETWEEN 1 AND 127", word(Word.CHARACTER, "{0}")));
    forms.add(
        NumberModels.WRITE,
        call ->
            NumberModels.isPlain(call) && !Numbers.isFloating(Templates.argumentType(call, 0))
                ? number(call)
                : null);
    forms.add(
        Cast.ofFailing(NumberModels.READ),
        call ->
            NumberModels.isPlain(call) && call.type() == Type.Simple.NUMBER
                ? Templates.when(
                    matches("{0}", "(?:0|-?[1-9][0-9]{0,18})(?:[.][0-9]{1,18})?"), "{0}")
                : null);
  }

  private static String substring() {
    String start =
        "CASE WHEN {1} > 0 THEN {1} WHEN {1} = 0 THEN 1 WHEN {1} >= -length({0}) THEN length({0}) + {1} + 1 END";
    return "CASE WHEN {2} > 0 THEN NULLIF(substr({0}, "
        + start
        + ", least({2}, length({0}))), '') END";
  }

  private @Nullable String position(Expr.Call call) {
    if (!Long.valueOf(1).equals(Templates.constant(call, 3))) {
      return null;
    }
    String found = word(Word.POSITION, "substr({0}, {2})", "{1}");
    return Templates.when(
        "{2} > 0 AND {1} <> ''", typed(call, choose(found + " = 0", "0", found + " + {2} - 1")));
  }

  private @Nullable String fit(Expr.Call call) {
    if (!(call.type() instanceof Type.Text type)) {
      return null;
    }
    String length = type.countsBytes() ? word(Word.UTF8_LENGTH, "{0}") : "length({0})";
    String width =
        type.countsBytes()
            ? cast(type.length() + " + length({0}) - " + length, Type.Int.INT32)
            : Integer.toString(type.length());
    return failsIf(
        length + " > " + type.length(),
        filled("{0}", type.padded() ? "rpad({0}, " + width + ", ' ')" : "{0}"));
  }

  /** No zero comes before the point, or at the end of the fraction. */
  private String number(Expr.Call call) {
    String text = cast("{0}", Type.STRING);
    return Templates.argumentType(call, 0) instanceof Type.Int
        ? text
        : Templates.unless(
            "length(" + text + ") > " + LONGEST_NUMBER,
            replacing(
                replacing(text, "([.][0-9]*[1-9])0+\\z|[.]0+\\z", "$1"), "\\A(-?)0[.]", "$1."));
  }
}
