package io.tarn.tds;

import io.tarn.ir.type.Type;
import io.tarn.tds.value.WireType;
import io.tarn.tds.wire.MessageReader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns of rows that a client sends. */
record RowLayout(List<WireType> columns) {
  /** A length that the client declares is not trusted, so text and binary data have none. */
  List<Type> types() {
    return columns.stream()
        .<Type>map(column ->
            switch (column.type()) {
              case Type.Text text -> new Type.Text(Type.UNLIMITED, false, text.national(), null);
              case Type.Binary _ -> Type.BYTES;
              case Type other -> other;
            })
        .toList();
  }

  @Nullable Object[] read(MessageReader in) {
    @Nullable Object[] row = new Object[columns.size()];
    for (int i = 0; i < row.length; i++) {
      row[i] = columns.get(i).read(in);
    }
    return row;
  }
}
