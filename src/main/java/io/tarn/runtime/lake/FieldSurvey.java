package io.tarn.runtime.lake;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.tarn.ir.lake.FieldProfile;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.result.Notice;
import io.tarn.ir.result.Rows;
import io.tarn.ir.schema.Table;
import io.tarn.ir.session.TableFacts;
import io.tarn.lake.ListedFile;
import io.tarn.lake.record.JsonCursor;
import io.tarn.lake.record.JsonRecord;
import io.tarn.lake.record.RecordCursor;
import io.tarn.lake.record.RecordSketch;
import io.tarn.runtime.Connection;
import io.tarn.runtime.Frame;
import io.tarn.runtime.Queries;
import io.tarn.tables.StatementScope;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds what the records of an open table hold. */
public final class FieldSurvey {
  /** What is read of the files that have no sketch, when there is no time to make one. */
  private static final int SAMPLED_FILES = 3;

  private static final int SAMPLED_RECORDS = 200;
  private static final long LARGEST_SAMPLED_OBJECT = 1 << 20;

  /** Bounds the sketches that are in memory at once. */
  private static final int FILES_AT_ONCE = 16;

  private final Frame frame;
  private final Connection connection;
  private final boolean complete;

  /**
   * Unless it must be complete, a survey reads only the first records of what has no sketch yet.
   */
  public FieldSurvey(Frame frame, boolean complete) {
    this.frame = frame;
    this.connection = frame.connection();
    this.complete = complete;
  }

  /** Takes all the rows of a table. */
  public FieldProfile of(Plan rows) {
    try (var _ = connection.lake().holdCopies();
        StatementScope _ = connection.tables().beginStatement()) {
      if (FieldPushdown.recordScans(rows).findFirst().orElse(null) instanceof Plan.FileScan scan) {
        return ofFiles(
            scan,
            scan.files(),
            connection.lake().list(connection.tables(), scan.files(), _ -> true).toList());
      } else if (rows instanceof Plan.Scan scan && isInFiles(scan.table())) {
        return ofTable(scan.table());
      }
      RecordSketch sum = new RecordSketch();
      sum.add(sketch(new Queries(rows).open(frame), rows.columns()));
      return sum.profile();
    }
  }

  /** Tells of the fields that a query asked some files for in vain. */
  void noteAbsent(Plan.FileScan scan, List<ListedFile> files, Set<List<String>> paths) {
    FieldProfile profile = ofFiles(scan, List.of(scan.files()), files);
    for (List<String> path : paths) {
      if (profile.absence(String.valueOf(scan.files().table()), path) instanceof Notice notice) {
        connection.notice(notice);
      }
    }
  }

  private FieldProfile ofFiles(Plan.FileScan scan, Object name, List<ListedFile> files) {
    RecordFiles reader = new RecordFiles(connection, scan);
    return profile(
        name,
        Maps.uniqueIndex(files, reader::key),
        (unread, found) -> {
          if (complete) {
            Lists.partition(unread, FILES_AT_ONCE).forEach(some -> sketchAll(reader, some, found));
          } else {
            unread.reversed().stream()
                .filter(file ->
                    !file.stored().storage().isRemote()
                        || file.stored().size() <= LARGEST_SAMPLED_OBJECT)
                .limit(SAMPLED_FILES)
                .forEach(file -> found.accept(file, sketch(reader, file, JsonCursor.Stretch.ALL)));
          }
        });
  }

  private void sketchAll(
      RecordFiles reader,
      List<ListedFile> files,
      BiConsumer<ListedFile, RecordSketch.Stored> found) {
    Iterator<List<RecordSketch.Stored>> read =
        reader.each(files, (file, stretch) -> sketch(reader, file, stretch)).iterator();
    for (ListedFile file : files) {
      RecordSketch whole = new RecordSketch();
      read.next().forEach(whole::add);
      found.accept(file, whole.stored());
    }
  }

  private boolean isInFiles(Table table) {
    return table.kind() == Table.Kind.STORED
        && !table.isPartitioned()
        && !connection.tables().changesRowsOf(table);
  }

  private FieldProfile ofTable(Table table) {
    return profile(
        table.id(),
        Maps.uniqueIndex(
            connection.tables().committed().files(table),
            file -> table.columns() + file.location() + file.version()),
        (unread, found) -> {
          for (TableFacts.DataFile file :
              complete ? unread : unread.reversed().stream().limit(SAMPLED_FILES).toList()) {
            Plan rows = connection.tables().committed().readFiles(table, Set.of(file.version()));
            found.accept(
                file,
                sketch(connection.engine().upkeep().query(rows), Plan.Scan.of(table).values()));
          }
        });
  }

  private <F> FieldProfile profile(
      Object name, Map<String, F> files, KnownFields.Sketching<F> sketching) {
    Lake lake = connection.lake();
    return lake.fields().profile(lake.cache(), name, files, complete, sketching);
  }

  private RecordSketch.Stored sketch(
      RecordFiles reader, ListedFile file, JsonCursor.Stretch stretch) {
    try (RecordCursor cursor = reader.open(file, stretch, _ -> true)) {
      return sketch(() -> reader.next(cursor));
    }
  }

  private RecordSketch.Stored sketch(Rows rows, List<Column> columns) {
    try (RecordCursor cursor = RowCursor.ofOpenTable(rows, columns)) {
      return sketch(cursor::next);
    }
  }

  private RecordSketch.Stored sketch(Supplier<@Nullable JsonRecord> records) {
    RecordSketch sketch = new RecordSketch();
    for (long left = complete ? Long.MAX_VALUE : SAMPLED_RECORDS;
        left > 0 && records.get() instanceof JsonRecord record;
        left--) {
      sketch.add(record);
    }
    return sketch.stored();
  }
}
