package io.tarn.analysis.block;

import com.google.common.collect.Lists;
import io.tarn.analysis.Context;
import io.tarn.analysis.Variables;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.analysis.type.Composites;
import io.tarn.ir.error.BlockError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.array.Extents;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.CursorCommand;
import io.tarn.ir.program.Delivery;
import io.tarn.ir.type.Dimension;
import io.tarn.ir.type.ShapedArray;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compiles PL/pgSQL's loops over rows and over arrays. */
final class Loops {
  /** Takes an array and a place in it, from 0, whatever its bounds and dimensions. */
  private static final ScalarFunction MEMBER =
      ScalarFunction.of("member", a -> ((List<?>) a[0]).get(((Long) a[1]).intValue()));

  /** Cuts an array into parts of so many dimensions. */
  private static final ScalarFunction SLICES =
      ScalarFunction.of("slices", a -> slices((List<?>) a[0], ((Long) a[1]).intValue()));

  private final Emitter out;
  private final Outcomes outcomes;
  private final Flow flow;

  Loops(Emitter out, Outcomes outcomes, Flow flow) {
    this.out = out;
    this.outcomes = outcomes;
    this.flow = flow;
  }

  void rows(Procedural.ForRows loop, SqlSteps sql) {
    out.at(
        loop.position(),
        loop.rows() instanceof Procedural.Dynamic
            ? "at FOR over EXECUTE statement"
            : "at FOR over SELECT rows");
    List<Assignable> places = Assignable.all(out.scope(), loop.targets());
    CursorCommand.Held cursor =
        new CursorCommand.Held("", out.temporary(Type.Simple.DYNAMIC).slot());
    out.run(later ->
        new CursorCommand.Start(
            cursor,
            sql.query(later, loop.rows()),
            "",
            CursorCommand.Scrolling.NEVER,
            CursorCommand.Lifetime.FRAME));
    over(cursor, loop.label(), places, loop.body());
  }

  void cursor(Procedural.ForCursor loop, CursorSteps cursors) {
    out.at(loop.position(), "at FOR over cursor");
    CursorCommand.Portal named = cursors.handle(loop.cursor().cursor());
    Expr.Variable wasNameless = out.temporary(Type.Simple.BOOLEAN);
    out.set(wasNameless, new Expr.IsNull(named.value()));
    cursors.open(loop.cursor(), CursorCommand.Lifetime.FRAME);
    Expr.Variable name = out.temporary(Type.CURSOR_NAME);
    out.set(name, named.value());
    out.inScope(
        loop.label(),
        () -> {
          out.declare(loop.record(), Type.Simple.DYNAMIC, Variables.Slot.Kind.VALUE);
          Assignable record = Assignable.of(out.scope(), Name.of(loop.record(), loop.position()));
          over(
              new CursorCommand.Portal(named.name(), name),
              loop.label(),
              List.of(record),
              loop.body());
        });
    out.when(
        _ -> wasNameless,
        () -> out.set((Expr.Variable) named.value(), Expr.nullOf(Type.CURSOR_NAME)));
  }

  private void over(
      CursorCommand.Handle cursor,
      @Nullable String label,
      List<Assignable> places,
      List<Statement> body) {
    Expr.Variable any = outcomes.mentions("found") ? out.temporary(Type.Simple.BOOLEAN) : null;
    if (any != null) {
      out.set(any, Expr.FALSE);
    }
    flow.loop(
        label,
        end -> {
          out.run(later ->
              new CursorCommand.Move(
                  cursor,
                  CursorCommand.Origin.CURRENT,
                  Expr.bigint(1),
                  false,
                  new Delivery.IntoVariables(
                      Assignable.spreading(later, places),
                      Delivery.Expectation.EACH_OF_A_LOOP,
                      Expr.nullOf(Type.STRING))));
          out.unless(_ -> Outcomes.ANY_ROW, end);
          if (any != null) {
            out.set(any, Expr.TRUE);
          }
        },
        body,
        () -> {
          out.run(_ -> new CursorCommand.Finish(cursor, false));
          if (any != null) {
            outcomes.setFound(any);
          }
        });
  }

  void elements(Procedural.ForEach loop) {
    out.at(loop.position(), "at FOREACH over array");
    List<Assignable> places = Assignable.all(out.scope(), loop.targets());
    Variables.Slot members = out.slot("", Type.Simple.DYNAMIC, Variables.Slot.Kind.VALUE);
    Expr.Variable index = out.temporary(Type.Int.INT64);
    out.run(later ->
        new Command.Assign(members.index(), members(later, loop, places.getFirst()), false));
    out.set(index, Expr.bigint(0));
    flow.loop(
        loop.label(),
        end -> {
          out.unless(
              later ->
                  later
                      .rules()
                      .compare(
                          Comparison.LESS,
                          index,
                          Extents.CARDINALITY.call(
                              Type.Int.INT32, BlockScope.read(later, members))),
              end);
          for (int i = 0; i < places.size(); i++) {
            int field = i;
            out.run(later -> {
              Expr array = BlockScope.read(later, members);
              Expr member = MEMBER.call(Composites.elementOf(array), array, index);
              return places
                  .get(field)
                  .assign(
                      later,
                      List.of(),
                      places.size() == 1
                          ? member
                          : Assignable.padded(Composites.fields(member), places.size()).get(field));
            });
          }
          out.set(
              index, later -> later.rules().apply(TypeRules.Operator.ADD, index, Expr.bigint(1)));
        },
        loop.body(),
        () -> outcomes.setFound(new Expr.Compare(Comparison.GREATER, index, Expr.bigint(0))));
  }

  private static Expr members(Context context, Procedural.ForEach loop, Assignable target) {
    Expr array =
        Computing.required(
            Computing.value(context, loop.array()), "FOREACH expression must not be null");
    boolean takesArray = target.slot().declared() instanceof Type.Array;
    if (array.type() == Type.Simple.NULL) {
      return array;
    } else if (!(array.type() instanceof Type.Array)) {
      throw BlockError.MISMATCH.error(
          "FOREACH expression must yield an array, not type "
              + context.rules().nameOf(array.type()));
    } else if (takesArray != loop.slice() > 0) {
      throw BlockError.MISMATCH.error(
          takesArray
              ? "FOREACH loop variable must not be of an array type"
              : "FOREACH ... SLICE loop variable must be of an array type");
    }
    return takesArray
        ? SLICES.call(new Type.Array(array.type()), array, Expr.bigint(loop.slice()))
        : array;
  }

  private static List<?> slices(List<?> array, int depth) {
    List<Dimension> dimensions = ShapedArray.dimensionsOf(array);
    if (depth > dimensions.size()) {
      throw BlockError.SLICE_TOO_DEEP.error(depth, dimensions.size());
    }
    List<Dimension> inner = dimensions.subList(dimensions.size() - depth, dimensions.size());
    return Lists.partition(ShapedArray.elementsOf(array), Dimension.elementsIn(inner)).stream()
        .map(elements -> ShapedArray.of(new ArrayList<>(elements), inner))
        .toList();
  }
}
