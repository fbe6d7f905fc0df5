package io.tarn.analysis.block;

import io.tarn.ir.error.BlockError;
import io.tarn.ir.error.Secrets;
import io.tarn.ir.error.Source;
import io.tarn.ir.program.Program;
import io.tarn.syntax.tree.Statement;
import java.util.List;

/** What holds for the statements that EXECUTE runs. */
public final class DynamicText {
  private DynamicText() {}

  /** They may not end the transaction, and an error's context quotes them. */
  public static Program confined(Program program, Source text, List<Statement> statements) {
    if (statements.stream().anyMatch(SqlSteps::controlsTransaction)) {
      throw BlockError.FORBIDDEN_HERE.error("EXECUTE of transaction commands is not implemented");
    }
    return program.with((_, quotesSql) ->
        quotesSql ? "SQL statement \"" + Secrets.masked(text.text()) + "\"" : null);
  }
}
