package io.tarn.tables.iceberg;

import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plans that read tables' files. A row's id is its file's first id plus its position. */
public final class FilePlans {
  /** The field ids of a position delete file, from Iceberg's specification. */
  static final int DELETED_PATH = 2147483546;

  static final int DELETED_POSITION = 2147483545;

  /** Takes a position, an index, and the first ids, of which it adds the one at that index. */
  private static final ScalarFunction ROW_ID =
      ScalarFunction.of(
              "row_id",
              values -> (Long) values[0] + (Long) values[2 + ((Long) values[1]).intValue()])
          .duckDb(FilePlans::rowIdSql);

  /** A file with the id of its first row. */
  public record Numbered(TableFile file, long firstId) {}

  private FilePlans() {}

  /** Looking a file's first id up in a list costs several times as much as computing it. */
  private static String rowIdSql(Expr.Call call) {
    List<Long> firsts =
        call.arguments().stream()
            .skip(2)
            .map(first -> (Long) Objects.requireNonNull(((Expr.Constant) first).value()))
            .toList();
    long start = firsts.getFirst();
    if (firsts.size() == 1) {
      return "({0} + " + start + ")";
    }
    long step = firsts.get(1) - start;
    return IntStream.range(0, firsts.size()).allMatch(i -> firsts.get(i) == start + i * step)
        ? "({0} + ({1} * %d + %d))".formatted(step, start)
        : "({0} + (" + firsts + "::BIGINT[])[{1} + 1])";
  }

  public static Column idColumn() {
    return Column.fresh("", Type.Int.INT64);
  }

  public static Expr rowId(Expr position, long firstId) {
    return rowId(position, Expr.bigint(0), Stream.of(firstId));
  }

  /** Whether a call is one of {@link #rowId}: of a position, a file's index, and the first ids. */
  public static boolean isRowId(Expr.Call call) {
    return call.function().equals(ROW_ID);
  }

  public static Expr rowId(Expr position, Expr index, Stream<Long> firstIds) {
    List<Expr> arguments = new ArrayList<>(List.of(position, index));
    firstIds.forEach(first -> arguments.add(Expr.bigint(first)));
    return new Expr.Call(ROW_ID, arguments, Type.Int.INT64);
  }

  /** All rows of one or more files, deleted or not: the columns' values and, if asked, the id. */
  public static Plan rows(List<Numbered> files, List<TableColumn> columns, boolean withIds) {
    List<Path> paths =
        readable(files, files.stream().map(numbered -> numbered.file().path()).toList());
    List<Column> values = new ArrayList<>();
    List<Integer> fieldIds = new ArrayList<>();
    List<Computed> outputs = new ArrayList<>();
    for (TableColumn column : columns) {
      StoredColumn stored = new StoredColumn(column);
      List<Column> fields = stored.columnsToRead();
      values.addAll(fields);
      stored.fields().forEach(field -> fieldIds.add(field.id()));
      outputs.add(stored.fromFields(fields));
    }
    if (!withIds) {
      Plan read = new Plan.DataFiles(paths, values, fieldIds, null, null);
      return values.size() == outputs.size() ? read : new Plan.Project(read, outputs);
    }
    Column file = idColumn();
    Column position = idColumn();

    outputs.add(Computed.fresh("", rowId(position, file, files.stream().map(Numbered::firstId))));
    return new Plan.Project(new Plan.DataFiles(paths, values, fieldIds, file, position), outputs);
  }

  /** The columns' values in a file's rows from one position up to another. */
  static Plan slice(TableFile file, List<TableColumn> columns, long from, long to) {
    Plan.Project all = (Plan.Project) rows(List.of(new Numbered(file, 0)), columns, true);
    Column position = Objects.requireNonNull(((Plan.DataFiles) all.input()).position());
    Expr within =
        Expr.and(
            List.of(
                new Expr.Compare(Comparison.GREATER_OR_EQUAL, position, Expr.bigint(from)),
                new Expr.Compare(Comparison.LESS, position, Expr.bigint(to))));
    return new Plan.Project(
        new Plan.Filter(all.input(), within), all.outputs().subList(0, columns.size()));
  }

  /** Plans of one column, which together give the ids that the files' delete files list. */
  public static List<Plan> deletedIds(List<Numbered> files) {
    List<Plan> plans = new ArrayList<>();
    List<Path> own = new ArrayList<>();
    List<Long> firstIds = new ArrayList<>();
    Set<Path> shared = new LinkedHashSet<>();
    for (Numbered numbered : files) {
      for (Path path : numbered.file().deletePaths(true)) {
        own.add(path);
        firstIds.add(numbered.firstId());
      }
      shared.addAll(numbered.file().deletePaths(false));
    }
    if (!own.isEmpty()) {
      Column position = idColumn();
      Column file = idColumn();
      plans.add(
          new Plan.Project(
              new Plan.DataFiles(
                  readable(files, own), List.of(position), List.of(DELETED_POSITION), file, null),
              List.of(Computed.fresh("", rowId(position, file, firstIds.stream())))));
    }
    if (!shared.isEmpty()) {
      plans.add(matchedByLocation(readable(files, List.copyOf(shared)), files));
    }
    return plans;
  }

  private static Plan matchedByLocation(List<Path> deleteFiles, List<Numbered> files) {
    Column listed = Column.fresh("", Type.STRING);
    Column position = idColumn();
    Column location = listed.copy();
    Column index = idColumn();
    List<List<Expr>> known = new ArrayList<>();
    for (Numbered numbered : files) {
      known.add(List.of(Expr.string(numbered.file().location()), Expr.bigint(known.size())));
    }
    Plan deletes =
        new Plan.DataFiles(
            deleteFiles,
            List.of(listed, position),
            List.of(DELETED_PATH, DELETED_POSITION),
            null,
            null);
    return new Plan.Project(
        new Plan.Join(
            Plan.JoinKind.INNER,
            deletes,
            new Plan.Values(List.of(location, index), known),
            new Expr.Compare(Comparison.EQUAL, listed, location),
            false),
        List.of(Computed.fresh("", rowId(position, index, files.stream().map(Numbered::firstId)))));
  }

  private static List<Path> readable(List<Numbered> files, List<Path> paths) {
    return files.getFirst().file().locations().readable(paths);
  }
}
