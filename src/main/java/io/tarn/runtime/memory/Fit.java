package io.tarn.runtime.memory;

import io.tarn.analysis.Language;
import io.tarn.ir.function.SessionTable;
import io.tarn.ir.function.array.Constructors;
import io.tarn.ir.function.array.Progressions;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Routine;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Whether and how a plan can run in the JVM.
 *
 * @param hasEffects whether a run that has started must finish, since it cannot be done again
 * @param mayWrite whether it calls code that could change the tables that it reads
 * @param stopsEarly whether it may need only a few of a table's rows, whatever their key
 * @param mayComputeUnread whether an error may lie in a row that an engine would leave out
 */
public record Fit(
    When when,
    boolean readsTables,
    boolean bounded,
    boolean hasEffects,
    boolean mayWrite,
    boolean stopsEarly,
    boolean mayComputeUnread) {
  private static final Fit NONE = new Fit(When.NEVER, false, true, false, false, false, false);

  /** Which runs of a statement are tried here. */
  public enum When {
    NEVER,
    /** An engine plans joins better, which matters until the cost of calling it adds up. */
    ONCE_REPEATED,
    ALWAYS
  }

  public static Fit of(Plan plan) {
    Contents contents = Contents.of(plan);
    List<Plan> nodes = contents.plans().toList();
    if (!nodes.stream().allMatch(node -> isSupported(node) || isInRecursion(node, nodes))
        || hasTwins(plan)) {
      return NONE;
    }
    boolean mayWrite = has(nodes, Plan.RoutineScan.class) || callsOut(contents);
    boolean hasEffects =
        mayWrite
            || (has(nodes, Plan.Numbered.class)
                && Contents.of(beforeNumbering(plan))
                    .plans()
                    .anyMatch(Plan.Numbered.class::isInstance));
    boolean readsTables = has(nodes, Plan.Scan.class);
    boolean readsCatalog =
        nodes.stream()
            .anyMatch(node -> node instanceof Plan.SessionScan(SessionTable.Searchable _, _, _));
    if (!readsCatalog && hasEffects && has(nodes, Plan.TableCall.class)) {
      return NONE;
    }
    boolean bounded = !hasEffects && (readsTables || !readsCatalog);
    if (!bounded && has(nodes, Plan.Recursive.class)) {
      return NONE;
    }
    boolean atOnce =
        readsCatalog
            || has(nodes, Plan.Expand.class)
            || contents.exprs().anyMatch(Constructors::mayBeShaped)
            || isPlain(plan);
    return new Fit(
        atOnce ? When.ALWAYS : When.ONCE_REPEATED,
        readsTables,
        bounded,
        hasEffects,
        mayWrite,
        nodes.stream().anyMatch(Fit::stopsEarly)
            || contents.exprs().anyMatch(Expr.Exists.class::isInstance),
        !hasEffects && !readsCatalog && nodes.stream().anyMatch(Fit::dropsComputed));
  }

  /** Counters at the top of a plan are taken only once all the rows below them are known. */
  private static Plan beforeNumbering(Plan plan) {
    return switch (plan) {
      case Plan.Numbered numbered -> beforeNumbering(numbered.input());
      case Plan.Project(Plan input, var outputs)
          when outputs.stream().allMatch(output -> hasNoQuery(output.value())) ->
          beforeNumbering(input);
      default -> plan;
    };
  }

  /** Whether running a plan twice gives the same rows, and does nothing else. */
  static boolean isStable(Plan plan) {
    Contents contents = Contents.of(plan);
    return !contents.mayHaveEffects()
        && contents
            .plans()
            .noneMatch(node -> node instanceof Plan.RoutineScan || node instanceof Plan.Numbered);
  }

  private static boolean has(List<Plan> nodes, Class<? extends Plan> kind) {
    return nodes.stream().anyMatch(kind::isInstance);
  }

  static boolean callsOut(Contents contents) {
    return contents
        .exprs()
        .anyMatch(part ->
            (part instanceof Expr.RoutineCall called && mayHaveEffects(called.routine()))
                || (part instanceof Expr.SessionCall call && call.function().isVolatile()));
  }

  private static boolean mayHaveEffects(Routine routine) {
    return !Language.of(routine.code().dialect()).has(Language.Trait.FUNCTIONS_HAVE_NO_EFFECTS);
  }

  private static boolean isSupported(Plan node) {
    return switch (node) {
      case Plan.Values _, Plan.SessionScan _, Plan.RoutineScan _, Plan.Locking _ -> true;
      case Plan.Filter _, Plan.Project _, Plan.Sort _, Plan.Limit _ -> true;
      case Plan.UnionAll _, Plan.Expand _, Plan.Numbered _, Plan.TableCall _ -> true;
      case Plan.Scan scan -> scan.asOf() == null && !scan.table().refreshesItself();
      case Plan.Recursive recursive -> Turns.goesRowByRow(recursive);
      case Plan.Join join -> join.kind() != Plan.JoinKind.FULL || isStable(join);
      case Plan.Aggregate(_, _, var sets, var calls) ->
          sets.isEmpty()
              && calls.stream()
                  .allMatch(call -> Accumulator.supports((Expr.Aggregate) call.value()));
      case Plan.Window(_, var functions) ->
          functions.stream().allMatch(function -> Windows.supports((Expr.Window) function.value()));
      case Plan.Shared(_, Plan input) ->
          !Contents.of(input).isVolatile() && !callsOut(Contents.of(input));
      default -> false;
    };
  }

  private static boolean isInRecursion(Plan node, List<Plan> nodes) {
    return node instanceof Plan.PreviousRows(long id, _)
        && nodes.stream()
            .anyMatch(other -> other instanceof Plan.Recursive loop && loop.id() == id);
  }

  /** Two nodes that give one column share its register, which is safe only if they take turns. */
  private static boolean hasTwins(Plan plan) {
    return switch (plan) {
      case Plan.UnionAll union -> union.inputs().stream().anyMatch(Fit::hasTwins);
      case Plan.Project(Plan input, var outputs)
          when outputs.stream().allMatch(output -> hasNoQuery(output.value())) ->
          hasTwins(input);
      default -> hasTwins(Contents.of(plan).plans().toList());
    };
  }

  private static boolean hasNoQuery(Expr expr) {
    return expr instanceof Column || Contents.of(expr).plans().findAny().isEmpty();
  }

  private static boolean hasTwins(List<Plan> nodes) {
    Set<Column> seen = new HashSet<>();
    List<Plan> shared = nodes.stream().filter(Plan.Shared.class::isInstance).toList();
    return new HashSet<>(shared).size() < shared.size()
        || !nodes.stream()
            .filter(node ->
                node instanceof Plan.Values
                    || node instanceof Plan.Scan
                    || node instanceof Plan.SessionScan
                    || node instanceof Plan.TableCall
                    || node instanceof Plan.Recursive
                    || node instanceof Plan.RoutineScan)
            .flatMap(node -> node.columns().stream())
            .allMatch(seen::add);
  }

  /** Whether it reads each source once, and groups nothing. */
  private static boolean isPlain(Plan plan) {
    return Contents.of(plan)
        .plans()
        .allMatch(node ->
            switch (node) {
              case Plan.Join join -> isOneRow(join.left()) && join.condition().equals(Expr.TRUE);
              case Plan.Aggregate aggregate -> aggregate.keys().isEmpty();
              case Plan.Window _, Plan.Recursive _ -> false;
              case Plan.TableCall call -> call.function().equals(Progressions.ROWS);
              case Plan.Filter(Plan input, Expr condition) -> fitsEachRow(condition, input);
              case Plan.Project(Plan input, var outputs) ->
                  outputs.stream().allMatch(output -> fitsEachRow(output.value(), input));
              default -> true;
            });
  }

  private static boolean fitsEachRow(Expr expr, Plan input) {
    return isOneRow(input) || hasNoQuery(expr);
  }

  static boolean isOneRow(Plan plan) {
    return switch (plan) {
      case Plan.Values values -> values.rows().size() == 1;
      case Plan.Project project -> isOneRow(project.input());
      case Plan.Filter filter -> isOneRow(filter.input());
      case Plan.Numbered numbered -> isOneRow(numbered.input());
      default -> false;
    };
  }

  private static boolean stopsEarly(Plan node) {
    return node instanceof Plan.Limit
        || (node instanceof Plan.Aggregate aggregate && Gathering.extreme(aggregate) != null);
  }

  /** Whether a node leaves out rows after something was computed for them. */
  private static boolean dropsComputed(Plan plan) {
    Plan input =
        switch (plan) {
          case Plan.Filter filter -> filter.input();
          case Plan.Limit(Plan source, _, _) when !isLookUp(source) -> source;
          default -> Plan.ONE_ROW;
        };
    return plan instanceof Plan.Join
        || Contents.of(input)
            .plans()
            .anyMatch(below ->
                below instanceof Plan.Project project
                    && !project.outputs().stream()
                        .allMatch(output -> output.value() instanceof Column));
  }

  /** Rows pass through these one at a time, so a limit spares the later ones. */
  private static boolean isLookUp(Plan plan) {
    return Contents.of(plan).plans().noneMatch(Plan.Sort.class::isInstance);
  }
}
