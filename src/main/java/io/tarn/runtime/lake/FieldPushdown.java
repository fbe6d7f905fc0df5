package io.tarn.runtime.lake;

import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.lake.FileColumn;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.schema.Openness;
import io.tarn.ir.type.Type;
import io.tarn.lake.record.Extraction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Has scans of records extract the fields that a plan takes from their maps, so that no whole
 * record is handed to the engine. What it cannot follow down to a scan is left as it is, which
 * costs only time.
 */
public final class FieldPushdown extends Rewriter {
  private FieldPushdown() {}

  public static Plan apply(Plan root) {
    return recordScans(root).findAny().isPresent() ? pruned(new FieldPushdown().plan(root)) : root;
  }

  /**
   * A typed view may have hundreds of columns, and the engine is slow even to find that it needs
   * few.
   */
  private static Plan pruned(Plan root) {
    FileFilters uses = new FileFilters(root);
    return new Rewriter() {
      @Override
      public Plan plan(Plan original) {
        return switch (super.plan(original)) {
          case Plan.Project(Plan input, var outputs) ->
              new Plan.Project(
                  input,
                  outputs.stream()
                      .filter(
                          output -> uses.isUsed(output.column()) || !uses.isIdle(output.value()))
                      .toList());
          case Plan.FileScan scan when scan.layout() instanceof FileLayout.Records ->
              with(
                  scan,
                  scan.values().stream()
                      .filter(value ->
                          !value.column().name().isEmpty() || uses.isUsed(value.column())));
          case Plan other -> other;
        };
      }
    }.plan(root);
  }

  private static Plan with(Plan.FileScan scan, Stream<FileColumn> values) {
    return new Plan.FileScan(
        scan.files(), scan.layout(), values.toList(), scan.path(), scan.name(), scan.wildcards());
  }

  static Stream<Plan.FileScan> recordScans(Plan root) {
    return Contents.of(root)
        .plans()
        .filter(Plan.FileScan.class::isInstance)
        .map(Plan.FileScan.class::cast)
        .filter(scan -> scan.layout() instanceof FileLayout.Records);
  }

  @Override
  public Plan plan(Plan original) {
    Plan plan = super.plan(original);
    Plan rebuilt =
        switch (plan) {
          case Plan.Project(Plan input, var outputs) ->
              over(input, outputs, Rewriter::computed, Plan.Project::new);
          case Plan.Filter(Plan input, Expr condition) ->
              over(input, condition, Rewriter::expr, Plan.Filter::new);
          case Plan.Sort(Plan input, var keys) -> over(input, keys, Rewriter::keys, Plan.Sort::new);
          case Plan.Window(Plan input, var functions) ->
              over(input, functions, Rewriter::computed, Plan.Window::new);
          case Plan.Expand(Plan input, var arrays, var ordinal) ->
              over(
                  input,
                  arrays,
                  Rewriter::computed,
                  (rows, own) -> new Plan.Expand(rows, own, ordinal));
          case Plan.Aggregate(Plan input, var keys, var sets, var calls) ->
              over(
                  input,
                  calls,
                  Rewriter::computed,
                  (rows, own) -> new Plan.Aggregate(rows, keys, sets, own));
          case Plan.Join join -> join(join);
          default -> plan;
        };
    return Plan.select(rebuilt, original.columns());
  }

  private static <T> Plan over(
      Plan input, T parts, BiFunction<Rewriter, T, T> rewriting, BiFunction<Plan, T, Plan> node) {
    Supply supply = new Supply(input);
    T own = rewriting.apply(supply, parts);
    return node.apply(supply.rows, own);
  }

  private static Plan join(Plan.Join join) {
    Supply left = new Supply(join.left());
    Supply right = new Supply(join.right());
    Expr condition = right.expr(left.expr(join.condition()));
    return new Plan.Join(join.kind(), left.rows, right.rows, condition, join.lateral());
  }

  /** Puts new columns of some rows in the place of the extractions from them. */
  private static final class Supply extends Rewriter {
    private final Map<Expr, Column> supplied = new HashMap<>();
    private Plan rows;

    Supply(Plan rows) {
      this.rows = rows;
    }

    @Override
    public Expr expr(Expr expr) {
      if (!(expr instanceof Expr.Call) || !(Extraction.of(expr) instanceof Extraction.From from)) {
        return super.expr(expr);
      } else if (supplied.get(expr) instanceof Column known) {
        return known;
      }
      Column result = Column.fresh("", expr.type());
      if (!(supplying(rows, from.source(), from.extraction(), result) instanceof Plan more)) {
        return super.expr(expr);
      }
      rows = more;
      supplied.put(expr, result);
      return result;
    }
  }

  /**
   * The plan with one more column; null if the source does not come straight from a scan of
   * records.
   */
  private static @Nullable Plan supplying(
      Plan plan, Column source, Extraction extraction, Column result) {
    BiFunction<Plan, UnaryOperator<Plan>, @Nullable Plan> through =
        (input, node) ->
            supplying(input, source, extraction, result) instanceof Plan more
                ? node.apply(more)
                : null;
    return switch (plan) {
      case Plan.FileScan scan when scan.layout() instanceof FileLayout.Records ->
          extracting(scan, source, extraction, result);
      case Plan.Project project -> projecting(project, source, extraction, result);
      case Plan.Filter(Plan input, Expr condition) ->
          through.apply(input, rows -> new Plan.Filter(rows, condition));
      case Plan.Sort(Plan input, var keys) ->
          through.apply(input, rows -> new Plan.Sort(rows, keys));
      case Plan.Limit(Plan input, var offset, var count) ->
          through.apply(input, rows -> new Plan.Limit(rows, offset, count));
      case Plan.Window(Plan input, var functions) ->
          through.apply(input, rows -> new Plan.Window(rows, functions));
      case Plan.Expand(Plan input, var arrays, var ordinal) ->
          through.apply(input, rows -> new Plan.Expand(rows, arrays, ordinal));
      case Plan.Join(var kind, Plan left, Plan right, Expr on, boolean lateral) ->
          left.columns().contains(source)
              ? through.apply(left, rows -> new Plan.Join(kind, rows, right, on, lateral))
              : through.apply(right, rows -> new Plan.Join(kind, left, rows, on, lateral));
      default -> null;
    };
  }

  private static @Nullable Plan projecting(
      Plan.Project project, Column source, Extraction extraction, Column result) {
    for (Computed output : project.outputs()) {
      if (output.column().equals(source)
          && Extraction.of(output.value())
              instanceof Extraction.From(Column inner, Extraction(var path, var form))
          && form == null
          && supplying(project.input(), inner, extraction.under(path), result)
              instanceof Plan more) {
        return new Plan.Project(
            more,
            Stream.concat(project.outputs().stream(), Stream.of(new Computed(result, result)))
                .toList());
      }
    }
    return null;
  }

  private static @Nullable Plan extracting(
      Plan.FileScan scan, Column source, Extraction extraction, Column result) {
    FileColumn holder =
        scan.values().stream()
            .filter(value -> value.column().equals(source))
            .findFirst()
            .orElse(null);
    if (holder == null || !isAsInRecord(scan, holder, extraction.path())) {
      return null;
    }
    FileColumn added =
        new FileColumn(
            result,
            "",
            extraction.under(holder.path()).path(),
            0,
            false,
            (field, _) -> Lengths.relabel(extraction.formOf(field), result.type()));
    return with(scan, Stream.concat(scan.values().stream(), Stream.of(added)));
  }

  /**
   * Whether a path finds in a column what it finds in the record, with no check of the column
   * skipped.
   */
  private static boolean isAsInRecord(Plan.FileScan scan, FileColumn holder, List<String> path) {
    Column column = holder.column();
    if (Openness.isExtra(column.name(), column.type())) {
      return !path.isEmpty()
          && scan.values().stream()
              .noneMatch(value -> value.column().name().equals(path.getFirst()));
    }
    return Openness.isMap(column.name(), column.type()) || column.type().equals(Type.Document.ANY);
  }
}
