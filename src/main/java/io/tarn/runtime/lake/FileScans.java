package io.tarn.runtime.lake;

import io.tarn.ir.error.LakeError;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.lake.FileColumn;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.lake.FileSet;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.lake.ListedFile;
import io.tarn.lake.format.TableSnapshot;
import io.tarn.lake.remote.ObjectCache;
import io.tarn.runtime.Frame;
import io.tarn.tables.iceberg.TableFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the file scans of one plan into reads of the files that they stand for now. */
public final class FileScans implements AutoCloseable {
  private final Frame frame;
  private final FileFilters filters;
  private final List<TextScan> texts = new ArrayList<>();
  private final List<CopiedRows> copied = new ArrayList<>();
  private final ObjectCache.Hold copies;

  /** A table that a statement names twice is read at one version. */
  private final Map<List<Object>, TableSnapshot> snapshots = new HashMap<>();

  /** The files that must stay as they were listed. */
  private final List<ListedFile> steady = new ArrayList<>();

  public FileScans(Frame frame, Plan root) {
    this.frame = frame;
    this.filters = new FileFilters(root);
    this.copies = frame.connection().lake().holdCopies();
  }

  /** Which of a table's files can have rows that the plan needs of a scan. */
  public Predicate<TableFile> wantedOf(Plan.Scan scan) {
    return TableFileChoice.of(frame, scan, filters.demandOn(scan));
  }

  public Plan close(Plan.FileScan scan) {
    List<FileColumn> needed =
        scan.values().stream().filter(value -> filters.isUsed(value.column())).toList();
    List<FileGroup> groups =
        switch (scan.layout()) {
          case FileLayout.Parquet _ ->
              readChosen(
                  scan,
                  files ->
                      ParquetScans.read(
                          files,
                          frame.connection().lake().schemas(frame.connection().engine(), files),
                          needed));
          case FileLayout.Delimited layout ->
              readChosen(
                  scan,
                  files -> {
                    texts.add(new TextScan(frame.connection(), scan, layout, files));
                    return texts.getLast().read(needed);
                  });
          case FileLayout.Records _ ->
              readChosen(scan, files -> new RecordScan(frame, scan, files).read(needed));
          case FileLayout.Copied layout ->
              readChosen(scan, files -> List.of(readCopied(scan, layout, files)));
          case FileLayout.Whole layout ->
              readChosen(
                  scan,
                  files ->
                      List.of(WholeFiles.read(files, layout, scan.values().getFirst().column())));
          case FileLayout.Versioned layout ->
              new SnapshotScan(frame, scan, snapshot(scan.files(), layout), needed)
                  .read(filters.demandOn(scan));
        };
    List<ListedFile> read =
        groups.stream().flatMap(group -> group.files().stream()).distinct().toList();
    frame.countFiles(read);
    if (!(scan.layout() instanceof FileLayout.Delimited text && text.mayChange())
        && !(scan.layout() instanceof FileLayout.Records records && records.mayChange())) {
      steady.addAll(read);
    }
    return groups.isEmpty()
        ? new Plan.Values(scan.columns(), List.of())
        : new Plan.UnionAll(
            scan.columns(), groups.stream().map(group -> withPaths(scan, group)).toList());
  }

  /**
   * Every field is read, since a bad one fails or rejects its row even if the query has no use for
   * it.
   */
  private FileGroup readCopied(
      Plan.FileScan scan, FileLayout.Copied layout, List<ListedFile> files) {
    Map<Column, Expr> values = new HashMap<>();
    List<Column> fields = new ArrayList<>();
    for (FileColumn value : scan.values()) {
      fields.add(value.column().copy());
      values.put(value.column(), fields.getLast());
    }
    copied.add(CopiedRows.ofFiles(frame.connection(), layout, fields, files));
    Plan.TextFiles rows = copied.getLast().plan();
    return new FileGroup(files, rows, rows.file(), values);
  }

  private List<FileGroup> readChosen(
      Plan.FileScan scan, Function<List<ListedFile>, List<FileGroup>> reader) {
    List<ListedFile> files = new FileChoice(frame, scan, filters.demandOn(scan)).files();
    return files.isEmpty() ? List.of() : reader.apply(files);
  }

  private TableSnapshot snapshot(FileSet files, FileLayout.Versioned layout) {
    return snapshots.computeIfAbsent(
        List.of(files, layout),
        _ -> frame.connection().lake().snapshot(frame.connection().tables(), files, layout));
  }

  @Override
  public void close() {
    try (copies) {
      texts.forEach(TextScan::close);
      copied.forEach(CopiedRows::close);
    }
    for (ListedFile file : steady) {
      // An object is read from a copy of one version.
      if (!file.stored().storage().isRemote() && file.stored().hasChanged()) {
        throw LakeError.FILE_CHANGED
            .error(file.shownPath())
            .withHint(
                "Run the statement again. To read text that is being appended to, set ALLOW_INCONSISTENT_READS.");
      }
    }
  }

  /** A column's conversion is written only now, and may ask the session for the time. */
  private Expr closed(Expr value) {
    return new Rewriter() {
      @Override
      public Expr expr(Expr part) {
        return part instanceof Expr.SessionCall
            ? new Expr.Constant(
                Evaluator.compile(part, List.of()).evaluate(frame, new Object[0]), part.type())
            : super.expr(part);
      }
    }.expr(value);
  }

  /** Gives a group's rows the scan's columns; those that nothing uses are NULL. */
  private Plan withPaths(Plan.FileScan scan, FileGroup group) {
    Map<Column, Expr> values = new HashMap<>(group.values());
    List<Column> paths = scan.pathColumns();
    List<Integer> wanted =
        IntStream.range(0, paths.size()).filter(i -> filters.isUsed(paths.get(i))).boxed().toList();
    List<List<Expr>> rows = new ArrayList<>();
    for (ListedFile file : wanted.isEmpty() ? List.<ListedFile>of() : group.files()) {
      @Nullable Object[] row = FileChoice.row(scan, file);
      rows.add(
          Stream.<Expr>concat(
                  Stream.of(Expr.bigint(rows.size())),
                  wanted.stream().map(i -> new Expr.Constant(row[i], paths.get(i).type())))
              .toList());
    }
    Plan plan = group.rows();
    List<? extends Expr> parts = rows.isEmpty() ? List.of() : rows.getFirst();
    if (rows.size() > 1) {
      List<Column> columns =
          rows.getFirst().stream().map(value -> Column.fresh("", value.type())).toList();
      plan =
          new Plan.Join(
              Plan.JoinKind.INNER,
              plan,
              new Plan.Values(columns, rows),
              new Expr.Compare(Comparison.EQUAL, group.file(), columns.getFirst()),
              false);
      parts = columns;
    }
    for (int i = 0; i < wanted.size(); i++) {
      values.put(paths.get(wanted.get(i)), parts.get(i + 1));
    }
    return new Plan.Project(
        plan,
        scan.columns().stream()
            .map(column ->
                new Computed(
                    column.copy(), closed(values.getOrDefault(column, Expr.nullOf(column.type())))))
            .toList());
  }
}
