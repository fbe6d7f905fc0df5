package io.tarn.ir.function.jsonb;

import io.tarn.ir.error.FunctionError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.JsonError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.json.JsonText;
import java.math.BigDecimal;

/** Checks the text of documents, and takes it apart. */
public final class JsonInput {
  private static final int MOST_WHOLE_DIGITS = 131_072;
  private static final int MOST_FRACTION_DIGITS = 16_383;

  private JsonInput() {}

  /** The value of type json. */
  public static String checked(String text) {
    try {
      new JsonText(text).validate();
      return text;
    } catch (SqlException fault) {
      if (fault.condition() == FunctionError.JSON_DEPTH) {
        throw GeneralError.LIMIT_EXCEEDED.error("the nesting of JSON", JsonText.DEEPEST);
      }
      int at = Integer.parseInt(fault.arguments().getLast());
      throw JsonError.JSON_SYNTAX
          .error()
          .withDetail(
              at >= text.length()
                  ? "The input string ended unexpectedly."
                  : "Character " + (at + 1) + " is invalid there.");
    }
  }

  /** The value of type jsonb. */
  public static String canonical(String text) {
    return JsonOutput.canonical(tree(checked(text)));
  }

  /** Takes apart a value of either type. */
  public static Json tree(Object document) {
    return Fragment.of(document).tree();
  }

  public static BigDecimal number(String written) {
    try {
      if (written.length() <= MOST_WHOLE_DIGITS + MOST_FRACTION_DIGITS) {
        BigDecimal number = new BigDecimal(written);
        if (number.scale() <= MOST_FRACTION_DIGITS
            && (long) number.precision() - number.scale() <= MOST_WHOLE_DIGITS) {
          return number.scale() < 0 ? number.setScale(0) : number;
        }
      }
    } catch (NumberFormatException _) {
      // Only an exponent beyond any range comes here, since the syntax has been checked.
    }
    throw JsonError.JSON_NUMBER_RANGE.error();
  }

  /** An escape may stand for what text cannot hold. */
  public static String checkedString(String content) {
    for (int at = 0; at < content.length(); at += Character.charCount(content.codePointAt(at))) {
      int character = content.codePointAt(at);
      if (character == 0) {
        throw JsonError.JSON_NUL.error().withDetail("\\u0000 cannot be converted to text.");
      }
      if (character >= Character.MIN_SURROGATE && character <= Character.MAX_SURROGATE) {
        throw JsonError.JSON_SYNTAX
            .error()
            .withDetail("Unicode low surrogate must follow a high surrogate.");
      }
    }
    return content;
  }
}
