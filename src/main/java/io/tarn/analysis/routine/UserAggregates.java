package io.tarn.analysis.routine;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.tarn.analysis.Context;
import io.tarn.analysis.Variables;
import io.tarn.analysis.block.AggregateBodies;
import io.tarn.analysis.postgres.Overloads;
import io.tarn.analysis.postgres.PostgresTypes;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.BlockError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.SignatureError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Program;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutineHeader;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Ordering;
import io.tarn.syntax.tree.RoutineStatement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The aggregates that CREATE AGGREGATE makes. A query collects each group's inputs, and a routine
 * then takes them through the aggregate's functions.
 */
final class UserAggregates implements AggregateBodies.Parts {
  /** The built-in functions of a state and an input that take NULLs. */
  private static final Set<String> NOT_STRICT =
      Set.of("array_append", "array_cat", "array_prepend", "array_remove", "array_to_string");

  private final RoutineStatement.Fold written;
  private final RoutineHeader.Fold fold;
  private final List<Type> inputs;

  private UserAggregates(
      RoutineStatement.Fold written, RoutineHeader.Fold fold, List<Type> inputs) {
    this.written = written;
    this.fold = fold;
    this.inputs = inputs;
  }

  /** Finds the functions of a new aggregate, whose header has its state's type for a result. */
  static RoutineHeader define(
      Context context, RoutineHeader header, RoutineStatement.Fold written) {
    if (header.inputs().isEmpty() || !header.outputs().isEmpty()) {
      throw Headers.bad("an aggregate must have inputs, and cannot have output arguments");
    } else if (header.inputs().getLast().mode() == RoutineHeader.Mode.VARIADIC) {
      throw GeneralError.UNSUPPORTED.error("a user's aggregate with VARIADIC");
    }
    Type state = sample(header.result());
    List<Type> inputs = header.inputs().stream().map(input -> sample(input.type())).toList();
    List<Expr> all = placeholders(state, inputs);
    Routine finish =
        written.finish() == null
            ? null
            : find(
                context, written.finish(), written.finishTakesInputs() ? all : all.subList(0, 1));
    Routine step = find(context, written.step(), all);
    RoutineHeader.Fold fold =
        new RoutineHeader.Fold(
            state, step == null ? 0 : step.id(), finish == null ? 0 : finish.id());
    UserAggregates parts = new UserAggregates(written, fold, inputs);
    parts.requireSound(context);
    if (state.equals(header.result())) {
      parts.initial(context);
    }
    Type result = parts.finish(context, all.getFirst()).type();
    return header
        .with(fold.withState(header.result()))
        .with(header.parameters(), declared(header, finish, state, result));
  }

  /**
   * The result's type in the catalog, from the one that it has for the sample. Each call finds its
   * own.
   */
  private static Type declared(
      RoutineHeader header, @Nullable Routine finish, Type state, Type result) {
    if (!Headers.isPolymorphic(header.result())
        || (finish != null && !Headers.isPolymorphic(Namesakes.header(finish).result()))) {
      return TypeIdentity.unmodified(result);
    } else if (result.equals(state)) {
      return header.result();
    }
    boolean isArray = result instanceof Type.Array;
    return Headers.COMMON.contains(header.result())
        ? (isArray ? Type.Pseudo.COMPATIBLE_ARRAY : Type.Pseudo.COMPATIBLE)
        : (isArray ? Type.Pseudo.ARRAY : Type.Pseudo.ELEMENT);
  }

  /** A polymorphic aggregate is checked as an aggregate of integers. */
  private static Type sample(Type type) {
    return type == Type.Pseudo.ARRAY || type == Type.Pseudo.COMPATIBLE_ARRAY
        ? new Type.Array(Type.Int.INT32)
        : Headers.isPolymorphic(type) ? Type.Int.INT32 : type;
  }

  private static List<Expr> placeholders(Type state, List<Type> inputs) {
    return Streams.mapWithIndex(
            Stream.concat(Stream.of(state), inputs.stream()),
            (type, place) -> (Expr) Column.fresh("$" + place, type))
        .toList();
  }

  /** The user's function, as it is in the catalog; null if it must be a built-in one. */
  private static @Nullable Routine find(Context context, Name name, List<Expr> arguments) {
    return Resolution.ofValues(context, Namesakes.of(context, name), name, arguments)
            instanceof Resolution found
        ? (Routine) context.names().byId(found.routine().id())
        : null;
  }

  private void requireSound(Context context) {
    int state = TypeIdentity.oid(fold.state());
    Expr next = call(context, fold.step(), written.step(), placeholders(fold.state(), inputs));
    if (TypeIdentity.oid(next.type()) != state) {
      throw BlockError.MISMATCH.error(
          "return type of transition function %s is not %s"
              .formatted(written.step(), TypeIdentity.name(fold.state())));
    } else if (written.initial() == null
        && isStrict(context)
        && TypeIdentity.oid(inputs.getFirst()) != state
        && !(inputs.getFirst() instanceof Type.Text && fold.state() instanceof Type.Text)) {
      throw Headers.bad(
          "must not omit initial value when transition function is strict and transition type is"
              + " not compatible with input type");
    }
  }

  private static Expr call(Context context, long function, Name name, List<Expr> arguments) {
    if (!(context.names().byId(function) instanceof Routine routine)) {
      return ((PostgresTypes) context.rules()).call(name.last(), arguments.toArray(Expr[]::new));
    } else if (routine.kind() != Routine.Kind.SCALAR_FUNCTION) {
      throw BlockError.MISMATCH.error("function " + Namesakes.title(routine) + " returns a set");
    }
    Resolution found = Resolution.ofValues(context, List.of(routine), name, arguments);
    if (found == null) {
      throw Overloads.Use.of(name.toString(), Lists.transform(arguments, Expr::type)).unmatched();
    }
    return FunctionCalls.value(context, found);
  }

  @Override
  public Expr initial(Context context) {
    return written.initial() == null
        ? Expr.nullOf(fold.state())
        : context
            .rules()
            .convert(
                new Expr.Constant(written.initial(), Type.Simple.UNKNOWN),
                fold.state(),
                TypeRules.Conversion.CAST);
  }

  @Override
  public Expr step(Context context, Expr state, List<Expr> values) {
    List<Expr> arguments = Stream.concat(Stream.of(state), values.stream()).toList();
    return context
        .rules()
        .convert(
            call(context, fold.step(), written.step(), arguments),
            fold.state(),
            TypeRules.Conversion.ASSIGN);
  }

  @Override
  public boolean isStrict(Context context) {
    return context.names().byId(fold.step()) instanceof Routine own
        ? Namesakes.header(own).behaviour().strict()
        : !NOT_STRICT.contains(written.step().last());
  }

  @Override
  public Expr finish(Context context, Expr state) {
    if (written.finish() == null) {
      return state;
    }
    Stream<Expr> extra =
        written.finishTakesInputs() ? inputs.stream().map(Expr::nullOf) : Stream.empty();
    return call(
        context, fold.finish(), written.finish(), Stream.concat(Stream.of(state), extra).toList());
  }

  private static UserAggregates of(Routine aggregate, List<Type> inputs) {
    return new UserAggregates(
        (RoutineStatement.Fold) Instances.definition(aggregate).body(),
        Objects.requireNonNull(Namesakes.header(aggregate).fold()),
        inputs);
  }

  /** Binds a call of an aggregate, which has the types of that call. */
  static Expr bind(ExpressionBinder binder, Expression.Call call, Routine aggregate) {
    Context context = binder.context();
    RoutineHeader header = Namesakes.header(aggregate);
    List<Type> inputs = Lists.transform(header.inputs(), RoutineHeader.Parameter::type);
    Type rows =
        new Type.Array(
            new Type.Row(
                Streams.mapWithIndex(
                        inputs.stream(), (type, i) -> new Type.Field("f" + (i + 1), type))
                    .toList()));
    UserAggregates parts = of(aggregate, inputs);
    List<Expr> all = placeholders(parts.fold.state(), inputs);
    Context inside = context.inside(aggregate, aggregate.code().dialect(), Variables.NONE);
    Expr last = parts.finish(inside, all.getFirst());
    boolean acts =
        !Contents.of(last).isRepeatable()
            || !Contents.of(parts.step(inside, all.getFirst(), all.subList(1, all.size())))
                .isRepeatable();
    RoutineHeader ofGroup =
        header
            .with(
                List.of(new RoutineHeader.Parameter("", RoutineHeader.Mode.IN, rows, null)),
                TypeIdentity.unmodified(last.type()))
            .with(
                new RoutineHeader.Behaviour(
                    acts ? RoutineHeader.Volatility.VOLATILE : RoutineHeader.Volatility.STABLE,
                    false,
                    false,
                    Map.of()));
    Expr collected = binder.bind(collecting(binder, call));
    return new Expr.RoutineCall(
        Instances.of(aggregate, ofGroup),
        List.of(context.rules().convert(collected, rows, TypeRules.Conversion.CAST)),
        ofGroup.result());
  }

  /** The call of array_agg that has the same clauses. With DISTINCT, that sorts the inputs. */
  private static Expression collecting(ExpressionBinder binder, Expression.Call call) {
    if (!call.withinGroup().isEmpty() && !call.ordersInside()) {
      throw SignatureError.OTHER_KIND_OF_ROUTINE.error(
          call.name() + " is not an ordered-set aggregate, so it cannot have WITHIN GROUP");
    }
    boolean sortsItself = call.distinct() && call.ordersInside();
    if (sortsItself
        && !binder.sortKeys(call.withinGroup()).equals(binder.sortKeys(ascending(call)))) {
      throw GeneralError.UNSUPPORTED.error(
          "DISTINCT in a user's aggregate, in any order but that of its arguments");
    }
    return new Expression.Call(
        new Name(List.of("pg_catalog", "array_agg"), call.position()),
        List.of(new Expression.Row(call.arguments(), call.position())),
        call.distinct(),
        false,
        call.nulls(),
        sortsItself ? List.of() : call.withinGroup(),
        call.ordersInside() && !sortsItself,
        call.filter(),
        call.over(),
        call.position());
  }

  private static List<Ordering> ascending(Expression.Call call) {
    return Lists.transform(
        call.arguments(), key -> new Ordering(key, false, Ordering.Nulls.UNSTATED));
  }

  /** The code of the routine that a call has made of an aggregate. */
  static Program compile(Context context, Routine ofGroup, Position start) {
    Type.Array rows = (Type.Array) Namesakes.header(ofGroup).inputs().getFirst().type();
    List<Type> inputs = Lists.transform(((Type.Row) rows.element()).fields(), Type.Field::type);
    return AggregateBodies.compile(
        context, Instances.subprogram(ofGroup), of(ofGroup, inputs), start);
  }
}
