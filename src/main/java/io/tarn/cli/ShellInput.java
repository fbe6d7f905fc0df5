package io.tarn.cli;

import io.tarn.session.Session;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/** Tells the line editor when typed text is whole, and what could finish the word at the cursor. */
final class ShellInput implements Parser, Completer {
  private static final Set<String> PLAIN_COMMANDS = Set.of("exit", "quit", "help");

  private final Supplier<Session> session;

  ShellInput(Supplier<Session> session) {
    this.session = session;
  }

  /** Whether the text is for the shell itself. */
  static boolean isCommand(String text) {
    return text.strip().startsWith("\\")
        || PLAIN_COMMANDS.contains(text.strip().toLowerCase(Locale.ROOT));
  }

  @Override
  public ParsedLine parse(String text, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE
        && !text.isBlank()
        && !isCommand(text)
        && !session.get().isComplete(text)) {
      throw new EOFError(-1, -1, "The statement goes on.");
    }
    int start = cursor;
    while (start > 0 && isWordPart(text.charAt(start - 1))) {
      start--;
    }
    return new LastWord(text, cursor, text.substring(start, cursor));
  }

  /** A backslash in SQL belongs to the SQL. */
  @Override
  public boolean isEscapeChar(char character) {
    return false;
  }

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    for (String name : session.get().completions(line.line(), line.cursor())) {
      // No blank follows, since a dot or a parenthesis may.
      candidates.add(new Candidate(name, name, null, null, null, null, false, candidates.size()));
    }
  }

  private static boolean isWordPart(char character) {
    return Character.isLetterOrDigit(character) || "_@#$".indexOf(character) >= 0;
  }

  private record LastWord(String line, int cursor, String word) implements CompletingParsedLine {
    @Override
    public int wordCursor() {
      return word.length();
    }

    @Override
    public int wordIndex() {
      return 0;
    }

    @Override
    public List<String> words() {
      return List.of(word);
    }

    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
      return candidate;
    }

    @Override
    public int rawWordCursor() {
      return word.length();
    }

    @Override
    public int rawWordLength() {
      return word.length();
    }
  }
}
