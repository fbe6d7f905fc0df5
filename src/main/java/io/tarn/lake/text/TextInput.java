package io.tarn.lake.text;

import com.google.common.io.CharSource;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.SqlException;
import io.tarn.lake.ListedFile;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The characters of a file, with a look ahead and a count of lines. */
public final class TextInput implements AutoCloseable {
  static final int END = -1;

  /** Stands for bytes that are not text. No decoder gives half of a surrogate pair otherwise. */
  private static final char UNREADABLE = '\uDC00';

  private static final int BUFFER = 1 << 13;

  private final ListedFile file;
  private final InputStream stream;
  private final Reader reader;
  private final Charset charset;
  private final boolean compressed;
  private final char[] buffer = new char[BUFFER];
  private int at;
  private int limit;
  private long line = 1;
  private char last;

  public TextInput(ListedFile file, String declaredCharset) {
    this.file = file;
    InputStream bytes = InputStream.nullInputStream();
    try {
      bytes = new BufferedInputStream(Files.newInputStream(file.stored().local()));
      compressed = skip(bytes, false, 0x1F, 0x8B);
      bytes = compressed ? new BufferedInputStream(new GZIPInputStream(bytes, BUFFER)) : bytes;
      charset = marked(bytes, Charset.forName(declaredCharset));
    } catch (IOException e) {
      close(bytes);
      throw damaged(e);
    }
    stream = bytes;
    reader =
        new InputStreamReader(
            bytes,
            charset
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(String.valueOf(UNREADABLE)));
  }

  private static Charset marked(InputStream bytes, Charset declared) throws IOException {
    if (skip(bytes, true, 0xEF, 0xBB, 0xBF)) {
      return StandardCharsets.UTF_8;
    } else if (skip(bytes, true, 0xFF, 0xFE)) {
      return StandardCharsets.UTF_16LE;
    }
    return skip(bytes, true, 0xFE, 0xFF) ? StandardCharsets.UTF_16BE : declared;
  }

  /** Whether these bytes come next. */
  private static boolean skip(InputStream bytes, boolean consumes, int... mark) throws IOException {
    bytes.mark(mark.length);
    boolean found = true;
    for (int expected : mark) {
      found &= bytes.read() == expected;
    }
    if (!found || !consumes) {
      bytes.reset();
    }
    return found;
  }

  /** Whether the file's own bytes are UTF-8. */
  public boolean isPlainUtf8() {
    return !compressed && charset.equals(StandardCharsets.UTF_8);
  }

  /** The line of the next character, from 1. */
  long line() {
    return line;
  }

  /** The text as UTF-8, for a reader that takes no characters from here. */
  public InputStream utf8() {
    if (charset.equals(StandardCharsets.UTF_8)) {
      return stream;
    }
    CharSource characters =
        new CharSource() {
          @Override
          public Reader openStream() {
            return new InputStreamReader(stream, charset.newDecoder());
          }
        };
    try {
      return characters.asByteSource(StandardCharsets.UTF_8).openStream();
    } catch (IOException e) {
      throw damaged(e);
    }
  }

  /** The next line without its end; null if there is none. */
  public @Nullable String readLine(int longest) {
    if (peek(0) == END) {
      return null;
    }
    StringBuilder text = new StringBuilder();
    for (int next = peek(0); next != END && next != '\n' && next != '\r'; next = peek(0)) {
      if (text.append(take()).length() > longest) {
        throw bad(line, "it is longer than " + longest + " characters");
      }
    }
    var _ = accept("\r\n") || accept("\n") || accept("\r");
    return text.toString();
  }

  /** All that is left. */
  public String rest() {
    StringBuilder text = new StringBuilder();
    while (peek(0) != END) {
      text.append(take());
    }
    return text.toString();
  }

  int peek(int ahead) {
    return at + ahead < limit || fill(ahead) ? buffer[at + ahead] : END;
  }

  boolean isAt(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (peek(i) != text.charAt(i)) {
        return false;
      }
    }
    return !text.isEmpty();
  }

  boolean accept(String text) {
    boolean found = isAt(text);
    for (int i = 0; found && i < text.length(); i++) {
      take();
    }
    return found;
  }

  /** Takes a character that {@link #peek} has seen. */
  char take() {
    char next = buffer[at++];
    if (next == UNREADABLE && !Character.isHighSurrogate(last)) {
      throw bad(line, "it is not valid " + charset.name())
          .withHint(
              "Say how the file is encoded, as in CODEPAGE = '1252' or DATAFILETYPE = 'widechar'.");
    }
    if (next == '\r' || (next == '\n' && last != '\r')) {
      line++;
    }
    last = next;
    return next;
  }

  /** Takes a run of characters that need no thought: no line ends, and none of those marked. */
  void takeOrdinary(boolean[] marked, StringBuilder into) {
    int end = at;
    while (end < limit
        && (buffer[end] < marked.length
            ? !marked[buffer[end]]
            : !Character.isSurrogate(buffer[end]))) {
      end++;
    }
    if (end > at) {
      into.append(buffer, at, end - at);
      last = buffer[end - 1];
      at = end;
    }
  }

  /** The text that comes next, as far as it is at hand. */
  String ahead() {
    peek(BUFFER - 1);
    return new String(buffer, at, limit - at);
  }

  private boolean fill(int ahead) {
    System.arraycopy(buffer, at, buffer, 0, limit - at);
    limit -= at;
    at = 0;
    try {
      for (int count = 0; limit <= ahead && count >= 0; limit += Math.max(count, 0)) {
        count = reader.read(buffer, limit, BUFFER - limit);
      }
    } catch (IOException e) {
      throw damaged(e);
    }
    return ahead < limit;
  }

  public SqlException bad(long where, String cause) {
    return LakeError.BAD_RECORD.error(file.shownPath(), where, cause);
  }

  public SqlException damaged(IOException cause) {
    return cause instanceof NoSuchFileException
        ? LakeError.FILE_CHANGED.error(file.shownPath())
        : LakeError.DAMAGED_FILE.error(
            file.shownPath(), Objects.requireNonNullElse(cause.getMessage(), "it ends too soon"));
  }

  @Override
  public void close() {
    close(reader);
  }

  private static void close(Closeable source) {
    try {
      source.close();
    } catch (IOException _) {
      // Nothing was written, so nothing is lost.
    }
  }
}
