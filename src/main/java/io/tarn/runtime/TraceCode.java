package io.tarn.runtime;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;

import io.tarn.ir.eval.ExpressionCode;
import io.tarn.ir.eval.GeneratedClass;
import io.tarn.ir.eval.Local;
import io.tarn.ir.function.EditingBody;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Program;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.type.Type;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns a trace into bytecode, with the program's variables in the JVM's own. */
final class TraceCode {
  /** While a group of statements waits for its commit, a loop comes back this often. */
  private static final int MOST_TURNS = 1024;

  private static final ClassDesc FRAME = GeneratedClass.describe(Frame.class);
  private static final ClassDesc TYPE = GeneratedClass.describe(Type.class);
  private static final ClassDesc SHORTCUT = GeneratedClass.describe(Shortcut.class);
  private static final ClassDesc OUTCOME = GeneratedClass.describe(Outcome.class);
  private static final ClassDesc CONNECTION = GeneratedClass.describe(Connection.class);
  private static final ClassDesc SESSION_FUNCTION = GeneratedClass.describe(SessionFunction.class);
  private static final ClassDesc CURSOR = GeneratedClass.describe(Cursor.class);
  private static final ClassDesc NEXT_ROW = GeneratedClass.describe(NextRow.class);
  private static final ClassDesc EDITING_BODY = GeneratedClass.describe(EditingBody.class);
  private static final MethodTypeDesc CALL =
      MethodTypeDesc.of(CD_Object, FRAME, CD_int, CD_Object.arrayType());
  private static final int FRAME_SLOT = 1;
  private static final int DEPTH_SLOT = 2;
  private static final int ARGUMENTS_SLOT = 3;

  /** Runs some of a frame's program. */
  interface Region {
    /**
     * Returns the instruction with which the interpreter goes on, or its complement if the code
     * gave up in the middle of that.
     */
    int run(Frame frame, int depth);
  }

  /** Runs a function without a frame of its own. It throws if it gives up. */
  interface Function {
    @Nullable Object call(Frame caller, int depth, @Nullable Object[] arguments);
  }

  private final Trace trace;
  private final GeneratedClass generated;
  private final CodeBuilder code;
  private final boolean frameless;
  private final ExpressionCode expressions;
  private final Map<Integer, Local> variables = new HashMap<>();
  private final Map<Column, Local> named = new HashMap<>();
  private final Map<Integer, Label> labels = new TreeMap<>();
  private final int connection;
  private final int place;
  private final int turns;
  private final Label leave;
  private final Edits edits;

  /** Who may change collections in place. It is a new object whenever one gains a holder. */
  private final int owner;

  /** By the place of the step that reads each. They are looked for once. */
  private final Map<Integer, Integer> cursors = new HashMap<>();

  private final int row;
  private List<Column> rowLayout = List.of();
  private int current;

  private TraceCode(Trace trace, GeneratedClass generated, CodeBuilder code, boolean frameless) {
    this.trace = trace;
    this.generated = generated;
    this.code = code;
    this.frameless = frameless;
    this.expressions = new ExpressionCode(generated, code, this::read);
    this.connection = code.allocateLocal(TypeKind.REFERENCE);
    this.place = code.allocateLocal(TypeKind.INT);
    this.turns = code.allocateLocal(TypeKind.INT);
    this.leave = code.newLabel();
    trace.slots().forEach((slot, type) -> variables.put(slot, Local.of(code, type)));
    code.aload(FRAME_SLOT)
        .invokevirtual(FRAME, "connection", MethodTypeDesc.of(CONNECTION))
        .astore(connection)
        .iconst_0()
        .istore(turns);
    this.edits = new Edits(trace.steps().values());
    this.owner = code.allocateLocal(TypeKind.REFERENCE);
    this.row = code.allocateLocal(TypeKind.REFERENCE);
    trace
        .steps()
        .forEach((at, step) -> {
          if (step instanceof Trace.Take) {
            cursors.put(at, code.allocateLocal(TypeKind.REFERENCE));
          }
        });
    cursors.values().forEach(cursor -> code.aconst_null().astore(cursor));
    if (!edits.isEmpty()) {
      changeOwner();
    }
  }

  static Region region(Trace trace, int entry) {
    return GeneratedClass.implement(
        MethodHandles.lookup(),
        Region.class,
        "run",
        MethodTypeDesc.of(CD_int, FRAME, CD_int),
        (generated, code) -> new TraceCode(trace, generated, code, false).region(entry));
  }

  static Function function(Trace trace, Program program) {
    return GeneratedClass.implement(
        MethodHandles.lookup(),
        Function.class,
        "call",
        CALL,
        (generated, code) -> new TraceCode(trace, generated, code, true).function(program));
  }

  private void region(int entry) {
    variables.forEach((slot, variable) -> {
      code.aload(FRAME_SLOT)
          .loadConstant((int) slot)
          .invokevirtual(FRAME, "variable", MethodTypeDesc.of(CD_Object, CD_int));
      variable.set(code, Local.holding(code));
    });
    code.loadConstant(entry).istore(place);
    Label start = code.newBoundLabel();
    steps(entry);
    Label failed = code.newBoundLabel();
    code.exceptionCatch(start, failed, failed, GeneratedClass.describe(RuntimeException.class));
    code.pop().iload(place).iconst_m1().ixor().istore(place).labelBinding(leave);
    for (int slot : trace.written()) {
      Local value = variable(slot).boxed(code);
      code.aload(FRAME_SLOT).loadConstant(slot).aload(value.index());
      generated
          .load(code, trace.slots().get(slot), TYPE)
          .invokevirtual(FRAME, "set", MethodTypeDesc.of(CD_void, CD_int, CD_Object, TYPE));
    }
    code.iload(place).ireturn();
  }

  private void function(Program program) {
    variables.values().forEach(variable -> variable.setNull(code));
    for (int i = 0; i < program.parameters().size(); i++) {
      if (variables.get(program.parameters().get(i).target().slot()) instanceof Local parameter) {
        code.aload(ARGUMENTS_SLOT).loadConstant(i).aaload();
        parameter.set(code, Local.holding(code));
      }
    }
    steps(0);
    Label unfinished = code.newLabel();
    code.labelBinding(leave).iload(place).loadConstant(program.code().size()).if_icmpne(unfinished);
    Local result = variable(program.result()).boxed(code);
    code.aload(result.index()).areturn().labelBinding(unfinished);
    giveUp();
  }

  private void steps(int entry) {
    code.goto_(label(entry));
    trace.steps().forEach(this::step);
    labels.forEach((target, label) -> {
      if (!trace.steps().containsKey(target)) {
        code.labelBinding(label).loadConstant((int) target).istore(place).goto_(leave);
      }
    });
  }

  private void step(int at, Trace.Step step) {
    current = at;
    code.labelBinding(label(at)).loadConstant(at).istore(place);
    switch (step) {
      case Trace.Store(Command.Assign assignment) -> {
        assign(assignment);
        note(assignment.counts() ? "assignedOneRow" : "succeeded");
        jump(at + 1);
      }
      case Trace.Take(NextRow next) -> {
        take(next, Objects.requireNonNull(cursors.get(at)));
        jump(at + 1);
      }
      case Trace.Test(Expr condition, int otherwise) -> {
        begin(condition);
        Label fails = code.newLabel();
        expressions.unless(condition, fails);
        note("tested");
        jump(at + 1);
        code.labelBinding(fails);
        note("tested");
        jump(otherwise);
      }
      case Trace.Go(int target) -> jump(target);
    }
  }

  private void assign(Command.Assign assignment) {
    begin(assignment.value());
    if (edits.shares(assignment)) {
      changeOwner();
    }
    if (Edits.bodyOf(assignment) instanceof EditingBody body) {
      Local arguments = expressions.array(((Expr.Call) assignment.value()).arguments());
      generated
          .load(code, body, EDITING_BODY)
          .aload(owner)
          .aload(arguments.index())
          .invokeinterface(
              EDITING_BODY, "edit", MethodTypeDesc.of(CD_Object, CD_Object, CD_Object.arrayType()));
      variable(assignment.slot()).set(code, Local.holding(code));
    } else {
      variable(assignment.slot()).set(code, expressions.value(assignment.value()));
    }
  }

  private void changeOwner() {
    construct(CD_Object).astore(owner);
  }

  private void take(NextRow next, int cursor) {
    Label found = code.newLabel();
    if (!(next.key() instanceof Expr.Variable(int slot, _) && trace.written().contains(slot))) {
      code.aload(cursor).ifnonnull(found);
    }
    Local key = expressions.value(next.key());
    generated
        .load(code, next, NEXT_ROW)
        .aload(FRAME_SLOT)
        .aload(key.index())
        .invokevirtual(NEXT_ROW, "cursor", MethodTypeDesc.of(CURSOR, FRAME, CD_Object))
        .astore(cursor)
        .aload(cursor)
        .ifnull(leave)
        .labelBinding(found)
        .aload(cursor)
        .invokevirtual(CURSOR, "upcoming", MethodTypeDesc.of(CD_Object.arrayType()))
        .astore(row)
        .aload(row)
        .ifnull(leave);
    rowLayout = next.layout();
    next.assignments().forEach(this::assign);
    generated
        .load(code, next, NEXT_ROW)
        .aload(cursor)
        .aload(row)
        .aload(connection)
        .invokevirtual(CONNECTION, "outcome", MethodTypeDesc.of(OUTCOME))
        .invokevirtual(
            NEXT_ROW, "took", MethodTypeDesc.of(CD_void, CURSOR, CD_Object.arrayType(), OUTCOME));
  }

  /** Each statement that asks the connection reads the clock anew. */
  private void begin(Expr expr) {
    if (Contents.of(expr).exprs().anyMatch(Expr.SessionCall.class::isInstance)) {
      code.aload(connection).invokevirtual(CONNECTION, "tick", MethodTypeDesc.of(CD_void));
    }
  }

  /** A function's statements leave nothing behind for its caller to see. */
  private void note(String event) {
    if (!frameless) {
      code.aload(connection)
          .invokevirtual(CONNECTION, "outcome", MethodTypeDesc.of(OUTCOME))
          .invokevirtual(OUTCOME, event, MethodTypeDesc.of(CD_void));
    }
  }

  private void jump(int target) {
    if (target <= current) {
      code.loadConstant(target)
          .istore(place)
          .aload(connection)
          .invokevirtual(CONNECTION, "isCancelled", MethodTypeDesc.of(CD_boolean))
          .ifne(leave);
      if (!frameless) {
        code.iinc(turns, 1)
            .iload(turns)
            .loadConstant(MOST_TURNS)
            .if_icmplt(label(target))
            .iconst_0()
            .istore(turns)
            .aload(connection)
            .invokevirtual(CONNECTION, "hasOpenGroup", MethodTypeDesc.of(CD_boolean))
            .ifne(leave);
      }
    }
    code.goto_(label(target));
  }

  private Local read(Expr expr) {
    switch (expr) {
      case Expr.Variable(int slot, _) -> {
        return variable(slot);
      }
      case Expr.Let(Column name, Expr value, Expr body) -> {
        Local outer = named.put(name, expressions.value(value));
        Local result = expressions.value(body);
        named.compute(name, (_, _) -> outer);
        return result;
      }
      case Column column when named.get(column) instanceof Local value -> {
        return value;
      }
      case Column column -> code.aload(row).loadConstant(rowLayout.indexOf(column)).aaload();
      case Expr.RoutineCall(Routine routine, var arguments, _) -> {
        Local values = expressions.array(arguments);
        generated
            .load(code, trace.callee(routine), SHORTCUT)
            .aload(FRAME_SLOT)
            .iload(DEPTH_SLOT)
            .iconst_1()
            .iadd()
            .aload(values.index())
            .invokevirtual(SHORTCUT, "call", CALL);
      }
      case Expr.SessionCall(SessionFunction function, var arguments, _) -> {
        Local values = expressions.array(arguments);
        generated
            .load(code, function, SESSION_FUNCTION)
            .aload(FRAME_SLOT)
            .loadConstant(current)
            .aload(values.index())
            .invokestatic(
                GeneratedClass.describe(TraceCode.class),
                "ask",
                CALL.insertParameterTypes(0, SESSION_FUNCTION));
      }
      default -> giveUp();
    }
    return Local.holding(code);
  }

  /** Called by generated code. */
  static @Nullable Object ask(
      SessionFunction function, Frame frame, int place, @Nullable Object[] arguments) {
    frame.moveTo(place);
    return function.body().apply(frame.connection(), arguments);
  }

  private void giveUp() {
    construct(GeneratedClass.describe(GivingUp.class)).athrow();
  }

  private CodeBuilder construct(ClassDesc type) {
    return code.new_(type)
        .dup()
        .invokespecial(type, ConstantDescs.INIT_NAME, ConstantDescs.MTD_void);
  }

  private Local variable(int slot) {
    return Objects.requireNonNull(variables.get(slot));
  }

  private Label label(int target) {
    return labels.computeIfAbsent(target, _ -> code.newLabel());
  }
}
