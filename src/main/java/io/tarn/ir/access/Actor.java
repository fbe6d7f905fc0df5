package io.tarn.ir.access;

import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.DatabasePrincipal;

/**
 * The principal whose rights count.
 *
 * @param confinement the one database in which they do, as under EXECUTE AS USER; 0 for no limit
 */
public record Actor(long principal, long confinement) {
  public static final Actor ADMIN = new Actor(Principals.ADMIN, 0);

  /** A database's own user or role has no rights outside it. */
  public static Actor of(Catalog catalog, long principal) {
    return principal == Principals.ADMIN
        ? ADMIN
        : new Actor(
            principal,
            catalog.byId(principal) instanceof DatabasePrincipal local ? local.parent() : 0);
  }

  /**
   * A principal as a user of a database. Only a TRUSTWORTHY one lets it act as its login elsewhere.
   */
  public static Actor within(Catalog catalog, long principal, long database) {
    return catalog.byId(database) instanceof Database home && isTrustworthy(home)
        ? of(catalog, Principals.loginOf(catalog, principal))
        : new Actor(principal, database);
  }

  public static boolean isTrustworthy(Database database) {
    return "ON".equalsIgnoreCase(database.identity().properties().get("trustworthy"));
  }

  /** Written out because a record's generated methods are slow to link at start-up. */
  @Override
  public boolean equals(Object other) {
    return other instanceof Actor that
        && principal == that.principal
        && confinement == that.confinement;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(principal) * 31 + Long.hashCode(confinement);
  }
}
