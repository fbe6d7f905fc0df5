package io.tarn.web.call;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.ServerError;
import io.tarn.ir.error.WireError;
import io.tarn.server.Account;
import io.tarn.server.Errand;
import io.tarn.server.Logins;
import io.tarn.server.Visit;
import io.tarn.session.Inspector;
import io.tarn.session.LocalSession;
import io.tarn.web.http.Refusal;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.hc.core5.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** Gives calls their sessions: a new one for each, or one that a client has opened to last. */
public final class Errands {
  private final Dialect usualDialect;
  private final Map<String, Lasting> lasting = new ConcurrentHashMap<>();

  private record Lasting(Account owner, Errand errand) {}

  public Errands(Dialect usualDialect) {
    this.usualDialect = usualDialect;
  }

  public Dialect usualDialect() {
    return usualDialect;
  }

  /** The errand on which an order is to run, held for it. */
  public Errand hold(Visit visit, Account account, Order order) {
    if (!(order.session() instanceof String id)) {
      return fresh(visit, account, order.dialect());
    }
    Errand errand = find(account, id);
    if (!errand.tryHold()) {
      throw new Refusal(
          HttpStatus.SC_CONFLICT,
          "session_busy",
          "The session is running another call. Wait for it, or cancel it.");
    }
    return errand;
  }

  private Errand fresh(Visit visit, Account account, @Nullable Dialect dialect) {
    return visit.send(
        account, home -> home.connect(Objects.requireNonNullElse(dialect, usualDialect), Map.of()));
  }

  /** Asks a new session a question. */
  public <T> T inspect(
      Visit visit,
      Account account,
      @Nullable Dialect dialect,
      @Nullable String database,
      Function<Inspector, T> question) {
    Errand errand = fresh(visit, account, dialect);
    try {
      errand.beginRequest();
      enter(errand.session(), database);
      return question.apply(errand.session().inspector());
    } finally {
      errand.finish();
    }
  }

  static void enter(LocalSession session, @Nullable String database) {
    if (database != null
        && !database.equals(session.inspector().database())
        && !session.startIn(database)) {
      throw WireError.NO_DATABASE_TO_OPEN.error(database);
    }
  }

  /** Opens a session that lasts, and returns its id. */
  public String open(Visit visit, Account account) {
    lasting.values().removeIf(each -> each.errand().ending() != null);
    String id = Logins.randomWord();
    Errand errand = fresh(visit, account, null);
    lasting.put(id, new Lasting(account, errand));
    errand.release();
    return id;
  }

  /** Cancels what it is running, and rolls back what is open. */
  public void close(Account account, String id) {
    Errand errand = find(account, id);
    lasting.remove(id);
    if (errand.tryHold()) {
      errand.finish();
    } else {
      errand.end(ServerError.KILLED);
    }
  }

  private Errand find(Account account, String id) {
    if (lasting.get(id) instanceof Lasting found
        && found.owner().id() == account.id()
        && found.errand().ending() == null) {
      return found.errand();
    }
    throw new Refusal(
        HttpStatus.SC_NOT_FOUND,
        "session_ended",
        "There is no such session. If it has ended, its open transaction was rolled back. Open another.");
  }
}
