package io.tarn.analysis.block;

import io.tarn.analysis.Context;
import io.tarn.analysis.Variables;
import io.tarn.analysis.program.Assembly;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.ir.error.BlockError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.arithmetic.Arithmetic;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles the choices, loops, jumps and handlers that the block-structured languages share. */
public final class Flow {
  private final BlockCode<?> out;
  private final Assembly code;
  private final Consumer<Statement> others;
  private final Deque<Enclosing> enclosing = new ArrayDeque<>();
  private final Deque<Destinations> destinations = new ArrayDeque<>();
  private Expr.@Nullable Variable caught;

  /**
   * A loop or block that the next statement is in.
   *
   * @param next where a loop's next turn starts; null for a block
   * @param leaving compiles what must be done on any way out
   */
  private record Enclosing(
      @Nullable String label,
      Assembly.@Nullable Label next,
      Assembly.Label end,
      Runnable leaving) {}

  /** The labels of one list of statements, and how many loops and blocks lie around it. */
  private record Destinations(Map<String, Assembly.Label> labels, int depth) {}

  /** The consumer compiles the language's own statements. */
  public Flow(BlockCode<?> out, Consumer<Statement> others) {
    this.out = out;
    this.code = out.code();
    this.others = others;
  }

  public void statements(List<Statement> statements) {
    Map<String, Assembly.Label> labels = new HashMap<>();
    for (Statement statement : statements) {
      if (statement instanceof Control.Label(String name, _)) {
        labels.put(name, new Assembly.Label());
      }
    }
    destinations.push(new Destinations(labels, enclosing.size()));
    for (Statement statement : statements) {
      try {
        statement(statement, labels);
      } catch (SqlException e) {
        throw e.at(statement.position());
      }
    }
    destinations.pop();
  }

  private void statement(Statement statement, Map<String, Assembly.Label> labels) {
    switch (statement) {
      case Control.If choice -> choice(choice);
      case Procedural.Case choice -> cases(choice);
      case Control.While loop -> whileLoop(loop);
      case Procedural.Leave leave -> leave(leave);
      case Control.Label(String name, _) -> code.place(Objects.requireNonNull(labels.get(name)));
      case Control.Goto(String name, _) -> jump(name);
      default -> others.accept(statement);
    }
  }

  public boolean isInLoop() {
    return enclosing.stream().anyMatch(construct -> construct.next() != null);
  }

  /** Whether the next statement may run more than once in a call. */
  public boolean mayRepeat() {
    return isInLoop() || destinations.stream().anyMatch(each -> !each.labels().isEmpty());
  }

  /** Holds the error of the innermost handler that the next statement is in. */
  public Expr.@Nullable Variable caught() {
    return caught;
  }

  public void block(@Nullable String label, Runnable contents) {
    Assembly.Label end = new Assembly.Label();
    enclosing.push(new Enclosing(label, null, end, () -> {}));
    out.inScope(label, contents);
    enclosing.pop();
    code.place(end);
  }

  /**
   * Compiles a block's body with its handlers.
   *
   * @param opening compiles what a handler does first, with the variable that holds its error
   */
  public void guarded(
      Procedural.Block block,
      Function<Control.Handler, Predicate<SqlException>> catching,
      BiConsumer<Control.Handler, Expr.Variable> opening) {
    Assembly.Label from = code.here();
    statements(block.body());
    Assembly.Label to = code.here();
    Assembly.Label end = new Assembly.Label();
    Expr.Variable outer = caught;
    for (Control.Handler handler : block.handlers()) {
      code.jump(end);
      Expr.Variable error = out.errorSlot();
      Assembly.Label start = code.here();
      caught = error;
      out.inScope(
          block.label(),
          () -> {
            opening.accept(handler, error);
            statements(handler.body());
          });
      code.handle(
          from,
          to,
          start,
          code.here(),
          error.slot(),
          ExpressionBinder.at(handler.position(), () -> catching.apply(handler)));
    }
    caught = outer;
    code.place(end);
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

  private void branch(BlockCode.Binder<Expr> condition, List<Statement> body, Assembly.Label end) {
    out.when(
        condition,
        () -> {
          statements(body);
          code.jump(end);
        });
  }

  private void cases(Procedural.Case choice) {
    Variables.Slot operand =
        out.slot(
            "",
            choice.operand() == null ? Type.Simple.DYNAMIC : out.typeOf(choice.operand()),
            Variables.Slot.Kind.VALUE);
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
                              : matches(later, operand, test))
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

  private static Expr matches(Context context, Variables.Slot operand, Expression test) {
    return context
        .rules()
        .compare(
            Comparison.EQUAL, BlockScope.read(context, operand), Computing.value(context, test));
  }

  private void leave(Procedural.Leave leave) {
    String label = leave.label();
    String word = leave.continues() ? "CONTINUE" : "EXIT";
    Enclosing target =
        enclosing.stream()
            .filter(construct ->
                label == null ? construct.next() != null : label.equals(construct.label()))
            .findFirst()
            .orElseThrow(() ->
                BlockError.MISUSED_STATEMENT.error(
                    label != null
                        ? "there is no label \""
                            + label
                            + "\" attached to any block or loop enclosing this statement"
                        : word
                            + " cannot be used outside a loop"
                            + (leave.continues() ? "" : ", unless it has a label")));
    Assembly.Label destination = leave.continues() ? target.next() : target.end();
    if (destination == null) {
      throw BlockError.MISUSED_STATEMENT.error(
          "block label \"" + label + "\" cannot be used in CONTINUE");
    }
    Runnable jump =
        () -> jumpOutOf(enclosing.stream().takeWhile(each -> !each.equals(target)), destination);
    out.at(leave.position(), "at " + word);
    if (leave.when() instanceof Expression test) {
      out.when(later -> Computing.condition(later, test), jump);
    } else {
      jump.run();
    }
  }

  /** GOTO may leave any statement, but enter none. */
  private void jump(String name) {
    for (Destinations each : destinations) {
      if (each.labels().get(name) instanceof Assembly.Label destination) {
        jumpOutOf(enclosing.stream().limit((long) enclosing.size() - each.depth()), destination);
        return;
      }
    }
    throw BlockError.MISUSED_STATEMENT.error("this GOTO cannot branch to label '" + name + "'");
  }

  private void jumpOutOf(Stream<Enclosing> left, Assembly.Label destination) {
    left.forEach(each -> each.leaving().run());
    code.jump(destination);
  }

  /**
   * Compiles a loop.
   *
   * @param head compiles the start of a turn, and is given the label of the loop's end
   */
  public void loop(
      @Nullable String label,
      Consumer<Assembly.Label> head,
      List<Statement> body,
      Runnable leaving) {
    Assembly.Label top = code.here();
    Assembly.Label end = new Assembly.Label();
    head.accept(end);
    enclosing.push(new Enclosing(label, top, end, leaving));
    statements(body);
    enclosing.pop();
    code.jump(top);
    code.place(end);
    leaving.run();
  }

  private void whileLoop(Control.While loop) {
    out.at(loop.position(), loop.test() == null ? "at LOOP" : "at WHILE");
    loop(
        loop.label(),
        end -> {
          if (loop.test() instanceof Expression test) {
            out.unless(later -> Computing.condition(later, test), end);
          }
        },
        loop.body(),
        () -> {});
  }

  /**
   * The bounds and the step are evaluated once, and the body cannot change the count.
   *
   * @param leaving compiles the way out, given whether there was any turn
   */
  public void range(Control.ForRange loop, Variables.Slot.Kind ofCounter, Consumer<Expr> leaving) {
    out.at(loop.position(), "at FOR with integer loop variable");
    Expr first = bound(loop.first(), "lower bound");
    Expr last = bound(loop.last(), "upper bound");
    Expr step = loop.step() == null ? Expr.bigint(1) : bound(loop.step(), "BY value");
    if (loop.step() != null) {
      out.when(
          _ -> new Expr.Compare(Comparison.LESS_OR_EQUAL, step, Expr.bigint(0)),
          () -> out.fail(BlockError.STEP_NOT_POSITIVE::error));
    }
    Expr.Variable next = out.temporary(Type.Int.INT64);
    Comparison within = loop.reverse() ? Comparison.GREATER_OR_EQUAL : Comparison.LESS_OR_EQUAL;
    ScalarFunction onwards = loop.reverse() ? Arithmetic.SUBTRACT : Arithmetic.ADD;
    out.set(next, first);
    out.inScope(
        loop.label(),
        () -> {
          Expr.Variable counter = out.declare(loop.variable(), Type.Int.INT32, ofCounter);
          loop(
              loop.label(),
              end -> {
                out.unless(_ -> new Expr.Compare(within, next, last), end);
                // Within the bounds, it fits the counter's type.
                out.set(counter, new Expr.Variable(next.slot(), counter.type()));
                out.set(next, onwards.call(next.type(), next, step));
              },
              loop.body(),
              () -> leaving.accept(new Expr.Compare(within, first, last)));
        });
  }

  private Expr bound(Expression value, String role) {
    Expr.Variable held = out.temporary(Type.Int.INT64);
    out.set(
        held,
        later ->
            Computing.fit(
                later,
                Computing.required(
                    Computing.value(later, value, Type.Int.INT32),
                    role + " of FOR loop cannot be null"),
                held.type()));
    return held;
  }
}
