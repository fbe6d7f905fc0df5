package io.tarn.runtime;

import io.tarn.ir.function.Body;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.TableFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.type.Type;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lets one statement's engine threads call users' functions and functions of the connection, one at
 * a time. The engine may call them on more rows than a result needs, so they may change no table.
 */
final class Callbacks {
  private static final int MOST_REMEMBERED = 100_000;

  private final Frame frame;
  private boolean used;

  Callbacks(Frame frame) {
    this.frame = frame;
  }

  boolean isUsed() {
    return used;
  }

  /** Returns what an engine can evaluate in the place of a call that needs the connection. */
  Expr replace(Expr expr) {
    return switch (expr) {
      case Expr.SessionCall(var function, var arguments, var type) ->
          scalar(
              function.name(),
              arguments,
              type,
              values -> {
                if (function.isVolatile()) {
                  frame.connection().outcome().usedVolatile();
                }
                return function.body().apply(frame.session(), values);
              });
      case Expr.RoutineCall(var routine, var arguments, var type) ->
          hastened(
              routine,
              arguments,
              scalar(
                  routine.name(),
                  arguments,
                  type,
                  values -> frame.call(routine, arguments, values)));
      case Expr.Each(var operands, var body) ->
          new Expr.Each(
              operands,
              new Rewriter() {
                @Override
                public Expr expr(Expr part) {
                  return replace(super.expr(part));
                }
              }.expr(body));
      default -> expr;
    };
  }

  private Expr.Call scalar(
      String name,
      List<Expr> arguments,
      Type type,
      Function<@Nullable Object[], @Nullable Object> body) {
    Function<@Nullable Object[], @Nullable Object> guarded = guarded(arguments, body);
    ScalarFunction function = ScalarFunction.of(name, guarded::apply).acceptingNulls();
    List<Expr> varying = varying(arguments);
    return new Expr.Call(varying.isEmpty() ? function.asVolatile() : function, varying, type);
  }

  /**
   * Once a function is compiled, and for as long as it only computes, threads need not take turns.
   */
  private Expr hastened(Routine routine, List<Expr> arguments, Expr.Call inTurn) {
    if (inTurn.function().isVolatile()) {
      return inTurn;
    }
    Shortcut shortcut = frame.connection().routines().of(routine, frame).shortcut();
    Body slowly = inTurn.function().java().bodyFor(inTurn);
    Body body =
        given -> {
          @Nullable Object[] result =
              shortcut.attemptOnAnyThread(frame, withConstants(arguments, given));
          return result == null ? slowly.apply(given) : result[0];
        };
    return new Expr.Call(
        ScalarFunction.of(routine.name(), body).acceptingNulls(),
        inTurn.arguments(),
        inTurn.type());
  }

  Plan table(List<Expr> arguments, List<Column> columns, TableFunction.RowsBody body) {
    Function<@Nullable Object[], List<@Nullable Object[]>> guarded =
        guarded(arguments, body::apply);
    return new Plan.TableCall(
        new TableFunction("callback", _ -> guarded::apply, _ -> null), varying(arguments), columns);
  }

  /** Constants stay on this side, since an engine has no type for some, such as a table. */
  private static List<Expr> varying(List<Expr> arguments) {
    return arguments.stream().filter(argument -> !(argument instanceof Expr.Constant)).toList();
  }

  private <T extends @Nullable Object> Function<@Nullable Object[], T> guarded(
      List<Expr> arguments, Function<@Nullable Object[], T> body) {
    used = true;
    Map<List<@Nullable Object>, T> remembered = new HashMap<>();
    return given -> {
      synchronized (this) {
        List<@Nullable Object> key = Arrays.asList(given.clone());
        if (remembered.containsKey(key)) {
          return remembered.get(key);
        }
        Connection connection = frame.connection();
        long volatileUses = connection.outcome().volatileUses();

        T result =
            connection
                .transactions()
                .withoutWrites(() -> body.apply(withConstants(arguments, given)));
        if (connection.outcome().volatileUses() == volatileUses
            && remembered.size() < MOST_REMEMBERED) {
          remembered.put(key, result);
        }
        return result;
      }
    };
  }

  private static @Nullable Object[] withConstants(List<Expr> arguments, @Nullable Object[] given) {
    @Nullable Object[] all = new Object[arguments.size()];
    int next = 0;
    for (int i = 0; i < all.length; i++) {
      all[i] =
          arguments.get(i) instanceof Expr.Constant constant ? constant.value() : given[next++];
    }
    return all;
  }
}
