package io.tarn.tds;

import io.tarn.ir.session.CallArgument;
import io.tarn.tds.value.WireType;
import io.tarn.tds.value.WireTypes;
import io.tarn.tds.wire.Malformed;
import io.tarn.tds.wire.MessageReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table-valued argument: the name of its type, its columns, hints on its order, and its rows. */
record TableArgument(CallArgument.Passing passing, List<@Nullable Object[]> rows) {
  static final int ID = 0xF3;

  private static final int NO_COLUMNS = 0xFFFF;
  private static final int TAKES_DEFAULT = 0x200;
  private static final int END = 0x00;
  private static final int ROW = 0x01;
  private static final int UNIQUE_ORDER = 0x10;
  private static final int COLUMN_ORDER = 0x11;

  static TableArgument read(MessageReader in, WireTypes types) {
    in.skip(1);
    List<String> name =
        Stream.of(in.shortText(), in.shortText(), in.shortText())
            .filter(part -> !part.isEmpty())
            .toList();
    int width = in.unsigned16();
    Map<Integer, WireType> columns = new LinkedHashMap<>();
    for (int place = 0; width != NO_COLUMNS && place < width; place++) {
      in.skip(Integer.BYTES);
      boolean isSent = (in.unsigned16() & TAKES_DEFAULT) == 0;
      WireType type = types.read(in, WireTypes.Place.ARGUMENT);
      var _ = in.shortText();
      if (isSent) {
        columns.put(place, type);
      }
    }
    readOrder(in, columns);
    RowLayout layout = new RowLayout(List.copyOf(columns.values()));
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (int token = in.unsigned8(); token != END; token = in.unsigned8()) {
      if (token != ROW) {
        throw new Malformed("a table-valued argument has the token " + token);
      }
      rows.add(layout.read(in));
    }
    return new TableArgument(
        width == NO_COLUMNS
            ? new CallArgument.Omitted()
            : new CallArgument.Tabular(name, List.copyOf(columns.keySet()), layout.types()),
        rows);
  }

  /**
   * A client may send the values of some columns first. It may also say how its rows are sorted.
   */
  private static void readOrder(MessageReader in, Map<Integer, WireType> columns) {
    for (int token = in.unsigned8(); token != END; token = in.unsigned8()) {
      int count = in.unsigned16();
      if (token == UNIQUE_ORDER) {
        in.skip(count * (Short.BYTES + 1));
      } else if (token == COLUMN_ORDER) {
        for (int i = 0; i < count; i++) {
          int place = in.unsigned16() - 1;
          if (columns.remove(place) instanceof WireType type) {
            columns.put(place, type);
          }
        }
      } else {
        throw new Malformed("a table-valued argument has the token " + token);
      }
    }
  }
}
