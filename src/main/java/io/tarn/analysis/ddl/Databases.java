package io.tarn.analysis.ddl;

import io.tarn.analysis.Context;
import io.tarn.analysis.access.Ownership;
import io.tarn.ir.error.DefinitionError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.NameError;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Table;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Option;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/** Creates and alters databases and schemas. */
public final class Databases {
  /**
   * Options of storage, recovery, access and the optimiser, and defaults that every driver
   * overrides for its connection.
   */
  private static final Set<String> WITHOUT_EFFECT =
      Vocabulary.words(
          """
          accelerated_database_recovery allow_snapshot_isolation ansi_null_default ansi_nulls ansi_padding ansi_warnings arithabort auto_close
          auto_create_statistics auto_shrink auto_update_statistics auto_update_statistics_async automatic_tuning catalog_collation compatibility_level
          concat_null_yields_null containment date_correlation_optimization db_chaining delayed_durability disable_broker edition enable_broker
          filestream honor_broker_priority maxsize memory_optimized_elevate_to_snapshot mixed_page_allocation multi_user online optimized_locking
          page_verify parameterization query_store quoted_identifier read_committed_snapshot read_write recovery restricted_user result_set_caching
          service_objective single_user target_recovery_time torn_page_detection trustworthy\
          """);

  private static final Set<String> SYSTEM_SCHEMAS = Set.of("sys", "information_schema");

  private Databases() {}

  static Command create(Context context, Ddl.CreateDatabase statement) {
    requireNoTransaction(context, "CREATE DATABASE");
    requireFree(context, statement.name());
    return created(
        context, configure(context, empty(context, statement.name()), statement.options()));
  }

  /** Creates the database tempdb, which is an ordinary one, when it is first used. */
  public static Command createScratch(Context context) {
    return created(context, empty(context, "tempdb"));
  }

  static Command alter(Context context, Ddl.AlterDatabase statement) {
    requireNoTransaction(context, "ALTER DATABASE");
    Database database =
        statement.name() == null
            ? context.names().database()
            : context.names().database(statement.name());
    if (database == null) {
      throw DefinitionError.NO_DATABASE_TO_ALTER.error(Objects.toString(statement.name()));
    }
    Database altered = configure(context, database, statement.options());
    if (!altered.collation().equalsIgnoreCase(database.collation())
        && Drops.contents(Defining.catalog(context), database).anyMatch(Table.class::isInstance)) {
      throw GeneralError.UNSUPPORTED.error("changing the collation of a database that has tables");
    }
    return Command.Define.put(altered);
  }

  static Command createSchema(Context context, Ddl.CreateSchema statement) {
    Database database = context.names().database();
    if (context.names().schema(database, statement.name()) != null
        || SYSTEM_SCHEMAS.contains(statement.name().toLowerCase(Locale.ROOT))) {
      if (statement.creation() == Creation.IF_NOT_EXISTS) {
        return Command.NOTHING;
      }
      throw NameError.OBJECT_EXISTS.error(statement.name());
    }
    Identity identity =
        Identity.of(context.uncached().newObjectId(false), database.id(), statement.name());
    for (Option option : statement.options()) {
      identity = Notes.with(identity, option.name(), option.text());
    }
    return Ownership.after(
        context,
        Command.Define.put(new Schema(identity)),
        identity.id(),
        Option.find(statement.options(), "authorization").map(Option::text).orElse(null));
  }

  static void requireNoTransaction(Context context, String statement) {
    if (context.uncached().session().transactionDepth() > 0) {
      throw DefinitionError.NOT_IN_TRANSACTION.error(statement);
    }
  }

  public static Database empty(Context context, String name) {
    return new Database(
        Identity.of(context.uncached().newObjectId(false), CatalogObject.ROOT, name),
        Database.DEFAULT_COLLATION);
  }

  public static Command created(Context context, Database database) {
    return new Command.Define(
        List.of(),
        List.of(
            database,
            new Schema(
                Identity.of(
                    context.uncached().newObjectId(false), database.id(), Schema.DEFAULT))));
  }

  private static void requireFree(Context context, String name) {
    if (context.names().database(name) != null) {
      throw DefinitionError.DATABASE_EXISTS.error(name);
    }
  }

  private static Database configure(Context context, Database database, List<Option> options) {
    Identity identity = database.identity();
    String collation = database.collation();
    for (Option option : options) {
      String value = Objects.toString(option.text(), "");
      if (option.name().equals("collate")) {
        collation = context.rules().collation(value).name();
      } else if (option.name().equals("name") && !database.name().equals(Database.FIRST)) {
        requireFree(context, value);
        identity = identity.moved(identity.parent(), value);
      } else if (WITHOUT_EFFECT.contains(option.name())
          || value.equalsIgnoreCase(option.name().equals("cursor_default") ? "global" : "off")) {
        identity = Notes.with(identity, option.name(), value.toUpperCase(Locale.ROOT));
      } else {
        throw GeneralError.UNSUPPORTED
            .error(
                "the database option "
                    + (option.name() + " " + value).strip().toUpperCase(Locale.ROOT))
            .at(option.position());
      }
    }
    return new Database(identity, collation);
  }
}
