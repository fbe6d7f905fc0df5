package io.tarn.syntax.postgres;

import io.tarn.ir.error.Source;
import io.tarn.syntax.token.Extent;
import io.tarn.syntax.token.Lexer;
import io.tarn.syntax.token.StatementFinder;
import io.tarn.syntax.token.Token;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Cuts a script into statements by its tokens, as psql does, so one that does not parse still has
 * an end: a semicolon that is outside parentheses and outside a routine's BEGIN ATOMIC.
 */
public final class PostgresScript implements StatementFinder {
  private static final Pattern END_OF_DATA = Pattern.compile("\n\\\\\\.(?:\r?\n|\\z)");

  /** pg_dump's guard against commands of psql, of which Tarn runs none. */
  private static final Pattern GUARD = Pattern.compile("\\\\(?:un)?restrict \\w+");

  private final String text;
  private Lexer lexer;
  private int parentheses;
  private int blocks;
  private boolean terminated;
  private boolean readsClient;

  private PostgresScript(String text, int offset) {
    this.text = text;
    this.lexer = new Lexer(text, offset, Keywords.VOCABULARY);
  }

  /** Finds the first statement from an offset on, with its semicolon. */
  public static Optional<Extent> nextStatement(Source script, int offset) {
    return new PostgresScript(script.text(), offset).next();
  }

  /** Whether the text's last statement has its end. */
  public static boolean isComplete(String text) {
    return StatementFinder.isComplete(offset -> new PostgresScript(text, offset));
  }

  @Override
  public boolean isTerminated() {
    return terminated;
  }

  @Override
  public Optional<Extent> next() {
    Token first = lexer.next();
    Matcher guard = GUARD.matcher(text);
    while (first.is(";") || guard.region(first.start(), text.length()).lookingAt()) {
      if (!first.is(";")) {
        lexer = new Lexer(text, guard.end(), Keywords.VOCABULARY);
      }
      first = lexer.next();
    }
    if (first.is(Token.Kind.END)) {
      return Optional.empty();
    } else if (first.is("\\")) {
      // A command of psql takes its line, and must not take the next statement down with it.
      int lineEnd = text.indexOf('\n', first.start());
      terminated = true;
      return Optional.of(new Extent(first.start(), lineEnd < 0 ? text.length() : lineEnd));
    }
    Token last = first;
    for (Token token = first; !token.is(Token.Kind.END) && !terminated; token = lexer.next()) {
      follow(last, token);
      last = token;
    }
    return Optional.of(
        first.is("copy") && readsClient && terminated
            ? withData(first.start(), last.end())
            : new Extent(first.start(), last.end()));
  }

  /**
   * The data of COPY FROM STDIN starts on the next line, and goes up to a line that is {@code \.}
   * alone.
   */
  private Extent withData(int start, int end) {
    int lineEnd = text.indexOf('\n', end);
    Matcher marker = END_OF_DATA.matcher(text);
    terminated = lineEnd >= 0 && marker.find(lineEnd);
    return lineEnd < 0
        ? new Extent(start, end)
        : new Extent(start, lineEnd, terminated ? marker.end() : text.length());
  }

  private void follow(Token previous, Token token) {
    switch (token.key()) {
      case "(" -> parentheses++;
      case ")" -> parentheses = Math.max(0, parentheses - 1);
      case "stdin" -> readsClient |= previous.is("from") && parentheses == 0;
      case "atomic" -> blocks += previous.is("begin") ? 1 : 0;
      case "case" -> blocks += blocks > 0 ? 1 : 0;
      case "end" -> blocks = Math.max(0, blocks - 1);
      case ";" -> terminated = parentheses == 0 && blocks == 0;
      default -> {}
    }
  }
}
