package io.tarn.analysis.dml;

import io.tarn.analysis.Context;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.QueryBinder;
import io.tarn.analysis.query.Range;
import io.tarn.analysis.query.RowFunctions;
import io.tarn.analysis.query.Scope;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.JointWrites;
import io.tarn.ir.program.Write;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.Expression;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Binds INSERT ALL and INSERT FIRST. The query runs once, and gives each of its rows one number
 * from each sequence, however many of the inserts ask for it.
 */
final class Distributions {
  private final Context context;
  private final Dml.InsertAll statement;
  private final Plan query;
  private final RowFunctions sequences = new RowFunctions(List.of());
  private final ExpressionBinder binder;

  /** One insert: the values that go to some places, from the rows that pass a test. */
  private record Share(
      Destination destination, List<Integer> places, Expr test, List<Expr> values) {}

  Distributions(Context context, Dml.InsertAll statement) {
    this.context = context;
    this.statement = statement;
    this.query = new QueryBinder(context).statement(statement.query());
    this.binder =
        new ExpressionBinder(
            context, Scope.EMPTY.nested(List.of(Range.of(List.of(), query.columns()))));
  }

  Command bind() {
    List<Share> shares = new ArrayList<>();
    List<Expr> earlier = new ArrayList<>();
    for (Dml.InsertAll.Branch branch : statement.branches()) {
      Expr own = branch.test() == null ? Expr.TRUE : binder.condition(branch.test());
      Expr test =
          earlier.isEmpty() || (branch.test() != null && !statement.first())
              ? own
              : Expr.choose(Expr.or(List.copyOf(earlier)), Expr.FALSE, own);
      earlier.add(own);
      branch.targets().forEach(into -> shares.add(share(into, test)));
    }
    Plan source = sequences.addTo(query);
    Plan.PreviousRows held = Write.placeholder(source.columns());
    List<Write> writes =
        shares.stream()
            .collect(
                Collectors.groupingBy(
                    share ->
                        List.of(
                            share.destination().table().id(),
                            share.destination().name(),
                            share.places()),
                    LinkedHashMap::new,
                    Collectors.toList()))
            .values()
            .stream()
            .map(alike -> write(alike, held))
            .toList();
    return new JointWrites(
        new JointWrites.Source(source, held),
        writes.subList(0, writes.size() - 1).stream()
            .map(write -> JointWrites.Part.of(write, true))
            .toList(),
        writes.getLast());
  }

  private Share share(Dml.InsertAll.Into into, Expr test) {
    Destination destination =
        Inserts.destination(context, into.target(), Scope.EMPTY, into.columns());
    InsertList list = new InsertList(context, destination, into.columns(), Dml.Overriding.NOTHING);
    boolean listed = !into.values().isEmpty();
    List<Integer> places =
        list.places(listed ? into.values().size() : query.columns().size(), listed);
    List<Expr> values = new ArrayList<>();
    for (int place : places) {
      Expression written = listed ? into.values().get(values.size()) : null;
      if (!(written instanceof Expression.Default)) {
        list.checkGiven(place);
      }
      Expr value =
          written == null
              ? query.columns().get(values.size())
              : InsertList.bind(written, binder, sequences, destination, place);
      values.add(
          InsertList.stored(context, value, destination.column(place), into.target().position()));
    }
    return new Share(destination, List.copyOf(places), test, values);
  }

  /** The inserts into the same columns are one write, since scripts list many rows this way. */
  private Write write(List<Share> alike, Plan.PreviousRows held) {
    List<Plan> parts =
        alike.stream()
            .<Plan>map(share ->
                new Plan.Project(
                    new Plan.Filter(held, share.test()),
                    share.values().stream().map(value -> Computed.fresh("", value)).toList()))
            .toList();
    Plan rows =
        parts.size() == 1
            ? parts.getFirst()
            : new Plan.UnionAll(
                parts.getFirst().columns().stream().map(Column::copy).toList(), parts);
    return Inserts.plain(context, alike.getFirst().destination(), alike.getFirst().places(), rows);
  }
}
