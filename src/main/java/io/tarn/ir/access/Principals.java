package io.tarn.ir.access;

import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.DatabasePrincipal;
import io.tarn.ir.schema.Grant;
import io.tarn.ir.schema.Login;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Schema;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Finds logins, users and roles. A principal is known by its object's id, or by one of the
 * constants.
 */
public final class Principals {
  /** The login admin, whether or not it is stored. */
  public static final long ADMIN = -1;

  public static final long PUBLIC = -2;
  public static final long NOBODY = -3;

  /** The property of a login that has its roles' rights only after SET ROLE. */
  public static final String NO_INHERIT = "noinherit";

  /** What scripts call the administrator. A principal of such a name comes first. */
  private static final Set<String> ADMINISTRATORS = Set.of("sa", "postgres", "gpadmin");

  private static final Set<String> DATABASE_OWNERS = Set.of(Schema.DEFAULT, "pg_database_owner");

  private Principals() {}

  public static long idOf(CatalogObject principal) {
    return principal instanceof Login && principal.name().equals(Login.ADMIN)
        ? ADMIN
        : principal.id();
  }

  /** A login or a role of the whole home; {@link #NOBODY} if there is none. */
  public static long login(Catalog catalog, String name) {
    if (name.equalsIgnoreCase(Login.ADMIN)) {
      return ADMIN;
    }
    return catalog.find(CatalogObject.ROOT, Namespace.LOGIN, name) instanceof Login login
        ? login.id()
        : ADMINISTRATORS.contains(name.toLowerCase(Locale.ROOT)) ? ADMIN : NOBODY;
  }

  /** Any principal that is known in a database; {@link #NOBODY} if there is none. */
  public static long find(Catalog catalog, long database, String name, boolean localFirst) {
    long wide = login(catalog, name);
    if (catalog.find(database, Namespace.PRINCIPAL, name) instanceof DatabasePrincipal local
        && (localFirst || wide == NOBODY)) {
      return local.id();
    } else if (wide == NOBODY
        && DATABASE_OWNERS.contains(name.toLowerCase(Locale.ROOT))
        && catalog.byId(database) instanceof Database home) {
      return Grants.ownerOf(catalog, home);
    }
    return name.equalsIgnoreCase("public") ? PUBLIC : wide;
  }

  public static String nameOf(Catalog catalog, long principal) {
    if (principal == ADMIN || principal == PUBLIC) {
      return principal == ADMIN ? Login.ADMIN : "public";
    }
    return principal > 0 && catalog.byId(principal) instanceof CatalogObject found
        ? found.name()
        : "unknown";
  }

  /** The login of a user that has one, and otherwise the principal itself. */
  public static long loginOf(Catalog catalog, long principal) {
    return principal > 0
            && catalog.byId(principal) instanceof DatabasePrincipal user
            && user.login() != 0
        ? user.login()
        : principal;
  }

  /** The user that a login is in a database, and otherwise the principal itself. */
  public static long userOf(Catalog catalog, long principal, long database) {
    return Grants.membershipsOf(catalog, principal).stream()
        .filter(grant ->
            Grants.objectOf(catalog, grant) instanceof DatabasePrincipal user
                && user.parent() == database
                && user.login() == principal)
        .map(grant -> Long.valueOf(grant.subject()))
        .findFirst()
        .orElse(principal);
  }

  /**
   * A principal and its roles at any depth.
   *
   * @param inherited whether to stop at those that do not inherit
   */
  public static Set<Long> withRoles(Catalog catalog, long principal, boolean inherited) {
    Set<Long> found = new LinkedHashSet<>(List.of(principal));
    Deque<Long> waiting = new ArrayDeque<>(found);
    while (!waiting.isEmpty()) {
      long member = waiting.remove();
      if (inherited && !inherits(catalog, member)) {
        continue;
      }
      for (Grant grant : Grants.membershipsOf(catalog, member)) {
        if (grant.right() == Standing.MEMBER && found.add(Long.valueOf(grant.subject()))) {
          waiting.add(Long.valueOf(grant.subject()));
        }
      }
    }
    return found;
  }

  public static boolean inherits(Catalog catalog, long principal) {
    return !(principal > 0
        && catalog.byId(principal) instanceof Login login
        && login.identity().properties().containsKey(NO_INHERIT));
  }

  /** Whether a principal has a fixed role of the whole home itself, rather than through another. */
  public static boolean has(Catalog catalog, long principal, FixedRole role) {
    return principal == ADMIN
        || Grants.membershipsOf(catalog, principal).stream()
            .anyMatch(grant -> grant.right() == role);
  }

  /** Whether a principal is an administrator, or could become one by SET ROLE. */
  public static boolean leadsToAdministrator(Catalog catalog, long principal) {
    return withRoles(catalog, principal, false).stream()
        .anyMatch(each -> has(catalog, each, FixedRole.SYSADMIN));
  }
}
