package io.tarn.analysis.session;

import com.google.common.collect.Maps;
import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.access.Impersonations;
import io.tarn.analysis.ddl.Moves;
import io.tarn.analysis.ddl.Notes;
import io.tarn.analysis.ddl.standard.Containers;
import io.tarn.ir.Dialect;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Login;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.session.SessionState;
import io.tarn.syntax.tree.SessionStatement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The settings with which PostgreSQL's connections start, as ALTER DATABASE and ALTER ROLE store
 * them.
 */
public final class StoredSettings {
  /** In the place of a database's id, for a login's settings that hold in all. */
  private static final long ANYWHERE = 0;

  private StoredSettings() {}

  /** A login's settings come before the database's, and those for this database before the rest. */
  public static Map<String, String> of(SessionState session) {
    Database database = session.database();
    Map<String, String> settings =
        new LinkedHashMap<>(Notes.under(prefix(ANYWHERE), database.identity()));
    if (login(session.catalog(), session.login()) instanceof Login login) {
      settings.putAll(Notes.under(prefix(ANYWHERE), login.identity()));
      settings.putAll(Notes.under(prefix(database.id()), login.identity()));
    }
    return settings;
  }

  public static boolean holdIn(Dialect dialect) {
    return Language.of(dialect).has(Language.Trait.POSTGRES_CATALOG);
  }

  static Command store(Context context, SessionStatement.Store statement) {
    SessionState session = context.uncached().session();
    Database database =
        statement.database() == null
            ? null
            : Containers.requireDatabase(context, statement.database());
    CatalogObject owner;
    if (statement.role() instanceof String role) {
      context.permits().requireAdministrator("store a role's settings");
      owner = login(session.catalog(), role);
      if (owner == null) {
        throw RelationError.NO_SUCH_MEMBER.error("role", role);
      }
    } else {
      owner = Objects.requireNonNull(database);
      context.permits().require(Privilege.CONTROL, owner);
    }
    String prefix = prefix(statement.role() == null || database == null ? ANYWHERE : database.id());
    Identity identity = owner.identity();
    if (statement.name() instanceof String name) {
      identity = Notes.with(identity, prefix + name, checked(session, name, statement.values()));
    } else {
      identity =
          identity.withProperties(
              Maps.filterKeys(identity.properties(), key -> !key.startsWith(prefix)));
    }
    return Command.Define.put(Moves.withIdentity(owner, identity));
  }

  /** A value that could not be set would keep everybody out. */
  private static @Nullable String checked(SessionState session, String name, List<String> items) {
    if (Impersonations.isSetting(name)
        || name.equals("session_replication_role")
        || name.equals("dialect")
        || name.startsWith("transaction_")) {
      throw GeneralError.UNSUPPORTED.error("storing the setting " + name);
    }
    String value = NamedSettings.valueOf(name, items);
    if (value != null) {
      var _ = NamedSettings.with(session.settings(), name, value);
    }
    return value;
  }

  private static @Nullable CatalogObject login(Catalog catalog, String name) {
    return catalog.find(CatalogObject.ROOT, Namespace.LOGIN, name);
  }

  private static String prefix(long database) {
    return "setting in " + database + ":";
  }
}
