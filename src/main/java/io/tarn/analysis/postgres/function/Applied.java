package io.tarn.analysis.postgres.function;

import io.tarn.analysis.postgres.PostgresTypes;
import io.tarn.analysis.rules.Arguments;
import io.tarn.ir.error.TextError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call whose signature has been chosen.
 *
 * @param arguments one for each parameter in order, or several for a variadic one, converted to its
 *     type
 * @param result the declared type, or what it stands for if it is polymorphic
 * @param spread whether the last argument was marked VARIADIC, and so is the whole array
 * @param source the call as written; null for an operator, or for a call that another rule makes
 */
public record Applied(
    String name,
    List<Expr> arguments,
    Type result,
    boolean spread,
    PostgresTypes rules,
    @Nullable Arguments source) {
  public Expr get(int index) {
    return arguments.get(index);
  }

  public int count() {
    return arguments.size();
  }

  /** Calls an entry with all the arguments, and then any more. */
  public Expr to(ScalarFunction entry, Expr... more) {
    return new Expr.Call(
        entry, Stream.concat(arguments.stream(), Stream.of(more)).toList(), result);
  }

  /** Calls the entry of a set-returning function, which gives an array of the members. */
  public Expr members(ScalarFunction entry) {
    return new Expr.Call(entry, arguments, new Type.Array(result));
  }

  /** The argument that is marked VARIADIC. */
  public Expr variadicArray() {
    if (!(arguments.getLast().type() instanceof Type.Array)) {
      throw TextError.VARIADIC_NOT_ARRAY.error();
    }
    return arguments.getLast();
  }

  /** The call as written, which an aggregate or a window function always has. */
  public Arguments written() {
    return Objects.requireNonNull(source);
  }
}
