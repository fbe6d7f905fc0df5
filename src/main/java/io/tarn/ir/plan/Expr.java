package io.tarn.ir.plan;

import io.tarn.ir.error.Condition;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A scalar expression. Nothing in it is implicit: operands that meet have one Java class and one
 * engine type, each branch has the type of the whole, and text is compared through its collation's
 * key. {@link Variable}, {@link SessionCall} and {@link RoutineCall} are replaced by the runtime,
 * and never reach an engine.
 */
public sealed interface Expr
    permits Column,
        Expr.Constant,
        Expr.Variable,
        Expr.Field,
        Expr.Each,
        Expr.Let,
        Expr.Call,
        Expr.SessionCall,
        Expr.RoutineCall,
        Expr.Case,
        Expr.Coalesce,
        Expr.Fail,
        Expr.Subquery,
        Expr.Aggregate,
        Expr.Window,
        Expr.Test {
  Constant TRUE = new Constant(true, Type.Simple.BOOLEAN);
  Constant FALSE = new Constant(false, Type.Simple.BOOLEAN);

  Type type();

  static Constant nullOf(Type type) {
    return new Constant(null, type);
  }

  static Constant integer(long value) {
    return new Constant(value, Type.Int.INT32.holds(value) ? Type.Int.INT32 : Type.Int.INT64);
  }

  static Constant bigint(long value) {
    return new Constant(value, Type.Int.INT64);
  }

  static Constant string(String value) {
    return new Constant(value, Type.STRING);
  }

  static Expr and(List<Expr> conditions) {
    return conditions.isEmpty()
        ? TRUE
        : conditions.size() == 1 ? conditions.getFirst() : new And(conditions);
  }

  static Expr or(List<Expr> conditions) {
    return conditions.isEmpty()
        ? FALSE
        : conditions.size() == 1 ? conditions.getFirst() : new Or(conditions);
  }

  static Expr choose(Expr condition, Expr then, Expr otherwise) {
    return new Case(List.of(new When(condition, then)), otherwise, then.type());
  }

  /** A value known before the statement runs. */
  record Constant(@Nullable Object value, Type type) implements Expr {
    @Override
    public boolean equals(Object other) {
      return other instanceof Constant that
          && type.equals(that.type)
          && Objects.deepEquals(value, that.value)
          && (!(value instanceof List<?>)
              || Objects.equals(Values.hashKey(value), Values.hashKey(that.value)));
    }

    @Override
    public int hashCode() {
      return Objects.hash(Values.hashKey(value), type);
    }
  }

  /** A slot of the running program's frame. */
  record Variable(int slot, Type type) implements Expr {}

  /** A field of a row value. */
  record Field(Expr row, int index, Type type) implements Expr {}

  /**
   * An array of the same shape as another, with the body's value for each element; NULL if that
   * array is NULL.
   *
   * @param operands the array, then any other values that the body uses
   * @param body holds no query, and reads no column or variable but its {@link #parameters}
   */
  record Each(List<Expr> operands, Expr body) implements Expr {
    public static Expr of(List<Expr> operands, Function<List<Column>, Expr> body) {
      List<Column> parameters = parametersFor(operands);
      Expr value = body.apply(parameters);
      return value.equals(parameters.getFirst()) ? operands.getFirst() : new Each(operands, value);
    }

    public static Expr of(Expr array, UnaryOperator<Expr> body) {
      return of(List.of(array), parameters -> body.apply(parameters.getFirst()));
    }

    /**
     * The element, then the other operands. They are numbered alike in every body, so equal bodies
     * are equal.
     */
    public List<Column> parameters() {
      return parametersFor(operands);
    }

    private static List<Column> parametersFor(List<Expr> operands) {
      Type element = ((Type.Array) operands.getFirst().type()).element();
      return IntStream.range(0, operands.size())
          .mapToObj(i -> new Column(-1L - i, "", i == 0 ? element : operands.get(i).type()))
          .toList();
    }

    @Override
    public Type type() {
      return new Type.Array(body.type());
    }
  }

  /**
   * Computes a value once, for a body that reads it as a column.
   *
   * @param body holds no query
   */
  record Let(Column name, Expr value, Expr body) implements Expr {
    private static final long FIRST_ID = Integer.MIN_VALUE;

    /** A value with more parts is not repeated, lest nested repeats double it again and again. */
    private static final int MOST_REPEATED = 200;

    /** The body over a value, which is repeated if that does no harm or cannot be helped. */
    public static Expr of(Expr value, UnaryOperator<Expr> body) {
      return Contents.of(value).mayHaveEffects() ? named(value, body) : ofLarge(value, body);
    }

    /** The same for several values, which are computed in their order. */
    public static Expr ofAll(List<Expr> values, Function<List<Expr>, Expr> body) {
      return from(0, values, body);
    }

    private static Expr from(int first, List<Expr> values, Function<List<Expr>, Expr> body) {
      for (int i = first; i < values.size(); i++) {
        int place = i;
        if (Contents.of(values.get(i)).mayHaveEffects()) {
          return named(
              values.get(i),
              name -> {
                List<Expr> rest = new ArrayList<>(values);
                rest.set(place, name);
                return from(place + 1, rest, body);
              });
        }
      }
      return body.apply(values);
    }

    /** The same for a body that by its definition computes the value at each use. */
    public static Expr ofLarge(Expr value, UnaryOperator<Expr> body) {
      return Contents.of(value).exprs().count() > MOST_REPEATED
          ? named(value, body)
          : body.apply(value);
    }

    private static Expr named(Expr value, UnaryOperator<Expr> body) {
      Column standIn = Column.fresh("", value.type());
      Expr written = body.apply(standIn);
      Contents contents = Contents.of(written);
      if (contents.plans().findAny().isPresent()) {
        return Rewriter.substituting(Map.of(standIn, value)).expr(written);
      }
      // The name depends only on the body, so that equal expressions are equal.
      Column name =
          new Column(
              FIRST_ID - contents.exprs().filter(Let.class::isInstance).count(), "", value.type());
      return new Let(name, value, Rewriter.substituting(Map.of(standIn, name)).expr(written));
    }

    @Override
    public Type type() {
      return body.type();
    }
  }

  /** A call of a registry entry. Arithmetic and casts are calls too. */
  record Call(ScalarFunction function, List<Expr> arguments, Type type) implements Expr {}

  /** A function whose answer depends on the connection or the catalog. */
  record SessionCall(SessionFunction function, List<Expr> arguments, Type type) implements Expr {}

  /** A user's scalar function, with an argument for each parameter. */
  record RoutineCall(Routine routine, List<Expr> arguments, Type type) implements Expr {}

  /** Evaluates only the branch that it chooses. */
  record Case(List<When> branches, Expr otherwise, Type type) implements Expr {}

  /** A branch of a {@link Case}. */
  record When(Expr condition, Expr result) {}

  /** The first operand that is not NULL; the rest are not evaluated. */
  record Coalesce(List<Expr> operands, Type type) implements Expr {}

  /** Raises an error when it is evaluated. The arguments are text; NULL reads as "NULL". */
  record Fail(Condition condition, List<Expr> arguments, Type type) implements Expr {}

  /** The value of a one-column query: NULL for no row, and MANY_ROWS for more than one. */
  record Subquery(Plan query, Type type) implements Expr {}

  /**
   * Stands only as the whole value of an aggregate in {@link Plan.Aggregate}, or in a {@link
   * Window}.
   *
   * @param order the order of the inputs, for the functions that depend on it
   * @param filter which rows count
   */
  record Aggregate(
      AggregateFunction function,
      List<Expr> arguments,
      boolean distinct,
      List<SortKey> order,
      @Nullable Expr filter,
      Type type)
      implements Expr {
    public static Aggregate of(AggregateFunction function, Type type, Expr... arguments) {
      return new Aggregate(function, List.of(arguments), false, List.of(), null, type);
    }

    /** The same aggregate of only the rows that pass one more test. */
    public Aggregate filtered(Expr condition) {
      return new Aggregate(
          function,
          arguments,
          distinct,
          order,
          filter == null ? condition : new And(List.of(condition, filter)),
          type);
    }
  }

  /** Stands only as a whole value in {@link Plan.Window}. A null frame is SQL's default. */
  record Window(
      Aggregate call, List<Expr> partition, List<SortKey> order, @Nullable WindowFrame frame)
      implements Expr {
    @Override
    public Type type() {
      return call.type();
    }
  }

  /** An expression of SQL's three-valued logic. */
  sealed interface Test extends Expr {
    @Override
    default Type type() {
      return Type.Simple.BOOLEAN;
    }
  }

  record Compare(Comparison operator, Expr left, Expr right) implements Test {}

  record And(List<Expr> operands) implements Test {}

  record Or(List<Expr> operands) implements Test {}

  record Not(Expr operand) implements Test {}

  record IsNull(Expr operand) implements Test {}

  record InList(Expr value, List<Expr> candidates) implements Test {}

  record Exists(Plan query) implements Test {}

  /** {@code value operator ANY (query)}; IN is its EQUAL form, and ALL its negation. */
  record AnyRow(Comparison operator, Expr value, Plan query) implements Test {}
}
