package io.tarn.syntax.script;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.SyntaxError;
import io.tarn.syntax.Parser;
import io.tarn.syntax.token.Lexer;
import io.tarn.syntax.token.Token;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * SQL*Plus's variables, whose values replace {@code &name} and {@code &&name}, even inside strings.
 */
final class Substitution {
  static final char NONE = 0;

  private static final Pattern NAME = Pattern.compile("([\\p{L}\\p{N}_][\\p{L}\\p{N}_$#]*+)\\.?");

  private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<String> given = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final boolean needsValues;
  private char mark = '&';
  private char escape = NONE;

  Substitution(Map<String, String> variables, boolean needsValues) {
    values.putAll(variables);
    given.addAll(variables.keySet());
    this.needsValues = needsValues;
  }

  void define(String name, String value) {
    values.put(name, value);
  }

  /** A value from the command line stays, as the answer that the next prompt would get. */
  void undefine(String name) {
    if (!given.contains(name)) {
      values.remove(name);
    }
  }

  /** ACCEPT takes a value from the command line, or else its default. */
  void accept(String name, @Nullable String fallback) {
    if (!given.contains(name) && needsValues) {
      values.put(name, Optional.ofNullable(fallback).orElseThrow(() -> undefined(name)));
    }
  }

  Map<String, String> values() {
    return values;
  }

  void markWith(char character) {
    mark = character;
  }

  void escapeWith(char character) {
    escape = character;
  }

  /** Comments are left as they are. */
  String applyToSql(Source source) {
    String text = source.text();
    if (!isAffected(text)) {
      return text;
    }
    StringBuilder result = new StringBuilder(text.length());
    Lexer lexer = new Lexer(text, 0, Parser.vocabulary(Dialect.PLSQL));
    int start = 0;
    int end = 0;
    for (Token token = lexer.next(); !token.is(Token.Kind.END); token = lexer.next()) {
      if (!text.substring(end, token.start()).isBlank()) {
        result.append(apply(source, start, end)).append(text, end, token.start());
        start = token.start();
      }
      end = token.isLast() ? text.length() : token.end();
      if (token.isLast()) {
        break;
      }
    }
    return result.append(apply(source, start, end)).append(text, end, text.length()).toString();
  }

  private boolean isAffected(String text) {
    return (mark != NONE && text.indexOf(mark) >= 0)
        || (escape != NONE && text.indexOf(escape) >= 0);
  }

  String apply(Source source, int start, int end) {
    String text = source.text();
    StringBuilder result = new StringBuilder();
    Matcher name = NAME.matcher(text);
    for (int at = start; at < end; ) {
      char next = text.charAt(at);
      boolean isMark = next == mark && mark != NONE && at + 1 < end;
      if (next == escape && escape != NONE && at + 1 < end) {
        result.append(text.charAt(at + 1));
        at += 2;
      } else if (isMark
          && name.region(at + (text.charAt(at + 1) == mark ? 2 : 1), end).lookingAt()
          && !isProse(text, at, name.group(1))) {
        result.append(value(name, source.at(at)));
        at = name.end();
      } else {
        result.append(text.charAt(at++));
      }
    }
    return result.toString();
  }

  /**
   * In AT&T or {@code ?a=1&b=2} SQL*Plus would ask for a value, which no script that runs
   * unattended wants.
   */
  private boolean isProse(String text, int at, String name) {
    return !values.containsKey(name)
        && at > 0
        && Character.isLetterOrDigit(text.charAt(at - 1))
        && Character.isLetter(text.charAt(at + 1));
  }

  private String value(Matcher name, Position position) {
    if (needsValues && !values.containsKey(name.group(1))) {
      throw undefined(name.group(1)).at(position);
    }
    return values.getOrDefault(name.group(1), name.group(1));
  }

  private static SqlException undefined(String name) {
    return SyntaxError.SCRIPT_VARIABLE_UNDEFINED
        .error(name)
        .withHint("Give it a value with DEFINE or --var, or SET DEFINE OFF.");
  }
}
