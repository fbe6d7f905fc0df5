package io.tarn.runtime.lake;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.type.Values;
import io.tarn.lake.ListedFile;
import io.tarn.runtime.Frame;
import io.tarn.runtime.Queries;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the files that a scan must open, by evaluating in the JVM what the plan demands of their
 * paths.
 */
final class FileChoice {
  private final Frame frame;
  private final Plan.FileScan scan;
  private final List<Column> layout;
  private final List<Test> tests = new ArrayList<>();
  private @Nullable SortKey extreme;

  /** A condition, which can be evaluated once this many of the layout's columns are known. */
  private record Test(Evaluation evaluation, int needs) {}

  FileChoice(Frame frame, Plan.FileScan scan, FileFilters.Demand demand) {
    this(frame, scan, demand, scan.pathColumns());
  }

  /** The layout is the columns that have one value for a whole file. */
  FileChoice(Frame frame, Plan.FileScan scan, FileFilters.Demand demand, List<Column> layout) {
    this.frame = frame;
    this.scan = scan;
    this.layout = layout;
    this.extreme =
        demand.extreme() != null && isAboutPaths(demand.extreme().value())
            ? demand.extreme()
            : null;
    for (Expr condition : demand.conditions()) {
      Expr test = weakened(condition);
      if (!test.equals(condition) || !add(test)) {
        // The best file may have no row that meets the rest of the condition.
        extreme = null;
      }
      if (!test.equals(condition) && !test.equals(Expr.TRUE)) {
        add(test);
      }
    }
  }

  List<ListedFile> files() {
    Lake lake = frame.connection().lake();
    List<ListedFile> files =
        lake.listSteadily(
            frame.connection().tables(),
            scan.files(),
            () ->
                lake.list(
                        frame.connection().tables(),
                        scan.files(),
                        wildcards ->
                            passes(
                                wildcards.toArray(),
                                Math.min(wildcards.size(), scan.wildcards().size())))
                    .filter(file -> passes(row(scan, file), layout.size())));
    return extreme == null || !(scan.layout() instanceof FileLayout.Parquet)
        ? files
        : best(files, extreme);
  }

  /** The values of a scan's path columns for one file. */
  static @Nullable Object[] row(Plan.FileScan scan, ListedFile file) {
    int wildcards = scan.wildcards().size();
    @Nullable Object[] row = Arrays.copyOf(file.wildcards().toArray(), wildcards + 2);
    row[wildcards] = file.shownPath();
    row[wildcards + 1] = file.name();
    return row;
  }

  /** MAX(filepath(1)) needs only the last file that has a row. */
  private List<ListedFile> best(List<ListedFile> files, SortKey key) {
    Evaluation value = Evaluator.compile(key.value(), layout);
    Map<ListedFile, Object> keys = new LinkedHashMap<>();
    try {
      files.forEach(
          file -> keys.computeIfAbsent(file, _ -> value.evaluate(frame, row(scan, file))));
    } catch (SqlException _) {
      return files;
    }
    Comparator<Object> order = Values::compare;
    return keys.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(key.descending() ? order.reversed() : order))
        .map(Map.Entry::getKey)
        .filter(file ->
            frame
                    .connection()
                    .lake()
                    .schemas(frame.connection().engine(), List.of(file))
                    .getFirst()
                    .rowCount()
                > 0)
        .limit(1)
        .toList();
  }

  boolean passes(@Nullable Object[] row, int known) {
    frame.connection().poll();
    for (Test test : tests) {
      try {
        if (test.needs() <= known && !test.evaluation().holds(frame, row)) {
          return false;
        }
      } catch (SqlException _) {
        // The error counts only if a row of the file reaches the condition.
        extreme = null;
      }
    }
    return true;
  }

  private boolean add(Expr condition) {
    Expr test;
    try {
      test = new Subqueries().expr(condition);
    } catch (SqlException e) {
      if (e.condition() == GeneralError.CANCELLED) {
        throw e;
      }
      return false;
    }
    Contents contents = Contents.of(test);
    return contents.plans().findAny().isEmpty()
        && tests.add(
            new Test(
                Evaluator.compile(test, layout),
                contents.freeColumns().stream()
                    .mapToInt(column -> layout.indexOf(column) + 1)
                    .max()
                    .orElse(0)));
  }

  /** A condition on paths alone that every row which meets the given one meets too. */
  private Expr weakened(Expr condition) {
    if (isAboutPaths(condition)) {
      return condition;
    }
    return switch (condition) {
      case Expr.And(var operands) ->
          Expr.and(
              operands.stream()
                  .map(this::weakened)
                  .filter(operand -> !operand.equals(Expr.TRUE))
                  .toList());
      case Expr.Or(var operands) -> {
        List<Expr> weaker = operands.stream().map(this::weakened).toList();
        yield weaker.contains(Expr.TRUE) ? Expr.TRUE : Expr.or(weaker);
      }
      default -> Expr.TRUE;
    };
  }

  private boolean isAboutPaths(Expr expr) {
    Contents contents = Contents.of(expr);
    Set<Column> columns = contents.freeColumns();
    return !columns.isEmpty()
        && layout.containsAll(columns)
        && !contents.isVolatile()
        && contents.plans().noneMatch(Plan.PreviousRows.class::isInstance);
  }

  /** Runs each subquery that does not depend on the file once, and puts its answer in its place. */
  private final class Subqueries extends Rewriter {
    @Override
    public Expr expr(Expr expr) {
      return switch (expr) {
        case Expr.AnyRow(var operator, var value, var query)
            when Contents.of(query).freeColumns().isEmpty() -> {
          Expr left = expr(value);
          yield Expr.or(
              new Queries(query)
                  .list(frame).stream()
                      .map(row -> new Expr.Constant(row[0], left.type()))
                      .distinct()
                      .<Expr>map(right -> new Expr.Compare(operator, left, right))
                      .toList());
        }
        case Expr.Subquery _, Expr.Exists _ ->
            Contents.of(expr).freeColumns().isEmpty()
                ? new Expr.Constant(frame.query(expr), expr.type())
                : expr;
        default -> super.expr(expr);
      };
    }
  }
}
