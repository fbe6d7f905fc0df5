package io.tarn.ir.function.text;

import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Alphabet;
import io.tarn.ir.type.Collation;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Set;

/**
 * Windows' Cyrillic and Greek code pages have no Latin letters with accents, and take the bare
 * letter for each. T-SQL has no function that strips accents, so its authors move text into one of
 * these.
 */
public final class CodePages {
  private static final Set<String> WITHOUT_ACCENTS =
      Set.of("windows-1251", "windows-1253", "cp1251", "cp1253");
  private static final char FIRST_ACCENTED = 'À';
  private static final char LAST_ACCENTED = 'ž';

  /** Unicode does not take these apart. */
  private static final String STROKED = "ØøĐđŁł";

  private static final String UNSTROKED = "OoDdLl";

  private static final ScalarFunction BARE_LETTERS =
      ScalarFunction.of("bare_letters", a -> bareLetters((String) a[0]));

  private CodePages() {}

  /** Text as a varchar of a collation that an expression names would hold it. */
  public static Expr under(Collation collation, Expr text) {
    return collation.explicit()
            && WITHOUT_ACCENTS.contains(Alphabet.of(collation).codePage())
            && !collation.name().toUpperCase(Locale.ROOT).endsWith("_UTF8")
        ? BARE_LETTERS.call(text.type(), text)
        : text;
  }

  private static String bareLetters(String text) {
    char[] letters = text.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      int stroked = STROKED.indexOf(letters[i]);
      if (stroked >= 0) {
        letters[i] = UNSTROKED.charAt(stroked);
      } else if (letters[i] >= FIRST_ACCENTED && letters[i] <= LAST_ACCENTED) {
        letters[i] =
            Normalizer.normalize(String.valueOf(letters[i]), Normalizer.Form.NFD).charAt(0);
      }
    }
    return new String(letters);
  }
}
