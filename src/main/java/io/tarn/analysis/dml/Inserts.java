package io.tarn.analysis.dml;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.program.Statements;
import io.tarn.analysis.query.CommonTables;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.FromBinder;
import io.tarn.analysis.query.Input;
import io.tarn.analysis.query.QueryBinder;
import io.tarn.analysis.query.RowBinder;
import io.tarn.analysis.query.RowFunctions;
import io.tarn.analysis.query.Scope;
import io.tarn.analysis.query.SequenceCalls;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.ChangeError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Write;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.Trigger;
import io.tarn.syntax.tree.Dml;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.QueryBody;
import io.tarn.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** Binds INSERT. */
final class Inserts {
  private static final Set<Trigger.Event> INSERT = Set.of(Trigger.Event.INSERT);

  private final Context context;
  private final Dml.Insert insert;
  private final Scope scope;
  private final Destination destination;
  private final NewFields fields;
  private final InsertList list;
  private final WriteBuilder builder;

  /** The values that a PARTITION clause fixes, by place. */
  private final Map<Integer, Expr> fixed = new HashMap<>();

  Inserts(Context context, Dml.Insert insert, Scope around) {
    Dml.Change change = insert.change();
    this.context = context;
    this.insert = insert;
    this.scope = CommonTables.declare(context, change.with(), change.options(), around);
    FromItem target = InheritedChanges.own(context, change.target());
    Input rows = target(context, target, scope);
    this.fields = new NewFields(context, rows.ranges().getFirst(), insert.columns());
    this.destination = destination(context, target, rows, fields.columns());
    context
        .uses()
        .readTarget(
            context,
            target,
            destination.range(),
            change.outputs().stream().map(Dml.Output::items).toList());
    if (insert.overwrite()) {
      context.uses().change(target, destination.scan(), Set.of(Trigger.Event.DELETE));
    }
    if (insert.onConflict() instanceof Dml.OnConflict clause
        && (clause.constraint() != null || !clause.keys().isEmpty())) {
      context.uses().readTarget(target);
      context.uses().change(target, destination.scan(), Upserts.events(clause));
    }
    this.list = new InsertList(context, destination, fields.columns(), insert.overriding());
    this.builder =
        new WriteBuilder(
            context,
            destination,
            "INSERT",
            Upserts.events(insert.onConflict()),
            change.outputs(),
            List.of());
    builder.logErrors(change.logging());
  }

  static Destination destination(
      Context context, FromItem written, Scope scope, List<Name> columns) {
    FromItem item = InheritedChanges.own(context, written);
    return destination(context, item, target(context, item, scope), columns);
  }

  private static Input target(Context context, FromItem item, Scope scope) {
    context.uses().expectTarget(item, INSERT);
    return FromBinder.around(context, item).bind(item, scope);
  }

  private static Destination destination(
      Context context, FromItem item, Input target, List<Name> columns) {
    return ExpressionBinder.at(
        item.position(),
        () ->
            Destination.of(
                context, item, target.ranges().getFirst(), target.plan(), INSERT, columns));
  }

  /** An insert that is a part of another statement. */
  static Write plain(Context context, Destination destination, List<Integer> places, Plan rows) {
    WriteBuilder builder = new WriteBuilder(context, destination, "INSERT", INSERT);
    return builder.build(
        builder.inserting(rows, stored(context, destination, places, rows.columns())));
  }

  private static Map<Integer, Expr> stored(
      Context context, Destination destination, List<Integer> places, List<Column> columns) {
    Map<Integer, Expr> values = new LinkedHashMap<>();
    for (int i = 0; i < places.size(); i++) {
      values.put(
          places.get(i),
          ColumnValues.fit(
              context, columns.get(i), destination.column(places.get(i)), "expression"));
    }
    return values;
  }

  Write bind() {
    bindPartition();
    if (destination.identityPlace() < 0) {
      builder.add(Write.Trait.CLEARS_IDENTITY);
    }
    return switch (insert.rows()) {
      case Dml.Rows.Defaults _ -> {
        list.requireIdentityAsSet(false);
        yield build(Plan.ONE_ROW, List.of());
      }
      case Dml.Rows.Executed(Statement call) -> executed(call);
      case Dml.Rows.Of(Query query) -> {
        if (query.body() instanceof QueryBody.Values written && query.equals(Query.of(written))) {
          QueryBody.Values values =
              fields.packed(RowBinder.spread(new ExpressionBinder(context, scope), written));
          yield listed(values, list.places(values.rows().getFirst().size(), true));
        }
        yield query.body() instanceof QueryBody.Select select
                && select.from().size() == 1
                && select.from().getFirst() instanceof FromItem.Changed nested
            ? after(nested, query)
            : queried(query, scope);
      }
    };
  }

  private Write queried(Query query, Scope visible) {
    Plan rows =
        fields.packed(
            SequenceCalls.lastOfAll(context, new QueryBinder(context).bind(query, visible)));
    List<Integer> places = list.places(rows.columns().size(), false);
    places.forEach(list::checkGiven);
    return build(rows, places);
  }

  /** A column that is DEFAULT in every row is left out, so that its values are made all at once. */
  private Write listed(QueryBody.Values values, List<Integer> places) {
    for (List<Expression> row : values.rows()) {
      if (row.size() != places.size()) {
        throw QueryError.ROW_WIDTHS_DIFFER.error().at(row.getFirst().position());
      }
    }
    if (values.rows().size() == 1) {
      builder.add(Write.Trait.ONE_ROW);
    } else if (builder.logsErrors()) {
      throw GeneralError.UNSUPPORTED.error("LOG ERRORS after several rows of VALUES");
    }
    List<Integer> given =
        IntStream.range(0, places.size())
            .filter(i -> !list.isOverridden(places.get(i)))
            .filter(i ->
                !values.rows().stream().allMatch(row -> row.get(i) instanceof Expression.Default))
            .boxed()
            .toList();
    given.forEach(i -> list.checkGiven(places.get(i)));
    if (given.isEmpty()
        || given.size() == places.size()
        || !context.has(Language.Trait.STANDARD_INSERT)) {
      return build(values(values, places), places);
    }
    List<Integer> kept = given.stream().map(places::get).toList();
    List<List<Expression>> rows =
        values.rows().stream().map(row -> given.stream().map(row::get).toList()).toList();
    return build(values(new QueryBody.Values(rows, List.of(), values.position()), kept), kept);
  }

  /** The change in the FROM clause is the statement, and this insert takes its OUTPUT. */
  private Write after(FromItem.Changed nested, Query query) {
    Write first = Changes.write(context, nested.change(), scope);
    if (first.returned().size() != 1 || first.returned().getFirst().into() != null) {
      throw (first.returned().isEmpty()
              ? ChangeError.NESTED_CHANGE_WITHOUT_OUTPUT
              : ChangeError.NESTED_CHANGE_WITH_INTO)
          .error()
          .at(nested.position());
    }
    if (!Triggers.on(context, destination.table(), INSERT).isEmpty()) {
      throw ChangeError.NESTED_CHANGE_INTO_TRIGGERS.error(destination.name());
    }
    Plan.PreviousRows rows =
        Write.placeholder(Computed.columnsOf(first.returned().getFirst().values()));
    return first.nestedIn(new Write.Into(rows, queried(query, scope.withRowsOf(nested, rows))));
  }

  private Write build(Plan rows, List<Integer> places) {
    Map<Integer, Expr> values = stored(context, destination, places, rows.columns());
    if (builder.logsErrors()) {
      values.replaceAll((place, _) -> rows.columns().get(places.indexOf(place)));
    }
    values.putAll(fixed);
    Plan limited = WriteBuilder.limited(context, rows, insert.change().top(), scope);
    return insert.onConflict() == null
        ? builder.build(builder.inserting(limited, list.overridden(values)))
        : new Upserts(context, destination, insert.onConflict())
            .bind(limited, list.overridden(values), scope, builder);
  }

  private void bindPartition() {
    Table table = destination.table();
    List<Integer> named =
        destination.places(insert.partition().stream().map(Dml.PartitionValue::column).toList());
    List<Integer> partitioned =
        table.partitioning().stream()
            .map(level -> table.columns().indexOf(table.column(level.column())))
            .toList();
    List<Integer> dynamic = new ArrayList<>();
    for (int i = 0; i < named.size(); i++) {
      Dml.PartitionValue entry = insert.partition().get(i);
      TableColumn column = destination.column(named.get(i));
      if (!partitioned.contains(named.get(i))) {
        throw ChangeError.NOT_A_PARTITION_COLUMN
            .error(column.name(), table.name())
            .at(entry.column().position());
      }
      if (entry.value() == null) {
        dynamic.add(named.get(i));
      } else {
        ExpressionBinder binder = new ExpressionBinder(context, scope.nested(List.of()));
        fixed.put(
            named.get(i), binder.convert(entry.value(), column.type(), TypeRules.Conversion.STORE));
      }
    }
    list.partition(List.copyOf(fixed.keySet()), dynamic);
    if (insert.overwrite()) {
      if (!Triggers.dependents(context, table).isEmpty()) {
        throw GeneralError.UNSUPPORTED.error(
            "INSERT OVERWRITE of a table that has triggers or is referred to");
      }
      builder.overwrite(
          fixed.keySet().containsAll(partitioned)
              ? partitioned.stream().map(place -> Objects.requireNonNull(fixed.get(place))).toList()
              : List.of());
    }
  }

  /** Rows of the target's types. Each row takes its own numbers from sequences. */
  private Plan values(QueryBody.Values values, List<Integer> places) {
    ExpressionBinder binder = new ExpressionBinder(context, scope.nested(List.of()));
    List<List<Expr>> rows = new ArrayList<>();
    List<Plan> sources = new ArrayList<>();
    for (List<Expression> written : values.rows()) {

      RowFunctions sequences = new RowFunctions(List.of()).allowingSets(values.rows().size() == 1);
      List<Expr> row = new ArrayList<>();
      for (Expression cell : written) {
        row.add(InsertList.bind(cell, binder, sequences, destination, places.get(row.size())));
      }
      rows.add(row);
      sources.add(sequences.addTo(Plan.ONE_ROW));
    }
    List<Column> columns = new ArrayList<>();
    for (int place : places) {
      store(values, rows, columns.size(), destination.column(place));
      columns.add(
          Column.fresh(
              "",
              builder.logsErrors()
                  ? rows.getFirst().get(columns.size()).type()
                  : destination.column(place).type()));
    }
    if (sources.stream().allMatch(Plan.ONE_ROW::equals)) {
      return new Plan.Values(columns, rows);
    }
    return new Plan.UnionAll(
        columns,
        IntStream.range(0, rows.size())
            .<Plan>mapToObj(i ->
                new Plan.Project(
                    sources.get(i),
                    rows.get(i).stream().map(cell -> Computed.fresh("", cell)).toList()))
            .toList());
  }

  /** As in any VALUES, the rows' values first take one type. Defaults have the column's already. */
  private void store(
      QueryBody.Values values, List<List<Expr>> rows, int index, TableColumn column) {
    List<Integer> given =
        IntStream.range(0, rows.size())
            .filter(row -> !(values.rows().get(row).get(index) instanceof Expression.Default))
            .boxed()
            .toList();
    List<Expr> cells = given.stream().map(row -> rows.get(row).get(index)).toList();
    List<Expr> unified =
        cells.size() < 2 || context.has(Language.Trait.STANDARD_INSERT)
            ? cells
            : ExpressionBinder.at(values.position(), () -> context.rules().unify(cells));
    for (int i = 0; i < given.size(); i++) {
      Position position = values.rows().get(given.get(i)).get(index).position();
      rows.get(given.get(i)).set(index, builder.taken(unified.get(i), column, position));
    }
  }

  private Write executed(Statement call) {
    if (!fields.isEmpty()) {
      throw GeneralError.UNSUPPORTED.error("new fields in INSERT EXEC");
    }
    if (!insert.change().outputs().isEmpty()) {
      throw ChangeError.OUTPUT_IN_INSERT_EXEC.error();
    }
    List<Integer> places = list.places(list.size(), false);
    Plan.PreviousRows rows =
        Write.placeholder(
            places.stream()
                .map(place -> Column.fresh("", destination.column(place).type()))
                .toList());
    builder.feed(
        new Write.Captured(
            context.defer(later -> Statements.bind(later, call)),
            columns -> {
              if (columns.size() != places.size()) {
                throw ChangeError.WIDTH_DIFFERS_FROM_TABLE.error(places.size(), columns.size());
              }
              return List.copyOf(stored(context, destination, places, columns).values());
            },
            rows));
    return build(rows, places);
  }
}
