package io.tarn.server;

import io.tarn.ir.error.ServerError;
import io.tarn.ir.schema.Login;
import io.tarn.ir.schema.PasswordVerifier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A client's claim to be a login. Either way of proving it returns the login's own spelling of its
 * name, or throws LOGIN_FAILED or TOO_MANY_FAILED_LOGINS.
 */
public final class Claim {
  private final String name;
  private final PasswordVerifier verifier;
  private final @Nullable Login login;
  private final Consumer<String> onProof;
  private final Runnable onFailure;

  Claim(
      String name,
      PasswordVerifier verifier,
      @Nullable Login login,
      Consumer<String> onProof,
      Runnable onFailure) {
    this.name = name;
    this.verifier = verifier;
    this.login = login;
    this.onProof = onProof;
    this.onFailure = onFailure;
  }

  /** For the salt and the number of iterations, which SCRAM tells anybody. */
  public PasswordVerifier verifier() {
    return verifier;
  }

  public String proveByPassword(String password) {
    return settle(verifier.matches(password));
  }

  public String proveByScram(byte[] proof, String exchange) {
    return settle(verifier.isProvedBy(proof, exchange));
  }

  private String settle(boolean isProved) {
    if (isProved && login != null) {
      onProof.accept(login.name());
      return login.name();
    }
    onFailure.run();
    throw ServerError.LOGIN_FAILED.error(name);
  }
}
