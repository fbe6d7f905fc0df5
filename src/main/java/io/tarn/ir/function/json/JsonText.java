package io.tarn.ir.function.json;

import io.tarn.ir.error.FunctionError;
import io.tarn.ir.error.SqlException;
import java.util.HexFormat;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Finds values in JSON by their places in its text. It reads no further than it must, so a fault
 * after the value that was asked for is no error, as in SQL Server.
 */
public record JsonText(String text) {
  public static final int DEEPEST = 128;

  /** The kinds of value, in the order of OPENJSON's numbers for them. */
  public enum Kind {
    NULL,
    STRING,
    NUMBER,
    BOOLEAN,
    ARRAY,
    OBJECT;

    boolean isContainer() {
      return this == ARRAY || this == OBJECT;
    }
  }

  /**
   * A property of an object, or an element of an array.
   *
   * @param start where its key begins, or else its value
   */
  public record Member(int index, int start, int value) {}

  /** Where the outermost object or array begins. */
  int root() {
    int start = skipBlanks(0);
    if (at(start) != '{' && at(start) != '[') {
      throw malformed(start);
    }
    return start;
  }

  /** Checks the whole text, which may also be a scalar. */
  public Kind validate() {
    int end = skipBlanks(end(skipBlanks(0)));
    if (end < text.length()) {
      throw malformed(end);
    }
    return kind(skipBlanks(0));
  }

  public Kind kind(int value) {
    return switch (at(value)) {
      case '{' -> Kind.OBJECT;
      case '[' -> Kind.ARRAY;
      case '"' -> Kind.STRING;
      case 't', 'f' -> Kind.BOOLEAN;
      case 'n' -> Kind.NULL;
      default -> Kind.NUMBER;
    };
  }

  public @Nullable Member first(int container) {
    int start = skipBlanks(container + 1);
    return at(start) == closer(container) ? null : member(container, 0, start);
  }

  public @Nullable Member next(int container, Member member) {
    return after(container, member, end(member.value()));
  }

  public String key(Member member) {
    return member.start() == member.value()
        ? Integer.toString(member.index())
        : string(member.start());
  }

  /** Whether an object's member has a key. */
  public boolean hasKey(Member member, String key) {
    int start = member.start() + 1;
    for (int i = 0; i <= key.length(); i++) {
      char written = at(start + i);
      if (written == '\\') {
        return key(member).equals(key);
      } else if (written == '"' || i == key.length() || written != key.charAt(i)) {
        return written == '"' && i == key.length();
      }
    }
    return false;
  }

  /** A string's content, null for JSON's null, and the text of any other value. */
  @Nullable String content(int value) {
    Kind kind = kind(value);
    if (kind == Kind.STRING) {
      return string(value);
    }
    String written = text.substring(value, end(value));
    return kind == Kind.NULL ? null : written;
  }

  public int end(int value) {
    return end(value, 0);
  }

  private int end(int value, int depth) {
    return switch (kind(value)) {
      case OBJECT, ARRAY -> containerEnd(value, depth + 1);
      case STRING -> stringEnd(value);
      case NUMBER -> numberEnd(value);
      case BOOLEAN -> wordEnd(value, at(value) == 't' ? "true" : "false");
      case NULL -> wordEnd(value, "null");
    };
  }

  private int containerEnd(int container, int depth) {
    if (depth > DEEPEST) {
      throw FunctionError.JSON_DEPTH.error();
    }
    int end = container + 1;
    for (Member member = first(container); member != null; member = after(container, member, end)) {
      end = end(member.value(), depth);
    }
    return skipBlanks(end) + 1;
  }

  private @Nullable Member after(int container, Member member, int end) {
    int next = skipBlanks(end);
    return at(next) == closer(container)
        ? null
        : member(container, member.index() + 1, past(',', next));
  }

  private Member member(int container, int index, int start) {
    return new Member(
        index, start, at(container) == '[' ? start : past(':', skipBlanks(stringEnd(start))));
  }

  private int stringEnd(int start) {
    require(at(start) == '"', start);
    int i = start + 1;
    for (char next; (next = at(i)) != '"'; i++) {
      if (next < ' ') {
        throw malformed(Math.min(i, text.length()));
      } else if (next == '\\') {
        i++;
        require("\"\\/bfnrtu".indexOf(at(i)) >= 0, i);
        for (int digits = at(i) == 'u' ? 4 : 0; digits > 0; digits--) {
          require(HexFormat.isHexDigit(at(++i)), i);
        }
      }
    }
    return i + 1;
  }

  /** The content of the string that begins here. */
  public String string(int start) {
    String written = text.substring(start + 1, stringEnd(start) - 1);
    return written.indexOf('\\') < 0 ? written : StringEscapeUtils.unescapeJson(written);
  }

  private int numberEnd(int start) {
    int i = at(start) == '-' ? start + 1 : start;
    i = at(i) == '0' ? i + 1 : digitsEnd(i);
    i = at(i) == '.' ? digitsEnd(i + 1) : i;
    if (at(i) == 'e' || at(i) == 'E') {
      i = digitsEnd(at(i + 1) == '+' || at(i + 1) == '-' ? i + 2 : i + 1);
    }
    require(!Character.isLetterOrDigit(at(i)), i);
    return i;
  }

  private int digitsEnd(int start) {
    int i = start;
    while (at(i) >= '0' && at(i) <= '9') {
      i++;
    }
    require(i > start, start);
    return i;
  }

  private int wordEnd(int start, String word) {
    require(text.startsWith(word, start), start);
    return start + word.length();
  }

  private int past(char expected, int index) {
    require(at(index) == expected, index);
    return skipBlanks(index + 1);
  }

  private int skipBlanks(int start) {
    int i = start;
    while (at(i) == ' ' || at(i) == '\n' || at(i) == '\r' || at(i) == '\t') {
      i++;
    }
    return i;
  }

  private char closer(int container) {
    return at(container) == '[' ? ']' : '}';
  }

  private char at(int index) {
    return index < text.length() ? text.charAt(index) : 0;
  }

  private void require(boolean holds, int index) {
    if (!holds) {
      throw malformed(index);
    }
  }

  private SqlException malformed(int index) {
    return FunctionError.JSON_TEXT.error(index < text.length() ? text.charAt(index) : '.', index);
  }
}
