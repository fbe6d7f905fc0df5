package io.tarn.syntax.script;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.syntax.lpsql.Lpsql;
import io.tarn.syntax.postgres.PostgresScript;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A script's batches, cut off one by one, so that a later mistake does not stop earlier ones. */
public interface Script {
  /**
   * Returns the next batch, or nothing at the end. A bad sqlcmd command or variable throws a
   * SqlException, and the call after that goes on behind it.
   */
  Optional<Batch> next();

  /** The text that has not been cut off yet, for another dialect to go on with. */
  Source rest();

  /** What is run after a batch that has failed. */
  default Optional<Source> afterError() {
    return Optional.empty();
  }

  static Script of(
      Dialect dialect, Source source, Map<String, String> variables, Includes includes) {
    return of(dialect, source, variables, includes, () -> new SqlPlus(variables, Terminal.NONE));
  }

  /** T-SQL's scripts take sqlcmd's variables and commands, and PL/SQL's those of SQL*Plus. */
  static Script of(
      Dialect dialect,
      Source source,
      Map<String, String> variables,
      Includes includes,
      Supplier<SqlPlus> sqlPlus) {
    return switch (dialect) {
      case TSQL -> new SqlcmdScript(source, variables, includes);
      case LPSQL -> new StatementScript(source, Lpsql::nextStatement);
      case POSTGRES -> new StatementScript(source, PostgresScript::nextStatement);
      case PLSQL -> new SqlPlusScript(source, sqlPlus.get(), includes);
    };
  }

  static Script of(Dialect dialect, Source source) {
    return of(dialect, source, Map.of(), Includes.NONE);
  }
}
