package io.tarn.runtime;

import io.tarn.ir.schema.Catalog;
import io.tarn.ir.session.Activity;
import io.tarn.ir.session.Sessions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** Gives a home's connections their ids, and finds them again. */
public final class Roster implements Sessions {
  /** SQL Server numbers its users' connections from here, in a smallint. */
  private static final int FIRST_ID = 51;

  private final Map<Long, Connection> connections = new ConcurrentSkipListMap<>();
  private final Map<Object, String> shared = new ConcurrentHashMap<>();
  private final AtomicLong lastTransactionId = new AtomicLong();
  private int lastId = FIRST_ID - 1;

  /** Makes a connection with a free id. Ids go round, so that none is soon used again. */
  public synchronized Connection enrol(Function<Presence, Connection> maker) {
    do {
      lastId = lastId == Short.MAX_VALUE ? FIRST_ID : lastId + 1;
    } while (connections.containsKey((long) lastId));
    Connection connection = maker.apply(new Presence(this, lastId, maker));
    connections.put((long) lastId, connection);
    return connection;
  }

  void remove(int id) {
    connections.remove((long) id);
  }

  @Override
  public List<Activity> all(Catalog catalog) {
    return connections.values().stream()
        .map(each -> each.presence().activity(each, catalog))
        .toList();
  }

  @Override
  public boolean cancel(long id) {
    Connection connection = connections.get(id);
    if (connection != null && connection.presence().isRunning()) {
      connection.cancel();
    }
    return connection != null;
  }

  @Override
  public boolean end(long id) {
    Connection connection = connections.get(id);
    if (connection != null) {
      connection.presence().peer().disconnect().run();
    }
    return connection != null;
  }

  /** The clock keeps the numbers rising when the home is opened again, so none need be stored. */
  @Override
  public long nextTransactionId() {
    return lastTransactionId.updateAndGet(
        last -> Math.max(last + 1, TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis())));
  }

  @Override
  public Map<Object, String> shared() {
    return shared;
  }
}
