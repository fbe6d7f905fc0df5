package io.tarn.analysis.lake;

import io.tarn.analysis.Context;
import io.tarn.ir.error.CredentialError;
import io.tarn.ir.error.EngineError;
import io.tarn.ir.error.Suggestion;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Credential;
import io.tarn.ir.schema.DataSource;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.MasterKey;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.RemoteEngine;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.LakeDdl;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Binds the definitions of master keys and credentials. */
final class Credentials {
  private Credentials() {}

  static boolean isAbout(LakeDdl.Kind kind) {
    return kind == LakeDdl.Kind.MASTER_KEY
        || kind == LakeDdl.Kind.SCOPED_CREDENTIAL
        || kind == LakeDdl.Kind.SERVER_CREDENTIAL;
  }

  static Credential require(Context context, String name) {
    if (find(context, LakeDdl.Kind.SCOPED_CREDENTIAL, name) instanceof Credential found) {
      return found;
    }
    throw CredentialError.UNKNOWN_CREDENTIAL
        .error(name)
        .withHint(
            Suggestion.didYouMean(
                name,
                inDatabase(context, Namespace.CREDENTIAL).stream()
                    .map(CatalogObject::name)
                    .toList()));
  }

  static Command define(Context context, LakeDdl.Define statement) {
    CatalogObject existing = find(context, statement.kind(), statement.name());
    Options options = new Options(statement.options());
    if (statement.kind() == LakeDdl.Kind.MASTER_KEY) {
      // SQL Server needs the password only to restore the key; Tarn's is restored with its file.
      options.text("password");
      options.refuseOthers();
      if (existing != null) {
        throw CredentialError.MASTER_KEY_EXISTS.error();
      }
      return Command.Define.put(new MasterKey(fresh(context, statement.kind(), MasterKey.NAME)));
    } else if (existing != null && statement.creation() == Creation.IF_NOT_EXISTS) {
      return Command.NOTHING;
    } else if (existing != null && statement.creation() == Creation.CREATE) {
      throw CredentialError.CREDENTIAL_EXISTS.error(statement.name());
    } else if (existing == null && statement.creation() == Creation.ALTER) {
      throw CredentialError.NOTHING_TO_CHANGE.error("alter", "credential", statement.name());
    }
    String principal = options.required("identity");
    String secret = options.text("secret");
    options.refuseOthers();
    if (statement.kind() == LakeDdl.Kind.SCOPED_CREDENTIAL
        && find(context, LakeDdl.Kind.MASTER_KEY, "") == null) {
      throw CredentialError.NO_MASTER_KEY.error().withHint("Run CREATE MASTER KEY first.");
    }
    Identity identity =
        existing == null
            ? fresh(context, statement.kind(), statement.name())
            : existing.identity().modified();
    return Command.Define.put(
        new Credential(
            identity, principal, secret == null ? null : context.uncached().seal(secret)));
  }

  static Command drop(Context context, LakeDdl.Drop statement) {
    CatalogObject object = find(context, statement.kind(), statement.name().last());
    if (object == null && statement.ifExists()) {
      return Command.NOTHING;
    } else if (object == null) {
      throw statement.kind() == LakeDdl.Kind.MASTER_KEY
          ? CredentialError.NOTHING_TO_CHANGE.error("find", "symmetric key", "master key")
          : CredentialError.NOTHING_TO_CHANGE.error("drop", "credential", statement.name());
    }
    List<CatalogObject> credentials = inDatabase(context, Namespace.CREDENTIAL);
    if (object instanceof MasterKey && !credentials.isEmpty()) {
      throw CredentialError.MASTER_KEY_IN_USE.error(credentials.getFirst().name());
    }
    for (CatalogObject source : inDatabase(context, Namespace.DATA_SOURCE)) {
      if (Objects.equals(((DataSource) source).credential(), object.id())) {
        throw CredentialError.CREDENTIAL_IN_USE.error(object.name(), source.name());
      }
    }
    for (CatalogObject engine :
        context.uncached().session().catalog().children(CatalogObject.ROOT, Namespace.ENGINE)) {
      if (Objects.equals(((RemoteEngine) engine).credential(), object.id())) {
        throw EngineError.NEEDED_BY_ENGINE.error(object.name(), engine.name());
      }
    }
    return new Command.Define(List.of(object), List.of());
  }

  private static @Nullable CatalogObject find(Context context, LakeDdl.Kind kind, String name) {
    return kind == LakeDdl.Kind.MASTER_KEY
        ? context.names().find(parent(context, kind), Namespace.KEY, MasterKey.NAME)
        : context.names().find(parent(context, kind), Namespace.CREDENTIAL, name);
  }

  private static List<CatalogObject> inDatabase(Context context, Namespace namespace) {
    return context
        .uncached()
        .session()
        .catalog()
        .children(context.names().database().id(), namespace);
  }

  private static Identity fresh(Context context, LakeDdl.Kind kind, String name) {
    return Identity.of(context.uncached().newObjectId(false), parent(context, kind), name);
  }

  private static long parent(Context context, LakeDdl.Kind kind) {
    return kind == LakeDdl.Kind.SERVER_CREDENTIAL
        ? CatalogObject.ROOT
        : context.names().database().id();
  }
}
