package io.tarn.tds.value;

import io.tarn.ir.type.Type;
import io.tarn.tds.wire.MessageReader;
import io.tarn.tds.wire.MessageWriter;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * The six types of text.
 *
 * @param charset null for the national types, which are in UTF-16
 */
record Characters(int id, Framing framing, int mostBytes, CodePage page, @Nullable Charset charset)
    implements WireType {
  static final int TEXT = 0x23;
  static final int NTEXT = 0x63;
  static final int VARCHAR = 0xA7;
  static final int CHAR = 0xAF;
  static final int NVARCHAR = 0xE7;
  static final int NCHAR = 0xEF;

  static Characters of(int id, Framing framing, int mostBytes, CodePage page) {
    return new Characters(id, framing, mostBytes, page, isNational(id) ? null : page.charset());
  }

  /** The type for so many bytes, which is a max type if they are more than any other holds. */
  static Characters sized(boolean national, boolean padded, long bytes, CodePage page) {
    int varying = national ? NVARCHAR : VARCHAR;
    if (bytes < 0 || bytes > Framing.MOST_SHORT_BYTES) {
      return of(varying, Framing.PIECES, Integer.MAX_VALUE, page);
    }
    int id = !padded ? varying : national ? NCHAR : CHAR;
    return of(id, Framing.SHORT, (int) Math.max(bytes, national ? Character.BYTES : 1), page);
  }

  static boolean isNational(int id) {
    return id == NTEXT || id == NVARCHAR || id == NCHAR;
  }

  @Override
  public Type type() {
    int length = Math.max(1, charset == null ? mostBytes / Character.BYTES : mostBytes);
    return new Type.Text(
        framing == Framing.SHORT ? length : Type.UNLIMITED,
        framing == Framing.SHORT && (id == CHAR || id == NCHAR),
        charset == null,
        null);
  }

  /** Whether a text can be written unspoiled. */
  boolean holds(String text) {
    if (charset == null) {
      return text.length() <= mostBytes / Character.BYTES;
    }
    byte[] bytes = text.getBytes(charset);
    return bytes.length <= mostBytes && new String(bytes, charset).equals(text);
  }

  @Override
  public void describe(MessageWriter out) {
    out.int8(id);
    framing.describe(out, mostBytes);
    page.describe(out);
    framing.describeTable(out);
  }

  @Override
  public void write(MessageWriter out, Object value) {
    int start = framing.begin(out);
    encode(out, (String) value);
    framing.end(out, start, mostBytes);
  }

  void encode(MessageWriter out, String text) {
    if (charset == null) {
      out.unicode(text);
    } else if (!out.ascii(text)) {
      out.bytes(text.getBytes(charset));
    }
  }

  @Override
  public void writeNull(MessageWriter out) {
    framing.writeNull(out);
  }

  @Override
  public @Nullable Object read(MessageReader in) {
    if (framing != Framing.PIECES) {
      int length = framing.length(in);
      return length == -1 ? null : decode(in, length);
    }
    byte[] bytes = framing.read(in);
    if (bytes == null) {
      return null;
    }
    return charset == null
        ? MessageReader.unicode(bytes, 0, bytes.length)
        : new String(bytes, charset);
  }

  String decode(MessageReader in, int length) {
    return charset == null ? in.unicode(length) : in.text(length, charset);
  }
}
