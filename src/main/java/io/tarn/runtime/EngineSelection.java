package io.tarn.runtime;

import io.tarn.ir.access.Actor;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.access.Rights;
import io.tarn.ir.error.EngineError;
import io.tarn.ir.error.Position;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.Credential;
import io.tarn.ir.schema.EngineAssignment;
import io.tarn.ir.schema.EngineChoice;
import io.tarn.ir.schema.RemoteEngine;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.session.Setting;
import io.tarn.runtime.remote.Route;
import io.tarn.runtime.remote.Selection;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which engine a connection's running statement is for: its procedure's, the connection's, or the
 * server's.
 */
final class EngineSelection implements Selection {
  /** So many statements are told apart in one request. */
  private static final int MOST_REMEMBERED = 1000;

  private final Connection connection;
  private final Set<Position> lookUps = new HashSet<>();
  private final Set<Position> loggedAtHand = new HashSet<>();
  private long stamp = -1;
  private boolean hasProcedures;
  private EngineChoice lastUsed = EngineChoice.BUILT_IN;
  private EngineChoice usual = EngineChoice.BUILT_IN;

  EngineSelection(Connection connection) {
    this.connection = connection;
  }

  void beginRequest() {
    lookUps.clear();
    loggedAtHand.clear();
    if (lastUsed.isRemote() && !connection.tables().hasChanges()) {
      lastUsed = EngineChoice.BUILT_IN;
    }
  }

  @Override
  public EngineChoice choice() {
    if (stamp != connection.stamp()) {
      renew();
    }
    return hasProcedures && ofProcedure() instanceof EngineChoice own ? own : usual;
  }

  @Override
  public EngineChoice choiceForUpkeep() {
    return choice().isRemote() ? choice() : lastUsed;
  }

  @Override
  public Object statement() {
    return connection.frame().startMeter();
  }

  private void renew() {
    stamp = connection.stamp();
    Catalog catalog = connection.catalog();
    EngineAssignment server = EngineAssignment.of(catalog, EngineAssignment.SERVER);
    hasProcedures = EngineAssignment.all(catalog).size() > (server == null ? 0 : 1);
    usual = !own().isDefault() ? own() : server == null ? EngineChoice.BUILT_IN : server.choice();
  }

  private EngineChoice own() {
    return (EngineChoice) connection.settings().get(Setting.ENGINE);
  }

  private @Nullable EngineChoice ofProcedure() {
    for (Frame at = connection.frame(); at != null; at = at.caller()) {
      if (at.module() instanceof Routine routine
          && EngineAssignment.of(connection.catalog(), routine.id())
              instanceof EngineAssignment assigned) {
        return assigned.choice();
      }
    }
    return null;
  }

  /** An administrator who sets an engine for a procedure or the server lends it to their users. */
  @Override
  public RemoteEngine engine(EngineChoice choice) {
    Catalog catalog = connection.catalog();
    if (!(catalog.byId(choice.engine()) instanceof RemoteEngine engine)) {
      throw EngineError.ENGINE_DROPPED.error().withHint("Choose another with SET ENGINE.");
    }
    if (!own().isDefault()
        && ofProcedure() == null
        && !connection.rights().holds(Privilege.USAGE, engine)) {
      new Rights(catalog, Actor.of(catalog, connection.impersonation().login()))
          .require(Privilege.USAGE, engine);
    }
    return engine;
  }

  @Override
  public @Nullable Credential credentialOf(RemoteEngine engine) {
    return engine.credential() instanceof Long id
        ? (Credential) connection.catalog().byId(id)
        : null;
  }

  @Override
  public boolean repeatsLookUp() {
    return !isNew(lookUps, connection.frame());
  }

  @Override
  public void note(Route route) {
    if (route.ground() == Route.Ground.LARGE) {
      lastUsed = choice();
    }
    connection.frame().noteRoute(route);
  }

  /** A statement that a loop repeats in memory is logged once, lest it crowd all others out. */
  void noteAtHand(Frame frame) {
    if (choice().isRemote() && !frame.isInFunction() && isNew(loggedAtHand, frame)) {
      frame.noteRoute(Route.AT_HAND);
    }
  }

  private static boolean isNew(Set<Position> seen, Frame frame) {
    return seen.size() < MOST_REMEMBERED
        && frame.place() < frame.executable().code().length
        && frame.position() instanceof Position position
        && seen.add(position);
  }
}
