package io.tarn.analysis.dml;

import io.tarn.analysis.Context;
import io.tarn.analysis.query.Heirs;
import io.tarn.analysis.query.Scope;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.JointWrites;
import io.tarn.ir.program.Write;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Table;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.FromItem;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** An UPDATE or DELETE of a table that others inherit from is one write to each, made together. */
final class InheritedChanges {
  private InheritedChanges() {}

  /** The tables that a target stands for; empty if it is only itself. */
  static List<Table> members(Context context, FromItem target) {
    return target instanceof FromItem.Named named
            && context.names().find(named.name(), Namespace.OBJECT) instanceof Table table
        ? Heirs.of(context, table, named)
        : List.of();
  }

  /** The target of an INSERT, whose rows go to no heir. */
  static FromItem own(Context context, FromItem target) {
    List<Table> members = members(context, target);
    return members.size() < 2
        ? target
        : Heirs.narrowed((FromItem.Named) target, members.getFirst());
  }

  static Command bind(Context context, Dml.Change change, Function<Updates, Write> writing) {
    List<JointWrites.Part> parts = new ArrayList<>();
    for (Table member : members(context, change.target())) {
      FromItem target = Heirs.narrowed((FromItem.Named) change.target(), member);
      Write write =
          writing.apply(
              new Updates(
                  context,
                  new Dml.Change(
                      change.with(), change.top(), target, change.outputs(), change.options()),
                  Scope.EMPTY));
      requireSeparable(change, write);
      parts.add(JointWrites.Part.of(write, true));
    }
    Plan.PreviousRows first = parts.getFirst().returned();
    if (change.outputs().isEmpty()) {
      return new JointWrites(parts.subList(1, parts.size()), parts.getFirst().write());
    }
    List<Plan> returned = parts.stream().<Plan>map(JointWrites.Part::returned).toList();
    return new JointWrites(
        parts,
        new Command.Query(
            new Plan.UnionAll(first.columns().stream().map(Column::copy).toList(), returned)));
  }

  /** What holds once for a statement would hold once for each table. */
  private static void requireSeparable(Dml.Change change, Write write) {
    if (change.top() != null
        || change.outputs().stream().anyMatch(output -> output.into() != null)
        || !write.firing().triggers().isEmpty()
        || (write.firing().hooks() instanceof Write.Hooks hooks
            && !(hooks.first().isEmpty() && hooks.last().isEmpty()))) {
      throw GeneralError.UNSUPPORTED
          .error("statement triggers, TOP or OUTPUT INTO in a change of a table with its heirs")
          .at(change.target().position());
    }
  }
}
