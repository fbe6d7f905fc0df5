package io.tarn.ir.program;

import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.result.Notice;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import java.util.List;
import java.util.function.Supplier;

/** A step of DDL that concerns more than the catalog. */
public sealed interface DefinitionCommand extends Command {
  /** Replaces a table's definition, and all its rows by some that have the new columns. */
  record Rewrite(Table definition, Plan rows) implements DefinitionCommand {}

  /**
   * Brings a materialized view up to date, or empties it if it is not populated.
   *
   * @param counts whether the client is told how many rows it has
   */
  record Refresh(Table view, boolean counts) implements DefinitionCommand {}

  /** Commits the earlier statements that wait for their group, so that their rows lie in files. */
  record CommitEarlier() implements DefinitionCommand {}

  /** Fails if a query has any row. */
  record Verify(Plan offenders, Supplier<SqlException> error) implements DefinitionCommand {}

  /**
   * Sets the next value of a sequence or of a table's identity column, and may count it as given
   * already.
   */
  record Restart(CatalogObject counter, long next, boolean taken) implements DefinitionCommand {}

  /**
   * Statements that succeed or fail separately. All are tried, and then the first error is raised.
   */
  record Each(List<Deferred<Command>> statements) implements DefinitionCommand {}

  /**
   * Computes the statistics of some columns; incrementally, it reads only the files that it must.
   */
  record ComputeStatistics(Table table, List<TableColumn> columns, boolean incremental)
      implements DefinitionCommand {}

  record DropStatistics(Table table) implements DefinitionCommand {}

  record Announce(Notice notice) implements DefinitionCommand {}

  /** Changes principals or grants. Its binder has checked that the user may. */
  record Entitle(Command.Define change) implements DefinitionCommand {}

  /** Fails unless a statement is alone in its transaction. */
  record StandAlone(String statement) implements DefinitionCommand {}

  /** Fails if a statement is alone in its transaction. */
  record InBlock(String statement) implements DefinitionCommand {}

  /**
   * Locks tables against all other writers, or if {@code shared} against those that remove rows.
   */
  record Lock(List<Table> tables, boolean shared, boolean waits) implements DefinitionCommand {}

  /** Lets deferrable constraints wait for the commit, or checks them now. No ids means all. */
  record Defer(List<Long> constraints, boolean deferred) implements DefinitionCommand {}
}
