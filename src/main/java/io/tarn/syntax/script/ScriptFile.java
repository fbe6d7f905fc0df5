package io.tarn.syntax.script;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.syntax.Parser;
import io.tarn.syntax.token.Excerpts;
import io.tarn.syntax.token.Lexer;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Vocabulary;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One file of T-SQL, read from one of sqlcmd's lines to the next. */
final class ScriptFile {
  private static final Pattern GO =
      Pattern.compile(
          "go(?:\\s++(\\d{1,9}+))?+\\s*+;?+\\s*+(?:--.*+|/\\*.*\\*/\\s*+)?+",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  private static final Pattern COMMAND = Pattern.compile(":([a-zA-Z]++)(.*+)", Pattern.DOTALL);
  private static final Set<String> COMMANDS =
      Vocabulary.words("setvar r on connect out error exit quit reset list listvar xml perftrace");

  private final Source source;
  private final Excerpts lines;
  private int offset;

  /** GO or a command, named in lower case without its colon. */
  record Directive(String name, String argument, int line, Position position) {}

  /** The text before a directive; or, with none, before the end of the file. */
  record Piece(Source text, boolean hasSql, @Nullable Directive directive) {}

  ScriptFile(Source source) {
    this.source = source;
    this.lines = new Excerpts(source, 0);
  }

  /** The lexer finds the lines, so that none inside a string or a comment counts. */
  Piece next() {
    String text = source.text();
    int start = offset;
    int firstLine = lines.lineAt(start);
    Lexer lexer = new Lexer(text, start, Parser.vocabulary(Dialect.TSQL));
    boolean hasSql = false;
    for (Token token = lexer.next(); !token.is(Token.Kind.END); token = lexer.next()) {
      int lineStart = token.is("go") || token.is(":") ? blankLineStart(token.start()) : -1;
      Directive directive = lineStart < 0 ? null : directive(token.start());
      if (directive != null) {
        return new Piece(
            new Source(source.name(), text.substring(start, lineStart), firstLine),
            hasSql,
            directive);
      }
      hasSql = true;
    }
    offset = text.length();
    return new Piece(new Source(source.name(), text.substring(start), firstLine), hasSql, null);
  }

  Source rest() {
    return new Source(source.name(), source.text().substring(offset), lines.lineAt(offset));
  }

  /** Returns where a line starts if only blanks come before this offset on it, and otherwise -1. */
  private int blankLineStart(int at) {
    int start = at;
    while (start > 0 && source.text().charAt(start - 1) != '\n') {
      char before = source.text().charAt(--start);
      if (before > ' ' && before != '\ufeff') {
        return -1;
      }
    }
    return start;
  }

  private @Nullable Directive directive(int start) {
    int newline = source.text().indexOf('\n', start);
    int end = newline < 0 ? source.text().length() : newline + 1;
    String line = source.text().substring(start, end).strip();
    Matcher go = GO.matcher(line);
    Matcher command = COMMAND.matcher(line);
    String name;
    String argument;
    if (go.matches()) {
      name = "go";
      argument = Objects.requireNonNullElse(go.group(1), "");
    } else if (command.matches() && COMMANDS.contains(command.group(1).toLowerCase(Locale.ROOT))) {
      name = command.group(1).toLowerCase(Locale.ROOT);
      argument = command.group(2).strip();
    } else {
      return null;
    }
    offset = end;
    return new Directive(name, argument, lines.lineAt(start), source.at(start));
  }
}
