package io.tarn.analysis.dml;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.query.CommonTables;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.FromBinder;
import io.tarn.analysis.query.Input;
import io.tarn.analysis.query.Range;
import io.tarn.analysis.query.RowBinder;
import io.tarn.analysis.query.RowFunctions;
import io.tarn.analysis.query.Scope;
import io.tarn.ir.error.ChangeError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.program.Write;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Binds MERGE. One join finds each row's clause, and is evaluated once; each clause then makes its
 * changes from its own rows, so that no other row takes its identity values or meets its errors.
 */
final class Merges {
  private final Context context;
  private final Dml.Merge merge;
  private final Scope outer;
  private final Input target;
  private final Input source;
  private final Destination destination;

  /** The clauses that change something. */
  private final List<Dml.Merge.When> acting;

  private final Set<Trigger.Event> events = EnumSet.noneOf(Trigger.Event.class);

  /** These are NULL in a row that lacks one side of the join. */
  private final Computed inTarget = Computed.fresh("", Expr.TRUE);

  private final Computed inSource = Computed.fresh("", Expr.TRUE);

  Merges(Context context, Dml.Merge merge, Scope around) {
    Dml.Change change = merge.change();
    this.context = context;
    this.merge = merge;
    context.noteRemoval();
    this.outer = CommonTables.declare(context, change.with(), change.options(), around);
    this.target = FromBinder.around(context, change.target()).bind(change.target(), outer);
    this.source = new FromBinder(context).bind(merge.source(), outer);
    this.acting =
        merge.clauses().stream()
            .filter(clause -> !(clause.action() instanceof Dml.Merge.SkipRow))
            .toList();
    if (acting.isEmpty()) {
      throw GeneralError.UNSUPPORTED.error("a MERGE whose only action is DO NOTHING");
    }
    List<Name> written = new ArrayList<>();
    for (Dml.Merge.When clause : acting) {
      events.add(eventOf(clause));
      if (clause.action() instanceof Dml.Merge.UpdateRow update) {
        written.addAll(Assignments.columnsOf(update.assignments()));
      } else if (clause.action() instanceof Dml.Merge.InsertRow insert) {
        written.addAll(insert.columns());
      }
    }
    this.destination =
        Destination.of(
            context, change.target(), target.ranges().getFirst(), target.plan(), events, written);
  }

  private static Trigger.Event eventOf(Dml.Merge.When clause) {
    return switch (clause.action()) {
      case Dml.Merge.InsertRow _ -> Trigger.Event.INSERT;
      case Dml.Merge.UpdateRow _ -> Trigger.Event.UPDATE;
      case Dml.Merge.DeleteRow _ -> Trigger.Event.DELETE;
      case Dml.Merge.SkipRow _ -> throw new IllegalArgumentException("no event: " + clause);
    };
  }

  Write bind() {
    checkClauses();
    WriteBuilder builder =
        new WriteBuilder(
            context, destination, "MERGE", events, merge.change().outputs(), source.ranges());
    builder.add(Write.Trait.REPEATS_FAIL);
    builder.logErrors(merge.change().logging());
    Computed number = Computed.fresh("", clauseNumber());
    Plan found =
        new Plan.Filter(
            Plan.extend(joined(), List.of(number)), new Expr.Not(new Expr.IsNull(number.column())));
    Plan rows =
        WriteBuilder.limited(context, withoutRepeatedDeletes(found), merge.change().top(), outer);
    if (acting.size() == 1) {
      return builder.build(changes(acting.getFirst(), rows, builder));
    }
    Plan.PreviousRows staged = Write.placeholder(rows.columns());
    List<Plan> branches = new ArrayList<>();
    for (Dml.Merge.When clause : acting) {
      Expr isOwn =
          new Expr.Compare(Comparison.EQUAL, number.column(), Expr.integer(branches.size()));
      branches.add(changes(clause, new Plan.Filter(staged, isOwn), builder));
    }
    return builder.build(
        stage(rows, staged, new Plan.UnionAll(branches.getFirst().columns(), branches), builder));
  }

  /** Stages only the columns that the clauses read, since a source may be wide. */
  private static Plan stage(
      Plan rows, Plan.PreviousRows staged, Plan changes, WriteBuilder builder) {
    Set<Expr> read =
        Contents.of(changes).exprs().filter(Column.class::isInstance).collect(Collectors.toSet());
    Plan.PreviousRows narrowed =
        new Plan.PreviousRows(
            staged.id(),
            staged.columns().stream()
                .filter(column -> builder.logsErrors() || read.contains(column))
                .toList());
    builder.feed(new Write.Staged(Plan.select(rows, narrowed.columns()), List.of(), narrowed));
    return Write.fill(changes, staged, narrowed);
  }

  private void checkClauses() {
    if (!context.has(Language.Trait.MERGE_TAKES_EACH_ACTION_ONCE)) {
      return;
    }
    Set<Dml.Merge.Match> closed = EnumSet.noneOf(Dml.Merge.Match.class);
    Set<List<Object>> actions = new HashSet<>();
    for (Dml.Merge.When clause : merge.clauses()) {
      String name =
          switch (clause.match()) {
            case MATCHED -> "WHEN MATCHED";
            case NOT_MATCHED_BY_TARGET -> "WHEN NOT MATCHED";
            case NOT_MATCHED_BY_SOURCE -> "WHEN NOT MATCHED BY SOURCE";
          };

      if (!actions.add(List.of(clause.match(), eventOf(clause)))) {
        throw ChangeError.MERGE_ACTION_REPEATED.error(name, eventOf(clause)).at(clause.position());
      }
      if (closed.contains(clause.match())) {
        throw ChangeError.MERGE_CLAUSE_UNREACHABLE.error(name).at(clause.position());
      }
      if (clause.test() == null) {
        closed.add(clause.match());
      }
    }
  }

  private boolean has(Dml.Merge.Match match) {
    return merge.clauses().stream().anyMatch(clause -> clause.match() == match);
  }

  private Plan joined() {
    boolean keepsTarget = has(Dml.Merge.Match.NOT_MATCHED_BY_SOURCE);
    boolean keepsSource = has(Dml.Merge.Match.NOT_MATCHED_BY_TARGET);
    Plan.JoinKind kind =
        keepsSource
            ? keepsTarget ? Plan.JoinKind.FULL : Plan.JoinKind.LEFT
            : keepsTarget ? Plan.JoinKind.RIGHT : Plan.JoinKind.INNER;
    Plan candidates = destination.carry(target.plan());
    Expr on = binder(Dml.Merge.Match.MATCHED).condition(merge.on());
    Map<Column, Expr> onlyRow = keepsTarget ? null : onlyRow(source.plan());
    if (onlyRow != null) {
      // An upsert of one row is a look-up, which a hash index can answer.
      candidates = new Plan.Filter(candidates, Rewriter.substituting(onlyRow).expr(on));
      on = Expr.TRUE;
    }
    return new Plan.Join(
        kind,
        Plan.extend(source.plan(), List.of(inSource)),
        Plan.extend(candidates, List.of(inTarget)),
        on,
        false);
  }

  /** The values of a plan that is one row of expressions which can safely be evaluated twice. */
  private static @Nullable Map<Column, Expr> onlyRow(Plan plan) {
    List<Expr> values;
    if (plan instanceof Plan.Values(_, var rows) && rows.size() == 1) {
      values = rows.getFirst();
    } else if (plan instanceof Plan.Project(Plan input, var outputs)
        && onlyRow(input) instanceof Map<Column, Expr> inner) {
      values = Rewriter.substituting(inner).exprs(outputs.stream().map(Computed::value).toList());
    } else {
      return null;
    }
    Map<Column, Expr> row = new HashMap<>();
    for (int i = 0; i < values.size(); i++) {
      if (!Contents.of(values.get(i)).isRepeatable()) {
        return null;
      }
      row.put(plan.columns().get(i), values.get(i));
    }
    return row;
  }

  /** A clause sees only the sides that its rows have. */
  private ExpressionBinder binder(Dml.Merge.Match match) {
    List<Range> ranges =
        switch (match) {
          case MATCHED -> FromBinder.together(target, source, merge.source().position());
          case NOT_MATCHED_BY_TARGET -> source.ranges();
          case NOT_MATCHED_BY_SOURCE -> target.ranges();
        };
    return new ExpressionBinder(context, outer.nested(ranges));
  }

  /** The index of the first clause that takes a row, or NULL. */
  private Expr clauseNumber() {
    Expr lacksTarget = new Expr.IsNull(inTarget.column());
    Expr lacksSource = new Expr.IsNull(inSource.column());
    return Expr.choose(
        lacksTarget,
        clauseNumber(Dml.Merge.Match.NOT_MATCHED_BY_TARGET),
        Expr.choose(
            lacksSource,
            clauseNumber(Dml.Merge.Match.NOT_MATCHED_BY_SOURCE),
            clauseNumber(Dml.Merge.Match.MATCHED)));
  }

  private Expr clauseNumber(Dml.Merge.Match match) {
    Expr number = Expr.nullOf(Type.Int.INT32);
    for (int i = merge.clauses().size() - 1; i >= 0; i--) {
      Dml.Merge.When clause = merge.clauses().get(i);
      if (clause.match() == match) {
        Expr own =
            acting.contains(clause)
                ? Expr.integer(acting.indexOf(clause))
                : Expr.nullOf(Type.Int.INT32);
        if (clause.action() instanceof Dml.Merge.DeleteRow(var written, Expression test)
            && test != null) {
          Expr deletes =
              new Assignments(destination, binder(match), written)
                  .afterwards(binder(match).condition(test));
          own = Expr.choose(deletes, own, number);
        }
        number =
            clause.test() == null
                ? own
                : Expr.choose(binder(match).condition(clause.test()), own, number);
      }
    }
    return number;
  }

  /**
   * SQL Server lets several source rows match a row, if all that it does to matches is delete them.
   */
  private Plan withoutRepeatedDeletes(Plan rows) {
    boolean onlyDeletes =
        has(Dml.Merge.Match.MATCHED)
            && acting.stream()
                .filter(clause -> clause.match() == Dml.Merge.Match.MATCHED)
                .allMatch(clause -> eventOf(clause) == Trigger.Event.DELETE);
    Column rowId = destination.rowId();
    if (!onlyDeletes
        || rowId == null
        || !context.has(Language.Trait.MERGE_TAKES_EACH_ACTION_ONCE)) {
      return rows;
    }
    Plan.Filter first = Updates.firstOfEach(rows, destination.rowKey(context));
    return new Plan.Filter(
        first.input(), Expr.or(List.of(first.condition(), new Expr.IsNull(rowId))));
  }

  private Plan changes(Dml.Merge.When clause, Plan rows, WriteBuilder builder) {
    ExpressionBinder binder = binder(clause.match());
    return ExpressionBinder.at(
        clause.position(),
        () ->
            switch (clause.action()) {
              case Dml.Merge.DeleteRow _ -> builder.deleting(rows);
              case Dml.Merge.SkipRow _ ->
                  throw new IllegalArgumentException("no change: " + clause);
              case Dml.Merge.InsertRow insert -> inserting(insert, binder, rows, builder);
              case Dml.Merge.UpdateRow(var written) -> {
                Assignments assignments = new Assignments(destination, binder, written);
                if (assignments.setsVariables()) {
                  throw GeneralError.UNSUPPORTED.error("setting variables in MERGE");
                }
                yield assignments.update(rows, builder);
              }
            });
  }

  private Plan inserting(
      Dml.Merge.InsertRow insert, ExpressionBinder binder, Plan rows, WriteBuilder builder) {
    InsertList list = new InsertList(context, destination, insert.columns(), insert.overriding());
    if (insert.values().isEmpty()) {
      list.requireIdentityAsSet(false);
      return builder.inserting(rows, Map.of());
    }
    RowFunctions sequences = new RowFunctions(List.of());
    Map<Integer, Expr> values = new HashMap<>();
    List<Expression> cells = RowBinder.spread(binder, insert.values());
    for (int place : list.places(cells.size(), true)) {
      Expression written = cells.get(values.size());
      if (!(written instanceof Expression.Default)) {
        list.checkGiven(place);
      }
      Expr value = InsertList.bind(written, binder, sequences, destination, place);
      values.put(place, builder.taken(value, destination.column(place), written.position()));
    }
    return builder.inserting(sequences.addTo(rows), list.overridden(values));
  }
}
