package io.tarn.tds;

import com.google.common.collect.AbstractIterator;
import io.tarn.ir.type.Type;
import io.tarn.tds.value.WireType;
import io.tarn.tds.value.WireTypes;
import io.tarn.tds.wire.Malformed;
import io.tarn.tds.wire.MessageReader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a bulk load, which look like a result set. Each is read when it is asked for. */
final class BulkRows extends AbstractIterator<@Nullable Object[]> {
  private final MessageReader in;
  private final RowLayout layout;
  private final Runnable atEnd;

  BulkRows(MessageReader in, WireTypes types, Runnable atEnd) {
    this.atEnd = atEnd;
    this.in = in;
    in.liftLimit();
    if (in.unsigned8() != Tokens.COLUMNS) {
      throw new Malformed("a bulk load does not start with its columns");
    }
    List<WireType> columns = new ArrayList<>();
    for (int left = in.unsigned16(); left > 0; left--) {
      in.skip(Integer.BYTES + Short.BYTES);
      columns.add(types.read(in, WireTypes.Place.BULK_COLUMN));
      var _ = in.shortText();
    }
    layout = new RowLayout(List.copyOf(columns));
  }

  List<Type> types() {
    return layout.types();
  }

  /** The rows end only when the message has, since its last packet can still withdraw them. */
  @Override
  protected @Nullable Object @Nullable [] computeNext() {
    int token = in.atEnd() ? Tokens.DONE : in.unsigned8();
    if (token == Tokens.ROW) {
      return layout.read(in);
    }
    if (token != Tokens.DONE) {
      throw new Malformed("a bulk load has the token " + token);
    }
    in.skipRest();
    atEnd.run();
    return endOfData();
  }
}
