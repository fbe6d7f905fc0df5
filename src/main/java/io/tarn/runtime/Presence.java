package io.tarn.runtime;

import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.Database;
import io.tarn.ir.session.Activity;
import io.tarn.ir.session.Peer;
import io.tarn.ir.session.Requests;
import io.tarn.ir.session.Sessions;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A connection's entry in the roster. Its own thread writes it, and any may read it. */
public final class Presence {
  private final Roster roster;
  private final int id;
  private final Function<Presence, Connection> maker;
  private final Instant connected = Instant.ofEpochMilli(System.currentTimeMillis());
  private volatile Peer peer = Peer.OWNER;
  private volatile Latest latest = new Latest("", 0, 0, false, Requests.Status.IDLE);

  /** Times are in milliseconds from 1970, or 0 for never. */
  private record Latest(
      String text, long start, long end, boolean isRunning, Requests.Status transaction) {}

  Presence(Roster roster, int id, Function<Presence, Connection> maker) {
    this.maker = maker;
    this.roster = roster;
    this.id = id;
  }

  /** A new connection to the same home. */
  Connection another() {
    return roster.enrol(maker);
  }

  public int id() {
    return id;
  }

  public void belongTo(Peer owner) {
    peer = owner;
  }

  Peer peer() {
    return peer;
  }

  Sessions sessions() {
    return roster;
  }

  boolean isRunning() {
    return latest.isRunning();
  }

  /** A request with no text carries on the one before it. */
  void begin(String text) {
    Latest before = latest;
    latest =
        text.isEmpty()
            ? new Latest(before.text(), before.start(), before.end(), true, before.transaction())
            : new Latest(
                text, System.currentTimeMillis(), before.end(), true, before.transaction());
  }

  void end(Requests.Status transaction) {
    Latest request = latest;
    latest =
        new Latest(request.text(), request.start(), System.currentTimeMillis(), false, transaction);
  }

  void leave() {
    roster.remove(id);
  }

  /** The connection's settings and database are immutable values, which may be a moment old. */
  Activity activity(Connection connection, Catalog catalog) {
    Latest seen = latest;
    return new Activity(
        id,
        peer,
        (Database) catalog.byId(connection.databaseId()),
        connection.settings(),
        connected,
        seen.isRunning(),
        seen.transaction(),
        instant(seen.start()),
        instant(seen.end()),
        seen.text());
  }

  private static @Nullable Instant instant(long millis) {
    return millis == 0 ? null : Instant.ofEpochMilli(millis);
  }
}
