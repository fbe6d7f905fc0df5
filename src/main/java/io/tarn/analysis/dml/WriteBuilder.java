package io.tarn.analysis.dml;

import io.tarn.analysis.Context;
import io.tarn.analysis.query.Limits;
import io.tarn.analysis.query.Range;
import io.tarn.analysis.query.Scope;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Write;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.ErrorLogging;
import io.tarn.syntax.tree.Top;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Puts a {@link Write} together. Its plan gives the new row, and then whatever else the statement's
 * OUTPUT clauses, triggers and foreign keys need.
 */
final class WriteBuilder {
  private final Context context;
  private final Destination destination;
  private final String verb;
  private final Set<Trigger.Event> events;
  private List<Trigger> triggers;
  private FunctionTriggers functions;

  private boolean isProposed;
  private final Write.Layout layout;
  private final List<Write.Returned> returned;
  private final List<Computed> early;
  private final List<Column> kept;
  private final NewRows newRows;
  private final @Nullable Routes routes;
  private final Set<Integer> assigned = new TreeSet<>();
  private final Set<Write.Trait> traits = EnumSet.noneOf(Write.Trait.class);
  private Write.@Nullable Feed feed;
  private Write.@Nullable Overwrite overwrite;
  private @Nullable ErrorLog log;

  WriteBuilder(Context context, Destination destination, String verb, Set<Trigger.Event> events) {
    this(context, destination, verb, events, List.of(), List.of());
  }

  /**
   * Binds the OUTPUT clauses first, since they decide which columns the plan must keep.
   *
   * @param verb the kind of statement, as its errors name it
   * @param others what an OUTPUT clause sees besides the changed rows
   */
  WriteBuilder(
      Context context,
      Destination destination,
      String verb,
      Set<Trigger.Event> events,
      List<Dml.Output> outputs,
      List<Range> others) {
    this.context = context;
    this.destination = destination;
    this.verb = verb;
    this.events = events;
    this.triggers =
        destination.instead().isEmpty()
            ? Triggers.after(context, destination.table(), events)
            : destination.instead().stream().filter(trigger -> trigger.call() == null).toList();
    this.functions = new FunctionTriggers(context, destination.table(), events);
    context.changes(destination.table());
    boolean adds = !events.equals(Set.of(Trigger.Event.DELETE));
    boolean removes = !events.equals(Set.of(Trigger.Event.INSERT));
    this.layout =
        new Write.Layout(
            adds ? Plan.Scan.of(destination.table()).values() : List.of(),
            removes && !(triggers.isEmpty() && functions.isEmpty()) ? destination.old() : List.of(),
            removes ? destination.rowId() : null,
            events.size() > 1 ? Column.fresh("$action", Write.ACTION) : null);
    Outputs clauses = new Outputs(context, destination, layout, events, verb);
    this.returned = clauses.bind(outputs, others);
    this.early = clauses.early();
    this.routes =
        destination.table().isPartitioned() && destination.instead().isEmpty()
            ? new Routes(context, destination.table())
            : null;
    this.kept = keptColumns();
    this.newRows = new NewRows(context, destination, verb, layout.after(), kept);
  }

  private List<Column> keptColumns() {
    Set<Column> columns = new LinkedHashSet<>(layout.before());
    if (layout.rowId() != null) {
      columns.add(layout.rowId());
      if (routes != null) {
        columns.addAll(Contents.of(routes.leafOf(destination.old())).freeColumns());
      }
      for (References.Reference reference : References.to(context, destination.table())) {
        columns.addAll(reference.inParent(destination.old()));
      }
    }
    for (Write.Returned output : returned) {
      output.values().forEach(value -> columns.addAll(Contents.of(value.value()).freeColumns()));
    }
    for (Computed value : early) {
      columns.addAll(Contents.of(value.value()).freeColumns());
      columns.remove(value.column());
    }
    layout.after().forEach(columns::remove);
    columns.remove(layout.action());
    return List.copyOf(columns);
  }

  /** Whether the statement needs nothing of a row but its id. */
  boolean needsOnlyIds() {
    return layout.after().isEmpty()
        && kept.size() == 1
        && returned.isEmpty()
        && triggers.isEmpty()
        && functions.isEmpty();
  }

  void feed(Write.Feed step) {
    feed = step;
  }

  void overwrite(List<Expr> partition) {
    overwrite = new Write.Overwrite(partition);
  }

  /** With LOG ERRORS, values are given as they are, and not in their columns' types. */
  void logErrors(@Nullable ErrorLogging clause) {
    if (clause == null) {
      return;
    }
    if (!returned.isEmpty() || !triggers.isEmpty() || !destination.instead().isEmpty()) {
      throw GeneralError.UNSUPPORTED
          .error(
              returned.isEmpty()
                  ? "LOG ERRORS with INSTEAD OF triggers or T-SQL's"
                  : "LOG ERRORS with RETURNING")
          .at(clause.position());
    }
    log = new ErrorLog(context, destination, clause);
  }

  /** A value as this builder takes it for a column. */
  Expr taken(Expr value, TableColumn column, Position position) {
    Expr stored = InsertList.stored(context, value, column, position);
    return log == null || value.type() == Type.Simple.NULL || value.type() == Type.Simple.UNKNOWN
        ? stored
        : value;
  }

  boolean logsErrors() {
    return log != null;
  }

  private Plan part(
      Trigger.Event event,
      Plan source,
      Map<Integer, Expr> values,
      BiFunction<Plan, Map<Integer, Expr>, Plan> change) {
    BiFunction<Plan, Map<Integer, Expr>, Plan> tagging =
        change.andThen(rows -> tagged(rows, event));
    return log == null
        ? tagging.apply(source, values)
        : log.cut(event, source, kept.isEmpty(), values, tagging);
  }

  void routed() {
    newRows.trustBounds();
    functions = functions.none();
  }

  void skipTriggers() {
    triggers = List.of();
    functions = functions.none();
  }

  /**
   * Makes the rows that ON CONFLICT goes on to insert or not, which have been through the triggers.
   */
  Plan proposing(Plan source, Map<Integer, Expr> values, List<Column> proposed) {
    isProposed = true;
    return new NewRows(context, destination, verb, proposed, List.of())
        .inserted(source, values, functions);
  }

  void add(Write.Trait trait) {
    traits.add(trait);
  }

  /** Takes values of the columns' types, by place. */
  Plan inserting(Plan source, Map<Integer, Expr> values) {
    if (values.containsKey(destination.identityPlace())) {
      traits.add(Write.Trait.GIVES_IDENTITY);
    }
    return part(
        Trigger.Event.INSERT,
        source,
        values,
        (rows, fitted) ->
            newRows.inserted(rows, fitted, isProposed ? functions.none() : functions));
  }

  /** Takes values of the columns' types, by place. */
  Plan updating(Plan source, Map<Integer, Expr> values) {
    assigned.addAll(values.keySet());
    return part(
        Trigger.Event.UPDATE,
        source,
        values,
        (rows, fitted) -> newRows.updated(rows, fitted, functions));
  }

  Plan deleting(Plan source) {
    return part(Trigger.Event.DELETE, source, Map.of(), (rows, _) -> deleted(rows));
  }

  private Plan deleted(Plan source) {
    List<Computed> outputs = new ArrayList<>();
    layout.after().forEach(column -> outputs.add(new Computed(column, Expr.nullOf(column.type()))));
    outputs.addAll(Computed.passing(kept));
    Plan rows =
        functions.intercept(source, Trigger.Event.DELETE, destination.old(), List.of(), Set.of());
    return new Plan.Project(rows, outputs);
  }

  private Plan tagged(Plan rows, Trigger.Event event) {
    Column action = layout.action();
    return action == null
        ? rows
        : Plan.extend(
            rows, List.of(new Computed(action, new Expr.Constant(event.name(), Write.ACTION))));
  }

  /** Takes a plan from this builder, or the union of several. */
  Write build(Plan changes) {
    return build(changes, log == null ? feed : log.feed(feed, part -> build(part, null)));
  }

  private Write build(Plan changes, Write.@Nullable Feed step) {
    Plan rows = Plan.extend(changes, early);

    Write.Integrity integrity =
        destination.instead().isEmpty()
            ? new Integrities(context, destination, layout, rows.columns(), verb)
                .build(events, newRows.updatedColumns())
            : Write.Integrity.NONE;
    return new Write(
        destination.table(),
        events,
        step,
        rows,
        layout,
        traits,
        overwrite,
        integrity,
        returned,
        new Write.Firing(triggers, Set.copyOf(assigned), functions.hooks(layout, assigned)),
        routes == null ? null : routes.routing(layout, destination.old(), verb));
  }

  /** Applies a statement's TOP, and the connection's limit on rows. */
  static Plan limited(Context context, Plan rows, @Nullable Top top, Scope scope) {
    Plan first = top == null ? rows : new Limits(context, scope).top(rows, List.of(), top);
    long limit = (Long) context.setting(Setting.ROW_LIMIT);
    return limit == 0 ? first : new Plan.Limit(first, null, Expr.bigint(limit));
  }
}
