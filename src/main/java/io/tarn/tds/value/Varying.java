package io.tarn.tds.value;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.TypeLabel;
import io.tarn.ir.type.Variant;
import io.tarn.tds.wire.MessageReader;
import io.tarn.tds.wire.MessageWriter;
import org.jspecify.annotations.Nullable;

/** sql_variant: each value has its length, the id of its type, and that type's arguments. */
record Varying(WireTypes types) implements WireType {
  static final int ID = 0x62;

  private static final int MOST_BYTES = 8009;

  @Override
  public Type type() {
    return Type.Simple.ANY;
  }

  @Override
  public void describe(MessageWriter out) {
    out.int8(ID);
    out.int32(MOST_BYTES);
  }

  @Override
  public void write(MessageWriter out, Object value) {
    Variant variant = (Variant) value;
    Object inner = variant.value();
    int start = Framing.LONG.begin(out);
    switch (types.inVariant(variant)) {
      case Measured measured -> {
        begin(out, measured.bareId(), () -> measured.describeDigits(out));
        measured.encode(out, inner);
      }
      case Characters text -> {
        begin(
            out,
            text.id(),
            () -> {
              text.page().describe(out);
              out.int16(Math.min(text.mostBytes(), Framing.MOST_SHORT_BYTES));
            });
        text.encode(out, (String) inner);
      }
      case Octets binary -> {
        begin(
            out,
            binary.id(),
            () -> out.int16(Math.min(binary.mostBytes(), Framing.MOST_SHORT_BYTES)));
        out.bytes((byte[]) inner);
      }
      default ->
          throw GeneralError.UNSUPPORTED.error(TypeLabel.of(variant.type()) + " in sql_variant");
    }
    Framing.LONG.end(out, start, MOST_BYTES);
  }

  private static void begin(MessageWriter out, int id, Runnable arguments) {
    out.int8(id);
    out.int8(0);
    int start = out.mark();
    arguments.run();
    out.patch(start - 1, out.mark() - start, 1);
  }

  @Override
  public void writeNull(MessageWriter out) {
    out.int32(0);
  }

  @Override
  public @Nullable Object read(MessageReader in) {
    int whole = in.int32();
    if (whole == 0) {
      return null;
    }
    int id = in.unsigned8();
    int length = whole - 2 - in.unsigned8();
    return switch (id) {
      case Characters.VARCHAR, Characters.CHAR, Characters.NVARCHAR, Characters.NCHAR -> {
        CodePage page = types.readCollation(id, in);
        Characters text = Characters.of(id, Framing.SHORT, Math.max(in.unsigned16(), length), page);
        yield new Variant(text.decode(in, length), text.type());
      }
      case Octets.VARBINARY, Octets.BINARY -> {
        Type type = new Octets(id, Framing.SHORT, Math.max(in.unsigned16(), length)).type();
        yield new Variant(in.bytes(length), type);
      }
      case Exact.DECIMAL, Exact.NUMERIC -> measured(Exact.read(id, in), in, length);
      case Temporal.DATE, Temporal.TIME, Temporal.DATETIME2, Temporal.DATETIMEOFFSET ->
          measured(Temporal.read(id, in), in, length);
      default -> measured(WireTypes.bare(id), in, length);
    };
  }

  private static Variant measured(Measured type, MessageReader in, int length) {
    return new Variant(type.decode(in, length), type.type());
  }
}
