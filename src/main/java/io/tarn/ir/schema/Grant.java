package io.tarn.ir.schema;

import io.tarn.ir.access.FixedRole;
import io.tarn.ir.access.Right;
import io.tarn.ir.access.Standing;

/**
 * One right of one principal. Each is an object of its own, so that concurrent grants never undo
 * each other. Its name is the key under which {@link Grants} looks for it.
 *
 * @param subject what it is a right to, as {@link Grants} spells that
 * @param grantor who passed it on by a grant option; 0 if it came from one who controls the subject
 * @param narrow PostgreSQL's rule: a privilege counts only with USAGE on its object's schema, and
 *     an owner has no hold on the contents that have owners of their own
 */
public record Grant(
    Identity identity,
    String subject,
    long grantee,
    Right right,
    long grantor,
    State state,
    boolean narrow)
    implements CatalogObject {
  /** What is said of the right. */
  public enum State {
    GRANTED,
    /** With the option to pass it on. */
    GRANTABLE,
    DENIED,
    /** Takes away what everybody has unless told otherwise. */
    WITHDRAWN
  }

  public boolean gives() {
    return state == State.GRANTED || state == State.GRANTABLE;
  }

  public boolean isMembership() {
    return right == Standing.MEMBER || right instanceof FixedRole;
  }

  public Grant with(State newState) {
    return new Grant(identity, subject, grantee, right, grantor, newState, narrow);
  }

  @Override
  public Namespace namespace() {
    return Namespace.GRANT;
  }

  @Override
  public String distinction() {
    return right == Standing.OWNER
        ? ""
        : subject + " " + grantee + " " + right.name() + " " + grantor;
  }
}
