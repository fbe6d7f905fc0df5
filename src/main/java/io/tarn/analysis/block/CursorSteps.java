package io.tarn.analysis.block;

import io.tarn.analysis.Variables;
import io.tarn.ir.error.BlockError;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.CursorCommand;
import io.tarn.ir.program.Delivery;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Procedural;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Compiles OPEN, FETCH, MOVE and CLOSE on the variables that hold cursors' names. */
final class CursorSteps {
  private final Emitter out;
  private final SqlSteps sql;
  private final Outcomes outcomes;

  CursorSteps(Emitter out, SqlSteps sql, Outcomes outcomes) {
    this.out = out;
    this.sql = sql;
    this.outcomes = outcomes;
  }

  CursorCommand.Portal handle(Name name) {
    BlockScope.Found found = out.scope().require(name);
    if (!found.fields().isEmpty()
        || !(found.declared().variable() instanceof Variables.Slot slot
            && slot.declared().equals(Type.CURSOR_NAME))) {
      throw BlockError.MISMATCH
          .error("variable \"" + name + "\" must be of type cursor or refcursor")
          .at(name.position());
    }
    return new CursorCommand.Portal(found.name(), new Expr.Variable(slot.index(), slot.declared()));
  }

  void open(Procedural.Open open, CursorCommand.Lifetime lifetime) {
    CursorCommand.Portal cursor = handle(open.cursor());
    BlockScope.Declared declared = out.scope().require(open.cursor()).declared();
    BlockScope.BoundCursor bound = declared.cursor();
    if ((bound == null) == (open.query() == null)) {
      throw BlockError.MISUSED_STATEMENT.error(
          bound != null
              ? "a bound cursor cannot be opened for another query"
              : lifetime == CursorCommand.Lifetime.FRAME
                  ? "cursor FOR loop must use a bound cursor variable"
                  : "an unbound cursor must be opened FOR a query");
    }
    if (((Variables.Slot) declared.variable()).kind() == Variables.Slot.Kind.CONSTANT) {
      out.when(
          _ -> new Expr.IsNull(cursor.value()),
          () -> out.fail(() -> BlockError.CONSTANT_VARIABLE.error(cursor.name())));
    }
    if (bound != null) {
      pass(open, bound);
    }
    Procedural.Work query =
        bound == null ? Objects.requireNonNull(open.query()) : bound.declaration().query();
    CursorCommand.Scrolling scrolling =
        SqlCursors.scrolling(bound == null ? open.scroll() : bound.declaration().scroll());
    out.run(later ->
        new CursorCommand.Start(
            cursor,
            sql.query(bound == null ? later : later.seeing(bound.scope()), query),
            query instanceof Procedural.Written written ? written.text() : "",
            scrolling,
            lifetime));
  }

  /** Gives a bound cursor's parameters their values. */
  private void pass(Procedural.Open open, BlockScope.BoundCursor bound) {
    List<String> names =
        bound.declaration().parameters().stream().map(Procedural.Variable::name).toList();
    String cursor = "cursor \"" + open.cursor().last() + "\"";
    Set<String> given = new HashSet<>();
    if (names.isEmpty() != open.arguments().isEmpty()) {
      throw BlockError.MISUSED_STATEMENT.error(
          cursor + (names.isEmpty() ? " has no arguments" : " has arguments"));
    } else if (open.arguments().size() != names.size()) {
      throw BlockError.MISUSED_STATEMENT.error(
          (open.arguments().size() > names.size() ? "too many" : "not enough")
              + " arguments for "
              + cursor);
    }
    for (Expression argument : open.arguments()) {
      String name =
          argument instanceof Expression.NamedArgument named
              ? named.name()
              : names.get(given.size());
      Expression value =
          argument instanceof Expression.NamedArgument named ? named.value() : argument;
      if (!names.contains(name)) {
        throw BlockError.MISUSED_STATEMENT.error(
            cursor + " has no argument named \"" + name + "\"");
      } else if (!given.add(name)) {
        throw BlockError.MISUSED_STATEMENT.error(
            "value for parameter \"" + name + "\" of " + cursor + " specified more than once");
      }
      Assignable parameter = Assignable.of(bound.scope(), Name.of(name, argument.position()));
      out.run(later -> parameter.assign(later, List.of(), Computing.value(later, value)));
    }
  }

  void fetch(Procedural.Fetch fetch) {
    CursorCommand.Portal cursor = handle(fetch.cursor());
    List<Assignable> places = Assignable.all(out.scope(), fetch.targets());
    if (!places.isEmpty() && SqlCursors.isStepwise(fetch.movement())) {
      throw BlockError.FORBIDDEN_HERE.error("FETCH statement cannot return multiple rows");
    }
    out.run(later ->
        SqlCursors.move(
            later,
            cursor,
            fetch.movement(),
            places.isEmpty()
                ? new Delivery.Nowhere()
                : new Delivery.IntoVariables(
                    Assignable.spreading(later, places),
                    Delivery.Expectation.ANY,
                    Expr.nullOf(Type.STRING))));
    outcomes.countAndFind();
  }

  void close(Name name) {
    CursorCommand.Portal cursor = handle(name);
    out.run(_ -> new CursorCommand.Finish(cursor, false));
  }
}
