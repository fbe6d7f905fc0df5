package io.tarn.analysis.routine;

import com.google.common.collect.Streams;
import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.TypeNames;
import io.tarn.analysis.Variables;
import io.tarn.analysis.block.Subprogram;
import io.tarn.analysis.postgres.ddl.Relations;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.Range;
import io.tarn.analysis.query.Scope;
import io.tarn.analysis.type.Composites;
import io.tarn.ir.error.SignatureError;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutineHeader;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.ShapedArray;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.RoutineStatement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds a trigger's calls of its function. NEW, OLD, the TG_ variables and the transition tables
 * are the parameters of an instance of that function, so a call is like any other.
 */
public final class TriggerFunction {
  private static final Type TEXTS = new Type.Array(Type.STRING);

  private static final List<Type.Field> FACTS =
      List.of(
          new Type.Field("tg_op", Type.STRING),
          new Type.Field("tg_name", Type.NAME),
          new Type.Field("tg_when", Type.STRING),
          new Type.Field("tg_level", Type.STRING),
          new Type.Field("tg_relid", Type.ObjectId.OID),
          new Type.Field("tg_relname", Type.NAME),
          new Type.Field("tg_table_name", Type.NAME),
          new Type.Field("tg_table_schema", Type.NAME),
          new Type.Field("tg_nargs", Type.Int.INT32),
          new Type.Field("tg_argv", TEXTS));

  /** How many triggers are running. */
  public static final SessionFunction DEPTH =
      SessionFunction.ofOutcome(
          "trigger_depth",
          (session, _) ->
              session.runningModules().stream().filter(TriggerFunction::isTrigger).count());

  private final Context context;
  private final Trigger trigger;
  private final RoutineStatement.CreateTrigger definition;
  private final CatalogObject relation;
  private final Type.Row row;

  public TriggerFunction(Context caller, Trigger trigger) {
    this.context = caller.inside(trigger, trigger.code().dialect(), Variables.NONE);
    this.trigger = trigger;
    this.definition = (RoutineStatement.CreateTrigger) Definitions.of(trigger, trigger.code());
    this.relation = Objects.requireNonNull(context.names().byId(trigger.table()));
    this.row = TypeNames.rowOf(context, relation);
  }

  private static boolean isTrigger(CatalogObject module) {
    return module instanceof Trigger
        || (module instanceof Routine routine
            && routine.header() != null
            && Instances.subprogram(routine).kind() == Subprogram.Kind.TRIGGER);
  }

  /** A trigger function as it is checked, before any table gives its rows a type. */
  static Routine unattached(Routine function) {
    return instance(function, Type.Pseudo.RECORD, List.of());
  }

  private static Routine instance(Routine function, Type row, List<String> tables) {
    List<RoutineHeader.Parameter> parameters =
        Stream.of(
                Stream.of(new Type.Field("old", row), new Type.Field("new", row)),
                FACTS.stream(),
                tables.stream().map(name -> new Type.Field(name, Type.Simple.DYNAMIC)))
            .flatMap(fields -> fields)
            .map(field ->
                new RoutineHeader.Parameter(
                    field.name(), RoutineHeader.Mode.IN, field.type(), null))
            .toList();
    return Instances.of(function, Namesakes.header(function).with(parameters, row));
  }

  List<Column> freshRow() {
    return row.fields().stream().map(field -> Column.fresh(field.name(), field.type())).toList();
  }

  /** The trigger's WHEN, over the rows before and after; either may be empty. */
  public Expr condition(List<Column> before, List<Column> after) {
    return definition.when() == null ? Expr.TRUE : condition(definition.when(), before, after);
  }

  Expr condition(Expression when, List<Column> before, List<Column> after) {
    Scope scope = Scope.EMPTY.nested(List.of(range("old", before), range("new", after)));
    return new ExpressionBinder(context, scope).condition(when);
  }

  private Range range(String name, List<Column> columns) {
    return new Range(
        List.of(name),
        Streams.zip(
                row.fields().stream(),
                columns.stream(),
                (field, column) ->
                    new Range.Field(field.name(), column, Range.Visibility.EVERYWHERE))
            .toList(),
        Range.Methods.NONE);
  }

  public boolean readsTransitionTables() {
    return definition.oldTable() != null || definition.newTable() != null;
  }

  /** The row of some columns; NULL for none. */
  public Expr row(List<Column> columns) {
    return columns.isEmpty() ? Expr.nullOf(row) : Composites.row(row, columns);
  }

  /**
   * Calls the function, which gives a row or NULL.
   *
   * @param tables the transition tables of the old rows and the new, if it may read them
   */
  public Expr call(
      Trigger.Event event, List<Column> before, List<Column> after, List<Column> tables) {
    List<Expr> arguments = new ArrayList<>(List.of(row(before), row(after)));
    List<@Nullable Object> facts = facts(event);
    for (int i = 0; i < FACTS.size(); i++) {
      arguments.add(new Expr.Constant(facts.get(i), FACTS.get(i).type()));
    }
    List<String> names = new ArrayList<>();
    if (definition.oldTable() != null) {
      names.add(definition.oldTable());
      arguments.add(tables.getFirst());
    }
    if (definition.newTable() != null) {
      names.add(definition.newTable());
      arguments.add(tables.getLast());
    }
    long id = Objects.requireNonNull(trigger.call()).function();
    if (!(context.names().byId(id) instanceof Routine function)) {
      throw SignatureError.NO_SUCH_SIGNATURE.error("function", definition.function() + "()");
    }
    return new Expr.RoutineCall(instance(function, row, names), arguments, row);
  }

  private List<@Nullable Object> facts(Trigger.Event event) {
    List<String> given = definition.arguments();
    return Arrays.asList(
        event.name(),
        trigger.name(),
        definition.timing().name().replace('_', ' '),
        definition.forEachRow() ? "ROW" : "STATEMENT",
        TypeIdentity.oidOfObject(relation.id()),
        relation.name(),
        relation.name(),
        context.names().byId(relation.parent()) instanceof Schema schema
            ? Relations.nameOf(schema)
            : "pg_temp",
        (long) given.size(),
        given.isEmpty() ? null : ShapedArray.from(0, given));
  }
}
