package io.tarn.runtime;

import com.google.common.base.Strings;
import io.tarn.ir.error.DataError;
import io.tarn.ir.error.Diagnostic;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.Reach;
import io.tarn.ir.error.RoutineError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.TableError;
import io.tarn.ir.program.Program;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;

/** Decides what an error does: which handler takes it, and how much it ends if none does. */
final class Recovery {
  private static final int SEVERITY_OF_COMPILE_ERRORS = 15;

  private final Frame frame;
  private final Connection connection;
  private final SqlException error;
  private final int afterStatement;
  private final Reach reach;

  Recovery(Frame frame, SqlException error, Position position, int afterStatement) {
    this.frame = frame;
    this.connection = frame.connection();
    this.error = error;
    this.afterStatement = afterStatement;
    boolean fromCallee = connection.outcome().hasEscaped(error);
    // An error that ends a routine is just a failed statement to the routine's caller.
    this.reach =
        fromCallee && error.wording().reach() == Reach.ROUTINE
            ? Reach.STATEMENT
            : error.wording().reach();
    if (fromCallee && error.position() != null) {
      error.calledFrom(position);
    } else {
      error.at(position).inRoutine(frame.module() == null ? null : frame.module().name());
      if (error.diagnostic(Diagnostic.CONTEXT) == null) {
        error.with(Diagnostic.CONTEXT, Strings.emptyToNull(connection.callStack()));
      }
    }
  }

  /** The instruction with which the frame goes on. */
  int next() {
    boolean goesOn = frame.program().policy().goesOnAfterErrors();
    // A handler would take Tarn's refusal for the source system's verdict, and answer wrongly.
    // Where code goes on after errors, the handler must still clean up, so the client is told too.
    boolean refused =
        error.condition() == GeneralError.UNSUPPORTED
            || error.condition() == GeneralError.INEXPRESSIBLE;
    boolean catchable = reach != Reach.UNCATCHABLE && (goesOn ? reach != Reach.ROUTINE : !refused);
    Program.Handler handler = catchable ? frame.handlerFor(error) : null;
    if (error.condition() == RoutineError.NO_DATA
        || error.condition() == RoutineError.NO_MORE_ROWS) {
      return handler == null ? afterStatement : enter(handler);
    }
    connection.outcome().failed(error);
    frame.noteSeverity(error.wording().severity());
    if (handler != null || callerTakesIt(frame)) {
      // Once it is caught, XACT_ABORT spares no error.
      boolean dooms = endsTransaction() || connection.settings().isOn(Setting.ABORT_ON_ERROR);
      if (goesOn && dooms && !frame.isInFunction()) {
        connection.transactions().doom();
      }
      if (handler == null) {
        throw connection.outcome().escape(error);
      } else if (refused) {
        connection.results().error(error);
      }
      return enter(handler);
    }
    return report(goesOn);
  }

  private int enter(Program.Handler handler) {
    frame.set(handler.slot(), error, Type.Simple.DYNAMIC);
    frame.set(handler.slot() + 1, afterStatement, Type.Simple.DYNAMIC);
    return handler.start();
  }

  /** Whether the error must travel up from a frame, rather than be reported where it arose. */
  private boolean callerTakesIt(Frame callee) {
    Frame caller = callee.caller();
    return caller != null
        && (reach == Reach.UNCATCHABLE
            || callee.isFunction()
            || !callee.program().policy().goesOnAfterErrors()
            || !caller.program().policy().goesOnAfterErrors()
            || caller.handlerFor(error) != null
            || (caller.caller() != null && callerTakesIt(caller)));
  }

  private int report(boolean goesOn) {
    for (Frame caller = frame.caller(); caller != null; caller = caller.caller()) {
      if (caller.position() instanceof Position call) {
        error.calledFrom(call);
      }
    }
    connection.results().error(error);
    if (endsTransaction() && (goesOn || error.condition() == TableError.DEADLOCK)) {
      connection.transactions().rollback();
      throw new RequestEnded();
    }
    if (goesOn && reach == Reach.STATEMENT) {
      return afterStatement;
    }
    if (goesOn && reach == Reach.ROUTINE) {
      return frame.executable().code().length;
    }
    throw new RequestEnded();
  }

  /**
   * XACT_ABORT spares RAISERROR, and the errors that SQL Server finds before it runs anything.
   * ARITHABORT acts only without ANSI_WARNINGS.
   */
  private boolean endsTransaction() {
    boolean spared =
        error.condition() == RoutineError.REPORTED
            || (error.wording().reach() == Reach.ROUTINE
                && error.wording().severity() == SEVERITY_OF_COMPILE_ERRORS);
    boolean ofArithmetic =
        error.condition() == DataError.DIVIDE_BY_ZERO
            || error.condition() == DataError.OVERFLOW
            || error.condition() == DataError.INTEGER_OVERFLOW;
    return reach == Reach.TRANSACTION
        || (ofArithmetic
            && !connection.settings().isOn(Setting.ANSI_WARNINGS)
            && connection.settings().isOn(Setting.ARITHMETIC_ABORTS))
        || (connection.settings().isOn(Setting.ABORT_ON_ERROR) && !spared);
  }
}
