package io.tarn.ir.error;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Hides secrets in SQL text that is shown or recorded. The text may be malformed, or quoted within
 * dynamic SQL, so they are found by the word before them and not by parsing.
 */
public final class Secrets {
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)\\b(?:secret|password|old_password)\\b(?:\\s|=|--[^\\n]*+|/\\*[^*]*+\\*/)*+(?:"
              + "(?:N|U&)?(?!''(?:[\\s,;)]|$))(?<quotes>'++|\")(?<literal>(?:\\k<quotes>{2}|(?!\\k<quotes>)[\\s\\S])*+)"
              + "|E(?<outer>'++)(?<escaped>(?:\\k<outer>{2}|\\\\\\k<outer>|\\\\\\\\|(?!\\k<outer>)[\\s\\S])*+)"
              + "|(?<tag>\\$\\w*+\\$)(?<tagged>(?:(?!\\k<tag>)[\\s\\S])*+))"
              + "|\\bsecret\\s*+=\\s*+(?<bare>[^\\s@']\\S*+)|\\bsig=(?<signature>[^&'\\s]++)"
              + "|\\bidentified\\s++by\\s++(?<oracle>(?:\"[^\"]*+\"?|[^\\s;']++)(?:\\s++replace\\s++(?:\"[^\"]*+\"?|[^\\s;']++))?)");

  /** The groups that hold a secret, of which a match has one. */
  private static final List<String> GROUPS =
      List.of("literal", "escaped", "tagged", "bare", "signature", "oracle");

  private Secrets() {}

  /** Puts an asterisk in the place of each character of a secret, so positions stay true. */
  public static String masked(String text) {
    char[] shown = text.toCharArray();
    for (Matcher found = SECRET.matcher(text); found.find(); ) {
      String group = secretGroup(found);
      for (int i = found.start(group); i < found.end(group); i++) {
        shown[i] = shown[i] == '\n' ? '\n' : '*';
      }
    }
    return new String(shown);
  }

  private static String secretGroup(Matcher found) {
    return GROUPS.stream().filter(group -> found.start(group) >= 0).findFirst().orElseThrow();
  }

  /** What an error may quote of the text at a place. */
  static String quotable(String quoted, Position place) {
    String text = place.source().text();
    String masked = masked(text);
    if (masked.equals(text)) {
      return quoted;
    }
    // A literal's token starts at its N or its quote, and its value has lost its doubled quotes.
    int end = Math.min(text.length(), place.offset() + 3);
    int start = Math.min(place.offset(), end);
    boolean atSecret = !masked.regionMatches(start, text, start, end - start);
    boolean fromSecret =
        !masked.contains(quoted)
            && (text.contains(quoted)
                || text.contains(quoted.replace("'", "''"))
                || (atSecret && quoted.contains("'")));
    return fromSecret ? "***" : masked(quoted);
  }
}
