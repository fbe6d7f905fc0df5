package io.tarn.runtime.lake;

import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.lake.FileField;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.program.LakeCommand;
import io.tarn.ir.result.Notice;
import io.tarn.lake.ListedFile;
import io.tarn.lake.text.TextFile;
import io.tarn.runtime.Connection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Compares the columns of a load's files with those that it wants, and tells of each that has no
 * partner.
 */
final class NameMatch {
  private final Connection connection;
  private final LakeCommand.LoadFiles load;
  private @Nullable ListedFile padded;

  NameMatch(Connection connection, LakeCommand.LoadFiles load) {
    this.connection = connection;
    this.load = load;
  }

  /** The wanted columns that no file has. A file that has none of them is an error. */
  Set<String> absentFromAll(List<ListedFile> files) {
    Map<List<String>, ListedFile> firstOfEachShape = new LinkedHashMap<>();
    List<List<String>> names = namesIn(files);
    for (int i = 0; i < files.size(); i++) {
      firstOfEachShape.putIfAbsent(names.get(i), files.get(i));
    }
    // Text with nothing but blank lines has no header, and no rows.
    firstOfEachShape.remove(List.<String>of());
    Set<String> absent = new HashSet<>(load.names());
    Map<String, ListedFile> lacking = new LinkedHashMap<>();
    Map<String, ListedFile> unused = new LinkedHashMap<>();
    firstOfEachShape.forEach((fields, file) -> {
      List<String> lacked = without(load.names(), fields);
      if (lacked.size() == load.names().size()) {
        throw noneMatches(file, fields);
      }
      absent.retainAll(new HashSet<>(lacked));
      lacked.forEach(name -> lacking.putIfAbsent(name, file));
      without(fields, load.names()).forEach(name -> unused.putIfAbsent(name, file));
    });
    tell(lacking, "Columns that a file lacks get their defaults: ");
    tell(unused, "Columns of a file that match none are left out: ");
    if (padded != null) {
      connection.notice(
          Notice.of(
              "In '%s' a blank follows each separator, and text keeps it. To drop it, end FIELDTERMINATOR with a blank."
                  .formatted(padded.shownPath())));
    }
    return absent;
  }

  private List<List<String>> namesIn(List<ListedFile> files) {
    if (!(load.layout() instanceof FileLayout.Delimited layout)) {
      return connection.lake().schemas(connection.engine(), files).stream()
          .map(schema -> schema.fields().stream().map(FileField::name).toList())
          .toList();
    }
    return files.stream()
        .map(file -> {
          connection.poll();
          try (TextFile text = new TextFile(file, layout, 0)) {
            if (padded == null && text.hasPaddedHeader()) {
              padded = file;
            }
            return text.names();
          }
        })
        .toList();
  }

  private static List<String> without(List<String> names, List<String> others) {
    Set<String> known = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    known.addAll(others);
    return names.stream().filter(name -> !known.contains(name)).toList();
  }

  private SqlException noneMatches(ListedFile file, List<String> fields) {
    return LakeError.NO_COLUMN_MATCHES
        .error(file.shownPath(), load.table().name())
        .withHint(
            "It has: '"
                + String.join("', '", fields)
                + "'."
                + (load.layout() instanceof FileLayout.Delimited layout
                    ? " " + advice(file, layout)
                    : ""));
  }

  private String advice(ListedFile file, FileLayout.Delimited layout) {
    try (TextFile text = new TextFile(file, layout, 0)) {
      return Objects.requireNonNullElse(
          text.headerAdvice(load.names(), 1),
          "Check FIELDTERMINATOR, and that the header is the line before FIRSTROW.");
    }
  }

  private void tell(Map<String, ListedFile> columns, String opening) {
    if (!columns.isEmpty()) {
      connection.notice(
          Notice.of(
              columns.entrySet().stream()
                  .map(
                      column -> "'" + column.getKey() + "' (" + column.getValue().shownPath() + ")")
                  .collect(Collectors.joining(", ", opening, "."))));
    }
  }
}
