package io.tarn.tables.statistics;

import io.tarn.catalog.ObjectFormat;
import io.tarn.engine.EngineConnection;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.session.TableFacts;
import io.tarn.tables.Journal;
import io.tarn.tables.Transaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Computes, keeps and forgets the statistics of one connection's tables. They commit with its
 * transaction.
 */
public final class StatisticsStore {
  /** A change to one file has the whole of its part read again. */
  private static final long ROWS_OF_A_PART = 2_000_000;

  /**
   * A part smaller than this takes in the next, so that many small appends do not make many parts.
   */
  private static final long ROWS_OF_A_SMALL_PART = 250_000;

  private final Transaction tables;
  private final EngineConnection engine;
  private final Map<Long, TableFacts.Statistics> ofTemporaryTables = new HashMap<>();

  public StatisticsStore(Transaction tables, EngineConnection engine) {
    this.tables = tables;
    this.engine = engine;
  }

  public TableFacts.@Nullable Statistics find(Table table) {
    if (table.kind() != Table.Kind.STORED) {
      return ofTemporaryTables.get(table.id());
    }
    String text = tables.journal().entries(summaryKey(table)).get(summaryKey(table));
    return text == null ? null : ObjectFormat.read(text, TableFacts.Statistics.class);
  }

  /** Reads the whole table, and keeps nothing. */
  public TableFacts.Statistics measure(Table table) {
    Plan rows = tables.read(Plan.Scan.of(table));
    Part whole =
        engine.onOneEngine(
            rows, chosen -> new Measuring(chosen).measure(table, table.columns(), rows, List.of()));
    return new TableFacts.Statistics(
        whole.rows(),
        whole.rows(),
        false,
        System.currentTimeMillis(),
        Map.of(),
        whole.measures().stream().map(measure -> measure.among(whole.rows())).toList());
  }

  public void drop(Table table) {
    ofTemporaryTables.remove(table.id());
    tables.journal().remove(summaryKey(table));
    tables.journal().entries(partPrefix(table)).keySet().forEach(tables.journal()::remove);
  }

  /** Computes the statistics of some columns, and leaves the others' as they were. */
  public void compute(Table table, List<TableColumn> columns, boolean incremental) {
    keep(
        table,
        engine.onOneEngine(
            tables.read(Plan.Scan.of(table)),
            chosen -> compute(new Measuring(chosen), table, columns, incremental)));
  }

  private TableFacts.Statistics compute(
      Measuring measuring, Table table, List<TableColumn> columns, boolean incremental) {
    List<Part> parts = new ArrayList<>();
    Map<String, Long> partitionRows = new HashMap<>();
    long rowsRead;
    if (table.kind() != Table.Kind.STORED || tables.changesRowsOf(table)) {
      parts.add(measuring.measure(table, columns, tables.read(Plan.Scan.of(table)), List.of()));
      rowsRead = parts.getFirst().rows();
    } else {
      Map<String, TableFacts.DataFile> unread = new LinkedHashMap<>();
      for (TableFacts.DataFile file : tables.committed().files(table)) {
        unread.put(file.version(), file);
        partitionRows.merge(file.partition().path(), file.rows(), Long::sum);
      }
      parts.addAll(
          stillValid(
              table,
              part -> incremental && part.scheme() == measuring.scheme() && part.covers(columns),
              unread.keySet()));
      rowsRead = unread.values().stream().mapToLong(TableFacts.DataFile::rows).sum();
      for (List<String> files : divide(unread.values())) {
        add(
            table,
            parts,
            measuring.measure(
                table, columns, tables.committed().readFiles(table, Set.copyOf(files)), files),
            columns);
      }
    }
    Part whole = Part.merged(parts, measuring.scheme(), columns);
    return new TableFacts.Statistics(
        whole.rows(),
        rowsRead,
        incremental,
        System.currentTimeMillis(),
        partitionRows,
        withEarlier(table, whole));
  }

  /**
   * Takes the files of the stored parts that can be used out of those to read, and removes the
   * other parts.
   */
  private List<Part> stillValid(Table table, Predicate<Part> usable, Set<String> unread) {
    List<Part> valid = new ArrayList<>();
    tables
        .journal()
        .entries(partPrefix(table))
        .forEach((key, text) -> {
          Part part = ObjectFormat.read(text, Part.class);
          if (usable.test(part) && unread.containsAll(part.files())) {
            part.files().forEach(unread::remove);
            valid.add(part);
          } else {
            tables.journal().remove(key);
          }
        });
    return valid;
  }

  private static List<List<String>> divide(Collection<TableFacts.DataFile> files) {
    List<List<String>> groups = new ArrayList<>();
    long rows = ROWS_OF_A_PART;
    for (TableFacts.DataFile file : files) {
      if (rows >= ROWS_OF_A_PART) {
        groups.add(new ArrayList<>());
        rows = 0;
      }
      groups.getLast().add(file.version());
      rows += file.rows();
    }
    return groups;
  }

  private void add(Table table, List<Part> parts, Part fresh, List<TableColumn> columns) {
    Optional<Part> small =
        parts.stream().filter(part -> part.rows() < ROWS_OF_A_SMALL_PART).findFirst();
    small.ifPresent(parts::remove);
    Part part =
        small.map(old -> Part.merged(List.of(old, fresh), fresh.scheme(), columns)).orElse(fresh);
    parts.add(part);
    tables
        .journal()
        .put(partPrefix(table) + part.files().getFirst(), ObjectFormat.write(part, Part.class));
  }

  private List<TableFacts.ColumnStatistics> withEarlier(Table table, Part whole) {
    Map<Integer, TableFacts.ColumnStatistics> columns = new TreeMap<>();
    if (find(table) instanceof TableFacts.Statistics earlier) {
      earlier.columns().forEach(column -> columns.put(column.id(), column));
    }
    whole.measures().forEach(measure -> columns.put(measure.column(), measure.among(whole.rows())));
    return List.copyOf(columns.values());
  }

  private void keep(Table table, TableFacts.Statistics statistics) {
    if (table.kind() == Table.Kind.STORED) {
      tables
          .journal()
          .put(summaryKey(table), ObjectFormat.write(statistics, TableFacts.Statistics.class));
    } else {
      ofTemporaryTables.put(table.id(), statistics);
    }
  }

  private static String summaryKey(Table table) {
    return Journal.prefixOf(table.id()) + "statistics";
  }

  private static String partPrefix(Table table) {
    return Journal.prefixOf(table.id()) + "measures/";
  }
}
