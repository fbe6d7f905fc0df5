package io.tarn.analysis.ddl.standard;

import io.tarn.analysis.Context;
import io.tarn.analysis.ddl.Modules;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.Database;
import io.tarn.syntax.tree.PostgresDdl;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Extensions that need nothing to be loaded. A database notes which of them it has been given. */
public final class Extensions {
  /**
   * These add methods of indexing or monitoring, or functions that are built in where Tarn has
   * them.
   */
  public static final Set<String> KNOWN =
      Set.of(
          "plpgsql",
          "pgcrypto",
          "uuid-ossp",
          "btree_gin",
          "btree_gist",
          "pg_trgm",
          "tablefunc",
          "pg_stat_statements",
          "pxf",
          "gp_toolkit");

  private static final String NOTE = "extension:";

  private Extensions() {}

  /** The names of a database's extensions, in order. */
  public static Set<String> of(Database database) {
    Set<String> names = new TreeSet<>(Set.of("plpgsql"));
    KNOWN.stream().filter(name -> Modules.has(database, NOTE + name)).forEach(names::add);
    return names;
  }

  static Command create(Context context, PostgresDdl.CreateExtension statement) {
    String name = statement.name();
    if (!KNOWN.contains(name)) {
      throw GeneralError.UNSUPPORTED.error("the extension " + name);
    }
    return of(context.names().database()).contains(name)
        ? PostgresDefinitions.skipOrFail(
            statement.ifNotExists(), RelationError.MEMBER_TAKEN.error("extension \"" + name + "\""))
        : noting(context, name, "");
  }

  static Command drop(Context context, String name, boolean ifExists) {
    return ifMissing(context, name, ifExists).orElseGet(() -> noting(context, name, null));
  }

  static Command comment(Context context, String name, @Nullable String text) {
    return ifMissing(context, name, false)
        .orElseGet(() -> noting(context, name, Objects.toString(text, "")));
  }

  private static Optional<Command> ifMissing(Context context, String name, boolean ifExists) {
    return of(context.names().database()).contains(name)
        ? Optional.empty()
        : Optional.of(
            PostgresDefinitions.skipOrFail(
                ifExists, RelationError.NO_SUCH_MEMBER.error("extension", name)));
  }

  private static Command noting(Context context, String name, @Nullable String comment) {
    return Upkeep.noting(context.names().database(), NOTE + name, comment);
  }
}
