package io.tarn.lake.record;

import com.google.common.base.Utf8;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.function.json.JsonText;
import io.tarn.ir.function.jsonb.DocumentParts;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object in UTF-8, and where its members lie. It checks every byte but builds nothing, so a
 * query pays only for the fields that it reads, and gets their keys and digits exactly as they were
 * written.
 */
public final class JsonRecord {
  /**
   * How many zeros must follow the text. No token holds one, so no step needs to look for the end.
   */
  static final int PADDING = 16;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final int DIGITS_IN_LONG = 18;

  private byte[] bytes = new byte[PADDING];
  private int start;
  private int end;

  /** For each member: the start and end of its key within the quotes, and of its value. */
  private int[] spans = new int[256];

  private int count;
  private boolean hasEscapes;
  private boolean isAscii;

  /** Text that is not JSON, or that stops short. */
  static final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;
    final int at;

    Fault(int at, String cause) {
      super(cause, null, false, false);
      this.at = at;
    }
  }

  /** Takes an object that this program has written. */
  public JsonRecord of(String object) {
    byte[] text = object.getBytes(StandardCharsets.UTF_8);
    try {
      read(Arrays.copyOf(text, text.length + PADDING), 0);
    } catch (Fault _) {
      throw GeneralError.LIMIT_EXCEEDED.error("the nesting of a record", JsonText.DEEPEST);
    }
    return this;
  }

  /** Takes the object that starts here, and returns where it ends. */
  int read(byte[] text, int from) {
    if (text[from] != '{') {
      throw new Fault(from, "a record must be a JSON object");
    }
    bytes = text;
    start = from;
    count = 0;
    hasEscapes = false;
    isAscii = true;
    int at = blanks(text, from + 1);
    while (text[at] != '}' || count > 0) {
      int keyEnd = key(text, at);
      int value = pastColon(text, keyEnd);
      int valueEnd = value(text, value, 1);
      add(at + 1, keyEnd - 1, value, valueEnd);
      at = blanks(text, valueEnd);
      if (text[at] == '}') {
        break;
      }
      at = pastComma(text, at);
    }
    end = at + 1;
    if (!isAscii && !Utf8.isWellFormed(text, from, end - from)) {
      throw new Fault(from, "it is not valid UTF-8");
    }
    return end;
  }

  private void add(int key, int keyEnd, int value, int valueEnd) {
    int at = 4 * count++;
    if (at == spans.length) {
      spans = Arrays.copyOf(spans, 2 * at);
    }
    spans[at] = key;
    spans[at + 1] = keyEnd;
    spans[at + 2] = value;
    spans[at + 3] = valueEnd;
  }

  static int blanks(byte[] text, int from) {
    int at = from;
    for (int next = text[at];
        next <= ' ' && (next == ' ' || next == '\n' || next == '\r' || next == '\t'); ) {
      next = text[++at];
    }
    return at;
  }

  private int key(byte[] text, int at) {
    if (text[at] != '"') {
      throw new Fault(at, "a key in double quotes is expected");
    }
    return string(text, at + 1);
  }

  private static int pastColon(byte[] text, int from) {
    if (text[from] == ':' && text[from + 1] > ' ') {
      return from + 1;
    }
    int at = blanks(text, from);
    if (text[at] != ':') {
      throw new Fault(at, "a colon is expected");
    }
    return blanks(text, at + 1);
  }

  private static int pastComma(byte[] text, int at) {
    if (text[at] != ',') {
      throw new Fault(at, "a comma or a closing bracket is expected");
    }
    return blanks(text, at + 1);
  }

  private int value(byte[] text, int at, int depth) {
    int first = text[at];
    if (first == '"') {
      return string(text, at + 1);
    } else if (first <= '9') {
      return number(text, at);
    }
    return switch (first) {
      case '{', '[' -> container(text, at, depth + 1);
      case 't' -> word(text, at, "true");
      case 'f' -> word(text, at, "false");
      default -> word(text, at, "null");
    };
  }

  private int container(byte[] text, int from, int depth) {
    if (depth > JsonText.DEEPEST) {
      throw new Fault(from, "it is nested more than " + JsonText.DEEPEST + " deep");
    }
    int closer = text[from] == '{' ? '}' : ']';
    int at = blanks(text, from + 1);
    if (text[at] == closer) {
      return at + 1;
    }
    while (true) {
      at = blanks(text, value(text, closer == '}' ? pastColon(text, key(text, at)) : at, depth));
      if (text[at] == closer) {
        return at + 1;
      }
      at = pastComma(text, at);
    }
  }

  /**
   * Looks at eight bytes at a time for a quote, a backslash, a control character or one beyond
   * ASCII.
   */
  private int string(byte[] text, int from) {
    int at = from;
    while (true) {
      long word = (long) WORDS.get(text, at);
      long marked =
          (((word ^ ('"' * ONES)) - ONES)
                  | ((word ^ ('\\' * ONES)) - ONES)
                  | (word - ' ' * ONES)
                  | word)
              & (ONES << 7);
      if (marked == 0) {
        at += Long.BYTES;
      } else {
        at += Long.numberOfTrailingZeros(marked) >>> 3;
        if (text[at] == '"') {
          return at + 1;
        }
        at = unusual(text, at);
      }
    }
  }

  private int unusual(byte[] text, int from) {
    int at = from;
    if (text[at] < 0) {
      isAscii = false;
      while (text[at] < 0) {
        at++;
      }
      return at;
    } else if (text[at] != '\\') {
      throw new Fault(at, "a string is not closed, or holds a control character");
    }
    hasEscapes = true;
    boolean isValid = "\"\\/bfnrtu".indexOf(text[++at]) >= 0;
    for (int digits = text[at] == 'u' ? 4 : 0; isValid && digits > 0; digits--) {
      isValid = HexFormat.isHexDigit(text[++at]);
    }
    if (!isValid) {
      throw new Fault(at, "a backslash starts no escape of JSON's");
    }
    return at + 1;
  }

  private static int number(byte[] text, int from) {
    int at = text[from] == '-' ? from + 1 : from;
    at = text[at] == '0' ? at + 1 : digits(text, at);
    if (text[at] == '.') {
      at = digits(text, at + 1);
    }
    if (text[at] == 'e' || text[at] == 'E') {
      at = digits(text, text[at + 1] == '+' || text[at + 1] == '-' ? at + 2 : at + 1);
    }
    return at;
  }

  private static int digits(byte[] text, int from) {
    int at = from;
    while ((char) (text[at] - '0') <= 9) {
      at++;
    }
    if (at == from) {
      throw new Fault(at, "a JSON value is expected");
    }
    return at;
  }

  private static int word(byte[] text, int from, String word) {
    for (int i = 0; i < word.length(); i++) {
      if (text[from + i] != word.charAt(i)) {
        throw new Fault(from + i, "a JSON value is expected");
      }
    }
    return from + word.length();
  }

  public int size() {
    return count;
  }

  /** The index of the last member with exactly this key, in UTF-8; -1 if there is none. */
  public int find(byte[] key) {
    for (int member = count - 1; member >= 0; member--) {
      if (hasKey(member, key)) {
        return member;
      }
    }
    return -1;
  }

  boolean hasKey(int member, byte[] key) {
    int from = spans[4 * member];
    int to = spans[4 * member + 1];
    if (hasEscapes && isEscaped(from, to)) {
      return Arrays.equals(key(member).getBytes(StandardCharsets.UTF_8), key);
    } else if (to - from != key.length) {
      return false;
    }
    for (int i = key.length - 1; i >= 0; i--) {
      if (bytes[from + i] != key[i]) {
        return false;
      }
    }
    return true;
  }

  private boolean isEscaped(int from, int to) {
    for (int at = from; at < to; at++) {
      if (bytes[at] == '\\') {
        return true;
      }
    }
    return false;
  }

  public String key(int member) {
    return content(spans[4 * member], spans[4 * member + 1]);
  }

  private String content(int from, int to) {
    return hasEscapes && isEscaped(from, to)
        ? DocumentParts.text(slice(from - 1, to + 1))
        : slice(from, to);
  }

  int valueStart(int member) {
    return spans[4 * member + 2];
  }

  int valueLength(int member) {
    return spans[4 * member + 3] - valueStart(member);
  }

  /** The first or the second eight bytes of a value, with zeros past its end. */
  long valueWord(int member, int index) {
    int length = valueLength(member) - index * Long.BYTES;
    long word = (long) WORDS.get(bytes, valueStart(member) + index * Long.BYTES);
    return length >= Long.BYTES
        ? word
        : length <= 0 ? 0 : word & ((1L << (length * Byte.SIZE)) - 1);
  }

  /** The first character of a member's value, which tells its kind. */
  public char initial(int member) {
    return (char) bytes[valueStart(member)];
  }

  public boolean isNull(int member) {
    return initial(member) == 'n';
  }

  /** A string's content, and the JSON of any other value. */
  public String text(int member) {
    return initial(member) == '"'
        ? content(valueStart(member) + 1, spans[4 * member + 3] - 1)
        : json(member);
  }

  /** A short number with no exponent, in quotes or not; null for any other value. */
  public @Nullable BigDecimal plainNumber(int member) {
    int quotes = initial(member) == '"' ? 1 : 0;
    int from = valueStart(member) + quotes;
    int to = spans[4 * member + 3] - quotes;
    boolean isNegative = bytes[from] == '-';
    from += isNegative ? 1 : 0;
    long digits = 0;
    int point = -1;
    for (int at = from; at < to; at++) {
      int digit = bytes[at] - '0';
      if ((char) digit <= 9) {
        digits = 10 * digits + digit;
      } else if (bytes[at] == '.' && point < 0 && at > from) {
        point = at;
      } else {
        return null;
      }
    }
    return to == from || to - from > DIGITS_IN_LONG
        ? null
        : BigDecimal.valueOf(isNegative ? -digits : digits, point < 0 ? 0 : to - point - 1);
  }

  /** A member's value, without the blanks between its tokens. */
  public String json(int member) {
    return compact(valueStart(member), spans[4 * member + 3]);
  }

  public String json() {
    return compact(start, end);
  }

  /** Makes another record that of a member whose value is an object. */
  public JsonRecord open(int member, JsonRecord inner) {
    inner.read(bytes, valueStart(member));
    return inner;
  }

  private String compact(int from, int to) {
    if (bytes[from] != '{' && bytes[from] != '[') {
      return slice(from, to);
    }
    byte[] kept = new byte[to - from];
    int length = 0;
    for (int at = from; at < to; ) {
      int tokenEnd = bytes[at] == '"' ? string(bytes, at + 1) : at + 1;
      System.arraycopy(bytes, at, kept, length, tokenEnd - at);
      length += tokenEnd - at;
      at = blanks(bytes, tokenEnd);
    }
    return new String(kept, 0, length, StandardCharsets.UTF_8);
  }

  private String slice(int from, int to) {
    return new String(
        bytes, from, to - from, isAscii ? StandardCharsets.ISO_8859_1 : StandardCharsets.UTF_8);
  }
}
