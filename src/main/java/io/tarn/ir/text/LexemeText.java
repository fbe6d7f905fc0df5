package io.tarn.ir.text;

import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.TextError;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Reads a tsvector, and writes it as PostgreSQL does: sorted and quoted, with no repeats. */
final class LexemeText {
  private static final int LAST_POSITION = 16_383;
  private static final char USUAL_WEIGHT = 'D';

  private final String text;
  private int at;

  /** For each word, the weight at each of its positions. */
  private final Map<String, Map<Integer, Character>> words =
      new TreeMap<>(
          Comparator.comparing(
              word -> word.getBytes(StandardCharsets.UTF_8), Arrays::compareUnsigned));

  private LexemeText(String text) {
    this.text = text;
  }

  static String read(String text) {
    LexemeText reader = new LexemeText(text);
    while (reader.at < text.length()) {
      if (reader.atBreak()) {
        reader.at++;
      } else {
        reader.entry();
      }
    }
    return reader.words.entrySet().stream()
        .map(entry -> written(entry.getKey(), entry.getValue()))
        .collect(Collectors.joining(" "));
  }

  private void entry() {
    Map<Integer, Character> positions = words.computeIfAbsent(word(), _ -> new TreeMap<>());
    if (accept(':')) {
      do {
        positions.merge(position(), weight(), (a, b) -> a < b ? a : b);
      } while (accept(','));
      if (!atBreak()) {
        throw malformed();
      }
    }
  }

  private String word() {
    StringBuilder word = new StringBuilder();
    boolean quoted = accept('\'');
    while (quoted
        ? !accept('\'') || looksAt('\'')
        : !atBreak() && (word.isEmpty() || !looksAt(':'))) {
      accept('\\');
      if (at == text.length()) {
        throw malformed();
      }
      word.append(text.charAt(at++));
    }
    if (word.isEmpty()) {
      throw malformed();
    }
    return word.toString();
  }

  private int position() {
    int start = at;
    int position = 0;
    for (; at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9'; at++) {
      position = Math.min(LAST_POSITION, position * 10 + text.charAt(at) - '0');
    }
    if (position == 0) {
      throw at == start ? malformed() : TextError.LEXEME_SYNTAX.error("wrong position info", text);
    }
    return position;
  }

  private char weight() {
    for (char weight = 'A'; weight <= USUAL_WEIGHT; weight++) {
      if (accept(weight) || accept(Character.toLowerCase(weight))) {
        return weight;
      }
    }
    return USUAL_WEIGHT;
  }

  private boolean atBreak() {
    return at == text.length() || Character.isWhitespace(text.charAt(at));
  }

  private boolean looksAt(char wanted) {
    return at < text.length() && text.charAt(at) == wanted;
  }

  private boolean accept(char wanted) {
    boolean found = looksAt(wanted);
    at += found ? 1 : 0;
    return found;
  }

  private SqlException malformed() {
    return TextError.LEXEME_SYNTAX.error("syntax error", text);
  }

  private static String written(String word, Map<Integer, Character> positions) {
    String quoted = "'" + word.replace("\\", "\\\\").replace("'", "''") + "'";
    return positions.isEmpty()
        ? quoted
        : positions.entrySet().stream()
            .map(each ->
                each.getKey() + (each.getValue() == USUAL_WEIGHT ? "" : each.getValue().toString()))
            .collect(Collectors.joining(",", quoted + ":", ""));
  }
}
