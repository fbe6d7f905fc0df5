package io.tarn.syntax.plsql;

import io.tarn.ir.error.Source;
import io.tarn.syntax.token.Extent;
import io.tarn.syntax.token.Lexer;
import io.tarn.syntax.token.StatementFinder;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Vocabulary;
import java.util.Optional;
import java.util.Set;

/**
 * Cuts a script into statements by its tokens, as SQL*Plus does. A semicolon ends SQL, and a line
 * that is a slash alone ends either SQL or PL/SQL. A slash with no statement before it is passed
 * over, where SQL*Plus would run the last statement again.
 */
public final class PlsqlScript implements StatementFinder {
  private static final Set<String> BLOCK_STARTS = Set.of("declare", "begin", "<<");
  private static final Set<String> MODIFIERS =
      Vocabulary.words("or replace editionable noneditionable and compile resolve noforce");
  private static final Set<String> UNITS =
      Vocabulary.words("procedure function package trigger type library java");

  private final String text;
  private final Lexer lexer;
  private boolean terminated;

  private PlsqlScript(String text, int offset) {
    this.text = text;
    this.lexer = new Lexer(text, offset, Keywords.VOCABULARY);
  }

  /** Finds the first statement from an offset on, with its semicolon but without its slash. */
  public static Optional<Extent> nextStatement(Source script, int offset) {
    return new PlsqlScript(script.text(), offset).next();
  }

  /** Whether the text's last statement has its end. */
  public static boolean isComplete(String text) {
    return StatementFinder.isComplete(offset -> new PlsqlScript(text, offset));
  }

  @Override
  public boolean isTerminated() {
    return terminated;
  }

  @Override
  public Optional<Extent> next() {
    Token first = lexer.next();
    while (first.is(";") || isSlashLine(text, first)) {
      first = lexer.next();
    }
    if (first.is(Token.Kind.END)) {
      return Optional.empty();
    }
    boolean procedural = isProcedural(first);
    boolean schedules = false;
    Token last = first;
    while (!terminated && !last.isLast()) {
      Token token = lexer.next();
      terminated = isSlashLine(text, token);
      if (terminated || token.is(Token.Kind.END)) {
        break;
      }
      procedural |= schedules && last.is("as") && BLOCK_STARTS.contains(token.key());
      schedules |=
          token.is("schedule") && (last.is("create") || last.is("replace") || last.is("alter"));
      last = token;
      terminated = !procedural && token.is(";");
    }
    return Optional.of(new Extent(first.start(), last.end()));
  }

  private boolean isProcedural(Token first) {
    if (!first.is("create") && !first.is("with")) {
      return BLOCK_STARTS.contains(first.key());
    }
    Lexer ahead = new Lexer(text, first.end(), Keywords.VOCABULARY);
    Token word = ahead.next();
    while (MODIFIERS.contains(word.key())) {
      word = ahead.next();
    }
    return UNITS.contains(word.key()) && (first.is("create") || !ahead.next().is("as"));
  }

  /** Whether a token is a slash with nothing but blanks beside it on its line. */
  static boolean isSlashLine(String text, Token token) {
    return token.is("/")
        && isBlankToLineEnd(text, token.start() - 1, -1)
        && isBlankToLineEnd(text, token.end(), 1);
  }

  private static boolean isBlankToLineEnd(String text, int from, int step) {
    for (int at = from; at >= 0 && at < text.length() && text.charAt(at) != '\n'; at += step) {
      if (!Character.isWhitespace(text.charAt(at))) {
        return false;
      }
    }
    return true;
  }
}
