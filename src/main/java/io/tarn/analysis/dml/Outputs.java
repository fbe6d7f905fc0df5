package io.tarn.analysis.dml;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.Range;
import io.tarn.analysis.query.RowAddresses;
import io.tarn.analysis.query.Scope;
import io.tarn.analysis.query.SelectList;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.ChangeError;
import io.tarn.ir.error.Condition;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.NameError;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.program.Write;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.schema.View;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Binds OUTPUT clauses, over the columns of a statement's plan. */
final class Outputs {
  private static final Set<Condition> UNKNOWN_NAMES =
      Set.of(NameError.UNKNOWN_COLUMN, NameError.UNBOUND_NAME, QueryError.UNKNOWN_PREFIX);

  private final Context context;
  private final Destination destination;
  private final Write.Layout layout;
  private final Set<Trigger.Event> events;
  private final boolean isMerge;

  /** What some names stand for when the plan has no column for them. */
  private final Map<Column, Expr> constants = new HashMap<>();

  private final List<Computed> early = new ArrayList<>();

  Outputs(
      Context context,
      Destination destination,
      Write.Layout layout,
      Set<Trigger.Event> events,
      String verb) {
    this.context = context;
    this.destination = destination;
    this.layout = layout;
    this.events = events;
    this.isMerge = verb.equals("MERGE");
  }

  List<Write.Returned> bind(List<Dml.Output> outputs, List<Range> others) {
    if (outputs.isEmpty()) {
      return List.of();
    }
    List<Range> ranges = new ArrayList<>(others);
    if (context.has(Language.Trait.RETURNING_SEES_TARGET)) {
      ranges.addFirst(layout.after().isEmpty() ? destination.range() : newRow());
    } else {
      addTransitions(ranges);
    }
    ExpressionBinder binder = new ExpressionBinder(context, Scope.EMPTY.nested(ranges));
    return outputs.stream()
        .map(output -> ExpressionBinder.at(output.position(), () -> bind(output, binder)))
        .toList();
  }

  /** The values that read tables, which the plan must compute before any table changes. */
  List<Computed> early() {
    return early;
  }

  /** Scripts tell the rows that an upsert inserted by their xmax, which is 0 only for those. */
  private Range newRow() {
    Range row = destination.over(destination.range().path(), layout.after());
    List<Range.Field> fields = new ArrayList<>(row.fields());
    Expr updated = events.size() > 1 ? layout.is(Trigger.Event.UPDATE) : Expr.FALSE;
    for (Range.Field field : destination.range().fields()) {
      if (field.visibility() == Range.Visibility.NAMED && field.name().equals("tableoid")) {
        fields.add(
            new Range.Field(
                field.name(),
                constant("", Changes.keeperOf(context, destination.table(), layout.after())),
                field.visibility()));
      } else if (field.name().equals(RowAddresses.NAME)
          && RowAddresses.of(destination.table(), layout.after()) instanceof Expr address) {
        fields.add(new Range.Field(field.name(), constant("", address), field.visibility()));
      }
    }
    if (destination.table().column("xmax").isEmpty()) {
      fields.add(
          new Range.Field(
              "xmax",
              constant("", Expr.choose(updated, Expr.bigint(1), Expr.bigint(0))),
              Range.Visibility.NAMED));
    }
    return new Range(row.path(), fields, row.methods());
  }

  private void addTransitions(List<Range> ranges) {
    if (isMerge || !layout.after().isEmpty()) {
      ranges.add(inserted());
    }
    if (isMerge || !events.contains(Trigger.Event.INSERT)) {
      ranges.add(new Range(List.of("deleted"), destination.range().fields(), Range.Methods.NONE));
    }
    if (isMerge) {
      ranges.add(Range.of(List.of(), List.of(action())));
    }
  }

  private Range inserted() {
    return destination.over(
        List.of("inserted"),
        layout.after().isEmpty()
            ? destination.old().stream().map(old -> constant("", Expr.nullOf(old.type()))).toList()
            : layout.after());
  }

  private Column action() {
    return layout.action() != null
        ? layout.action()
        : constant("$action", new Expr.Constant(events.iterator().next().name(), Write.ACTION));
  }

  private Column constant(String name, Expr value) {
    Column column = Column.fresh(name, value.type());
    constants.put(column, value);
    return column;
  }

  /** In PostgreSQL 18, OLD and NEW are the row's two states, unless something else has the name. */
  private List<SelectList.Item> items(Dml.Output output, ExpressionBinder binder) {
    try {
      return SelectList.bind(output.items(), binder).items();
    } catch (SqlException e) {
      if (context.has(Language.Trait.ROWS_ARE_VALUES)
          && UNKNOWN_NAMES.contains(e.condition())
          && e.arguments().stream().anyMatch(Set.of("old", "new")::contains)) {
        throw GeneralError.UNSUPPORTED
            .error("OLD and NEW in RETURNING")
            .at(Objects.requireNonNullElse(e.position(), output.position()));
      }
      throw e;
    }
  }

  private Write.Returned bind(Dml.Output output, ExpressionBinder binder) {
    List<Computed> values = new ArrayList<>();
    for (SelectList.Item item : items(output, binder)) {
      Expr value = Rewriter.substituting(constants).expr(item.value());
      if (Contents.of(value).plans().anyMatch(Plan.Scan.class::isInstance)) {
        if (!context.has(Language.Trait.RETURNING_SEES_TARGET)) {
          throw ChangeError.SUBQUERY_IN_OUTPUT.error().at(item.position());
        }
        early.add(Computed.fresh("", value));
        value = early.getLast().column();
      }
      if (value.type() == Type.Simple.UNKNOWN) {
        value = context.rules().convert(value, Type.STRING, TypeRules.Conversion.IMPLICIT);
      }
      boolean isUntyped = value.type() == Type.Simple.NULL && output.into() == null;
      values.add(
          Computed.fresh(
              item.name(), isUntyped ? Expr.nullOf(context.rules().typeOfNull()) : value));
    }
    if (output.into() != null) {
      return new Write.Returned(values, into(output.into(), output.columns(), values));
    }
    return new Write.Returned(values, null);
  }

  /** A statement whose table has triggers may not send its OUTPUT to the client. */
  static Write forClient(Context context, Write write) {
    if (!context.has(Language.Trait.RETURNING_SEES_TARGET)
        && write.returned().stream().anyMatch(output -> output.into() == null)
        && Triggers.on(context, write.table(), write.events()).stream()
            .anyMatch(trigger -> trigger.call() == null)) {
      throw ChangeError.OUTPUT_WITH_TRIGGERS.error(write.table().name());
    }
    return write;
  }

  private Write.Into into(FromItem item, List<Name> columns, List<Computed> values) {
    if (item instanceof FromItem.Named named
        && context.names().object(named.name()) instanceof View) {
      throw ChangeError.OUTPUT_INTO_VIEW.error(named.name());
    }
    Destination target = Inserts.destination(context, item, Scope.EMPTY, columns);
    if (!Triggers.on(context, target.table(), Set.of(Trigger.Event.INSERT)).isEmpty()) {
      throw ChangeError.OUTPUT_INTO_TRIGGERS.error(target.name());
    }
    Plan.PreviousRows rows = Write.placeholder(Computed.columnsOf(values));
    List<Integer> places =
        new InsertList(context, target, columns, Dml.Overriding.NOTHING)
            .places(values.size(), false);
    return new Write.Into(rows, Inserts.plain(context, target, places, rows));
  }
}
