package io.tarn.lake.copy;

import io.tarn.ir.error.CopyError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.lake.CopyFormat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Cuts UTF-8 into COPY's lines. A line end that is quoted or escaped is part of its line. */
final class CopyLines {
  private static final int FIRST_SIZE = 1 << 16;
  private static final int LONGEST_LINE = 1 << 29;
  private static final int NONE = 256;

  private final InputStream input;
  private final boolean isCsv;
  private final int quote;
  private final int escape;
  private final boolean[] special = new boolean[256];
  private String newline;
  private byte[] bytes = new byte[FIRST_SIZE];
  private int filled;
  private int start;
  private int end;
  private int next;
  private boolean ended;

  CopyLines(InputStream input, CopyFormat format) {
    this.input = input;
    this.isCsv = format.kind() == CopyFormat.Kind.CSV;
    this.quote = code(format.quote());
    this.escape = code(format.escape());
    this.newline = format.newline();
    (format.quote() + format.escape() + "\r\n").chars().forEach(each -> special[each] = true);
  }

  /** An option's character, or for none a value that no byte has. */
  static int code(String character) {
    return character.isEmpty() ? NONE : character.charAt(0);
  }

  /** Holds the current line from {@link #start} up to {@link #end}. */
  byte[] bytes() {
    return bytes;
  }

  int start() {
    return start;
  }

  int end() {
    return end;
  }

  String text() {
    return new String(bytes, start, end - start, StandardCharsets.UTF_8);
  }

  /** Moves to the next line; false at the end of the data, or at its marker. */
  boolean advance() throws IOException {
    start = next;
    if (ended || !has(0)) {
      return false;
    }
    int length = measure();
    end = start + length;
    int after = has(length) ? terminator(length) : 0;
    end = start + length;
    next = end + after;
    ended =
        length == 2 && bytes[start] == '\\' && bytes[start + 1] == '.' && (isCsv || escape == '\\');
    return !ended;
  }

  /** The length of the line that starts here, without its end. */
  private int measure() throws IOException {
    boolean quoted = false;
    for (int length = skipPlain(0); has(length); length = skipPlain(length + 1)) {
      int found = bytes[start + length];
      if (found == escape && (!isCsv || (quoted && escape != quote))) {
        length +=
            has(length + 1)
                    && (!isCsv
                        || bytes[start + length + 1] == quote
                        || bytes[start + length + 1] == escape)
                ? 1
                : 0;
      } else if (found == quote) {
        quoted = !quoted;
      } else if (!quoted && (found == '\n' || found == '\r')) {
        return length;
      }
    }
    return filled - start;
  }

  private int skipPlain(int from) throws IOException {
    int length = from;
    do {
      int at = start + length;
      while (at < filled && !special[bytes[at] & 0xFF]) {
        at++;
      }
      length = at - start;
    } while (start + length == filled && has(length));
    return length;
  }

  /**
   * All lines must end as the first does, so a stray line end is known to be data that lacks its
   * quotes.
   */
  private int terminator(int length) throws IOException {
    boolean isPair =
        !newline.equals("\r")
            && bytes[start + length] == '\r'
            && has(length + 1)
            && bytes[start + length + 1] == '\n';
    String found = isPair ? "\r\n" : bytes[start + length] == '\n' ? "\n" : "\r";
    newline = newline.isEmpty() ? found : newline;
    if (!found.equals(newline)) {
      end = start + length;
      next = end + found.length();
      String what = found.equals("\n") ? "newline" : "carriage return";
      throw CopyError.BAD_COPY_FORMAT
          .error((isCsv ? "unquoted " : "literal ") + what + " found in data")
          .withHint(
              (isCsv
                      ? "Use quoted CSV field"
                      : "Use \"\\" + (found.equals("\n") ? "n" : "r") + "\"")
                  + " to represent "
                  + what
                  + ".");
    }
    return found.length();
  }

  /** Whether there is a byte this far into the line. Reading more may move the line. */
  private boolean has(int offset) throws IOException {
    while (start + offset >= filled) {
      if (filled == bytes.length) {
        makeRoom();
      }
      int count = input.read(bytes, filled, bytes.length - filled);
      if (count < 0) {
        return false;
      }
      filled += count;
    }
    return true;
  }

  private void makeRoom() {
    if (start > 0) {
      System.arraycopy(bytes, start, bytes, 0, filled - start);
      filled -= start;
      start = 0;
    } else if (bytes.length < LONGEST_LINE) {
      bytes = Arrays.copyOf(bytes, 2 * bytes.length);
    } else {
      throw GeneralError.LIMIT_EXCEEDED.error("the length of a line", "512 MiB");
    }
  }
}
