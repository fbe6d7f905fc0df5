package io.tarn.tables;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.tables.iceberg.FilePlans;
import io.tarn.tables.iceberg.TableFile;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table as one transaction sees them.
 *
 * @param removed what the transaction removed from files; each buffer keeps its own
 */
record TableContents(
    Table table, List<FileSegment> committed, List<Segment> added, Removals removed) {
  /** For a table that the transaction has not touched. Nothing is ever added to it. */
  private static final Removals NOTHING_REMOVED = new Removals();

  /** About as many rows can be loaded into Java in the time of one query. */
  private static final long ROWS_PER_QUERY = 10_000;

  static TableContents of(Table table, List<FileSegment> committed) {
    return new TableContents(table, committed, List.of(), NOTHING_REMOVED);
  }

  /** Some of the segments. */
  TableContents only(List<? extends Segment> segments) {
    return new TableContents(table, List.of(), List.copyOf(segments), removed);
  }

  /** Without the files that are not wanted. */
  TableContents pruned(Supplier<Predicate<TableFile>> wanted) {
    if (committed.size() < 2) {
      return this;
    }
    Predicate<TableFile> test = wanted.get();
    return new TableContents(
        table, committed.stream().filter(file -> test.test(file.file())).toList(), added, removed);
  }

  /**
   * Each wanted file is a portion, unless the transaction has changed it; its changes are one more.
   */
  Portions portions(Plan.Scan scan, Predicate<TableFile> wanted, ReadScopes scopes) {
    List<Portions.Portion> all = new ArrayList<>();
    List<List<? extends Segment>> segments = new ArrayList<>();
    List<Segment> pending = new ArrayList<>();
    for (FileSegment file : committed) {
      if (!removed.positions(file.number()).isEmpty()) {
        pending.add(file);
      } else if (wanted.test(file.file())) {
        all.add(new Portions.Portion(file.file().version(), file.file().byteCount()));
        segments.add(List.of(file));
      }
    }
    pending.addAll(added);
    if (!pending.isEmpty()) {
      all.add(new Portions.Portion(null, 0));
      segments.add(pending);
    }
    return new Portions(
        all,
        places ->
            only(places.stream().flatMap(place -> segments.get(place).stream()).toList())
                .read(scan, scopes));
  }

  private int segmentCount() {
    return committed.size() + added.size();
  }

  private Segment segment(int index) {
    return index < committed.size() ? committed.get(index) : added.get(index - committed.size());
  }

  /** Removed rows included. */
  long rowCount() {
    long count = 0;
    for (int i = 0; i < segmentCount(); i++) {
      count += segment(i).rowCount();
    }
    return count;
  }

  /** Whether all rows are at hand as Java values. */
  boolean isResident() {
    return IntStream.range(0, segmentCount())
        .allMatch(i -> segment(i).resident(table.columns()) != null);
  }

  Plan read(ReadScopes scopes) {
    return read(Plan.Scan.of(table), scopes);
  }

  Plan read(Plan.Scan scan, ReadScopes scopes) {
    List<TableColumn> columns = scan.table().columns();
    boolean withIds = scan.rowId() != null;
    // Rows keep their order, which code that was tested on a heap tends to rely on.
    List<Plan> parts = new ArrayList<>();
    List<FileSegment> run = new ArrayList<>();
    for (int i = 0; i < segmentCount(); i++) {
      switch (segment(i)) {
        case FileSegment file -> run.add(file);
        case RowBuffer buffer -> {
          parts.addAll(readFiles(run, columns, withIds, scopes));
          run.clear();
          parts.addAll(buffer.liveRows(columns, withIds, scopes));
        }
      }
    }
    parts.addAll(readFiles(run, columns, withIds, scopes));
    return Plans.union(parts, scan.columns());
  }

  /** Only the files that have lost rows pay for the join that leaves those out. */
  private List<Plan> readFiles(
      List<FileSegment> files, List<TableColumn> columns, boolean withIds, ReadScopes scopes) {
    List<FilePlans.Numbered> whole = new ArrayList<>();
    List<FilePlans.Numbered> thinned = new ArrayList<>();
    for (FileSegment file : files) {
      boolean isWhole = !file.file().hasDeletes() && removed.positions(file.number()).isEmpty();
      (isWhole ? whole : thinned).add(file.numbered());
    }
    List<Plan> parts = new ArrayList<>();
    if (!thinned.isEmpty()) {
      List<Plan> ids = new ArrayList<>(FilePlans.deletedIds(thinned));
      ids.addAll(removed.plans(scopes));
      parts.add(Plans.without(FilePlans.rows(thinned, columns, true), ids, withIds));
    }
    if (!whole.isEmpty()) {
      parts.add(FilePlans.rows(whole, columns, withIds));
    }
    return parts;
  }

  /** Null if there are more than so many rows, or if they are not at hand. */
  @Nullable ResidentTable resident(long mostRows, ReadScopes scopes) {
    if (mostRows < Long.MAX_VALUE && rowCount() > mostRows) {
      return null;
    }
    ResidentTable.Part[] parts = new ResidentTable.Part[segmentCount()];
    for (int i = 0; i < parts.length; i++) {
      Segment segment = segment(i);
      ResidentRows rows = resident(segment, scopes);
      if (rows == null) {
        return null;
      }
      parts[i] =
          switch (segment) {
            case RowBuffer buffer ->
                new ResidentTable.Part(
                    buffer, rows, Removals.NONE, buffer.removals().positions(buffer.number()));
            case FileSegment file ->
                new ResidentTable.Part(
                    file, rows, file.deleted(scopes.engine()), removed.positions(file.number()));
          };
    }
    return new ResidentTable(parts);
  }

  private @Nullable ResidentRows resident(Segment segment, ReadScopes scopes) {
    segment.cache().use(scopes.budget().tick());
    ResidentRows resident = segment.resident(table.columns());
    return resident == null && isWorthLoading(scopes.budget()) && loadAll(scopes)
        ? segment.resident(table.columns())
        : resident;
  }

  /** Loading pays once it costs no more than the queries that were run for want of it. */
  private boolean isWorthLoading(MemoryBudget budget) {
    long cost = 0;
    long misses = 0;
    long bytes = 0;
    for (int i = 0; i < segmentCount(); i++) {
      Segment segment = segment(i);
      if (segment.resident(table.columns()) == null) {
        cost += ROWS_PER_QUERY / 4 + segment.rowCount();
        misses = Math.max(misses, segment.cache().countMiss());
        bytes +=
            Math.max(
                segment.cache().knownBytes(),
                MemoryBudget.estimate(segment.rowCount(), table.columns().size()));
      } else {
        bytes += segment.cache().byteCount();
      }
    }
    return cost <= misses * ROWS_PER_QUERY && budget.couldKeep(bytes);
  }

  private boolean loadAll(ReadScopes scopes) {
    long room = scopes.budget().largestShare();
    for (int i = 0; i < segmentCount(); i++) {
      if (segment(i).resident(table.columns()) == null && !load(segment(i), room, scopes)) {
        return false;
      }
      room -= segment(i).cache().byteCount();
    }
    return true;
  }

  /** A file that cannot be read matters only to a query that needs it, as the engine will find. */
  private boolean load(Segment segment, long room, ReadScopes scopes) {
    try {
      return segment.load(table.columns(), room, scopes) != null;
    } catch (SqlException e) {
      if (e.condition() == GeneralError.CANCELLED) {
        throw e;
      }
      segment.cache().forgetMisses();
      return false;
    }
  }

  boolean hasDeleteFiles() {
    return committed.stream().anyMatch(file -> file.file().hasDeletes());
  }
}
