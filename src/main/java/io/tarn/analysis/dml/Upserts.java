package io.tarn.analysis.dml;

import io.tarn.analysis.Context;
import io.tarn.analysis.Variables;
import io.tarn.analysis.ddl.Placement;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.Scope;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.RowTest;
import io.tarn.ir.program.Write;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import io.tarn.syntax.tree.Dml;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds ON CONFLICT. The rows that the INSERT proposes are made once, with their defaults, and the
 * runtime finds the row with which each conflicts.
 */
final class Upserts {
  private final Context context;
  private final Destination destination;
  private final Table table;
  private final Dml.OnConflict clause;
  private final TableCode code;

  Upserts(Context context, Destination destination, Dml.OnConflict clause) {
    this.context = context;
    this.destination = destination;
    this.table = destination.table();
    this.clause = clause;
    this.code = new TableCode(context, table);
  }

  static Set<Trigger.Event> events(Dml.@Nullable OnConflict clause) {
    return clause == null || clause.assignments().isEmpty()
        ? Set.of(Trigger.Event.INSERT)
        : Set.of(Trigger.Event.INSERT, Trigger.Event.UPDATE);
  }

  /** Takes the INSERT's source, and values of the columns' types by place. */
  Write bind(Plan source, Map<Integer, Expr> values, Scope scope, WriteBuilder builder) {
    List<Column> proposed = Plan.Scan.of(table).values();
    Plan rows = builder.proposing(source, values, proposed);
    Constraints constraints = new Constraints(context, table, "INSERT");
    List<RowTest> arbiters =
        ExpressionBinder.at(clause.position(), this::arbiters).stream()
            .map(index -> constraints.sameKey(index, proposed, RowTest.Count.SOME))
            .toList();
    Map<Integer, Expr> asProposed = NewRows.byPlace(proposed);
    if (clause.assignments().isEmpty()) {
      Plan.PreviousRows fresh = Write.placeholder(proposed);
      builder.feed(new Write.Arbitrated(rows, arbiters, null, fresh));
      return builder.build(builder.inserting(fresh, asProposed));
    }
    Plan.Scan old = Objects.requireNonNull(destination.scan());
    Plan.PreviousRows paired =
        Write.placeholder(Stream.concat(proposed.stream(), old.columns().stream()).toList());
    builder.feed(new Write.Arbitrated(rows, arbiters, old, paired));
    Expr isNew = new Expr.IsNull(Objects.requireNonNull(old.rowId()));
    Plan inserts = builder.inserting(new Plan.Filter(paired, isNew), asProposed);
    ExpressionBinder binder =
        new ExpressionBinder(
            context,
            scope.nested(
                List.of(
                    destination.over(destination.range().path(), old.values()),
                    destination.over(List.of("excluded"), proposed))));
    Expr isUpdated =
        clause.where() == null
            ? new Expr.Not(isNew)
            : Expr.choose(isNew, Expr.FALSE, binder.condition(clause.where()));
    Plan updates =
        new Assignments(destination, binder, clause.assignments())
            .update(new Plan.Filter(paired, isUpdated), builder);
    return builder.build(new Plan.UnionAll(inserts.columns(), List.of(inserts, updates)));
  }

  /** The unique indexes whose conflicts the clause takes care of. */
  private List<Constraint.Index> arbiters() {
    List<Constraint.Index> found =
        table.constraints(Constraint.Index.class).stream()
            .filter(Constraint.Index::enforces)
            .toList();
    if (clause.constraint() != null) {
      found = List.of(named(clause.constraint()));
    } else if (!clause.keys().isEmpty()) {
      found = inferred(found);
    } else if (!clause.assignments().isEmpty()) {
      throw RelationError.MALFORMED_STATEMENT
          .error("ON CONFLICT DO UPDATE requires inference specification or constraint name")
          .withHint("For example, ON CONFLICT (column_name).");
    }
    if (found.stream().anyMatch(index -> table.deferralOf(index) != null)) {
      throw RelationError.NOT_IN_PREREQUISITE_STATE.error(
          "ON CONFLICT does not support deferrable unique constraints/exclusion constraints as arbiters");
    }
    if (found.size() > 1
        && !clause.assignments().isEmpty()
        && found.stream().allMatch(index -> index.filter() != null)) {
      throw GeneralError.UNSUPPORTED.error(
          "ON CONFLICT DO UPDATE that matches several partial indexes");
    }
    // An index of all the rows finds whatever another on the same key does.
    return clause.assignments().isEmpty()
        ? found
        : List.of(Collections.min(found, Comparator.comparing(index -> index.filter() != null)));
  }

  private Constraint.Index named(String name) {
    Constraint found =
        table.constraints().stream()
            .filter(each -> Placement.isObject(each) && each.name().equals(name))
            .findFirst()
            .orElseThrow(
                () -> RelationError.NO_SUCH_CONSTRAINT.error(name, "for table", table.name()));
    if (found instanceof Constraint.Index index) {
      return index;
    }
    throw RelationError.WRONG_OBJECT_TYPE.error(
        "constraint in ON CONFLICT clause has no associated index");
  }

  private List<Constraint.Index> inferred(List<Constraint.Index> unique) {
    List<Column> row = destination.old();
    ExpressionBinder binder =
        new ExpressionBinder(
            context.seeing(Variables.NONE),
            Scope.EMPTY.nested(List.of(destination.over(destination.range().path(), row))));
    Set<Expr> key = Set.copyOf(binder.bindAll(clause.keys()));
    List<Expr> known =
        clause.filter() == null ? List.of() : conjuncts(binder.condition(clause.filter())).toList();
    List<Constraint.Index> found =
        unique.stream()
            .filter(index -> Set.copyOf(code.keyOf(index, row)).equals(key))
            .filter(index ->
                index.filter() == null
                    || conjuncts(code.condition(index.filter(), row)).allMatch(known::contains))
            .toList();
    if (found.isEmpty()) {
      throw RelationError.NO_ARBITER.error();
    }
    return found;
  }

  private static Stream<Expr> conjuncts(Expr condition) {
    return switch (condition) {
      case Expr.And(List<Expr> operands) -> operands.stream().flatMap(Upserts::conjuncts);
      case Expr.Compare(var operator, Expr left, Expr right)
          when operator == Comparison.EQUAL && right.equals(Expr.TRUE) ->
          conjuncts(left);
      default -> Stream.of(condition);
    };
  }
}
