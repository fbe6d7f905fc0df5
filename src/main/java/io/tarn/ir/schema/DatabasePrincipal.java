package io.tarn.ir.schema;

/**
 * A user or a role of one database.
 *
 * @param login the id of the login that is this user there; 0 for none
 */
public record DatabasePrincipal(Identity identity, boolean isRole, long login)
    implements CatalogObject {
  @Override
  public Namespace namespace() {
    return Namespace.PRINCIPAL;
  }
}
