package io.tarn.analysis.tsql.system;

import io.tarn.analysis.Context;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.ProcedureError;
import io.tarn.ir.error.RoutineError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.SyntaxError;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.DefinitionCommand;
import io.tarn.ir.program.Target;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * sp_prepare and the procedures that use its handles. Arguments count by place, whatever they are
 * called.
 */
final class PreparedBatches {
  private static final String LAST_HANDLE = "last prepared batch";
  private static final int TEXT = 0;
  private static final int PARAMETERS = 1;

  /** Takes the text and its parameter list, and gives a new handle. */
  private static final SessionFunction KEEP =
      SessionFunction.of(
          "prepare_batch",
          (session, a) -> {
            Object handle = session.context().merge(LAST_HANDLE, 1L, (last, _) -> (Long) last + 1);
            session
                .context()
                .put(
                    key(handle),
                    List.of(Objects.toString(a[TEXT], ""), Objects.toString(a[PARAMETERS], "")));
            return handle;
          });

  /** Takes a handle, and which of the two texts is wanted. */
  private static final SessionFunction READ =
      SessionFunction.of(
          "prepared_batch",
          (session, a) ->
              known(session.context().get(key(a[0])), a[0])
                  .get(a[1] instanceof Long part ? part.intValue() : TEXT));

  private static final SessionFunction FORGET =
      SessionFunction.of(
          "unprepare_batch",
          (session, a) -> known(session.context().remove(key(a[0])), a[0]).get(TEXT));

  private final Context context;
  private final String procedure;
  private final List<Command.Argument> arguments;

  PreparedBatches(Context context, String procedure, List<Command.Argument> arguments) {
    this.context = context;
    this.procedure = procedure;
    this.arguments = arguments;
  }

  static boolean isOwn(String procedure) {
    return Set.of("sp_prepare", "sp_prepexec", "sp_execute", "sp_unprepare", "sp_cursorunprepare")
        .contains(procedure);
  }

  Command bind(@Nullable Target status) {
    return switch (procedure) {
      case "sp_prepare" ->
          new Command.Late(
              List.of(text(), parameters()),
              values -> context.defer(later -> inOrder(described(later, values), keep())));
      case "sp_prepexec" -> inOrder(keep(), run(text(), parameters(), 3, status));
      case "sp_execute" -> run(part(TEXT), part(PARAMETERS), 1, status);
      default -> new Command.Evaluate(FORGET.call(Type.STRING, handle()));
    };
  }

  private static Command inOrder(Command first, Command second) {
    return new DefinitionCommand.Each(List.of(Deferred.of(first), Deferred.of(second)));
  }

  /** The first result set's columns, with no rows, where they can be known in advance. */
  private static Command described(Context later, List<Expr.Constant> values) {
    try {
      List<Column> columns =
          FirstResult.columns(
                  later,
                  Objects.toString(values.get(TEXT).value(), ""),
                  (String) values.get(PARAMETERS).value())
              .stream()
              .map(column -> Column.fresh(column.name(), column.type()))
              .toList();
      return columns.isEmpty()
          ? Command.NOTHING
          : new Command.Query(new Plan.Values(columns, List.of()));
    } catch (SqlException e) {
      if (e.condition() instanceof SyntaxError) {
        throw e;
      }
      return Command.NOTHING;
    }
  }

  private Command keep() {
    Expr handle = KEEP.call(Type.Int.INT32, text(), parameters());
    return arguments.getFirst().variable() instanceof Target target
        ? new Command.Assign(target.slot(), target.conversion().apply(handle), false)
        : new Command.Evaluate(handle);
  }

  private Command run(Expr text, Expr parameters, int firstValue, @Nullable Target status) {
    return new Command.Call(
        new Command.Text(Dialect.TSQL, text, parameters),
        arguments.subList(firstValue, arguments.size()),
        status,
        List.of());
  }

  private Expr part(int which) {
    return READ.call(Type.STRING, handle(), Expr.integer(which));
  }

  private Expr handle() {
    return argument(0, "@handle", Type.Int.INT32);
  }

  private Expr parameters() {
    return argument(1, "@params", Type.STRING);
  }

  private Expr text() {
    return argument(2, "@stmt", Type.STRING);
  }

  private Expr argument(int index, String name, Type type) {
    if (index < arguments.size() && arguments.get(index).value() instanceof Expr value) {
      return context.rules().convert(value, type, TypeRules.Conversion.ASSIGN);
    }
    throw RoutineError.MISSING_ARGUMENT.error(procedure, name);
  }

  private static String key(@Nullable Object handle) {
    return "prepared batch " + handle;
  }

  private static List<?> known(@Nullable Object texts, @Nullable Object handle) {
    if (texts instanceof List<?> found) {
      return found;
    }
    throw ProcedureError.UNKNOWN_HANDLE.error(Objects.toString(handle, "0"));
  }
}
