package io.tarn.syntax.script;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Words that may be cut short, written {@code exec[ute]}. */
final class Abbreviations {
  private Abbreviations() {}

  static List<String> list(String words) {
    return Splitter.on(' ').splitToList(words);
  }

  /** The whole word for which one stands, in lower case; null for none. */
  static @Nullable String find(List<String> words, String written) {
    String lower = written.toLowerCase(Locale.ROOT);
    for (String word : words) {
      String whole = CharMatcher.anyOf("[]").removeFrom(word);
      if (whole.startsWith(lower)
          && lower.length() >= (word.contains("[") ? word.indexOf('[') : word.length())) {
        return whole;
      }
    }
    return null;
  }
}
