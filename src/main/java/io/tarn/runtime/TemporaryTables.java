package io.tarn.runtime;

import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Table;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The temporary tables that a frame sees: its own, then its callers', then the connection's. */
final class TemporaryTables {
  /** The scope of the temporary tables that last as long as the connection. */
  static final long OUTERMOST_SCOPE = -1;

  private TemporaryTables() {}

  static @Nullable Table find(Frame frame, String name) {
    for (Frame at = frame; at != null; at = at.caller()) {
      if (at.ownTemporaryTable(name) instanceof Table table) {
        return table;
      }
    }
    Catalog catalog = frame.connection().catalog();
    return catalog.find(OUTERMOST_SCOPE, Namespace.OBJECT, name) instanceof Table table
        ? table
        : null;
  }

  static List<Table> visibleFrom(Frame frame) {
    Catalog catalog = frame.connection().catalog();
    return Stream.concat(
            Stream.iterate(frame, Objects::nonNull, Frame::caller)
                .map(Frame::temporaryScope)
                .filter(scope -> scope < OUTERMOST_SCOPE),
            Stream.of(OUTERMOST_SCOPE))
        .flatMap(scope -> catalog.children(scope, Namespace.OBJECT).stream())
        .filter(Table.class::isInstance)
        .map(Table.class::cast)
        .toList();
  }
}
