package io.tarn.analysis.ddl.standard;

import io.tarn.analysis.Context;
import io.tarn.analysis.access.Ownership;
import io.tarn.analysis.ddl.Databases;
import io.tarn.analysis.ddl.Defining;
import io.tarn.analysis.ddl.Drops;
import io.tarn.analysis.ddl.Moves;
import io.tarn.analysis.ddl.Notes;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.DefinitionCommand;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Table;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.PostgresDdl;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates, renames and drops schemas and databases. */
public final class Containers {
  private static final Set<String> TEMPLATES = Set.of("template0", "template1", "default");

  private Containers() {}

  static @Nullable Schema schema(Context context, String name) {
    return context.names().schema(context.names().database(), name) instanceof Schema schema
            && !schema.isDropped()
        ? schema
        : null;
  }

  static Schema requireSchema(Context context, String name) {
    if (context.names().schema(context.names().database(), name) instanceof Schema schema) {
      return schema;
    }
    throw RelationError.NO_SUCH_SCHEMA.error(name);
  }

  public static Database requireDatabase(Context context, String name) {
    if (context.names().database(name) instanceof Database database) {
      return database;
    }
    throw RelationError.NO_SUCH_DATABASE.error(name);
  }

  static Command createSchema(Context context, PostgresDdl.CreateSchema statement) {
    if (ifSchemaTaken(context, statement.name(), statement.ifNotExists())
        instanceof Command skipped) {
      return skipped;
    }
    Database database = context.names().database();
    Identity identity =
        context.names().schema(database, statement.name()) instanceof Schema emptied
            ? Notes.with(emptied.identity(), Schema.DROPPED, null)
            : Identity.of(context.uncached().newObjectId(false), database.id(), statement.name());
    return Ownership.after(
        context, Command.Define.put(new Schema(identity)), identity.id(), statement.owner());
  }

  private static @Nullable Command ifSchemaTaken(
      Context context, String name, boolean ifNotExists) {
    if (name.startsWith("pg_")) {
      throw RelationError.SCHEMA_RESERVED
          .error(name)
          .withDetail("The prefix \"pg_\" is reserved for system schemas.");
    }
    return schema(context, name) != null || name.equals("information_schema")
        ? PostgresDefinitions.skipOrFail(ifNotExists, RelationError.SCHEMA_TAKEN.error(name))
        : null;
  }

  /** What stands in the catalog for a schema that has been dropped, if anything must. */
  static Optional<CatalogObject> remnant(CatalogObject dropped) {
    return dropped instanceof Schema schema && schema.name().equals(Schema.DEFAULT)
        ? Optional.of(new Schema(schema.identity().withProperties(Map.of(Schema.DROPPED, ""))))
        : Optional.empty();
  }

  /** Text is always UTF-8 and sorts by code point, so the options are only recorded. */
  static Command createDatabase(Context context, PostgresDdl.CreateDatabase statement) {
    requireFreeDatabase(context, statement.name());
    Identity identity = Databases.empty(context, statement.name()).identity();
    for (Option option : statement.options()) {
      if (option.name().equals("template") && !TEMPLATES.contains(option.text())) {
        throw GeneralError.UNSUPPORTED
            .error("copying a database as a TEMPLATE")
            .at(option.position());
      }
      identity = Notes.with(identity, option.name(), option.text());
    }
    return Defining.together(
        List.of(
            new DefinitionCommand.StandAlone("CREATE DATABASE"),
            Ownership.after(
                context,
                Databases.created(context, new Database(identity, Database.DEFAULT_COLLATION)),
                identity.id(),
                Option.find(statement.options(), "owner").map(Option::text).orElse(null))));
  }

  private static void requireFreeDatabase(Context context, String name) {
    if (context.names().database(name) != null) {
      throw RelationError.DATABASE_TAKEN.error(name);
    }
  }

  static Command dropDatabase(Context context, String name, boolean ifExists) {
    if (!(context.names().database(name) instanceof Database database)) {
      return PostgresDefinitions.skipOrFail(ifExists, RelationError.NO_SUCH_DATABASE.error(name));
    }
    if (database.id() == context.names().database().id()) {
      throw RelationError.DATABASE_OPEN.error();
    }
    requireOrdinary(database);
    List<CatalogObject> all =
        Stream.concat(Drops.contents(Defining.catalog(context), database), Stream.of(database))
            .toList();
    return Defining.together(
        List.of(
            new DefinitionCommand.StandAlone("DROP DATABASE"), new Command.Define(all, List.of())));
  }

  static Command rename(Context context, CatalogObject container, String name) {
    requireOrdinary(container);
    if (container instanceof Database) {
      requireFreeDatabase(context, name);
    } else if (ifSchemaTaken(context, name, false) == null
        && context.names().schema(context.names().database(), name) != null) {
      throw GeneralError.UNSUPPORTED.error("renaming a schema to public");
    }
    // Other engines know a table by its whole path, which its commit writes.
    List<CatalogObject> changed =
        new ArrayList<>(
            List.of(
                Moves.withIdentity(
                    container, container.identity().moved(container.parent(), name))));
    Drops.contents(Defining.catalog(context), container)
        .filter(Table.class::isInstance)
        .forEach(changed::add);
    return new Command.Define(List.of(), changed);
  }

  private static void requireOrdinary(CatalogObject container) {
    if (container.name().equals(container instanceof Database ? Database.FIRST : Schema.DEFAULT)) {
      throw GeneralError.UNSUPPORTED.error(
          container instanceof Database
              ? "dropping or renaming the first database"
              : "renaming the schema public");
    }
  }
}
