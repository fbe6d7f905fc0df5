package io.tarn.ir.access;

import com.google.common.primitives.Longs;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.DatabasePrincipal;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.Grant;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Login;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Sequence;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.schema.View;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds and makes the grants of a catalog. */
public final class Grants {
  /** The subject of the rights to the whole home. */
  public static final String SERVER = of(CatalogObject.ROOT);

  private static final String MOUNT = "mount ";
  private static final String DEFAULTS = "defaults ";

  private Grants() {}

  /** The subject that is an object. */
  public static String of(long object) {
    return Long.toString(object);
  }

  /** The subject that is all the files under a URL or a mounted path. */
  public static String ofMount(String prefix) {
    return MOUNT + prefix;
  }

  /** The subject whose grants are copied to what a principal creates in a schema or database. */
  public static String ofDefaults(long creator, long container, String kind) {
    return DEFAULTS + creator + " " + container + " " + kind;
  }

  /** The kind by which default privileges know an object; empty if they do not. */
  public static String kindOf(CatalogObject object) {
    return switch (object) {
      case Table _, View _, ExternalTable _ -> "tables";
      case Sequence _ -> "sequences";
      case Routine _ -> "functions";
      case Schema _ -> "schemas";
      default -> "";
    };
  }

  /** Null unless the grant is on a mount. */
  public static @Nullable String prefixOf(Grant grant) {
    return grant.subject().startsWith(MOUNT) ? grant.subject().substring(MOUNT.length()) : null;
  }

  /** Null unless the grant is on an object that exists. */
  public static @Nullable CatalogObject objectOf(Catalog catalog, Grant grant) {
    return Longs.tryParse(grant.subject()) instanceof Long id ? catalog.byId(id) : null;
  }

  /** The privileges on a subject, and its ownership. */
  public static List<Grant> on(Catalog catalog, String subject) {
    return filed(catalog, key(subject)).filter(grant -> grant.subject().equals(subject)).toList();
  }

  public static List<Grant> onMounts(Catalog catalog) {
    return filed(catalog, MOUNT).toList();
  }

  /** The roles that a principal has itself. */
  public static List<Grant> membershipsOf(Catalog catalog, long member) {
    return filed(catalog, "to " + member).toList();
  }

  public static Stream<Grant> all(Catalog catalog) {
    return catalog.children(CatalogObject.ROOT, Namespace.GRANT).stream().map(Grant.class::cast);
  }

  private static Stream<Grant> filed(Catalog catalog, String key) {
    return catalog.namesakes(CatalogObject.ROOT, Namespace.GRANT, key).stream()
        .map(Grant.class::cast);
  }

  private static String key(String subject) {
    return subject.startsWith(MOUNT) ? MOUNT : subject;
  }

  public static Grant make(
      long id,
      String subject,
      long grantee,
      Right right,
      long grantor,
      Grant.State state,
      boolean narrow) {
    String key =
        right == Standing.MEMBER || right instanceof FixedRole ? "to " + grantee : key(subject);
    return new Grant(
        Identity.of(id, CatalogObject.ROOT, key), subject, grantee, right, grantor, state, narrow);
  }

  /** The grant that makes a principal the owner, in the place of any earlier one. */
  public static Grant owning(
      Catalog catalog, LongSupplier ids, CatalogObject object, long owner, boolean narrow) {
    long id = ownership(catalog, object) instanceof Grant old ? old.id() : ids.getAsLong();
    return make(id, of(object.id()), owner, Standing.OWNER, 0, Grant.State.GRANTED, narrow);
  }

  /** Null if the object has no owner of its own. */
  public static @Nullable Grant ownership(Catalog catalog, CatalogObject object) {
    return on(catalog, of(object.id())).stream()
        .filter(grant -> grant.right() == Standing.OWNER)
        .findFirst()
        .orElse(null);
  }

  /** An object with no owner of its own has that of what holds it. A temporary one has none. */
  public static long ownerOf(Catalog catalog, CatalogObject object) {
    if (object.parent() < 0) {
      return Principals.NOBODY;
    }
    for (CatalogObject at = object; at != null; at = holderOf(catalog, at)) {
      if (ownership(catalog, at) instanceof Grant grant) {
        return grant.grantee();
      }
    }
    return Principals.ADMIN;
  }

  static @Nullable CatalogObject holderOf(Catalog catalog, CatalogObject object) {
    return catalog.byId(object instanceof Trigger trigger ? trigger.table() : object.parent());
  }

  /** The id of the database that an object is, or lies in; the root's if there is none. */
  public static long databaseOf(Catalog catalog, CatalogObject object) {
    for (CatalogObject at = object; at != null; at = catalog.byId(at.parent())) {
      if (at instanceof Database) {
        return at.id();
      }
    }
    return CatalogObject.ROOT;
  }

  /**
   * What everybody may do with an object until that is revoked. Unlike PostgreSQL, this leaves out
   * the routines that have their owners' rights, through which a new login could read.
   */
  public static List<Privilege> usual(CatalogObject object) {
    return switch (object) {
      case Database _ -> List.of(Privilege.CONNECT, Privilege.TEMPORARY);
      case Schema schema when schema.name().equals(Schema.DEFAULT) -> List.of(Privilege.USAGE);
      case Routine routine when routine.header() != null && !RunsAs.isDeclared(routine) ->
          List.of(Privilege.EXECUTE);
      default -> List.of();
    };
  }

  /** The grants that must go when an object does. */
  public static List<Grant> endingWith(Catalog catalog, CatalogObject object) {
    String subject = of(object.id());
    return object instanceof Login
            || object instanceof DatabasePrincipal
            || object instanceof Database
            || object instanceof Schema
        ? all(catalog)
            .filter(grant ->
                grant.grantee() == object.id()
                    || grant.subject().equals(subject)
                    || (grant.subject().startsWith(DEFAULTS)
                        && grant.subject().contains(" " + subject + " ")))
            .toList()
        : on(catalog, subject);
  }
}
