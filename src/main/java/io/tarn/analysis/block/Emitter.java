package io.tarn.analysis.block;

import com.google.common.base.Suppliers;
import io.tarn.analysis.Context;
import io.tarn.analysis.Variables;
import io.tarn.analysis.program.Assembly;
import io.tarn.analysis.program.Declarations;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.Secrets;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Program;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The program that is being put together, with the scope and the statement that it has reached. */
final class Emitter {
  /** A statement's binder, which is given the context of procedural code in its scope. */
  @FunctionalInterface
  interface Binder<T> {
    T bind(Context context);
  }

  private final Context context;
  private final Declarations slots = new Declarations();
  private final Assembly code;
  private final String title;
  private final NavigableMap<Integer, Lines> whereabouts = new TreeMap<>();
  private BlockScope scope;
  private Position position;

  /** The title is what an error's context calls the routine. */
  Emitter(Context context, String title, BlockScope scope, Position start) {
    this.context = context;
    this.code = new Assembly(context, slots);
    this.title = title;
    this.scope = scope;
    this.position = start;
  }

  /** The context of declarations, which are bound as they are compiled. */
  Context context() {
    return context.seeing(scope).procedural(true);
  }

  Assembly code() {
    return code;
  }

  BlockScope scope() {
    return scope;
  }

  /** Compiles something whose declarations end with it. */
  void inScope(@Nullable String label, Runnable contents) {
    BlockScope outside = scope;
    scope = scope.inner(label);
    contents.run();
    scope = outside;
  }

  Expr.Variable temporary(Type type) {
    return new Expr.Variable(slots.unnamed(type), type);
  }

  Variables.Slot slot(String name, Type type, Variables.Slot.Kind kind) {
    return new Variables.Slot(name, slots.unnamed(type), type, kind);
  }

  Expr.Variable declare(String name, Type type, Variables.Slot.Kind kind) {
    Variables.Slot slot = slot(name, type, kind);
    name(name, BlockScope.Declared.plain(slot));
    return new Expr.Variable(slot.index(), type);
  }

  void name(String name, BlockScope.Declared declared) {
    scope = scope.with(name, declared);
  }

  /** What an error's context says of a statement: the SQL that it runs, if any, and where it is. */
  private record Lines(Supplier<String> sql, Supplier<String> place) {}

  /** Says which statement the next instructions belong to: {@code at RAISE}. */
  void at(Position start, String activity) {
    describe(start, () -> "", () -> title + " line " + start.line() + " " + activity);
  }

  /** The same, for a statement that runs some SQL. */
  void at(Position start, String activity, String sql) {
    describe(
        start,
        () -> "SQL statement \"" + Secrets.masked(sql) + "\"\n",
        () -> title + " line " + start.line() + " " + activity);
  }

  /** The same, for what belongs to no line. */
  void during(Position start, String activity) {
    describe(start, () -> "", () -> (title + " " + activity).strip());
  }

  private void describe(Position start, Supplier<String> sql, Supplier<String> place) {
    position = start;
    whereabouts.put(
        code.size(), new Lines(Suppliers.memoize(sql::get), Suppliers.memoize(place::get)));
  }

  void run(Binder<Command> binder) {
    BlockScope visible = scope;
    code.runAlways(position, later -> binder.bind(later.seeing(visible).procedural(true)));
  }

  void set(Expr.Variable variable, Binder<Expr> value) {
    run(later -> new Command.Assign(variable.slot(), value.bind(later), false));
  }

  void set(Expr.Variable variable, Expr value) {
    set(variable, _ -> value);
  }

  void fail(Supplier<SqlException> error) {
    run(_ -> new Command.Evaluate(Reports.failure(error, Type.Simple.NULL)));
  }

  /** Jumps unless a condition holds. */
  void unless(Binder<Expr> condition, Assembly.Label otherwise) {
    BlockScope visible = scope;
    code.unless(
        position,
        later -> condition.bind(later.seeing(visible).procedural(true)),
        otherwise,
        otherwise);
  }

  /** Compiles something that runs only if a condition holds. */
  void when(Binder<Expr> condition, Runnable then) {
    Assembly.Label after = new Assembly.Label();
    unless(condition, after);
    then.run();
    code.place(after);
  }

  Program finish(List<Program.Parameter> parameters, int result) {
    NavigableMap<Integer, Lines> told = whereabouts;
    return code.finish(parameters, result)
        .with((instruction, quotesSql) ->
            told.floorEntry(instruction) instanceof Map.Entry<Integer, Lines> entry
                ? (quotesSql ? entry.getValue().sql().get() : "") + entry.getValue().place().get()
                : null);
  }
}
