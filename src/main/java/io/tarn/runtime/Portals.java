package io.tarn.runtime;

import com.google.common.collect.Maps;
import io.tarn.ir.program.CursorCommand;
import io.tarn.ir.session.OpenCursor;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The open cursors that a connection knows by name, and what ends each. */
final class Portals {
  private final Connection connection;
  private final Map<String, Entry> open = new HashMap<>();
  private long count;
  private long generatedNames;

  /** The number of the last portal whose transaction has committed. */
  private long committed;

  private boolean awaitsEnd;

  private record Entry(Cursor cursor, CursorCommand.Start start, long number, Instant created) {}

  Portals(Connection connection) {
    this.connection = connection;
  }

  @Nullable Cursor find(String name) {
    return open.get(name) instanceof Entry entry && entry.cursor().isOpen() ? entry.cursor() : null;
  }

  List<OpenCursor> list() {
    return Maps.filterValues(open, entry -> entry.cursor().isOpen()).entrySet().stream()
        .map(each -> {
          CursorCommand.Start start = each.getValue().start();
          return new OpenCursor(
              each.getKey(),
              start.text(),
              start.lifetime() == CursorCommand.Lifetime.CONNECTION,
              start.scrolling() != CursorCommand.Scrolling.NEVER,
              each.getValue().created());
        })
        .toList();
  }

  String newName() {
    String name;
    do {
      name = "<unnamed portal " + ++generatedNames + ">";
    } while (find(name) != null);
    return name;
  }

  /** How many have been opened so far. */
  long count() {
    return count;
  }

  void add(String name, Cursor cursor, CursorCommand.Start start) {
    open.put(name, new Entry(cursor, start, ++count, connection.now().toInstant()));
    if (!awaitsEnd) {
      awaitsEnd = true;
      connection.blocks().atEnd(this::endTransaction);
    }
  }

  void close(String name) {
    if (open.remove(name) instanceof Entry entry) {
      entry.cursor().release();
    }
  }

  /** Closes those that were opened after the first so many. */
  void closeAfter(long kept) {
    if (kept < count) {
      closeIf(entry -> entry.number() > kept);
    }
  }

  private void endTransaction(boolean hasCommitted) {
    awaitsEnd = false;
    committed = hasCommitted ? count : committed;
    closeIf(entry ->
        switch (entry.start().lifetime()) {
          case FRAME, VARIABLE -> !entry.cursor().isOpen();
          case TRANSACTION -> true;
          case CONNECTION -> entry.number() > committed;
        });
  }

  private void closeIf(Predicate<Entry> ends) {
    List.copyOf(Maps.filterValues(open, ends::test).keySet()).forEach(this::close);
  }
}
