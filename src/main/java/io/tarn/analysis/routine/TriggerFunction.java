package io.tarn.analysis.routine;

import com.google.common.collect.Streams;
import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.TypeNames;
import io.tarn.analysis.Variables;
import io.tarn.analysis.block.Subprogram;
import io.tarn.analysis.ddl.standard.Relations;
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
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Binds a trigger's calls of its function. NEW, OLD, the TG_ variables and the transition tables
 * are the parameters of an instance of that function, so a call is like any other.
 */
public final class TriggerFunction implements TriggerCode {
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

  private final Type.Row row;

  /** For a change of the trigger's own table. */
  public TriggerFunction(Context caller, Trigger trigger) {
    this(caller, trigger, Objects.requireNonNull(caller.names().byId(trigger.table())));
  }

  /** For a change that names a relation, which may be a parent or a partition of the trigger's. */
  public TriggerFunction(Context caller, Trigger trigger, CatalogObject relation) {
    this.context = caller.inside(trigger, trigger.code().dialect(), Variables.NONE);
    this.trigger = trigger;
    this.definition = definition(trigger);

    this.row = TypeNames.rowOf(context, relation);
  }

  private static RoutineStatement.CreateTrigger definition(Trigger trigger) {
    return (RoutineStatement.CreateTrigger) Definitions.of(trigger, trigger.code());
  }

  public static boolean isTrigger(CatalogObject module) {
    return module instanceof Trigger
        || (module instanceof Routine routine
            && routine.header() != null
            && routine.program() == null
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

  @Override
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

  @Override
  public boolean readsTransitionTables() {
    return definition.oldTable() != null || definition.newTable() != null;
  }

  @Override
  public Expr row(List<Column> columns) {
    return columns.isEmpty() ? Expr.nullOf(row) : Composites.row(row, columns);
  }

  /** Gives something that is known of a relation, for the one in which a row lies. */
  @FunctionalInterface
  public interface Home {
    Expr fact(Function<CatalogObject, Object> fact, Type type);

    static Home of(CatalogObject relation) {
      return (fact, type) -> new Expr.Constant(fact.apply(relation), type);
    }
  }

  @Override
  public Expr call(Occasion occasion) {
    List<Column> tables = occasion.tables();
    List<Expr> arguments = new ArrayList<>(List.of(row(occasion.before()), row(occasion.after())));
    arguments.addAll(facts(occasion.event(), occasion.home()));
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

  /** In the order of {@link #FACTS}. */
  private List<Expr> facts(Trigger.Event event, Home home) {
    List<String> given = definition.arguments();
    Expr table = home.fact(CatalogObject::name, Type.NAME);
    return List.of(
        Expr.string(event.name()),
        new Expr.Constant(trigger.name(), Type.NAME),
        Expr.string(definition.timing().name().replace('_', ' ')),
        Expr.string(definition.forEachRow() ? "ROW" : "STATEMENT"),
        home.fact(each -> TypeIdentity.oidOfObject(each.id()), Type.ObjectId.OID),
        table,
        table,
        home.fact(
            each ->
                context.names().byId(each.parent()) instanceof Schema schema
                    ? Relations.nameOf(schema)
                    : "pg_temp",
            Type.NAME),
        Expr.integer(given.size()),
        new Expr.Constant(given.isEmpty() ? null : ShapedArray.from(0, given), TEXTS));
  }
}
