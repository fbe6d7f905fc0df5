package io.tarn.runtime;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.RoutineError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.Suggestion;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.Program;
import io.tarn.ir.result.Rows;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A call of a procedure or of dynamic SQL: matches its arguments with the parameters, and hands
 * back the outputs.
 */
final class CallSite {
  private static final int LEAST_SEVERE_ERROR = 11;

  private final Command.Call call;
  private final List<@Nullable Evaluation> values = new ArrayList<>();
  private final List<@Nullable Receiver> outputs = new ArrayList<>();
  private final @Nullable Receiver status;
  private final List<Receiver> into;
  private final UnaryOperator<Frame> frames;
  private final @Nullable RoutineSettings settings;

  CallSite(Command.Call call) {
    this.call = call;
    for (Command.Argument argument : call.arguments()) {
      values.add(argument.value() == null ? null : Actions.compile(argument.value()));
      outputs.add(argument.variable() == null ? null : new Receiver(argument.variable()));
    }
    this.status = call.status() == null ? null : new Receiver(call.status());
    this.into = Receiver.of(call.into());
    this.settings =
        call.callee() instanceof Command.Stored(Routine routine)
            ? RoutineSettings.of(routine)
            : null;
    this.frames =
        switch (call.callee()) {
          case Command.Stored(Routine routine) ->
              caller ->
                  new Frame(
                      caller.connection(),
                      caller.connection().routines().of(routine, caller),
                      caller,
                      routine);
          case Command.Compiled(Deferred<Program> program) -> {
            Site<Program, Executable> site = Routines.site(program);
            yield caller -> new Frame(caller.connection(), site.resolve(caller), caller, null);
          }
          case Command.Dynamic dynamic -> {
            Evaluation text = Actions.compile(dynamic.text());
            yield caller ->
                caller
                    .connection()
                    .routines()
                    .frame(dynamic, Objects.toString(text.evaluate(caller), ""), caller);
          }
          case Command.Text(Dialect dialect, Expr text, Expr parameters) ->
              dynamic(dialect, Actions.compile(text), Actions.compile(parameters));
        };
  }

  private static UnaryOperator<Frame> dynamic(
      Dialect dialect, Evaluation text, Evaluation parameters) {
    return caller ->
        caller
            .connection()
            .routines()
            .frame(
                dialect,
                Objects.toString(text.evaluate(caller), ""),
                Objects.toString(parameters.evaluate(caller), ""),
                caller);
  }

  /** Leaves the row count and the last error as the callee's last statement did. */
  boolean run(Frame caller) {

    Connection connection = caller.connection();
    Frame callee = frameOfCallee(caller);
    int[] arguments = match(callee.program().parameters());
    pass(caller, callee, arguments);
    connection.outcome().succeeded();
    if (caller.caller() == null && !callee.program().policy().runsInTransaction()) {
      connection.blocks().stepAside();
    }
    int depth = connection.transactionDepth();
    Runnable body =
        () ->
            withSettings(
                caller, () -> Invocation.run(callee, _ -> collect(caller, callee, arguments)));
    if (into.isEmpty()) {
      body.run();
    } else {
      intoVariables(caller, body);
    }
    if (caller.caller() == null) {
      connection
          .results()
          .returned(
              (int)
                  (callee.variable(callee.program().result()) instanceof Long code
                      ? code
                      : impliedStatus(callee)));
    }
    if (depth != connection.transactionDepth()
        && callee.program().policy().scopesState()
        && !connection.settings().isOn(Setting.IMPLICIT_TRANSACTIONS)) {
      throw RoutineError.TRANSACTION_COUNT_CHANGED
          .error(depth, connection.transactionDepth())
          .inRoutine(name());
    }
    return true;
  }

  private Frame withSettings(Frame caller, Supplier<Frame> work) {
    if (call.callee() instanceof Command.Dynamic(_, _, _, Schema home)
        && home != null
        && !caller.connection().isIn(home)) {
      Schema outer = caller.connection().schema();
      caller.connection().use(home);
      try {
        return work.get();
      } finally {
        caller.connection().use(outer);
      }
    }
    return settings == null ? work.get() : settings.around(caller, work);
  }

  /** An error in the callee's text is the callee's, so a handler of the caller sees it. */
  private Frame frameOfCallee(Frame caller) {
    try {
      return withSettings(caller, () -> frames.apply(caller));
    } catch (SqlException e) {
      throw caller.connection().outcome().escape(e);
    }
  }

  /** Returns, for each parameter, the index of its argument or -1. */
  private int[] match(List<Program.Parameter> parameters) {
    int[] matched = new int[parameters.size()];
    Arrays.fill(matched, -1);
    if (call.arguments().size() > parameters.size()) {
      throw RoutineError.TOO_MANY_ARGUMENTS.error(name());
    }
    for (int i = 0; i < call.arguments().size(); i++) {
      Command.Argument argument = call.arguments().get(i);
      int parameter = argument.name() == null ? i : indexOf(parameters, argument.name());
      if (matched[parameter] >= 0) {
        throw RoutineError.REPEATED_ARGUMENT.error(parameters.get(parameter).name());
      }
      if (argument.wantsOutput() && !parameters.get(parameter).isOutput()) {
        throw RoutineError.NOT_AN_OUTPUT.error(parameters.get(parameter).name());
      }
      matched[parameter] = i;
    }
    return matched;
  }

  private int indexOf(List<Program.Parameter> parameters, String parameter) {
    for (int i = 0; i < parameters.size(); i++) {
      String name = parameters.get(i).name();
      // T-SQL writes its sign before the name of any dialect's parameter.
      if (name.equalsIgnoreCase(parameter) || ("@" + name).equalsIgnoreCase(parameter)) {
        return i;
      }
    }
    throw RoutineError.UNKNOWN_PARAMETER
        .error(parameter, name())
        .withHint(
            Suggestion.didYouMean(
                parameter, parameters.stream().map(Program.Parameter::name).toList()));
  }

  private void pass(Frame caller, Frame callee, int[] arguments) {
    for (int i = 0; i < arguments.length; i++) {
      Program.Parameter parameter = callee.program().parameters().get(i);
      Expr given = arguments[i] < 0 ? null : call.arguments().get(arguments[i]).value();
      if (given != null) {
        callee
            .executable()
            .parameter(i)
            .set(
                callee,
                Objects.requireNonNull(values.get(arguments[i])).evaluate(caller),
                given.type());
      } else if (parameter.fallback() != null) {
        Expr fallback = parameter.fallback().bind(callee).value();
        callee.set(
            parameter.target().slot(), Actions.compile(fallback).evaluate(callee), fallback.type());
      } else {
        throw (call.callee() instanceof Command.Stored
                ? RoutineError.MISSING_ARGUMENT
                : RoutineError.MISSING_QUERY_ARGUMENT)
            .error(name(), parameter.name());
      }
    }
  }

  private Frame collect(Frame caller, Frame callee, int[] arguments) {
    Program program = callee.program();
    for (int i = 0; i < arguments.length; i++) {
      Program.Parameter parameter = program.parameters().get(i);
      if (parameter.isOutput()) {
        handBack(
            caller,
            callee,
            parameter.target().slot(),
            arguments[i] < 0 ? null : outputs.get(arguments[i]));
      }
    }
    if (call.answers()) {
      answer(callee);
    }
    if (status != null) {
      Object returned = callee.variable(program.result());
      status.set(
          caller,
          returned == null && !callee.isFunction() ? (Object) impliedStatus(callee) : returned,
          callee.typeOf(program.result()));
    }
    return callee;
  }

  /**
   * A cursor variable's rows are a result set, unless the caller has a variable of that kind for
   * it.
   */
  private static void handBack(Frame caller, Frame callee, int slot, @Nullable Receiver output) {
    if (callee.variable(slot) instanceof Cursor cursor) {
      boolean isTaken = output != null && caller.program().dialect() == callee.program().dialect();
      if (cursor.followsVariables() && !isTaken) {
        CursorActions.send(callee, slot);
        return;
      } else if (cursor.followsVariables()) {
        cursor.passOn(callee, caller);
      } else if (output != null) {
        cursor.handTo(caller);
      }
    }
    if (output != null) {
      output.set(caller, callee.variable(slot), callee.typeOf(slot));
    }
  }

  private static void answer(Frame callee) {
    List<Column> columns = new ArrayList<>();
    List<@Nullable Object> row = new ArrayList<>();
    for (Program.Parameter parameter : callee.program().parameters()) {
      int slot = parameter.target().slot();
      if (parameter.isOutput() && !(callee.variable(slot) instanceof Cursor)) {
        Type type = callee.typeOf(slot);
        columns.add(
            Column.fresh(
                parameter.name().substring(parameter.name().startsWith("@") ? 1 : 0),
                type == Type.Simple.DYNAMIC || type == Type.Simple.NULL ? Type.STRING : type));
        row.add(callee.variable(slot));
      }
    }
    if (!columns.isEmpty()) {
      callee
          .connection()
          .results()
          .resultSet(columns, Rows.of(List.<@Nullable Object[]>of(row.toArray())), 0);
    }
  }

  /** A procedure that met an error and returns no value returns 10 less the error's severity. */
  private static long impliedStatus(Frame callee) {
    return callee.worstSeverity() < LEAST_SEVERE_ERROR
        ? 0
        : LEAST_SEVERE_ERROR - 1L - callee.worstSeverity();
  }

  private void intoVariables(Frame caller, Runnable body) {
    boolean[] found = {false};
    caller
        .connection()
        .results()
        .capturing(
            (columns, rows) -> {
              if (!found[0] && rows.next()) {
                found[0] = true;
                Cursor.deliver(caller, into, columns, rows.row(columns.size()));
              }
            },
            body);
    caller.connection().outcome().counted(found[0] ? 1 : 0);
  }

  private String name() {
    return call.callee() instanceof Command.Stored stored
        ? stored.routine().name()
        : Routines.DYNAMIC;
  }
}
