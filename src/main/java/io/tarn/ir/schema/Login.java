package io.tarn.ir.schema;

import org.jspecify.annotations.Nullable;

/**
 * Who may connect to a server of the home.
 *
 * @param verifier null if it has no password, and so cannot log in
 */
public record Login(Identity identity, @Nullable PasswordVerifier verifier, boolean isEnabled)
    implements CatalogObject {
  /** The login of whoever owns the home's files. */
  public static final String ADMIN = "admin";

  @Override
  public Namespace namespace() {
    return Namespace.LOGIN;
  }
}
