package io.tarn.analysis.program;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.Instruction;
import io.tarn.ir.program.Program;
import io.tarn.ir.session.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Collects a program's instructions, and fills in the targets of its jumps. */
public final class Assembly {
  private final Context context;
  private final Declarations declarations;
  private final List<Supplier<Instruction>> code = new ArrayList<>();
  private final List<Supplier<Program.Handler>> handlers = new ArrayList<>();

  private boolean suspendable;

  /** A place in the code, which may be used before it is known. */
  public static final class Label {
    private int index = -1;
  }

  public Assembly(Context context, Declarations declarations) {
    this.context = context;
    this.declarations = declarations;
  }

  /** Defers binding, under the variables that are visible now. */
  <T> Deferred<T> defer(Function<Context, T> binder) {
    return Context.defer(context.language(), declarations.visible(), context.module(), binder);
  }

  /** Makes the code heed SET NOEXEC and SET FMTONLY, which costs other programs nothing. */
  void allowSuspension() {
    suspendable = true;
  }

  /** Heeds the settings that are on already. Only a batch can be entered under NOEXEC. */
  void heedSuspension(Body body) {
    if ((body == Body.BATCH && (Boolean) context.setting(Setting.NO_EXECUTION))
        || ((body == Body.BATCH || body == Body.PROCEDURE)
            && (Boolean) context.setting(Setting.DESCRIBES_ONLY))) {
      allowSuspension();
    }
  }

  private boolean isDescribing(Context later) {
    return suspendable && (Boolean) later.setting(Setting.DESCRIBES_ONLY);
  }

  private boolean isSuspended(Context later) {
    return suspendable && (Boolean) later.setting(Setting.NO_EXECUTION);
  }

  /** A jump that a statement asks for, and so is skipped under SET NOEXEC or FMTONLY. */
  void jumpUnlessSuspended(Position position, Label target) {
    Label next = new Label();
    if (suspendable) {
      Deferred<Expr> runs =
          defer(later -> isSuspended(later) || isDescribing(later) ? Expr.FALSE : Expr.TRUE);
      code.add(() -> new Instruction.Branch(runs, next.index, next.index, true, position));
    }
    jump(target);
    place(next);
  }

  void run(Position position, Function<Context, Command> binder) {
    runAlways(
        position,
        later ->
            isSuspended(later)
                ? Command.NOTHING
                : isDescribing(later)
                    ? Describing.only(later, binder.apply(later))
                    : binder.apply(later));
  }

  public void runAlways(Position position, Function<Context, Command> binder) {
    Instruction instruction = new Instruction.Run(defer(binder), position);
    code.add(() -> instruction);
  }

  public void unless(
      Position position, Function<Context, Expr> binder, Label otherwise, Label afterStatement) {
    Deferred<Expr> condition =
        defer(later ->
            isSuspended(later)
                ? Expr.FALSE
                : isDescribing(later) ? Expr.TRUE : binder.apply(later));
    code.add(() ->
        new Instruction.Branch(condition, otherwise.index, afterStatement.index, false, position));
  }

  public void jump(Label target) {
    code.add(() -> new Instruction.Jump(target.index));
  }

  void resume(int handlerSlot) {
    code.add(() -> new Instruction.Resume(handlerSlot));
  }

  public Label place(Label label) {
    label.index = code.size();
    return label;
  }

  /** The index of the next instruction. */
  public int size() {
    return code.size();
  }

  public Label here() {
    return place(new Label());
  }

  /** Adds a handler; inner ones must come first. */
  public void handle(
      Label from, Label to, Label start, Label end, int slot, Predicate<SqlException> catches) {
    handlers.add(
        () -> new Program.Handler(from.index, to.index, start.index, end.index, slot, catches));
  }

  public Program finish(List<Program.Parameter> parameters, int result) {
    Language language = context.language();
    return new Program(
        language.dialect(),
        language.policy(),
        code.stream().map(Supplier::get).toList(),
        declarations.slots(),
        parameters,
        handlers.stream().map(Supplier::get).toList(),
        result,
        Program.Whereabouts.UNTOLD,
        Program.Framing.PLAIN);
  }
}
