package io.tarn.analysis.access;

import com.google.common.base.CharMatcher;
import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.Names;
import io.tarn.analysis.ddl.Defining;
import io.tarn.analysis.routine.Namesakes;
import io.tarn.ir.access.Grants;
import io.tarn.ir.access.Refusals;
import io.tarn.ir.access.Securable;
import io.tarn.ir.error.AccessError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.Secrets;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Login;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Sequence;
import io.tarn.syntax.tree.AccessStatement;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.RoutineStatement;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something on which privileges are granted.
 *
 * @param key as {@link Grants} spells it
 * @param object null for the server, a mount or default privileges
 * @param database whose users and roles may be given rights to it
 */
record Subject(
    String key, Securable kind, @Nullable CatalogObject object, long database, String title) {
  static final Subject SERVER =
      new Subject(Grants.SERVER, Securable.SERVER, null, CatalogObject.ROOT, "the server");

  static Subject of(Catalog catalog, CatalogObject object) {
    return new Subject(
        Grants.of(object.id()),
        Securable.of(object),
        object,
        Grants.databaseOf(catalog, object),
        Refusals.kindOf(object) + " " + Refusals.nameOf(object));
  }

  static List<Subject> named(Context context, AccessStatement.Securables written) {
    Catalog catalog = Defining.catalog(context);
    return switch (written.kind()) {
      case SERVER -> List.of(SERVER);
      case MOUNT -> written.names().stream().map(each -> mount(each.name().last())).toList();
      default -> objects(context, written).map(object -> of(catalog, object)).toList();
    };
  }

  private static Subject mount(String prefix) {
    if (prefix.isBlank()
        || prefix.contains("*")
        || prefix.contains("..")
        || !Secrets.masked(prefix).equals(prefix)) {
      throw LakeError.BAD_WILDCARDS.error(
          Secrets.masked(prefix), "a grant names a folder, with no wildcard, .. or signature");
    }
    String plain =
        prefix.length() == 1 ? prefix : CharMatcher.anyOf("/\\").trimTrailingFrom(prefix);
    return new Subject(
        Grants.ofMount(plain), Securable.FILES, null, CatalogObject.ROOT, "mount " + plain);
  }

  static Stream<CatalogObject> objects(Context context, AccessStatement.Securables written) {
    return written.names().stream()
        .flatMap(each ->
            written.all()
                ? contents(
                    context, require(context, AccessStatement.Kind.SCHEMA, each), written.kind())
                : Stream.of(require(context, written.kind(), each)));
  }

  private static Stream<CatalogObject> contents(
      Context context, CatalogObject schema, AccessStatement.Kind kind) {
    return Stream.of(Namespace.OBJECT, Namespace.ROUTINE)
        .flatMap(namespace -> Defining.catalog(context).children(schema.id(), namespace).stream())
        .filter(object ->
            switch (kind) {
              case TABLE -> Securable.of(object) == Securable.TABLE;
              case SEQUENCE -> object instanceof Sequence;
              case FUNCTION, PROCEDURE ->
                  object instanceof Routine routine
                      && (routine.kind() == Routine.Kind.PROCEDURE)
                          == (kind == AccessStatement.Kind.PROCEDURE);
              default -> kind == AccessStatement.Kind.ROUTINE && object instanceof Routine;
            });
  }

  private static CatalogObject require(
      Context context, AccessStatement.Kind kind, RoutineStatement.Reference reference) {
    Names names = context.names();
    Name name = reference.name();
    long database = names.database().id();
    CatalogObject found =
        switch (kind) {
          case FUNCTION, PROCEDURE, ROUTINE ->
              Namesakes.require(context, RoutineStatement.Kind.valueOf(kind.name()), reference);
          case OBJECT, TABLE, SEQUENCE ->
              names.find(name, Namespace.OBJECT) instanceof CatalogObject object
                  ? object
                  : context.has(Language.Trait.ORACLE_DEFINITIONS)
                          && names.find(name, Namespace.TYPE) instanceof CatalogObject type
                      ? type
                      : overloaded(context, reference);
          case TYPE -> names.find(name, Namespace.TYPE);
          case DATABASE ->
              context.has(Language.Trait.DATABASE_IS_SCHEMA)
                  ? names.schema(names.database(), name.last())
                  : names.database(name.last());
          case SCHEMA -> names.schema(names.database(), name.last());
          case DATA_SOURCE -> names.find(database, Namespace.DATA_SOURCE, name.last());
          case CREDENTIAL -> names.find(database, Namespace.CREDENTIAL, name.last());
          case ENGINE -> names.find(CatalogObject.ROOT, Namespace.ENGINE, name.last());
          case USER -> names.find(database, Namespace.PRINCIPAL, name.last());
          case LOGIN ->
              name.last().equalsIgnoreCase(Login.ADMIN)
                  ? null
                  : names.find(CatalogObject.ROOT, Namespace.LOGIN, name.last());
          case SERVER, MOUNT ->
              throw GeneralError.UNSUPPORTED.error("an owner of a server or a mount");
        };
    if (found == null) {
      throw switch (kind) {
        case OBJECT, TABLE, SEQUENCE ->
            AccessError.UNKNOWN_SECURABLE.error(name, "object", "relation");
        case SCHEMA -> AccessError.UNKNOWN_SCHEMA_TO_GRANT.error(name);
        default -> {
          String word = kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
          yield AccessError.UNKNOWN_SECURABLE.error(name, word, word);
        }
      };
    }
    return found;
  }

  /** T-SQL names any dialect's routine as an object. */
  private static @Nullable CatalogObject overloaded(
      Context context, RoutineStatement.Reference reference) {
    return context.has(Language.Trait.OVERLOADED_ROUTINES)
            || Namesakes.of(context, reference.name()).isEmpty()
        ? null
        : Namesakes.require(context, RoutineStatement.Kind.ROUTINE, reference);
  }
}
