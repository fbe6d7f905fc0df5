package io.tarn.ir.plan;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.function.SessionTable;
import io.tarn.ir.function.TableFunction;
import io.tarn.ir.lake.FileColumn;
import io.tarn.ir.lake.FileField;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.lake.FileSet;
import io.tarn.ir.lake.Nesting;
import io.tarn.ir.lake.PlainText;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A set-based computation. Rows keep the order of a {@link Sort} through {@link Project}, {@link
 * Filter}, {@link Limit}, {@link Expand} and {@link Numbered} above it, and through nothing else.
 *
 * <p>An engine is given only closed plans, in which the runtime has replaced every {@link Open}
 * node by the files and rows that it stands for at that moment.
 */
public sealed interface Plan {
  /** One row of no columns, which is what a SELECT with no FROM reads. */
  Plan ONE_ROW = new Values(List.of(), List.of(List.of()));

  List<Column> columns();

  /** Returns the input with more columns after its own. */
  static Plan extend(Plan input, List<Computed> added) {
    return added.isEmpty()
        ? input
        : new Project(
            input,
            Stream.concat(Computed.passing(input.columns()).stream(), added.stream()).toList());
  }

  static Plan select(Plan input, List<Column> columns) {
    return input.columns().equals(columns) ? input : new Project(input, Computed.passing(columns));
  }

  private static List<Column> concat(List<Column> first, List<Column> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static List<Column> withOptional(List<Column> columns, @Nullable Column last) {
    return last == null ? columns : concat(columns, List.of(last));
  }

  /** Rows written out; there may be none. They may refer to columns of an outer query. */
  record Values(List<Column> columns, List<List<Expr>> rows) implements Plan {}

  record Filter(Plan input, Expr condition) implements Plan {
    @Override
    public List<Column> columns() {
      return input.columns();
    }
  }

  record Project(Plan input, List<Computed> outputs) implements Plan {
    @Override
    public List<Column> columns() {
      return Computed.columnsOf(outputs);
    }
  }

  /** SEMI and ANTI keep the left rows that have a match, or have none. */
  enum JoinKind {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    SEMI,
    ANTI
  }

  /** In a lateral join, the right side refers to columns of the left. */
  record Join(JoinKind kind, Plan left, Plan right, Expr condition, boolean lateral)
      implements Plan {
    @Override
    public List<Column> columns() {
      return kind == JoinKind.SEMI || kind == JoinKind.ANTI
          ? left.columns()
          : concat(left.columns(), right.columns());
    }
  }

  /**
   * Groups rows. With no keys it gives exactly one row; with no aggregates it is DISTINCT.
   *
   * @param keys columns of the input, which are passed on; NULL where a grouping set lacks them
   * @param groupingSets empty for a plain grouping by all keys
   */
  record Aggregate(
      Plan input, List<Column> keys, List<List<Column>> groupingSets, List<Computed> aggregates)
      implements Plan {
    @Override
    public List<Column> columns() {
      return concat(keys, Computed.columnsOf(aggregates));
    }
  }

  /** Adds the values of window functions to each row. */
  record Window(Plan input, List<Computed> functions) implements Plan {
    @Override
    public List<Column> columns() {
      return concat(input.columns(), Computed.columnsOf(functions));
    }
  }

  /**
   * Repeats each row for each element of its arrays, in order. The arrays are read side by side,
   * and NULLs fill out the shorter ones; an array that is NULL is empty.
   *
   * @param arrays a column for the elements of each array
   * @param ordinal receives each element's number, from 1, as BIGINT
   */
  record Expand(Plan input, List<Computed> arrays, @Nullable Column ordinal) implements Plan {
    @Override
    public List<Column> columns() {
      return withOptional(concat(input.columns(), Computed.columnsOf(arrays)), ordinal);
    }
  }

  record Sort(Plan input, List<SortKey> keys) implements Plan {
    @Override
    public List<Column> columns() {
      return input.columns();
    }
  }

  /** The bounds are BIGINT and not negative; null leaves one out. */
  record Limit(Plan input, @Nullable Expr offset, @Nullable Expr count) implements Plan {
    @Override
    public List<Column> columns() {
      return input.columns();
    }
  }

  /** The inputs' columns match these by position, and have their types. */
  record UnionAll(List<Column> columns, List<Plan> inputs) implements Plan {}

  /**
   * The anchor's rows, then the step's, again and again until it gives none. The step reads the
   * rows of the turn before through a {@link PreviousRows} with the same id. Columns match by
   * position.
   *
   * @param distinct whether a row that was given before is dropped
   * @param uncompared the columns that play no part in that, because others hold their keys
   */
  record Recursive(
      long id,
      List<Column> columns,
      Plan anchor,
      Plan step,
      boolean distinct,
      List<Column> uncompared)
      implements Plan {
    public List<Column> keys() {
      return columns.stream().filter(column -> !uncompared.contains(column)).toList();
    }
  }

  /** Its columns may be only the first of those that the recursion has. */
  record PreviousRows(long id, List<Column> columns) implements Plan {}

  /** The rows of a table function, whose arguments may refer to the left of a lateral join. */
  record TableCall(TableFunction function, List<Expr> arguments, List<Column> columns)
      implements Plan {}

  /**
   * Rows that the engine holds.
   *
   * @param values the relation's columns, by position
   * @param position receives each row's number in the relation, from 0
   */
  record Held(Relation relation, List<Column> values, @Nullable Column position) implements Plan {
    @Override
    public List<Column> columns() {
      return withOptional(values, position);
    }
  }

  /**
   * Local Parquet files that Tarn's tables are made of; there is at least one.
   *
   * @param fieldIds the Parquet field id of each value column; a file that lacks one gives NULLs
   * @param file receives the index in {@code files} of each row's file, as BIGINT
   * @param position receives each row's number in its file, from 0, as BIGINT
   */
  record DataFiles(
      List<Path> files,
      List<Column> values,
      List<Integer> fieldIds,
      @Nullable Column file,
      @Nullable Column position)
      implements Plan {
    /** How many elements and fields, at any depth, one column may have. */
    private static final int MOST_INNER_IDS = 1000;

    private static final int FIRST_INNER_ID = 2_000_000;

    /** Gives the field ids of the elements and fields inside a column, depth first. */
    public static IntSupplier innerIds(int fieldId) {
      AtomicInteger given = new AtomicInteger();
      return () -> {
        if (given.get() == MOST_INNER_IDS) {
          throw GeneralError.LIMIT_EXCEEDED.error("the fields inside one column", MOST_INNER_IDS);
        }
        return FIRST_INNER_ID + fieldId * MOST_INNER_IDS + given.getAndIncrement();
      };
    }

    @Override
    public List<Column> columns() {
      return withOptional(withOptional(values, file), position);
    }
  }

  /**
   * Local Parquet files of any origin that have the same columns.
   *
   * @param width how many columns they have
   * @param file receives the index in {@code files} of each row's file, as BIGINT
   * @param position receives each row's number in its file, from 0, as BIGINT
   */
  record ParquetFiles(List<Path> files, int width, List<Read> reads, Column file, Column position)
      implements Plan {
    /**
     * A column to read: its index in the files, then those of the members that lead to its value.
     */
    public record Read(Column column, List<Integer> steps, FileField field, Nesting nesting) {}

    @Override
    public List<Column> columns() {
      return concat(reads.stream().map(Read::column).toList(), List.of(file, position));
    }
  }

  /**
   * Fields of delimited text files. An engine may read the files itself if they are plain, but
   * wherever it cannot be sure of a record, {@code records} decides.
   *
   * @param values text, unless only {@code records} gives them
   * @param file receives the index of each row's file, as BIGINT
   * @param records the rows, each with the columns of this node; it can be read more than once
   */
  record TextFiles(
      List<Column> values,
      Column file,
      Iterable<@Nullable Object[]> records,
      @Nullable PlainText plain)
      implements Plan {
    @Override
    public List<Column> columns() {
      return withOptional(values, file);
    }
  }

  /** A node whose rows the runtime must find when the statement runs. */
  sealed interface Open extends Plan {}

  /**
   * One of Tarn's tables, as the transaction sees it.
   *
   * @param values one for each column of the table, in its order
   * @param rowId receives a BIGINT by which the same statement can remove the row
   * @param asOf a TIMESTAMP in UTC, or a BIGINT snapshot id, to read a past state
   */
  record Scan(Table table, List<Column> values, @Nullable Column rowId, @Nullable Expr asOf)
      implements Open {
    /** As {@link #of}, but it refreshes no materialized view. */
    public static Scan ofStored(Table table) {
      return of(table.isMaterializedView() ? table.asStored() : table);
    }

    public static Scan of(Table table) {
      return new Scan(
          table,
          table.columns().stream()
              .map(column -> Column.fresh(column.name(), column.type()))
              .toList(),
          null,
          null);
    }

    @Override
    public List<Column> columns() {
      return withOptional(values, rowId);
    }
  }

  /**
   * Files of the lake, with what {@code filepath()}, {@code filename()} and {@code filepath(n)}
   * give for each row.
   */
  record FileScan(
      FileSet files,
      FileLayout layout,
      List<FileColumn> values,
      Column path,
      Column name,
      List<Column> wildcards)
      implements Open {
    /** The columns that a row's file decides, in the order in which a listing learns them. */
    public List<Column> pathColumns() {
      return concat(wildcards, List.of(path, name));
    }

    @Override
    public List<Column> columns() {
      return concat(values.stream().map(FileColumn::column).toList(), pathColumns());
    }
  }

  /**
   * Rows that other nodes of the statement with the same key give too, so they may be computed
   * once.
   */
  record Shared(Object key, Plan input) implements Open {
    /** One input may stand in many places, so nothing here walks it. */
    @Override
    public boolean equals(Object other) {
      return other instanceof Shared that
          && key.equals(that.key)
          && columns().equals(that.columns());
    }

    @Override
    public int hashCode() {
      return key.hashCode();
    }

    @Override
    public List<Column> columns() {
      return input.columns();
    }
  }

  /**
   * A table that stays locked against writers from when it is read until the transaction ends.
   *
   * @param waits false if another's lock is an error at once
   */
  record Locking(Scan scan, boolean waits) implements Open {
    @Override
    public List<Column> columns() {
      return scan.columns();
    }
  }

  /**
   * The rows that a table gained between two committed states, or else those that it lost.
   *
   * @param from given as for a {@link Scan}; NULL for the table with no rows
   * @param to NULL for the latest state
   */
  record Changes(Table table, List<Column> columns, Expr from, Expr to, boolean gained)
      implements Open {}

  /** Rows that describe the connection or the catalog. */
  record SessionScan(SessionTable table, List<Expr> arguments, List<Column> columns)
      implements Open {}

  /** The rows that a user's table function computes, with an argument for each parameter. */
  record RoutineScan(Routine routine, List<Expr> arguments, List<Column> columns) implements Open {}

  /** Gives each row, in order, the next value of a sequence, or of a table's identity column. */
  record Numbered(Plan input, CatalogObject counter, Column number) implements Open {
    @Override
    public List<Column> columns() {
      return withOptional(input.columns(), number);
    }
  }
}
