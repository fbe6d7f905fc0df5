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
import io.tarn.tables.Transaction;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Keeps track of whose rights a connection has. SET ROLE is a setting, since transactions undo it.
 * What routines and EXECUTE AS choose is kept here, where no saved settings can bring it back.
 */
public final class Acting implements Impersonation {
  private static final int MOST_MODULES = 1_000;

  private final Connection connection;
  private final IdentityHashMap<CatalogObject, Optional<Actor>> ofModules = new IdentityHashMap<>();

  private long login = Principals.ADMIN;
  private @Nullable Turn latest;
  private @Nullable Rights rights;
  private @Nullable Transaction seenIn;
  private long seenVersion;

  /**
   * One change of actor.
   *
   * @param depth that of the frame whose REVERT may end it; -1 for a routine's own clause
   */
  record Turn(Actor actor, int depth, boolean revertible, @Nullable Turn earlier) {}

  Acting(Connection connection) {
    this.connection = connection;
  }

  public void logIn(String name) {
    logIn(Principals.login(connection.catalog(), name));
  }

  void logIn(long principal) {
    login = principal;
    connection.invalidate();
  }

  @Override
  public Rights rights() {
    followCatalog();
    Actor actor = actorIn(latest);
    Rights known = rights;
    if (known == null || !actor.equals(known.actor())) {
      known = new Rights(connection.catalog(), actor);
      rights = known;
    }
    return known;
  }

  /**
   * Forgets what was found in another catalog. An autonomous transaction counts its own versions.
   */
  private void followCatalog() {
    Transaction tables = connection.tables();
    if (!tables.equals(seenIn) || tables.catalogVersion() != seenVersion) {
      rights = null;
      ofModules.clear();
      seenIn = tables;
      seenVersion = tables.catalogVersion();
    }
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
    if (module == null || !(actorOf(module) instanceof Actor wanted)) {
      return null;
    }
    Actor now = actorIn(latest);
    return now.principal() == wanted.principal() && (now.confinement() == 0 || now.equals(wanted))
        ? null
        : wanted;
  }

  /** Finding a module's owner takes longer than most calls do. */
  private @Nullable Actor actorOf(CatalogObject module) {
    if (!RunsAs.isDeclared(module)) {
      return null;
    }
    followCatalog();
    if (ofModules.size() == MOST_MODULES) {
      ofModules.clear();
    }
    return ofModules
        .computeIfAbsent(module, _ -> Optional.ofNullable(RunsAs.of(connection.catalog(), module)))
        .orElse(null);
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
   * The running statements and routines, innermost first. It quotes only the code that the client
   * may see.
   */
  String callStack() {
    Turn turn = latest;
    while (turn != null && turn.depth() != 0) {
      turn = turn.earlier();
    }
    Rights client = latest == null ? rights() : new Rights(connection.catalog(), actorIn(turn));
    StringJoiner lines = new StringJoiner("\n");
    for (Frame at = connection.frame(); at != null; at = at.caller()) {
      if (at.program()
              .whereabouts()
              .at(at.place(), client.isAdministrator() || showsCode(client, at))
          instanceof String line) {
        lines.add(line);
      }
    }
    return lines.toString();
  }

  /** Dynamic SQL counts as a part of the routine that runs it. */
  private static boolean showsCode(Rights client, @Nullable Frame frame) {
    return frame == null
        || (frame.module() instanceof CatalogObject module
            ? client.holds(Privilege.VIEW_DEFINITION, module)
            : showsCode(client, frame.caller()));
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
