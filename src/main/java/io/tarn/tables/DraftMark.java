package io.tarn.tables;

import io.tarn.ir.schema.Table;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A draft as it stood at one moment. Its buffers and removals only grow from there, so their sizes
 * describe it.
 */
record DraftMark(Table table, Removals removed, int removedCount, List<Extent> buffers) {
  /** A copy passes through the Java heap. */
  private static final long MOST_ROWS = 1 << 18;

  private static final int MOST_BUFFERS = 32;

  record Extent(RowBuffer buffer, int rowCount, int removedCount) {}

  static boolean canDescribe(TableDraft draft) {
    TableDraft.Shape shape = draft.shape();
    long rows = 0;
    for (Segment segment : shape.added()) {
      if (!(segment instanceof RowBuffer)) {
        return false;
      }
      rows += segment.rowCount();
    }
    return rows <= MOST_ROWS
        && shape.added().size() <= MOST_BUFFERS
        && shape.start() == null
        && draft.rewritten() == null
        && !draft.isPartlyCommitted();
  }

  static DraftMark of(TableDraft.Shape shape) {
    List<Extent> buffers = new ArrayList<>(shape.added().size());
    for (Segment segment : shape.added()) {
      RowBuffer buffer = (RowBuffer) segment;
      buffers.add(new Extent(buffer, (int) buffer.rowCount(), buffer.removals().size()));
    }
    return new DraftMark(shape.table(), shape.removed(), shape.removed().size(), buffers);
  }

  /** A new draft with the changes that the marked one had then. */
  TableDraft copy(TableDraft marked, ReadScopes scopes) {
    TableDraft copy = new TableDraft(table, scopes, new UndoLog());
    copy.restOn(marked.base());
    for (int i = 0; i < removedCount; i++) {
      copy.remove(removed.get(i));
    }
    for (Extent extent : buffers) {
      BitSet gone = new BitSet();
      for (int i = 0; i < extent.removedCount(); i++) {
        gone.set(Segment.positionOf(extent.buffer().removals().get(i)));
      }
      List<@Nullable Object[]> rows = extent.buffer().loaded(scopes).rows();
      for (int at = gone.nextClearBit(0); at < extent.rowCount(); at = gone.nextClearBit(at + 1)) {
        copy.append(rows.get(at));
      }
    }
    return copy;
  }

  /** Takes the marked rows out of a draft that has only added rows. No undoing brings them back. */
  void removeRows() {
    for (Extent extent : buffers) {
      // The query whose function has brought about the commit may still look them up here.
      if (extent.buffer().resident(table.columns()) instanceof ResidentRows rows) {
        rows.pin(1);
      }
      for (int at = 0; at < extent.rowCount(); at++) {
        extent.buffer().removals().add(extent.buffer().firstId() + at);
      }
    }
  }
}
