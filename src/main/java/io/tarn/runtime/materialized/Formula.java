package io.tarn.runtime.materialized;

import io.tarn.analysis.ddl.MaterializedQuery;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Table;
import io.tarn.runtime.Frame;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A view's query as it would run now.
 *
 * @param sources its scans, in the order of their numbers
 * @param obstacle why its rows can change though its sources do not; null if they cannot
 */
record Formula(
    Table view,
    Plan plan,
    List<Plan> sources,
    Additivity additivity,
    @Nullable Core core,
    String signature,
    @Nullable String obstacle) {
  static Formula of(Table view, MaterializedQuery query, Frame frame) {
    Plan plan = Folding.of(query.rows(), frame);
    List<Plan> sources = scansIn(plan);
    Additivity additivity = new Additivity(plan, sources);
    String obstacle = obstacle(Contents.of(plan));
    return obstacle != null
        ? new Formula(view, plan, sources, additivity, null, "", obstacle)
        : new Formula(
            view,
            plan,
            sources,
            additivity,
            Core.of(plan, additivity),
            Likeness.of(plan).digest(query.basis()),
            null);
  }

  /** Whether a query gives the same formula each time. */
  static boolean isLasting(MaterializedQuery query) {
    Contents contents = Contents.of(query.rows());
    return contents.exprs().noneMatch(Expr.SessionCall.class::isInstance)
        && contents
            .plans()
            .noneMatch(node -> node instanceof Plan.Scan scan && scan.table().isPartitioned());
  }

  static List<Plan> scansIn(Plan plan) {
    return Contents.of(plan)
        .plans()
        .map(node -> node instanceof Plan.Locking locking ? locking.scan() : node)
        .filter(node -> node instanceof Plan.Scan || node instanceof Plan.FileScan)
        .distinct()
        .toList();
  }

  /** Names what a scan reads, whichever query it is in. */
  static String keyOf(Plan source) {
    return source instanceof Plan.Scan scan
        ? "table " + scan.table().id()
        : "files " + ((Plan.FileScan) source).files().paths();
  }

  private static @Nullable String obstacle(Contents contents) {
    return Stream.concat(
            contents
                .exprs()
                .map(expr ->
                    switch (expr) {
                      case Expr.Call call when call.function().isVolatile() ->
                          "calls a function whose value varies";
                      case Expr.SessionCall _ ->
                          "calls a function of the connection or the catalog for each row";
                      case Expr.RoutineCall call -> "calls the function " + call.routine().name();
                      default -> null;
                    }),
            contents
                .plans()
                .map(node ->
                    switch (node) {
                      case Plan.RoutineScan call -> "calls the function " + call.routine().name();
                      case Plan.Scan scan -> scan.asOf() == null ? null : "reads a table's past";
                      case Plan.Changes _ -> "reads a table's past";
                      case Plan.SessionScan _ -> "reads a system view";
                      case Plan.Locking _ -> "locks a table";
                      case Plan.Numbered _ -> "takes values from a sequence";
                      default -> null;
                    }))
        .filter(Objects::nonNull)
        .findFirst()
        .map(what -> "the query " + what)
        .orElse(null);
  }

  /** The numbers of the sources that a part of the plan reads. */
  Set<Integer> sourcesOf(Plan part) {
    return scansIn(part).stream().map(sources::indexOf).collect(Collectors.toSet());
  }
}
