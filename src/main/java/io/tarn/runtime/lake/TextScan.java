package io.tarn.runtime.lake;

import com.google.common.collect.AbstractIterator;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.lake.FileColumn;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.lake.PlainText;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import io.tarn.lake.ListedFile;
import io.tarn.lake.text.TextFile;
import io.tarn.lake.text.TextRecord;
import io.tarn.runtime.Connection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Matches a scan's columns with the fields of delimited text, and supplies its rows. */
final class TextScan implements AutoCloseable {
  private static final int MANY_FILES = 100;
  private static final long SMALL_FILE_BYTES = 32 << 10;

  private final Plan.FileScan scan;
  private final FileLayout.Delimited layout;
  private final List<ListedFile> files;
  private final RejectedRows rejected;
  private final Set<TextFile> open = ConcurrentHashMap.newKeySet();
  private final int expectedFields;

  /**
   * What files must share to be read together.
   *
   * @param fields the index of each of the scan's columns, or -1 if the header lacks it
   */
  private record Shape(List<Integer> fields, @Nullable PlainText plain) {}

  TextScan(
      Connection connection,
      Plan.FileScan scan,
      FileLayout.Delimited layout,
      List<ListedFile> files) {
    this.scan = scan;
    this.layout = layout;
    this.files = files;
    this.rejected = new RejectedRows(connection, layout.rejection(), scan.files());
    this.expectedFields = Collections.max(fieldsIn(List.of())) + 1;
  }

  List<FileGroup> read(List<FileColumn> needed) {
    List<Integer> wanted = needed.stream().map(scan.values()::indexOf).toList();
    Map<Shape, List<ListedFile>> alike = new LinkedHashMap<>();
    boolean needsOwnReader = rejected.areTolerated() || areManyAndSmall();
    for (ListedFile file : files) {
      try (TextFile text = new TextFile(file, layout, expectedFields)) {
        List<Integer> fields = fieldsIn(text.names());
        if (text.hasLoneName() && fields.stream().allMatch(field -> field < 0)) {
          throw notInHeader(file, scan.values().getFirst());
        }
        PlainText plain =
            needsOwnReader ? null : text.plain(wanted.stream().map(fields::get).toList());
        alike.computeIfAbsent(new Shape(fields, plain), _ -> new ArrayList<>()).add(file);
      }
    }
    for (int column : wanted) {
      if (alike.keySet().stream().allMatch(shape -> shape.fields().get(column) < 0)) {
        throw notInHeader(files.getFirst(), scan.values().get(column));
      }
    }
    return alike.entrySet().stream()
        .map(group -> readAlike(group.getValue(), group.getKey(), wanted))
        .toList();
  }

  /**
   * DuckDB takes milliseconds to start on each file, in which time Tarn's own reader has finished a
   * small one.
   */
  private boolean areManyAndSmall() {
    return files.size() > MANY_FILES
        && files.stream().mapToLong(file -> file.stored().size()).sum()
            < files.size() * SMALL_FILE_BYTES;
  }

  /**
   * An ordinal comes first; then a header binds by name, and otherwise columns bind by position.
   */
  private List<Integer> fieldsIn(List<String> names) {
    List<String> folded = names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    List<Integer> fields = new ArrayList<>();
    for (FileColumn column : scan.values()) {
      int unnumbered =
          names.isEmpty()
              ? fields.size()
              : folded.indexOf(column.column().name().strip().toLowerCase(Locale.ROOT));
      fields.add(column.ordinal() > 0 ? column.ordinal() - 1 : unnumbered);
    }
    return fields;
  }

  private SqlException notInHeader(ListedFile file, FileColumn column) {
    try (TextFile text = new TextFile(file, layout, expectedFields)) {
      return LakeError.NOT_IN_HEADER
          .error(file.shownPath(), column.column().name())
          .withHint(
              "It has: "
                  + String.join(", ", text.names().stream().map(name -> "'" + name + "'").toList())
                  + ". "
                  + Objects.requireNonNullElse(
                      text.headerAdvice(
                          scan.values().stream().map(each -> each.column().name()).toList(), 0),
                      "Check FIELDTERMINATOR and FIRSTROW, or bind the column by its ordinal."));
    }
  }

  private FileGroup readAlike(List<ListedFile> group, Shape shape, List<Integer> wanted) {
    Column index = Column.fresh("", Type.Int.INT64);
    List<Column> texts = new ArrayList<>();
    CanonicalText canonical = new CanonicalText();
    Map<Column, Expr> values = new HashMap<>();
    for (int position : wanted) {
      FileColumn column = scan.values().get(position);
      TextField field = new TextField(column, shape.fields().get(position));
      texts.add(Column.fresh("", Type.STRING));
      ScalarFunction failure =
          ScalarFunction.of(
              "bad_field",
              arguments -> {
                throw locate(
                    group.get(((Long) arguments[0]).intValue()), field, (String) arguments[1]);
              });
      values.put(
          column.column(),
          canonical.shorten(
              texts.getLast(),
              field.convert(
                  texts.getLast(), text -> failure.call(column.column().type(), index, text))));
    }
    List<Path> paths = ListedFile.local(group);
    PlainText plain = shape.plain() == null ? null : shape.plain().of(paths);
    return new FileGroup(
        group,
        canonical.addTo(
            new Plan.TextFiles(texts, index, () -> new Records(group, shape, wanted), plain)),
        index,
        values);
  }

  /** An engine does not count lines, so the file is read again up to the bad value. */
  private synchronized SqlException locate(ListedFile file, TextField field, String value) {
    try (TextFile text = new TextFile(file, layout, expectedFields)) {
      while (text.next() instanceof TextRecord row) {
        if (value.equals(row.field(field.index()))) {
          return field.error(file, row);
        }
      }
    }
    return LakeError.FILE_CHANGED.error(file.shownPath());
  }

  /** The rows of some files. The engine reads them on a thread of its own. */
  private final class Records extends AbstractIterator<@Nullable Object[]> {
    private final List<ListedFile> group;
    private final int[] fields;
    private final RejectedRows.Check check;
    private @Nullable TextFile text;
    private int file = -1;

    Records(List<ListedFile> group, Shape shape, List<Integer> wanted) {
      this.group = group;
      fields = wanted.stream().mapToInt(shape.fields()::get).toArray();
      check =
          rejected.check(
              IntStream.range(0, scan.values().size())
                  .mapToObj(i -> new TextField(scan.values().get(i), shape.fields().get(i)))
                  .toList());
    }

    @Override
    protected @Nullable Object @Nullable [] computeNext() {
      while (text != null || ++file < group.size()) {
        if (text == null) {
          text = new TextFile(group.get(file), layout, expectedFields);
          open.add(text);
        }
        TextRecord record = text.next();
        if (record == null) {
          open.remove(text);
          text.close();
          text = null;
        } else if (check.accepts(group.get(file), record, text.fault(record))) {
          @Nullable Object[] row = new Object[fields.length + 1];
          Arrays.setAll(row, i -> i < fields.length ? record.field(fields[i]) : Long.valueOf(file));
          return row;
        }
      }
      return endOfData();
    }
  }

  @Override
  public void close() {
    open.forEach(TextFile::close);
    rejected.report();
  }
}
