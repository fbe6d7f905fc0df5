package io.tarn.ir.session;

import io.tarn.ir.access.Actor;
import io.tarn.ir.access.Rights;

/** Who a connection acts as. */
public interface Impersonation {
  Rights rights();

  /** The principal that logged in. */
  long login();

  /** The one that SET SESSION AUTHORIZATION has chosen, or else the login. */
  long sessionUser();

  /** Whether EXECUTE AS or a routine decides, rather than the login and its role. */
  boolean isActive();

  /** Acts as another until {@link #revert}, or until the running routine or dynamic batch ends. */
  void begin(Actor actor, boolean revertible);

  /** Does nothing unless the running routine or batch has begun to act as another. */
  void revert();
}
