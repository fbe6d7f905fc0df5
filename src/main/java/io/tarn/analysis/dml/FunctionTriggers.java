package io.tarn.analysis.dml;

import io.tarn.analysis.Context;
import io.tarn.analysis.routine.TriggerFunction;
import io.tarn.analysis.type.Composites;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Write;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The triggers of one change that call functions. They fire in the order of their names. */
public final class FunctionTriggers {
  private final Context context;
  private final Table table;
  private final Set<Trigger.Event> events;
  private final List<Trigger> triggers;

  FunctionTriggers(Context context, Table table, Set<Trigger.Event> events) {
    this(context, table, events, on(context, table, events));
    requireOwnRows();
  }

  private FunctionTriggers(
      Context context, Table table, Set<Trigger.Event> events, List<Trigger> triggers) {
    this.context = context;
    this.table = table;
    this.events = events;
    this.triggers = triggers;
  }

  private static List<Trigger> on(Context context, Table table, Set<Trigger.Event> events) {
    return context.observeSession(session -> session.catalog().dependents(table.id())).stream()
        .filter(each -> each instanceof Trigger trigger && trigger.call() != null)
        .map(Trigger.class::cast)
        .filter(trigger -> trigger.enabled() && !Collections.disjoint(trigger.events(), events))
        .sorted(Comparator.comparing(Trigger::name))
        .toList();
  }

  /** Only an insert is handed on to a partition as a change of its own. */
  private void requireOwnRows() {
    if (table.isPartitioned()
        && !events.equals(Set.of(Trigger.Event.INSERT))
        && context.observeSession(session -> session.catalog().leaves(table)).stream()
            .anyMatch(leaf ->
                on(context, leaf, events).stream()
                    .anyMatch(trigger -> call(trigger).forEachRow()))) {
      throw GeneralError.UNSUPPORTED
          .error("changing, through its parent, the rows of a partition that has row triggers")
          .withHint("Create the trigger on the partitioned table.");
    }
  }

  /** The row triggers of a partitioned table fire only for the changes that name it. */
  void requireNoneInherited() {
    for (Table member = table;
        member.facet(Facet.PartitionOf.class) instanceof Facet.PartitionOf link; ) {
      member = (Table) Objects.requireNonNull(context.names().byId(link.parent()));

      if (on(context, member, events).stream().anyMatch(trigger -> call(trigger).forEachRow())) {
        throw GeneralError.UNSUPPORTED
            .error("changing a partition directly whose parent has row triggers")
            .withHint("Name the partitioned table.");
      }
    }
  }

  FunctionTriggers keeping(Predicate<Trigger.Call> kept) {
    return new FunctionTriggers(
        context,
        table,
        events,
        triggers.stream().filter(trigger -> kept.test(call(trigger))).toList());
  }

  boolean isEmpty() {
    return triggers.isEmpty();
  }

  private static Trigger.Call call(Trigger trigger) {
    return Objects.requireNonNull(trigger.call());
  }

  /**
   * Those of one event that come before its change or take its place, or else those that follow.
   */
  private Stream<TriggerFunction> firing(
      Trigger.Event event, boolean forEachRow, boolean early, Set<Integer> assigned) {
    return triggers.stream()
        .filter(trigger ->
            trigger.events().contains(event)
                && call(trigger).forEachRow() == forEachRow
                && (call(trigger).before() || trigger.insteadOf()) == early)
        .filter(trigger ->
            event != Trigger.Event.UPDATE
                || call(trigger).columns().isEmpty()
                || assigned.stream()
                    .anyMatch(
                        place -> call(trigger).columns().contains(table.columns().get(place).id())))
        .map(trigger -> new TriggerFunction(context, trigger));
  }

  /**
   * Takes each row through the triggers that may change it or leave it out.
   *
   * @param after the new row, whose columns are replaced by those that the triggers give
   */
  Plan intercept(
      Plan source,
      Trigger.Event event,
      List<Column> before,
      List<Column> after,
      Set<Integer> assigned) {
    Plan rows = source;
    for (TriggerFunction function : firing(event, true, true, assigned).toList()) {
      Expr call = function.call(event, before, after, List.of());
      Expr condition = function.condition(before, after);
      Computed kept =
          Computed.fresh(
              "",
              condition.equals(Expr.TRUE)
                  ? call
                  : Expr.choose(condition, call, function.row(after.isEmpty() ? before : after)));
      rows =
          new Plan.Filter(
              Plan.extend(rows, List.of(kept)), new Expr.Not(new Expr.IsNull(kept.column())));
      if (!after.isEmpty()) {
        List<Computed> fields =
            Composites.fields(kept.column()).stream()
                .map(field -> Computed.fresh("", field))
                .toList();
        rows = Plan.extend(rows, fields);
        Collections.copy(after, Computed.columnsOf(fields));
      }
    }
    return rows;
  }

  Write.@Nullable Hooks hooks(Write.Layout layout, Set<Integer> assigned) {
    if (triggers.isEmpty()) {
      return null;
    }
    List<Column> tables =
        List.of(Column.fresh("", Type.Simple.DYNAMIC), Column.fresh("", Type.Simple.DYNAMIC));
    List<Write.Hook> first = new ArrayList<>();
    List<Write.Hook> eachRow = new ArrayList<>();
    List<Write.Hook> last = new ArrayList<>();
    for (Trigger.Event event : EnumSet.copyOf(events)) {
      List<Column> before = event == Trigger.Event.INSERT ? List.of() : layout.before();
      List<Column> after = event == Trigger.Event.DELETE ? List.of() : layout.after();
      firing(event, false, true, assigned)
          .forEach(function -> first.add(hook(function, event, List.of(), List.of(), tables)));
      firing(event, true, false, assigned)
          .forEach(function -> eachRow.add(hook(function, event, before, after, tables)));
      last.addAll(
          0,
          firing(event, false, false, assigned)
              .map(function -> hook(function, event, List.of(), List.of(), tables))
              .toList());
    }
    return new Write.Hooks(
        first, eachRow, last, tables, triggers.stream().anyMatch(Trigger::insteadOf));
  }

  private static Write.Hook hook(
      TriggerFunction function,
      Trigger.Event event,
      List<Column> before,
      List<Column> after,
      List<Column> tables) {
    Expr call = function.call(event, before, after, tables);
    return new Write.Hook(
        event,
        Expr.choose(function.condition(before, after), call, Expr.nullOf(call.type())),
        function.readsTransitionTables());
  }

  /** The calls that come before a table is truncated, or else after. */
  public static List<Command> ofTruncation(Context context, Table table, boolean before) {
    Set<Trigger.Event> events = Set.of(Trigger.Event.TRUNCATE);
    return new FunctionTriggers(context, table, events, on(context, table, events))
        .firing(Trigger.Event.TRUNCATE, false, before, Set.of())
        .<Command>map(function ->
            new Command.Evaluate(
                hook(function, Trigger.Event.TRUNCATE, List.of(), List.of(), List.of()).call()))
        .toList();
  }
}
