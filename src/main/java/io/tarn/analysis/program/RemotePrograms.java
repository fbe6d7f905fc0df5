package io.tarn.analysis.program;

import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.Language;
import io.tarn.analysis.TypeNames;
import io.tarn.analysis.Variables;
import io.tarn.analysis.dml.BulkLoads;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.ChangeError;
import io.tarn.ir.error.ClientError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.Program;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.session.CallArgument;
import io.tarn.ir.type.Type;
import io.tarn.syntax.Parser;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The programs for what a client asks without writing SQL. */
public final class RemotePrograms {
  /** Where their own errors are said to lie. */
  public static final Source SOURCE = new Source("remote call", "");

  private static final Position START = SOURCE.at(0);
  private static final String RESULT = "@result";
  private static final SessionFunction SUCCEEDED =
      SessionFunction.ofOutcome("succeeded", (session, _) -> session.lastError() == null);

  private final Context context;
  private final Declarations declarations = new Declarations();
  private final Assembly code;
  private final Assembly.Label exit = new Assembly.Label();

  private RemotePrograms(Context context) {
    this.context = context;
    this.code = new Assembly(context, declarations);
  }

  private static Deferred<Program> of(Dialect dialect, Function<RemotePrograms, Program> compiler) {
    return Context.defer(
        Language.of(dialect),
        Variables.NONE,
        null,
        context -> compiler.apply(new RemotePrograms(context)));
  }

  /** A call, whose first slots are its arguments. The program's result is the routine's. */
  public static Deferred<Program> call(
      Dialect dialect, String routine, List<CallArgument> arguments) {
    Name name = new Name(Parser.name(dialect, routine).parts(), START);
    return of(dialect, program -> program.compileCall(name, arguments));
  }

  public static Deferred<Program> running(Dialect dialect, Deferred<Command> command) {
    return of(dialect, program -> program.compile(later -> command.bind(later.uncached()).value()));
  }

  public static Deferred<Program> transact(
      Dialect dialect, Command.Transact.Action action, String name) {
    return running(dialect, Deferred.of(new Command.Transact(action, Expr.string(name), true)));
  }

  public static Deferred<Program> configure(Dialect dialect, String option, String text) {
    Expression value = new Expression.Literal(Expression.Literal.Kind.STRING, text, START);
    return statement(dialect, new Control.SetOptions(List.of(option), value, START));
  }

  public static Deferred<Program> use(Dialect dialect, String database) {
    return statement(dialect, new Control.Use(database, START));
  }

  private static Deferred<Program> statement(Dialect dialect, Statement statement) {
    return of(dialect, program -> program.compile(later -> Statements.bind(later, statement)));
  }

  private Program compile(Function<Context, Command> binder) {
    code.runAlways(START, binder);
    return code.finish(List.of(), declarations.unnamed(Type.Int.INT32));
  }

  private Program compileCall(Name routine, List<CallArgument> arguments) {
    for (int i = 0; i < arguments.size(); i++) {
      Type type =
          arguments.get(i).passing() instanceof CallArgument.Single single
              ? single.type()
              : Type.Simple.DYNAMIC;
      declarations.declare("@" + i, type, Variables.Slot.Kind.VALUE, false);
    }
    int result =
        declarations.declare(RESULT, Type.Simple.DYNAMIC, Variables.Slot.Kind.VALUE, false).index();
    code.heedSuspension(Body.BATCH);
    List<Control.Call.Argument> written = new ArrayList<>();
    for (CallArgument argument : arguments) {
      int index = written.size();
      Expression value =
          switch (argument.passing()) {
            case CallArgument.Omitted _ -> new Expression.Default(START);
            case CallArgument.Single _ -> new Expression.Variable("@" + index, START);
            case CallArgument.Tabular table ->
                filled(index, table, typeOf(table, routine, argument.name(), index));
          };
      written.add(
          new Control.Call.Argument(
              argument.name().isEmpty() ? null : argument.name(),
              value,
              argument.passing() instanceof CallArgument.Single single && single.isOutput(),
              START));
    }
    Control.Call call =
        new Control.Call(new Expression.Reference(routine, START), written, RESULT, START);
    code.run(START, later -> Calls.call(later, call));
    code.place(exit);
    return code.finish(List.of(), result);
  }

  /** Declares a table variable, and fills it from the list of rows in an argument's slot. */
  private Expression filled(int index, CallArgument.Tabular given, @Nullable TypeName type) {
    if (type == null
        || !(TypeNames.userType(context, type) instanceof UserType named)
        || !(Definitions.of(named, named.code()) instanceof Ddl.CreateTableType definition)) {
      throw ClientError.NOT_A_TABLE_TYPE.error(index + 1);
    }
    Declaring declaring = new Declaring(context, declarations, code);
    Variables.Slot slot = declaring.table("@table" + index, definition.definition(), START);
    declaring.createTables();
    code.run(START, later -> fill(later, slot.index(), index, given));
    // If the rows do not fit, the call must not go on without them.
    code.unless(START, _ -> SUCCEEDED.call(Type.Simple.BOOLEAN), exit, exit);
    return new Expression.Variable(slot.name(), START);
  }

  @SuppressWarnings("unchecked")
  private static Command fill(Context context, int slot, int source, CallArgument.Tabular given) {
    Table table = Objects.requireNonNull(context.observe(frame -> frame.tableIn(slot)));
    if (given.places().stream().anyMatch(place -> place >= table.columns().size())) {
      throw ChangeError.WIDTH_DIFFERS_FROM_TABLE.error(
          table.columns().size(), given.places().size());
    }
    Plan rows =
        new Plan.SessionScan(
            (_, values) -> (List<@Nullable Object[]>) Objects.requireNonNull(values[0]),
            List.of(new Expr.Variable(source, Type.Simple.DYNAMIC)),
            given.types().stream().map(type -> Column.fresh("", type)).toList());
    List<TableColumn> columns = given.places().stream().map(table.columns()::get).toList();
    return BulkLoads.insert(
        context, table, rows, BulkLoads.byPosition(context, columns, rows), true, false);
  }

  private @Nullable TypeName typeOf(
      CallArgument.Tabular table, Name routine, String name, int index) {
    if (!table.typeName().isEmpty()) {
      Name type = new Name(table.typeName(), START);
      return new TypeName(
          type.qualifier(), type.last().toLowerCase(Locale.ROOT), List.of(), List.of(), START);
    }
    if (!(context.names().callee(routine) instanceof Routine stored
        && Definitions.of(stored, stored.code()) instanceof Ddl.CreateProcedure procedure)) {
      return null;
    }
    List<ParameterDefinition> parameters = procedure.parameters();
    return IntStream.range(0, parameters.size())
        .filter(i -> name.isEmpty() ? i == index : parameters.get(i).name().equalsIgnoreCase(name))
        .mapToObj(parameters::get)
        .findFirst()
        .map(ParameterDefinition::type)
        .orElse(null);
  }
}
