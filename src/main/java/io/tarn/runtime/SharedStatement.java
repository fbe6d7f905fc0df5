package io.tarn.runtime;

import io.tarn.analysis.program.Programs;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.type.Type;
import io.tarn.syntax.Template;
import io.tarn.syntax.token.Token;
import io.tarn.tables.StatementScope;
import org.jspecify.annotations.Nullable;

/** Runs dynamic statements that differ only in their literals through one program. */
final class SharedStatement {
  /** The first few run as they are written, so that their errors quote them. */
  private static final int RUNS_AS_WRITTEN = 3;

  private static final int MOST_FAILURES = 20;

  private final Site<Programs.Lifted, Ready> site;
  private long runs;
  private int failures;

  private record Ready(Executable executable, TypeRules rules) {}

  SharedStatement(Deferred<Programs.Lifted> program) {
    this.site =
        new Site<>(program, lifted -> new Ready(new Executable(lifted.program()), lifted.rules()));
  }

  /** A frame that is ready to run; null if the statement must run as it is written. */
  @Nullable Frame frame(Frame caller, Template statement) {
    Connection connection = caller.connection();
    if (++runs <= connection.fastPaths().runsBefore(RUNS_AS_WRITTEN, 0)
        || failures == MOST_FAILURES) {
      return null;
    }
    try (StatementScope _ = connection.tables().beginStatement()) {
      Ready ready = site.resolve(caller);
      Frame callee = new Frame(connection, ready.executable(), caller, null);
      for (int i = 0; i < statement.literals().size(); i++) {
        if (!(valueOf(statement.literals().get(i), ready.rules()) instanceof Expr.Constant value)) {
          return null;
        }
        // The length of a text makes no difference to how it is stored or compared.
        callee.set(
            i,
            value.value(),
            value.type() instanceof Type.Text text
                ? text.withLength(Type.UNLIMITED)
                : value.type());
      }
      ready.executable().bindAll(callee);
      return callee;
    } catch (SqlException _) {
      failures++;
      return null;
    }
  }

  private static Expr valueOf(Token literal, TypeRules rules) {
    return literal.isNumber()
        ? rules.number(literal.text())
        : rules.text(literal.text(), literal.is(Token.Kind.NATIONAL_STRING));
  }
}
