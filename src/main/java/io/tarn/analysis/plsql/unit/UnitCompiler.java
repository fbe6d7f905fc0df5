package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.Context;
import io.tarn.analysis.Variables;
import io.tarn.analysis.block.Computing;
import io.tarn.analysis.block.Flow;
import io.tarn.analysis.block.Reports;
import io.tarn.analysis.program.Assembly;
import io.tarn.analysis.program.Statements;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.type.Composites;
import io.tarn.ir.function.collection.Members;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.CursorCommand;
import io.tarn.ir.program.Program;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.UnitDeclaration;
import io.tarn.syntax.tree.UnitStatement;
import io.tarn.syntax.tree.UnitStep;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compiles PL/SQL's blocks into jumps, slots and handlers. */
final class UnitCompiler {
  private final UnitCode out;
  private final Flow flow;
  private final SqlSteps sql;
  private final CursorSteps cursors;
  private final Assembly.Label exit = new Assembly.Label();
  private Expr.@Nullable Variable result;
  private @Nullable DeclaredType returned;
  private boolean pipes;
  private boolean constructs;

  UnitCompiler(UnitCode out) {
    this.out = out;
    this.flow = new Flow(out, this::statement);
    this.sql = new SqlSteps(out);
    this.cursors = new CursorSteps(out, flow);
  }

  /** Makes the code that of a function, and gives the variable of its result. */
  Expr.Variable returning(DeclaredType type, boolean isPipelined) {
    returned = type;
    pipes = isPipelined;
    result = out.temporary(type.type());
    if (isPipelined) {
      out.set(result, new Expr.Constant(List.of(), type.type()));
    }
    return result;
  }

  /** Makes the function's result its SELF, which starts with NULL attributes. */
  void construct() {
    DeclaredType type = Objects.requireNonNull(returned);
    Expr.Variable self = Objects.requireNonNull(result);
    constructs = true;
    out.see(
        out.scope()
            .with(
                UnitStatement.SELF,
                Symbol.Variable.local(out.scope().nesting(), self.slot(), type, false)));
    out.set(
        self,
        Composites.row(
            (Type.Row) type.type(),
            type.parts().stream().<Expr>map(part -> Expr.nullOf(part.type())).toList()));
  }

  /** Marks the place to which RETURN goes. */
  void placeExit() {
    out.code().place(exit);
  }

  Program finish(List<Program.Parameter> parameters, Program.Work work) {
    placeExit();
    return finish(parameters, out.temporary(Type.Int.INT32), work);
  }

  Program finish(List<Program.Parameter> parameters, Expr.Variable value, Program.Work work) {
    return out.finish(parameters, value.slot())
        .with(new Program.Framing(out.scope().nesting(), work));
  }

  static Program.Work workOf(Procedural.Block unit, Program.Work usual) {
    return UnitDeclaration.Pragma.isIn(unit, UnitDeclaration.Pragma.AUTONOMOUS)
        ? Program.Work.AUTONOMOUS
        : usual;
  }

  void statement(Statement statement) {
    out.at(statement.position());
    switch (statement) {
      case UnitStep step -> step(step);
      case Procedural.Block block -> {
        if (UnitDeclaration.Pragma.isIn(block, UnitDeclaration.Pragma.AUTONOMOUS)) {
          throw Mistakes.of(710, "Pragma AUTONOMOUS_TRANSACTION cannot be specified here");
        }
        block(block);
      }
      case Control.ForRange loop -> flow.range(loop, Variables.Slot.Kind.CONSTANT, _ -> {});
      case Control.Return(var value, _) -> leave(value);
      case Control.Group(var statements, _) -> flow.statements(statements);
      default -> out.run(later -> Statements.bind(later.procedural(false), statement));
    }
  }

  private void step(UnitStep step) {
    switch (step) {
      case UnitStep.Assign(var target, var value, _) ->
          out.run(later -> {
            Place place = Place.of(later, target);
            return ExpressionBinder.at(
                value.position(), () -> place.assign(Computing.value(later, value)));
          });
      case UnitStep.Invoke(var call, _) -> Procedures.compile(out, call);
      case UnitStep.Raise(var name, _) -> raise(name);
      case UnitStep.Pipe(var row, _) -> pipe(row);
      case UnitStep.Sql written -> sql.run(written);
      case UnitStep.Execute dynamic -> sql.execute(dynamic);
      case UnitStep.ForAll loop -> new BulkChange(out, sql).compile(loop);
      case UnitStep.Open open -> cursors.open(open);
      case UnitStep.Fetch fetch -> cursors.fetch(fetch);
      case UnitStep.Close close -> cursors.close(close.cursor());
      case UnitStep.ForQuery loop -> cursors.loop(loop);
      case UnitStep.ForCursor loop -> cursors.loop(loop);
    }
  }

  void block(Procedural.Block block) {
    flow.block(block.label(), () -> contents(block));
  }

  /** Compiles a block whose declarations join those of the present scope. */
  void contents(Procedural.Block block) {
    Declarer declarer = new Declarer(out, out.scope());
    declarer.declare(block.declarations());
    out.see(declarer.scope());
    for (Member member : declarer.members()) {
      if (member.definition().body() == null) {
        throw member.undefined();
      } else if (out.mistakes() != null) {
        RoutineCompiler.check(out.context(), member, out.mistakes());
      }
    }
    start(declarer.starts(), flow.mayRepeat());
    body(block);
  }

  /** Gives variables their first values. Those of a block that runs only once are NULL already. */
  void start(List<Declarer.Start> starts, boolean mayRepeat) {
    for (Declarer.Start start : starts) {
      Symbol.Variable variable = start.variable();
      out.at(start.declaration().position());
      if (start.declaration() instanceof Procedural.Variable declared) {
        if (declared.value() != null
            || (DeclaredTypes.unlessRefused(out.context(), variable.type())
                    instanceof DeclaredType type
                && (mayRepeat || type.type() instanceof Type.Row))) {
          out.run(later -> first(start.scope().enteredFrom(later), variable, declared.value()));
        }
      } else if (mayRepeat) {
        out.run(later -> new CursorCommand.Finish(CursorSteps.handle(later, variable), false));
      }
    }
  }

  private static Command first(
      Context context, Symbol.Variable variable, @Nullable Expression value) {
    Place place = Place.of(context, variable);
    return place.assign(
        value == null ? place.type().initial(context) : Computing.value(context, value));
  }

  /** Handlers do not cover the declarations. A failed statement has undone only its own changes. */
  void body(Procedural.Block block) {
    int loopsBefore = cursors.loops();
    flow.guarded(
        block,
        handler -> Failures.catching(out.context(), handler),
        (handler, error) -> {
          out.at(handler.position());
          sql.noteFailure(error);
          cursors.leaveLoops(loopsBefore);
        });
  }

  private void raise(@Nullable Name exception) {
    if (exception != null) {
      out.run(later -> Failures.raise(later, exception));
    } else if (flow.caught() instanceof Expr.Variable error) {
      out.run(_ -> Reports.raiseAgain(error));
    } else {
      throw Mistakes.of(
          367, "a RAISE statement with no exception name must be inside an exception handler");
    }
  }

  private void leave(@Nullable Expression value) {
    DeclaredType type = returned;
    if (value == null && type != null && !pipes && !constructs) {
      throw Mistakes.of(503, "RETURN <value> statement required for this return from function");
    } else if (value != null) {
      if (type == null || pipes || constructs) {
        throw Mistakes.of(pipes ? 633 : 372, "RETURN statement cannot contain an expression here");
      }
      out.set(
          Objects.requireNonNull(result),
          later -> Fitting.fit(later, Computing.value(later, value), type));
    }
    out.code().jump(exit);
  }

  /** A pipelined function gathers its rows in its result. */
  private void pipe(Expression row) {
    if (!pipes || !(result instanceof Expr.Variable rows) || !(rows.type() instanceof Type.Array)) {
      throw Mistakes.of(629, "PIPE statement cannot be used in non-pipelined functions");
    }
    DeclaredType element = Objects.requireNonNull(returned).parts().getFirst();
    out.set(
        rows,
        later ->
            Members.EXTENDED.call(
                rows.type(),
                rows,
                Expr.integer(1),
                Fitting.fit(later, Computing.value(later, row), element)));
  }
}
