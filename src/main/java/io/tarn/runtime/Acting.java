package io.tarn.runtime;

import io.tarn.ir.access.Actor;
import io.tarn.ir.access.Principals;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.access.Rights;
import io.tarn.ir.access.RunsAs;
import io.tarn.ir.error.AccessError;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.session.Impersonation;
import io.tarn.ir.session.Setting;
import org.jspecify.annotations.Nullable;

/**
 * Keeps track of whose rights a connection has. SET ROLE is a setting, since transactions undo it.
 * What routines and EXECUTE AS choose is kept here, where no saved settings can bring it back.
 */
public final class Acting implements Impersonation {
  private final Connection connection;
  private long login = Principals.ADMIN;
  private @Nullable Turn latest;
  private @Nullable Rights rights;
  private long stampOfRights;

  /**
   * One change of actor.
   *
   * @param depth that of the frame whose REVERT may end it; -1 for a routine's own clause
   */
  record Turn(Actor actor, int depth, boolean revertible, @Nullable Turn earlier) {}

  Acting(Connection connection) {
    this.connection = connection;
  }

  void logIn(String name) {
    login = Principals.login(connection.catalog(), name);
    connection.invalidate();
  }

  Rights rights() {
    long stamp = connection.stamp();
    Rights known = rights;
    if (known == null || stamp != stampOfRights) {
      known = new Rights(connection.catalog(), actorIn(latest));
      rights = known;
      stampOfRights = stamp;
    }
    return known;
  }

  private Actor actorIn(@Nullable Turn turn) {
    if (turn != null) {
      return turn.actor();
    }
    long role = connection.settings().number(Setting.ROLE);
    return Actor.of(connection.catalog(), role == 0 ? sessionUser() : role);
  }

  /**
   * Who a module runs as, if that is not who runs now. An administrator is not confined by its own
   * code.
   */
  @Nullable Actor changeFor(@Nullable CatalogObject module) {
    if (module == null || !(RunsAs.of(connection.catalog(), module) instanceof Actor wanted)) {
      return null;
    }
    Actor now = actorIn(latest);
    return now.principal() == wanted.principal() && (now.confinement() == 0 || now.equals(wanted))
        ? null
        : wanted;
  }

  /** Starts a call, and returns what {@link #leave} goes back to. */
  @Nullable Turn enter(@Nullable CatalogObject module) {
    Turn before = latest;
    if (changeFor(module) instanceof Actor actor) {
      leave(new Turn(actor, -1, true, before));
    }
    return before;
  }

  @SuppressWarnings("ReferenceEquality")
  void leave(@Nullable Turn turn) {
    if (latest != turn) {
      latest = turn;
      connection.invalidate();
    }
  }

  /**
   * Whether the client, without the rights that routines lend it, may see the code that a frame
   * runs.
   */
  boolean showsCodeOf(Frame frame) {
    Frame owner = frame;
    while (owner != null && owner.module() == null) {
      owner = owner.caller();
    }
    Turn turn = latest;
    while (turn != null && turn.depth() != 0) {
      turn = turn.earlier();
    }
    return owner == null
        || !(owner.module() instanceof CatalogObject module)
        || (latest == null ? rights() : new Rights(connection.catalog(), actorIn(turn)))
            .holds(Privilege.VIEW_DEFINITION, module);
  }

  /** Ends all that the client could end by REVERT. */
  void forget() {
    while (latest != null && latest.depth() == 0 && latest.revertible()) {
      leave(latest.earlier());
    }
  }

  @Override
  public long login() {
    return login;
  }

  @Override
  public long sessionUser() {
    long chosen = connection.settings().number(Setting.SESSION_USER);
    return chosen == 0 ? login : chosen;
  }

  @Override
  public boolean isActive() {
    return latest != null;
  }

  @Override
  public void begin(Actor actor, boolean revertible) {
    leave(new Turn(actor, connection.callDepth(), revertible, latest));
  }

  @Override
  public void revert() {
    if (latest != null && latest.depth() == connection.callDepth()) {
      if (!latest.revertible()) {
        throw AccessError.NOT_REVERTIBLE.error();
      }
      leave(latest.earlier());
    }
  }
}
