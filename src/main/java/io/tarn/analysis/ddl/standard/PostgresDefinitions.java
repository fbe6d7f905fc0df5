package io.tarn.analysis.ddl.standard;

import io.tarn.analysis.Context;
import io.tarn.analysis.postgres.copy.Copies;
import io.tarn.analysis.postgres.copy.LocatedTables;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.DefinitionCommand;
import io.tarn.ir.result.Notice;
import io.tarn.ir.schema.Table;
import io.tarn.syntax.tree.PostgresDdl;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Hands each of PostgreSQL's definitions to its binder. Like all DDL, it is bound each time it
 * runs.
 */
public final class PostgresDefinitions {
  private PostgresDefinitions() {}

  public static Command bind(Context surroundings, PostgresDdl statement) {
    Context context = surroundings.procedural(false);
    context.uncached();
    return switch (statement) {
      case PostgresDdl.CreateTable create -> NewTables.create(context, create);
      case PostgresDdl.CreateExternalTable create -> LocatedTables.create(context, create);
      case PostgresDdl.Copy copy -> Copies.bind(context, copy);

      case PostgresDdl.CreateIndex create -> TableChanges.createIndex(context, create);
      case PostgresDdl.CreateSequence create -> SequenceDefinitions.create(context, create);
      case PostgresDdl.CreateSchema create -> SchemaContents.create(context, create);
      case PostgresDdl.CreateDatabase create -> Containers.createDatabase(context, create);
      case PostgresDdl.CreateExtension create -> Extensions.create(context, create);
      case PostgresDdl.Alter alter -> ObjectChanges.bind(context, alter);
      case PostgresDdl.Drop drop -> Dropping.bind(context, drop);
      case PostgresDdl.OnType onType -> NamedTypes.bind(context, onType);
      case PostgresDdl.DropTypes drop -> NamedTypes.drop(context, drop);
      case PostgresDdl.Truncate truncate -> Upkeep.truncate(context, truncate);
      case PostgresDdl.Comment comment -> Upkeep.comment(context, comment);
      case PostgresDdl.Maintain maintain -> Upkeep.maintain(context, maintain);
      case PostgresDdl.Lock lock -> Upkeep.lock(context, lock);
      case PostgresDdl.SetConstraints set -> Upkeep.setConstraints(context, set);
    };
  }

  /** The notice that IF EXISTS or IF NOT EXISTS gives in place of an error. */
  static Command skipping(SqlException error) {
    String state =
        error.wording().text().contains("already") ? error.wording().sqlState() : "00000";
    return new DefinitionCommand.Announce(
        new Notice(
            Notice.Level.NOTICE, state, error.text(Dialect.POSTGRES) + ", skipping", null, null));
  }

  /** That notice if the statement allows it, and otherwise the error. */
  public static Command skipOrFail(boolean skips, SqlException error) {
    if (skips) {
      return skipping(error);
    }
    throw error;
  }

  /** A command that is bound once those before it have run, on the table as it is then. */
  static Command later(Context context, Table table, BiFunction<Context, Table, Command> binder) {
    return new Command.Steps(
        List.of(
            context.defer(then ->
                then.uncached().session().catalog().byId(table.id()) instanceof Table now
                    ? binder.apply(then, now)
                    : Command.NOTHING)));
  }
}
