package io.tarn.runtime.lake;

import io.tarn.ir.error.DocumentError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.function.jsonb.DocumentParts;
import io.tarn.ir.lake.FileColumn;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.type.Type;
import io.tarn.lake.ListedFile;
import io.tarn.lake.record.Extraction;
import io.tarn.lake.record.JsonCursor;
import io.tarn.lake.record.JsonRecord;
import io.tarn.lake.record.RecordCursor;
import io.tarn.runtime.Connection;
import io.tarn.runtime.Frame;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Turns a scan of records into a read of the columns that were extracted from its files. */
final class RecordScan {
  private final Frame frame;
  private final Connection connection;
  private final Plan.FileScan scan;
  private final List<ListedFile> files;
  private final RecordFiles reader;
  private final Column field = Column.fresh("", Type.Document.ANY);
  private final Column part = Column.fresh("", Type.Int.INT64);

  /** In the order of their keys, so that queries which read the same fields share what is kept. */
  private final Map<String, Stored> stored = new TreeMap<>();

  /** For each Parquet file of extracted columns, the file that they came from. */
  private final List<ListedFile> origins = new ArrayList<>();

  private record Stored(Extraction extraction, Column column) {}

  RecordScan(Frame frame, Plan.FileScan scan, List<ListedFile> files) {
    this.frame = frame;
    this.connection = frame.connection();
    this.scan = scan;
    this.files = files;
    this.reader = new RecordFiles(connection, scan);
  }

  List<FileGroup> read(List<FileColumn> needed) {
    Map<Column, Expr> values = new HashMap<>();
    needed.forEach(column -> values.put(column.column(), valueOf(column)));
    List<Extraction> extractions = stored.values().stream().map(Stored::extraction).toList();
    List<String> required =
        scan.values().stream()
            .filter(FileColumn::strict)
            .map(column -> column.path().getFirst())
            .toList();
    ExtractedColumns columns = new ExtractedColumns(connection, reader, extractions, required);
    List<ExtractedColumns.Extract> extracts = columns.of(files);
    List<Path> parts = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      for (String key : extracts.get(i).parts()) {
        parts.add(columns.path(key));
        origins.add(files.get(i));
      }
    }
    if (parts.isEmpty()) {
      return List.of();
    }
    noteAbsent(extractions, extracts);
    Plan rows =
        new Plan.DataFiles(
            parts,
            stored.values().stream().map(Stored::column).toList(),
            IntStream.rangeClosed(1, stored.size()).boxed().toList(),
            part,
            null);
    return List.of(new FileGroup(origins, rows, part, values));
  }

  private void noteAbsent(List<Extraction> extractions, List<ExtractedColumns.Extract> extracts) {
    Set<List<String>> absent =
        new LinkedHashSet<>(extractions.stream().map(Extraction::path).toList());
    extracts.forEach(
        extract -> extract.found().forEach(index -> absent.remove(extractions.get(index).path())));
    if (!absent.isEmpty()) {
      new FieldSurvey(frame, true).noteAbsent(scan, files, absent);
    }
  }

  private Expr valueOf(FileColumn column) {
    ScalarFunction failure =
        ScalarFunction.of(
            "bad_record",
            a -> {
              throw locate(origins.get(((Long) a[0]).intValue()), column, (String) a[1]);
            });
    Expr value =
        column.fit().convert(field, text -> failure.call(column.column().type(), part, text));
    if (value == null) {
      throw GeneralError.UNSUPPORTED.error(
          "a column of type " + column.declared() + " in a table of records");
    }
    return new Rewriter() {
      @Override
      public Expr expr(Expr expr) {
        if (!(Extraction.of(expr) instanceof Extraction.From from)
            || !from.source().equals(field)) {
          return super.expr(expr);
        }
        Extraction extraction = from.extraction().under(column.path());
        Stored kept =
            stored.computeIfAbsent(
                extraction.key(), _ -> new Stored(extraction, Column.fresh("", extraction.type())));
        return Lengths.relabel(kept.column(), expr.type());
      }
    }.expr(value);
  }

  /** Extracted columns have no lines, so the file is read again up to the bad value. */
  private synchronized SqlException locate(ListedFile file, FileColumn column, String value) {
    String name = column.path().getFirst();
    Extraction.Reader json = new Extraction(column.path(), null).new Reader();
    try (RecordCursor cursor = reader.open(file, JsonCursor.Stretch.ALL, name::equals)) {
      while (cursor.next() instanceof JsonRecord record) {
        if (json.read(record) instanceof String found
            && (value.equals(DocumentParts.shown(found))
                || value.equals(DocumentParts.text(found)))) {
          return DocumentError.RECORD_VALUE_UNFIT
              .error(
                  file.shownPath(),
                  cursor.line(),
                  name,
                  DocumentParts.shown(found),
                  column.declared())
              .withHint("Declare the column as ANY, and read it with TRY_CAST.");
        }
      }
    }
    return LakeError.FILE_CHANGED.error(file.shownPath());
  }
}
