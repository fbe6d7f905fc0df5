package io.tarn.analysis.block;

import com.google.common.base.Strings;
import io.tarn.analysis.Context;
import io.tarn.analysis.Variables;
import io.tarn.analysis.postgres.ddl.Relations;
import io.tarn.analysis.program.Assembly;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.session.NamedSettings;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.BlockError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.CursorCommand;
import io.tarn.ir.program.Program;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.RoutineStatement;
import io.tarn.syntax.tree.Statement;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Compiles the blocks of a routine or of DO into jumps, slots and handlers. */
public final class BlockCompiler {
  private final Emitter out;
  private final Assembly code;
  private final Dialect dialect;
  private final Returning results;
  private final Outcomes outcomes;
  private final Loops loops;
  private final SqlSteps sql;
  private final CursorSteps cursors;

  /** Holds the error of the innermost handler that the next statement is in. */
  private Expr.@Nullable Variable caught;

  private BlockCompiler(Context context, Subprogram subprogram, RoutineStatement.Blocks body) {
    Procedural.Unit unit = body.unit();
    Procedural.Conflict conflict =
        unit.conflict() == null ? usualConflict(context) : unit.conflict();
    this.out =
        new Emitter(
            context,
            "PL/pgSQL function " + schemaOf(context) + subprogram.title(),
            BlockScope.of(subprogram.name(), conflict),
            unit.block().position());
    this.code = out.code();
    this.dialect = context.language().dialect();
    this.results = new Returning(out, subprogram);
    this.outcomes = new Outcomes(out, body.text());
    this.loops = new Loops(out, outcomes, this::statements);
    this.sql =
        new SqlSteps(
            out,
            subprogram,
            outcomes,
            unit.showsValues() || option(context, "print_strict_params").matches("on|true"));
    this.cursors = new CursorSteps(out, sql, outcomes);
  }

  public static Program compile(
      Context context, Subprogram subprogram, RoutineStatement.Blocks body) {
    if (!option(context, "extra_errors").matches("none|")) {
      throw GeneralError.UNSUPPORTED.error("plpgsql.extra_errors");
    }
    BlockCompiler compiler = new BlockCompiler(context, subprogram, body);
    compiler.statements(List.of(body.unit().block()));
    return compiler.results.finishBlocks(body.unit().block().position());
  }

  /** Messages name a routine's schema if it is not on the search path. */
  private static String schemaOf(Context context) {
    return context.module() instanceof Routine routine
            && context.names().byId(routine.parent()) instanceof Schema schema
            && !context.names().searchPath().contains(schema)
        ? Relations.nameOf(schema) + "."
        : "";
  }

  private static Procedural.Conflict usualConflict(Context context) {
    return switch (option(context, "variable_conflict")) {
      case "use_variable" -> Procedural.Conflict.VARIABLE;
      case "use_column" -> Procedural.Conflict.COLUMN;
      default -> Procedural.Conflict.ERROR;
    };
  }

  private static String option(Context context, String name) {
    return Strings.nullToEmpty(
        context.observeSession(
            session -> NamedSettings.read(session.settings(), "plpgsql." + name)));
  }

  private void statements(List<Statement> statements) {
    for (Statement statement : statements) {
      try {
        statement(statement);
      } catch (SqlException e) {
        throw e.at(statement.position());
      }
    }
  }

  private void statement(Statement statement) {
    switch (statement) {
      case Procedural own -> procedural(own);
      case Control.If choice -> choice(choice);
      case Control.While loop -> loops.whileLoop(loop);
      case Control.ForRange loop -> loops.range(loop);
      case Control.Return(var value, Position position) -> {
        out.at(position, "at RETURN");
        results.leave(value);
      }
      default -> throw new IllegalArgumentException("not of a block: " + statement);
    }
  }

  private void procedural(Procedural statement) {
    switch (statement) {
      case Procedural.Block block -> loops.block(block.label(), () -> block(block));
      case Procedural.Assign assign -> assign(assign);
      case Procedural.Case choice -> cases(choice);
      case Procedural.Run run -> sql.run(run);
      case Procedural.Perform perform -> sql.perform(perform);
      case Procedural.ForRows loop -> loops.rows(loop, sql);
      case Procedural.ForCursor loop -> loops.cursor(loop, cursors);
      case Procedural.ForEach loop -> loops.elements(loop);
      case Procedural.Leave leave -> loops.leave(leave);
      case Procedural.ReturnNext next ->
          named(next, "RETURN NEXT", () -> results.next(next.value()));
      case Procedural.ReturnQuery query -> named(query, "RETURN QUERY", () -> returnQuery(query));
      case Procedural.Raise raise -> named(raise, "RAISE", () -> Reports.raise(out, raise, caught));
      case Procedural.Assert check -> named(check, "ASSERT", () -> Reports.assertion(out, check));
      case Procedural.Diagnostics wanted -> diagnostics(wanted);
      case Procedural.Open open ->
          named(open, "OPEN", () -> cursors.open(open, CursorCommand.Lifetime.TRANSACTION));
      case Procedural.Fetch fetch ->
          named(fetch, fetch.targets().isEmpty() ? "MOVE" : "FETCH", () -> cursors.fetch(fetch));
      case Procedural.Close close -> named(close, "CLOSE", () -> cursors.close(close.cursor()));
    }
  }

  private void named(Statement statement, String name, Runnable compilation) {
    out.at(statement.position(), "at " + name);
    compilation.run();
  }

  private void assign(Procedural.Assign assign) {
    out.at(assign.position(), "at assignment");
    Assignable place = Assignable.of(out.scope(), assign.target());
    out.run(later -> place.assign(later, assign.steps(), Computing.value(later, assign.value())));
  }

  private void returnQuery(Procedural.ReturnQuery query) {
    results.requireSet("RETURN QUERY");
    if (query.rows() instanceof Procedural.Written(_, String text)) {
      out.at(query.position(), "at RETURN QUERY", text);
    }
    sql.deliver(query.rows(), results::ofQuery);
  }

  /** Handlers do not cover the declarations, and start by undoing what the body has done. */
  private void block(Procedural.Block block) {
    Declarer declarer = new Declarer(out);
    block.declarations().forEach(declaration -> declarer.declare(declaration, !loops.isInLoop()));
    if (block.handlers().isEmpty()) {
      statements(block.body());
      return;
    }
    out.at(block.position(), "during statement block entry");
    int mark = out.temporary(Type.Simple.DYNAMIC).slot();
    out.run(_ -> new Command.Mark(mark));
    Assembly.Label from = code.here();
    statements(block.body());
    Assembly.Label to = code.here();
    Assembly.Label end = new Assembly.Label();
    for (Control.Handler handler : block.handlers()) {
      code.jump(end);
      Expr.Variable error = out.temporary(Type.Simple.DYNAMIC);
      // A handler's second slot says where to resume, which these never do.
      out.temporary(Type.Simple.DYNAMIC);
      Assembly.Label start = code.here();
      out.at(handler.position(), "during exception cleanup");
      out.run(_ -> new Command.Undo(mark));
      out.inScope(block.label(), () -> handler(handler, error));
      code.handle(
          from,
          to,
          start,
          code.here(),
          error.slot(),
          ExpressionBinder.at(
              handler.position(), () -> ConditionNames.catching(handler.conditions(), dialect)));
    }
    code.place(end);
  }

  private void handler(Control.Handler handler, Expr.Variable error) {
    describing("sqlstate", Reports.itemOf(error, "returned_sqlstate", dialect));
    describing("sqlerrm", Reports.itemOf(error, "message_text", dialect));
    Expr.Variable outer = caught;
    caught = error;
    statements(handler.body());
    caught = outer;
  }

  private void describing(String variable, Expr value) {
    if (outcomes.mentions(variable)) {
      out.set(out.declare(variable, Type.STRING, Variables.Slot.Kind.CONSTANT), value);
    }
  }

  private void choice(Control.If choice) {
    Assembly.Label end = new Assembly.Label();
    for (Control.If.Branch branch : choice.branches()) {
      out.at(choice.position(), "at IF");
      branch(later -> Computing.condition(later, branch.test()), branch.body(), end);
    }
    statements(choice.otherwise());
    code.place(end);
  }

  private void branch(Emitter.Binder<Expr> condition, List<Statement> body, Assembly.Label end) {
    out.when(
        condition,
        () -> {
          statements(body);
          code.jump(end);
        });
  }

  private void cases(Procedural.Case choice) {
    Variables.Slot operand = out.slot("", Type.Simple.DYNAMIC, Variables.Slot.Kind.VALUE);
    Assembly.Label end = new Assembly.Label();
    out.at(choice.position(), "at CASE");
    if (choice.operand() instanceof Expression value) {
      out.run(later ->
          new Command.Assign(
              operand.index(), Computing.settled(later, Computing.value(later, value)), false));
    }
    for (Procedural.When when : choice.branches()) {
      branch(
          later ->
              Expr.or(
                  when.tests().stream()
                      .map(test ->
                          choice.operand() == null
                              ? Computing.condition(later, test)
                              : later
                                  .rules()
                                  .compare(
                                      Comparison.EQUAL,
                                      BlockScope.read(later, operand),
                                      Computing.value(later, test)))
                      .toList()),
          when.body(),
          end);
      out.at(choice.position(), "at CASE");
    }
    if (choice.otherwise() == null) {
      out.fail(
          () -> BlockError.CASE_NOT_FOUND.error().withHint("CASE statement is missing ELSE part."));
    } else {
      statements(choice.otherwise());
    }
    code.place(end);
  }

  private void diagnostics(Procedural.Diagnostics wanted) {
    String statement = wanted.stacked() ? "GET STACKED DIAGNOSTICS" : "GET DIAGNOSTICS";
    out.at(wanted.position(), "at " + statement);
    for (Procedural.Diagnostics.Item item : wanted.items()) {
      Assignable place = Assignable.of(out.scope(), item.target());
      boolean isCurrent = item.name().equals("row_count") || item.name().equals("pg_context");
      if (!isCurrent && Reports.item(item.name(), dialect) == null) {
        throw BlockError.MISUSED_STATEMENT.error(
            "unrecognized GET DIAGNOSTICS item at or near \"" + item.name() + "\"");
      } else if (place.isRecord()) {
        throw BlockError.MISUSED_STATEMENT.error(
            "\"" + item.target() + "\" is not a scalar variable");
      } else if (isCurrent == wanted.stacked() && !item.name().equals("pg_context")) {
        throw BlockError.MISUSED_STATEMENT.error(
            "diagnostics item %s is not allowed in GET %s DIAGNOSTICS"
                .formatted(
                    item.name().toUpperCase(Locale.ROOT),
                    wanted.stacked() ? "STACKED" : "CURRENT"));
      }
      Expr value =
          isCurrent
              ? item.name().equals("row_count") ? outcomes.rowCount() : Reports.CALL_STACK
              : caught == null
                  ? Reports.failure(() -> BlockError.OUTSIDE_HANDLER.error(statement), Type.STRING)
                  : Reports.itemOf(caught, item.name(), dialect);
      out.run(later -> place.assign(later, List.of(), value));
    }
  }
}
