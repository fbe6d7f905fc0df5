package io.tarn.engine.sql.form;

import io.tarn.ir.function.Templates;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.function.cast.UuidCasts;
import io.tarn.ir.function.hash.Digests;
import io.tarn.ir.function.hash.Randomness;
import io.tarn.ir.function.json.JsonWriting;
import io.tarn.ir.function.text.ByteStrings;
import io.tarn.ir.function.text.CodePoints;
import io.tarn.ir.function.text.Codes;
import io.tarn.ir.function.text.Compositions;
import io.tarn.ir.function.text.Markup;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Text made from other text, its codes and digests. */
final class TextForms extends Subject {
  static final String UUID_TEXT = "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}";

  private static final Map<String, Word> DIGESTS =
      Map.of(
          "MD5",
          Word.MD5,
          "SHA",
          Word.SHA_1,
          "SHA1",
          Word.SHA_1,
          "SHA2_256",
          Word.SHA_256,
          "SHA2_512",
          Word.SHA_512);

  TextForms(Vocabulary words) {
    super(words);
  }

  @Override
  void addTo(Forms forms) {
    forms.add(Lengths.RELABEL, "{0}");
    forms.add(Lengths.CONCATENATE, "{0} || {1}");
    forms.add(Lengths.CONCATENATE_PRESENT, "COALESCE({0} || {1}, {0}, {1})");
    forms.add(
        Compositions.CONCAT_PRESENT,
        call -> "concat_ws('', " + Templates.placeholders(call, 0) + ")");
    forms.add(
        Compositions.JOIN_PRESENT,
        call -> "concat_ws(COALESCE({0}, ''), " + Templates.placeholders(call, 1) + ")");
    forms.add(
        Compositions.JOIN,
        call ->
            call.arguments().size() == 2
                ? strict(1, "{1}")
                : Templates.placeholders(call, 1).replace(", ", " || {0} || "));
    forms.add(Compositions.LOWER, word(Word.LOWER, "{0}"));
    forms.add(Compositions.UPPER, upper());
    forms.add(Compositions.REVERSE, "reverse({0})");
    forms.add(Compositions.REPEAT, this::repeat);
    forms.add(
        CodePoints.REPEAT,
        Templates.unless(
            "{1} > 10000 OR length({0}) > 10000",
            word(Word.REPEAT, "{0}", choose("{1} < 0", "0", "{1}"))));
    codes(forms);
    markup(forms);
  }

  private void codes(Forms forms) {
    String first = word(Word.FIRST_CODE_POINT, filled("{0}", "{0}"));
    forms.add(CodePoints.FIRST, call -> typed(call, choose("{0} = ''", "0", first)));
    forms.add(Codes.FIRST_BYTE, call -> Templates.unless(first + " > 127", typed(call, first)));
    forms.add(Codes.FIRST_UNIT, call -> Templates.unless(first + " > 65535", typed(call, first)));
    forms.add(Codes.OF_BYTE, Templates.when("{0} BETWEEN 0 AND 127", word(Word.CHARACTER, "{0}")));
    forms.add(
        Codes.OF_UNIT, Templates.when("{0} BETWEEN 0 AND 55295", word(Word.CHARACTER, "{0}")));
    forms.add(
        CodePoints.OF_NUMBER,
        Templates.when("{0} BETWEEN 1 AND 55295", word(Word.CHARACTER, "{0}")));
    forms.add(Codes.TO_UTF8, word(Word.UTF8, "{0}"));
    forms.add(Codes.TO_HEX, word(Word.HEX, "{0}"));
    forms.add(ByteStrings.LENGTH, call -> typed(call, "length({0})"));
    forms.add(
        ByteStrings.MD5,
        call ->
            "lower("
                + word(Word.HEX, word(Word.MD5, isText(call, 0) ? word(Word.UTF8, "{0}") : "{0}"))
                + ")");
    forms.add(Digests.DIGEST, this::digest);
    forms.add(Digests.SIZE, this::size);
    forms.add(UuidCasts.WRITE, "upper({0})");
    forms.add(
        UuidCasts.READ,
        _ ->
            choose(
                finds("{0}", "\\A" + UUID_TEXT),
                "lower(substr({0}, 1, 36))",
                choose(finds("{0}", "\\A[{]"), RARE, ERROR)));
    forms.add(Randomness.FRACTION, word(Word.RANDOM_FRACTION));
    forms.add(Randomness.IDENTIFIER, cast("uuid()", Type.STRING));
  }

  private void markup(Forms forms) {
    forms.add(Markup.ENCLOSE, filled("{1}", "{0} || {1} || {2}"));
    forms.add(Markup.XML_FRAGMENT, "{0}");
    forms.add(JsonWriting.FRAGMENT, "{0}");
    String entities = "replace(replace(replace({0}, '&', '&amp;'), '<', '&lt;'), '>', '&gt;')";
    forms.add(
        Markup.XML_CONTENT,
        Templates.unless(finds("{0}", "[\\x{0}-\\x{8}\\x{B}-\\x{1F}]|\\A\\s+\\z"), entities));
    forms.add(
        Markup.XML_ATTRIBUTE,
        Templates.unless(
            finds("{0}", "[\\x{0}-\\x{1F}]"), "replace(" + entities + ", '\"', '&quot;')"));
    forms.add(
        JsonWriting.ESCAPE,
        Templates.unless(
            finds("{0}", "[\\x{0}-\\x{1F}]"), replacing("{0}", "([\"\\\\/])", "\\\\$1")));
  }

  private static boolean isText(Expr.Call call, int index) {
    return Templates.argumentType(call, index) instanceof Type.Text;
  }

  /** An engine may make two capitals of a sharp s, which Tarn leaves as it is. */
  private String upper() {
    String parts = word(Word.SPLIT, "{0}", words.text("\u00DF"));
    String each =
        "array_join(transform(%s, piece -> %s), %s)"
            .formatted(parts, word(Word.UPPER, "piece"), words.text("\u00DF"));
    String whole = word(Word.UPPER, "{0}");
    return choose(
        "length(" + whole + ") = length({0})",
        whole,
        Templates.when("length(" + each + ") = length({0})", each));
  }

  private String repeat(Expr.Call call) {
    int length = ((Type.Text) call.type()).length();
    String rare =
        "{1} > 10000 OR "
            + word(Word.UTF8_LENGTH, "{0}")
            + " * "
            + cast("{1}", BIGINT)
            + " > "
            + (length == Type.UNLIMITED ? 100_000 : length);
    return "CASE WHEN {1} >= 0 THEN "
        + choose("{1} > 10000", RARE, Templates.unless(rare, word(Word.REPEAT, "{0}", "{1}")))
        + " END";
  }

  private @Nullable String digest(Expr.Call call) {
    Type type = Templates.argumentType(call, 1);
    if (!(Templates.constant(call, 0) instanceof String name
        && DIGESTS.get(name.toUpperCase(Locale.ROOT)) instanceof Word digest)) {
      return null;
    } else if (!(type instanceof Type.Text text)) {
      return type instanceof Type.Binary ? word(digest, "{1}") : null;
    } else if (!text.national()) {
      return Templates.when(isAscii("{1}"), word(digest, word(Word.UTF8, "{1}")));
    }
    // In UTF-16, a zero follows each character of ASCII.
    return Templates.when(
        isAscii("{1}"), word(digest, word(Word.UTF8, replacing("{1}", "(?s)(.)", "$1\0"))));
  }

  private @Nullable String size(Expr.Call call) {
    return switch (Templates.argumentType(call, 0)) {
      case Type.Text text when text.national() -> ifNarrow(call, typed(call, "length({0}) * 2"), 0);
      case Type.Text _ -> Templates.when(isAscii("{0}"), typed(call, "length({0})"));
      case Type.Binary _ -> typed(call, "length({0})");
      default -> null;
    };
  }
}
