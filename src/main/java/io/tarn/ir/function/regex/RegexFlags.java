package io.tarn.ir.function.regex;

import io.tarn.ir.error.GeneralError;
import org.jspecify.annotations.Nullable;

/**
 * The flags of a regular expression.
 *
 * @param stopsAtNewline whether a dot and a negated set leave out the newline
 * @param anchorsLines whether ^ and $ match at newlines
 */
record RegexFlags(
    boolean ignoresCase,
    boolean stopsAtNewline,
    boolean anchorsLines,
    boolean expanded,
    boolean literal) {
  static final RegexFlags DEFAULT = new RegexFlags(false, false, false, false, false);

  /** Null for a letter that is no flag. */
  @Nullable RegexFlags with(char flag) {
    return switch (flag) {
      case 'c', 'i' -> new RegexFlags(flag == 'i', stopsAtNewline, anchorsLines, expanded, literal);
      case 'm', 'n', 'p', 's', 'w' ->
          new RegexFlags(
              ignoresCase,
              flag != 's' && flag != 'w',
              flag != 's' && flag != 'p',
              expanded,
              literal);
      case 't', 'x' ->
          new RegexFlags(ignoresCase, stopsAtNewline, anchorsLines, flag == 'x', literal);
      case 'q' -> new RegexFlags(ignoresCase, stopsAtNewline, anchorsLines, expanded, true);
      case 'b', 'e' ->
          throw GeneralError.UNSUPPORTED.error("the flag '" + flag + "' of a regular expression");
      default -> null;
    };
  }
}
