package io.tarn.analysis;

import io.tarn.ir.error.NameError;
import io.tarn.ir.error.Position;
import io.tarn.syntax.tree.Name;
import java.util.Locale;

/**
 * To PostgreSQL, {@code userid} and {@code "UserId"} are two names. Tarn also lets the one find the
 * other, for what other dialects have made. Where the two readings of a statement differ, this
 * tells which one its author meant, or refuses it.
 */
public final class LetterCase {
  private LetterCase() {}

  public static boolean counts(Context context) {
    return context.has(Language.Trait.FOLDS_NAMES);
  }

  public static boolean isAllThatDiffers(String one, String other) {
    return !one.equals(other) && one.equalsIgnoreCase(other);
  }

  /**
   * Checks that a written name cannot have been meant for one in another case. That is so if the
   * other needs no quotes, or if the same code quotes it somewhere.
   */
  public static void requireDistinct(String written, String other, Position position) {
    if (!other.equals(other.toLowerCase(Locale.ROOT))
        && !position.source().text().contains('"' + other + '"')) {
      throw NameError.AMBIGUOUS_CASE
          .error(written, other)
          .withHint("Qualify it, or write \"" + other + "\" if you mean that.")
          .at(position);
    }
  }

  /**
   * Whether a name has found only something in another case, which it cannot have been meant for.
   */
  public static boolean findsAnother(Context context, Name name, String found) {
    if (!counts(context) || !isAllThatDiffers(name.last(), found)) {
      return false;
    }
    requireDistinct(name.last(), found, name.position());
    return true;
  }

  /** IF EXISTS and IF NOT EXISTS must not decide by an object that PostgreSQL would not find. */
  public static void requireExact(Context context, String written, String found) {
    if (counts(context) && isAllThatDiffers(written, found)) {
      throw NameError.AMBIGUOUS_CASE
          .error(written, found)
          .withHint("Write \"" + found + "\" if you mean that, or else leave out the IF.");
    }
  }
}
