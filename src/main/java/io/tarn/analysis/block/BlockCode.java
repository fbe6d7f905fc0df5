package io.tarn.analysis.block;

import com.google.common.base.Suppliers;
import io.tarn.analysis.Context;
import io.tarn.analysis.Variables;
import io.tarn.analysis.program.Assembly;
import io.tarn.analysis.program.Declarations;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Program;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The program that is being put together, with the scope and the statement that it has reached. */
public abstract class BlockCode<S extends NestedVariables<S>> {
  /** A statement's binder, which is given the context of procedural code in its scope. */
  @FunctionalInterface
  public interface Binder<T> {
    T bind(Context context);
  }

  private final Context context;
  private final Declarations slots = new Declarations();
  private final Assembly code;
  private final NavigableMap<Integer, Lines> whereabouts = new TreeMap<>();
  private S scope;
  private Position position;

  protected BlockCode(Context context, S scope, Position start) {
    this.context = context;
    this.code = new Assembly(context, slots);
    this.scope = scope;
    this.position = start;
  }

  /** What an error's context says of a statement on some line. */
  protected abstract String caption(int line, String activity);

  /** How a statement at some position is bound when it is about to run. */
  protected <T> Function<Context, T> binding(Binder<T> binder, Position start) {
    return binder::bind;
  }

  /** The type of a variable that can hold an expression's value. */
  protected Type typeOf(Expression value) {
    return Type.Simple.DYNAMIC;
  }

  private <T> Function<Context, T> inPresentScope(Binder<T> binder) {
    S visible = scope;
    Function<Context, T> binding = binding(binder, position);
    return later -> binding.apply(later.seeing(visible).procedural(true));
  }

  /** The context of declarations, which are bound as they are compiled. */
  public Context context() {
    return context.seeing(scope).procedural(true);
  }

  public Assembly code() {
    return code;
  }

  public S scope() {
    return scope;
  }

  /** Goes on in a scope that has more declarations. */
  public void see(S wider) {
    scope = wider;
  }

  /** Compiles something whose declarations end with it. */
  public void inScope(@Nullable String label, Runnable contents) {
    S outside = scope;
    scope = scope.inner(label);
    contents.run();
    scope = outside;
  }

  public Expr.Variable temporary(Type type) {
    return new Expr.Variable(slots.unnamed(type), type);
  }

  /** The variable in which a handler finds its error. */
  public Expr.Variable errorSlot() {
    Expr.Variable error = temporary(Type.Simple.DYNAMIC);
    // A handler's second slot says where to resume, which these never do.
    temporary(Type.Simple.DYNAMIC);
    return error;
  }

  public Variables.Slot slot(String name, Type type, Variables.Slot.Kind kind) {
    return new Variables.Slot(name, slots.unnamed(type), type, kind);
  }

  public Expr.Variable declare(String name, Type type, Variables.Slot.Kind kind) {
    Variables.Slot slot = slot(name, type, kind);
    scope = scope.with(name, slot);
    return new Expr.Variable(slot.index(), type);
  }

  /** What an error's context says of a statement: the SQL that it runs, if any, and where it is. */
  private record Lines(Supplier<String> sql, Supplier<String> place) {}

  /** Says which statement the next instructions belong to: {@code at RAISE}. */
  public void at(Position start, String activity) {
    describe(start, () -> "", () -> caption(start.line(), activity));
  }

  void describe(Position start, Supplier<String> sql, Supplier<String> place) {
    position = start;
    whereabouts.put(
        code.size(), new Lines(Suppliers.memoize(sql::get), Suppliers.memoize(place::get)));
  }

  public void run(Binder<Command> binder) {
    code.runAlways(position, inPresentScope(binder));
  }

  public void set(Expr.Variable variable, Binder<Expr> value) {
    run(later -> new Command.Assign(variable.slot(), value.bind(later), false));
  }

  public void set(Expr.Variable variable, Expr value) {
    set(variable, _ -> value);
  }

  public void fail(Supplier<SqlException> error) {
    run(_ -> new Command.Evaluate(Reports.failure(error, Type.Simple.NULL)));
  }

  /** Jumps unless a condition holds. */
  public void unless(Binder<Expr> condition, Assembly.Label otherwise) {
    code.unless(position, inPresentScope(condition), otherwise, otherwise);
  }

  /** Compiles something that runs only if a condition holds. */
  public void when(Binder<Expr> condition, Runnable then) {
    Assembly.Label after = new Assembly.Label();
    unless(condition, after);
    then.run();
    code.place(after);
  }

  public Program finish(List<Program.Parameter> parameters, int result) {
    NavigableMap<Integer, Lines> told = whereabouts;
    return code.finish(parameters, result)
        .with((instruction, quotesSql) ->
            told.floorEntry(instruction) instanceof Map.Entry<Integer, Lines> entry
                ? (quotesSql ? entry.getValue().sql().get() : "") + entry.getValue().place().get()
                : null);
  }
}
