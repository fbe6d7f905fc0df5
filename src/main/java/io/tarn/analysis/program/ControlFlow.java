package io.tarn.analysis.program;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.Variables;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.RoutineError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.SyntaxError;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.CursorCommand;
import io.tarn.ir.program.Program;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Compiles a body's blocks, conditions, loops and handlers into jumps. */
final class ControlFlow {
  private final Context context;
  private final Declarations declarations;
  private final Body body;
  private final Assembly code;
  private final Declaring declaring;
  private final Assembly.Label exit = new Assembly.Label();
  private final Map<String, Assembly.Label> labels = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Deque<Enclosing> enclosing = new ArrayDeque<>();
  private final List<Runnable> atExit = new ArrayList<>();
  private Ddl.@Nullable Returns returns;
  private int result;
  private int handlerDepth;

  /**
   * A loop or block that the next statement is in.
   *
   * @param next where a loop's next turn starts; null for a block
   * @param atEnd closes the regions of the handlers that a block declares
   */
  private record Enclosing(
      @Nullable String label,
      Assembly.@Nullable Label next,
      Assembly.Label end,
      Deque<Runnable> atEnd) {
    Enclosing(@Nullable String label, Assembly.@Nullable Label next, Assembly.Label end) {
      this(label, next, end, new ArrayDeque<>());
    }
  }

  ControlFlow(Context context, Declarations declarations, Body body) {
    this.context = context;
    this.declarations = declarations;
    this.body = body;
    this.code = new Assembly(context, declarations);
    this.declaring = new Declaring(context, declarations, code);
  }

  ControlFlow returning(Ddl.Returns functionResult) {
    returns = functionResult;
    return this;
  }

  Program compile(List<ParameterDefinition> written, List<Statement> statements) {
    List<Program.Parameter> parameters =
        body == Body.TRIGGER
            ? declaring.transitionTables()
            : written.stream().map(declaring::parameter).toList();
    result = declaring.result(returns);
    code.heedSuspension(body);
    // Table variables exist from the start, whichever branch declares them, but are known only at
    // the end.
    Assembly.Label tables = new Assembly.Label();
    code.jump(tables);
    Assembly.Label start = code.here();
    within(new Enclosing(null, null, exit), () -> statements(statements));
    code.jump(exit);
    code.place(tables);
    declaring.createTables();
    code.jump(start);
    code.place(exit);
    atExit.forEach(Runnable::run);
    return code.finish(parameters, result);
  }

  private void statements(List<Statement> statements) {
    for (Statement statement : statements) {
      try {
        if (body == Body.FUNCTION && context.has(Language.Trait.FUNCTIONS_HAVE_NO_EFFECTS)) {
          Effects.refuse(statement);
        }
        statement(statement);
      } catch (SqlException e) {
        throw e.at(statement.position());
      }
    }
  }

  private void statement(Statement statement) {
    switch (statement) {
      case Control.Block block -> block(block);
      case Control.Group group -> statements(group.statements());
      case Control.If choice -> choice(choice);
      case Control.While loop -> whileLoop(loop);
      case Control.ForRange loop -> declarations.inBlock(() -> rangeLoop(loop));
      case Control.ForRows loop -> declarations.inBlock(() -> rowLoop(loop));
      case Control.Break(var label, _) -> code.jump(target(label).end());
      case Control.Continue(var label, var position) ->
          code.jumpUnlessSuspended(position, next(label));
      case Control.Label(var name, _) -> code.place(label(name));
      case Control.Goto(var name, var position) -> code.jumpUnlessSuspended(position, label(name));
      case Control.SetOptions options
          when options.names().contains("noexec") || options.names().contains("fmtonly") -> {
        code.allowSuspension();
        code.runAlways(options.position(), later -> Statements.bind(later, options));
      }
      case Control.Return leave -> leave(leave);
      case Control.Try attempt ->
          guarded(
              attempt.body(),
              List.of(
                  new Control.Handler(List.of("others"), attempt.handler(), attempt.position())));
      case Control.DeclareHandler handler -> declareHandler(handler);
      case Control.DeclareCondition _ -> {}
      case Control.Declare declare -> declaring.variables(declare);
      case Control.DeclareTable table ->
          declaring.table(table.name(), table.definition(), table.position());
      case Control.Rethrow _ when handlerDepth == 0 ->
          throw RoutineError.RETHROW_OUTSIDE_HANDLER.error();
      default -> {
        declaring.implied(statement, isInBlock());
        if (statement instanceof Control.DeclareCursor cursor
            && cursor.options().contains("with return")) {
          returnAtEnd(cursor);
        }
        code.run(statement.position(), later -> Statements.bind(later, statement));
      }
    }
  }

  /** A cursor WITH RETURN that is open when its procedure ends is a result set. */
  private void returnAtEnd(Control.DeclareCursor cursor) {
    if (body == Body.PROCEDURE
        && declarations.visible().find(cursor.name()) instanceof Variables.Slot slot) {
      atExit.add(() ->
          code.run(
              cursor.position(),
              _ -> new CursorCommand.Send(new CursorCommand.Held(slot.name(), slot.index()))));
    }
  }

  private boolean isInBlock() {
    return enclosing.size() > 1;
  }

  private void within(Enclosing construct, Runnable contents) {
    enclosing.push(construct);
    contents.run();
    construct.atEnd().forEach(Runnable::run);
    enclosing.pop();
  }

  private void block(Control.Block block) {
    Assembly.Label end = new Assembly.Label();
    declarations.inBlock(() ->
        within(
            new Enclosing(block.label(), null, end),
            () -> guarded(block.body(), block.handlers())));
    code.place(end);
  }

  private void guarded(List<Statement> statements, List<Control.Handler> handlers) {
    Assembly.Label from = code.here();
    statements(statements);
    Assembly.Label to = code.here();
    Assembly.Label end = new Assembly.Label();
    for (Control.Handler handler : handlers) {
      code.jump(end);
      int slot = handlerSlots();
      Assembly.Label start = handlerBody(handler);
      code.handle(from, to, start, code.here(), slot, Raising.catches(handler.conditions()));
    }
    code.place(end);
  }

  /** A declared handler guards the rest of its block. */
  private void declareHandler(Control.DeclareHandler declared) {
    Enclosing block =
        enclosing.stream().filter(construct -> construct.next() == null).findFirst().orElseThrow();
    Assembly.Label rest = new Assembly.Label();
    code.jump(rest);
    int slot = handlerSlots();
    Assembly.Label start = handlerBody(declared.handler());
    if (declared.exits()) {
      code.jump(block.end());
    } else {
      code.resume(slot);
    }
    code.place(rest);
    block
        .atEnd()
        .push(() ->
            code.handle(
                rest,
                code.here(),
                start,
                rest,
                slot,
                Raising.catches(declared.handler().conditions())));
  }

  private int handlerSlots() {
    int slot = declarations.unnamed(Type.Simple.DYNAMIC);
    declarations.unnamed(Type.Simple.DYNAMIC);
    return slot;
  }

  private Assembly.Label handlerBody(Control.Handler handler) {
    Assembly.Label start = code.here();
    handlerDepth++;
    statements(handler.body());
    handlerDepth--;
    return start;
  }

  private void choice(Control.If choice) {
    Assembly.Label end = new Assembly.Label();
    for (Control.If.Branch branch : choice.branches()) {
      Assembly.Label otherwise = new Assembly.Label();
      unless(branch.test(), otherwise, end);
      statements(branch.body());
      code.jumpUnlessSuspended(choice.position(), end);
      code.place(otherwise);
    }
    statements(choice.otherwise());
    code.place(end);
  }

  private void unless(Expression test, Assembly.Label otherwise, Assembly.Label end) {
    code.unless(
        test.position(),
        later -> ExpressionBinder.procedural(later).condition(test),
        otherwise,
        end);
  }

  private void whileLoop(Control.While loop) {
    Assembly.Label top = code.here();
    Assembly.Label end = new Assembly.Label();
    if (loop.test() != null) {
      unless(loop.test(), end, end);
    }
    within(new Enclosing(loop.label(), top, end), () -> statements(loop.body()));
    code.jumpUnlessSuspended(loop.position(), top);
    code.place(end);
  }

  /** The bounds and the step are evaluated once. */
  private void rangeLoop(Control.ForRange loop) {
    Position position = loop.position();
    Expr.Variable first = integer(loop.first());
    Expr.Variable last = integer(loop.last());
    Expr step = loop.step() == null ? Expr.bigint(1) : integer(loop.step());
    Variables.Slot slot =
        declarations.declare(loop.variable(), Type.Int.INT64, Variables.Slot.Kind.VALUE, true);
    Expr counter = new Expr.Variable(slot.index(), slot.declared());
    code.run(position, _ -> new Command.Assign(slot.index(), first, false));

    Assembly.Label top = code.here();
    Assembly.Label next = new Assembly.Label();
    Assembly.Label end = new Assembly.Label();
    code.unless(
        position,
        _ ->
            new Expr.Compare(
                loop.reverse() ? Comparison.GREATER_OR_EQUAL : Comparison.LESS_OR_EQUAL,
                counter,
                last),
        end,
        end);
    within(new Enclosing(loop.label(), next, end), () -> statements(loop.body()));
    code.place(next);
    code.run(
        position,
        later -> {
          TypeRules rules = later.procedural(true).rules();
          return new Command.Assign(
              slot.index(),
              slot.fit(
                  rules,
                  rules.apply(
                      loop.reverse() ? TypeRules.Operator.SUBTRACT : TypeRules.Operator.ADD,
                      counter,
                      step)),
              false);
        });
    code.jump(top);
    code.place(end);
  }

  private Expr.Variable integer(Expression value) {
    int slot = declarations.unnamed(Type.Int.INT64);
    code.run(
        value.position(),
        later ->
            new Command.Assign(
                slot,
                ExpressionBinder.procedural(later)
                    .convert(value, Type.Int.INT64, TypeRules.Conversion.ASSIGN),
                false));
    return new Expr.Variable(slot, Type.Int.INT64);
  }

  private void rowLoop(Control.ForRows loop) {
    Position position = loop.position();
    CursorCommand.Held declared =
        Cursors.namedBy(loop.rows(), context.seeing(declarations.visible()).variables());
    CursorCommand.Held cursor =
        declared == null
            ? new CursorCommand.Held(loop.variable(), declarations.unnamed(Type.Simple.DYNAMIC))
            : declared;
    if (declared == null) {
      code.run(
          position,
          later ->
              new CursorCommand.Declare(
                  cursor,
                  Cursors.query(later, loop.rows()),
                  false,
                  CursorCommand.Counting.NEVER,
                  false,
                  false));
    }
    Assembly.Label next = new Assembly.Label();
    Assembly.Label end = new Assembly.Label();
    code.run(position, _ -> new CursorCommand.Open(cursor, null));
    int record =
        declarations
            .declare(loop.variable(), Type.Simple.DYNAMIC, Variables.Slot.Kind.VALUE, true)
            .index();
    code.place(next);
    code.run(position, _ -> new CursorCommand.FetchRecord(cursor, record));
    code.unless(
        position,
        _ -> new Expr.Not(new Expr.IsNull(new Expr.Variable(record, Type.Simple.DYNAMIC))),
        end,
        end);
    within(new Enclosing(loop.label(), next, end), () -> statements(loop.body()));
    code.jump(next);
    code.place(end);
    code.run(position, _ -> new CursorCommand.Close(cursor));
  }

  private Enclosing target(@Nullable String label) {
    return enclosing.stream()
        .filter(construct ->
            label == null ? construct.next() != null : label.equalsIgnoreCase(construct.label()))
        .findFirst()
        // With nothing of that name around it, HPL/SQL's LEAVE ends the routine.
        .orElse(enclosing.getLast());
  }

  private Assembly.Label next(@Nullable String label) {
    if (target(label).next() instanceof Assembly.Label next) {
      return next;
    }
    throw SyntaxError.SYNTAX.error("CONTINUE").withHint("It must stand in a loop.");
  }

  private Assembly.Label label(String name) {
    return labels.computeIfAbsent(name, _ -> new Assembly.Label());
  }

  private void leave(Control.Return statement) {
    Expression value = statement.value();
    boolean takesValue =
        body == Body.PROCEDURE
            || returns instanceof Ddl.Returns.Scalar
            || !context.has(Language.Trait.BATCH_WIDE_VARIABLES);
    if (value != null && !takesValue) {
      throw SyntaxError.RETURN_VALUE_NOT_ALLOWED.error();
    }
    if (value != null) {
      Type type = declarations.slots().get(result);
      code.run(
          statement.position(),
          later ->
              new Command.Assign(
                  result,
                  ExpressionBinder.procedural(later)
                      .convert(value, type, TypeRules.Conversion.ASSIGN),
                  true));
    }
    code.jumpUnlessSuspended(statement.position(), exit);
  }
}
