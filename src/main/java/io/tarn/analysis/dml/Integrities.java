package io.tarn.analysis.dml;

import io.tarn.analysis.Context;
import io.tarn.analysis.ddl.Modules;
import io.tarn.analysis.ddl.Notes;
import io.tarn.analysis.query.RowFunctions;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.RowRule;
import io.tarn.ir.program.RowTest;
import io.tarn.ir.program.Write;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.Trigger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out what a statement must check, and pass on to other tables, once it has written. */
final class Integrities {
  private final Context context;
  private final Destination destination;
  private final Write.Layout layout;
  private final Plan.PreviousRows changed;
  private final String verb;
  private final List<Table> parents = new ArrayList<>();
  private final List<Write.Cascade> cascades = new ArrayList<>();
  private final List<RowRule> rules = new ArrayList<>();

  /** Takes the columns of the statement's plan, and its kind as errors name it. */
  Integrities(
      Context context,
      Destination destination,
      Write.Layout layout,
      List<Column> columns,
      String verb) {
    this.context = context;
    this.destination = destination;
    this.layout = layout;
    this.changed = Write.placeholder(columns);
    this.verb = verb;
  }

  /** A user's function may read the table, and SQL Server lets it see the new rows. */
  static boolean readsOnlyItsRow(RowRule rule) {
    return rule.broken().lookups().isEmpty()
        && Contents.of(rule.broken().condition())
            .exprs()
            .noneMatch(Expr.RoutineCall.class::isInstance);
  }

  static boolean reads(RowRule rule, Set<Column> columns) {
    List<Expr> parts = new ArrayList<>(List.of(rule.broken().condition()));
    rule.broken().lookups().forEach(lookup -> parts.addAll(lookup.value()));
    return !Collections.disjoint(Contents.of(new Expr.And(parts)).freeColumns(), columns);
  }

  /** Takes the columns of the new row that an UPDATE can change. */
  Write.Integrity build(Set<Trigger.Event> events, Set<Column> updated) {
    Table table = destination.table();
    if (!layout.after().isEmpty()) {
      Constraints constraints = new Constraints(context, table, verb);
      // Keys come first, so that a repeated row is reported as that.
      Stream.concat(
              table.constraints().stream().filter(Constraint.Index.class::isInstance),
              table.constraints().stream().filter(each -> !(each instanceof Constraint.Index)))
          .filter(constraint -> Constraints.isEnforced(constraint) && !table.isPartitioned())
          .filter(constraint ->
              !(constraint instanceof Constraint.ForeignKey && Replicas.isOne(context)))
          .forEach(constraint ->
              add(constraint, constraints, events.contains(Trigger.Event.INSERT), updated));
      destination
          .checkedViews()
          .forEach(view -> rules.add(CheckOptions.rule(view, destination.old(), layout)));
    }
    if (layout.rowId() != null) {
      for (References.Reference reference : References.to(context, table)) {
        if (reference.key().enabled()
            && !Modules.has(table, Notes.UNGUARDED)
            && !Replicas.isOne(context)) {
          follow(reference, events.contains(Trigger.Event.DELETE), updated);
        }
      }
    }
    return new Write.Integrity(List.copyOf(parents), List.copyOf(cascades), List.copyOf(rules));
  }

  private void add(
      Constraint constraint, Constraints constraints, boolean inserts, Set<Column> updated) {
    RowRule rule = Objects.requireNonNull(constraints.rule(constraint, layout.after()));
    boolean isUpdated = reads(rule, updated);
    if (readsOnlyItsRow(rule) || !(inserts || isUpdated)) {
      return;
    }
    Expr concerned =
        isUpdated ? layout.isNot(Trigger.Event.DELETE) : layout.is(Trigger.Event.INSERT);
    RowTest test = rule.broken();
    Expr condition =
        Expr.and(
            Stream.of(concerned, test.condition())
                .filter(part -> !part.equals(Expr.TRUE))
                .toList());
    rules.add(
        new RowRule(
            new RowTest(condition, test.lookups()),
            rule.failure(),
            constraints.deferral(constraint)));
    if (constraint instanceof Constraint.ForeignKey key
        && key.parent() != destination.table().id()) {
      Table parent = test.lookups().getFirst().table().table();
      parents.addAll(
          parent.isPartitioned()
              ? context.observeSession(session -> session.catalog().family(parent).toList())
              : List.of(parent));
    }
  }

  private void follow(References.Reference reference, boolean deletes, Set<Column> updated) {
    if (deletes) {
      follow(reference, reference.key().onDelete(), layout.is(Trigger.Event.DELETE), List.of());
    }
    if (updated.isEmpty() || Collections.disjoint(reference.inParent(layout.after()), updated)) {
      return;
    }
    List<Column> newKey = reference.inParent(layout.after());
    List<Column> oldKey = reference.inParent(destination.old());
    List<Expr> differences =
        IntStream.range(0, newKey.size())
            .<Expr>mapToObj(
                i -> new Expr.Compare(Comparison.DISTINCT, oldKey.get(i), newKey.get(i)))
            .toList();
    follow(
        reference,
        reference.key().onUpdate(),
        Expr.and(List.of(layout.is(Trigger.Event.UPDATE), Expr.or(differences))),
        newKey);
  }

  /** The new key is empty where the parent is deleted. */
  private void follow(
      References.Reference reference,
      Constraint.ForeignKey.Action action,
      Expr condition,
      List<Column> newKey) {
    if (action == Constraint.ForeignKey.Action.NO_ACTION
        || action == Constraint.ForeignKey.Action.RESTRICT) {
      rules.add(
          reference.childRule(
              condition, destination.old(), verb, action == Constraint.ForeignKey.Action.RESTRICT));
      return;
    }
    Plan changedParents = new Plan.Filter(changed, condition);
    List<Column> oldKey = reference.inParent(destination.old());
    cascades.add(
        new Write.Cascade(
            reference.hasChildren(condition, destination.old()),
            changed,
            context.defer(
                later -> cascade(later, reference, action, changedParents, oldKey, newKey))));
  }

  private Write cascade(
      Context later,
      References.Reference known,
      Constraint.ForeignKey.Action action,
      Plan changedParents,
      List<Column> oldKey,
      List<Column> newKey) {
    References.Reference reference =
        new References.Reference(later, known.child(), known.key(), known.parent());
    Destination child = Destination.of(later, reference.child());
    Plan.Scan children = Objects.requireNonNull(child.scan());
    List<Column> references = reference.inChild(child.old());
    Expr matches = reference.lookup(children, references, oldKey, RowTest.Count.SOME).matches();
    Plan rows = new Plan.Join(Plan.JoinKind.INNER, children, changedParents, matches, false);
    if (action == Constraint.ForeignKey.Action.CASCADE && newKey.isEmpty()) {
      WriteBuilder builder = new WriteBuilder(later, child, verb, Set.of(Trigger.Event.DELETE));
      return builder.build(builder.deleting(rows));
    }
    RowFunctions rowFunctions = new RowFunctions(List.of());
    Map<Integer, Expr> values = new HashMap<>();
    for (int i = 0; i < references.size(); i++) {
      int place = child.old().indexOf(references.get(i));
      TableColumn column = child.column(place);
      values.put(
          place,
          switch (action) {
            case CASCADE, NO_ACTION, RESTRICT ->
                later.rules().convert(newKey.get(i), column.type(), TypeRules.Conversion.STORE);
            case SET_NULL -> Expr.nullOf(column.type());
            case SET_DEFAULT -> new TableCode(later, child.table()).defaultOf(column, rowFunctions);
          });
    }
    WriteBuilder builder = new WriteBuilder(later, child, verb, Set.of(Trigger.Event.UPDATE));
    return builder.build(builder.updating(rowFunctions.addTo(rows), values));
  }
}
