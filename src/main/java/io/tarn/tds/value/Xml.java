package io.tarn.tds.value;

import io.tarn.ir.type.Type;
import io.tarn.tds.wire.MessageReader;
import io.tarn.tds.wire.MessageWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** xml, which travels as text. */
record Xml() implements WireType {
  static final int ID = 0xF1;

  private static final String BYTE_ORDER_MARK = "\uFEFF";

  /** The collection of schemas that a client may name has no meaning here. */
  static Xml described(MessageReader in) {
    if (in.unsigned8() != 0) {
      var _ = List.of(in.shortText(), in.shortText(), in.longText());
    }
    return new Xml();
  }

  @Override
  public Type type() {
    return Type.XML;
  }

  @Override
  public void describe(MessageWriter out) {
    out.int8(ID);
    out.int8(0);
  }

  @Override
  public void write(MessageWriter out, Object value) {
    int start = Framing.PIECES.begin(out);
    out.unicode((String) value);
    Framing.PIECES.end(out, start, Integer.MAX_VALUE);
  }

  @Override
  public void writeNull(MessageWriter out) {
    Framing.PIECES.writeNull(out);
  }

  /** As in any XML document, the first bytes tell UTF-16 from UTF-8. */
  @Override
  public @Nullable Object read(MessageReader in) {
    byte[] bytes = Framing.PIECES.read(in);
    if (bytes == null) {
      return null;
    }
    String text =
        bytes.length > 1 && (bytes[1] == 0 || bytes[1] == (byte) 0xFE)
            ? MessageReader.unicode(bytes, 0, bytes.length)
            : new String(bytes, StandardCharsets.UTF_8);
    return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
  }
}
