package io.tarn.pgwire;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.SqlException;
import io.tarn.server.Door;
import io.tarn.server.Visit;
import io.tarn.session.LocalSession;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Receives PostgreSQL's clients. */
public final class PostgresDoor implements Door {
  private final CancelKeys keys = new CancelKeys();

  private final Dialect dialect;

  public PostgresDoor() {
    this(Dialect.POSTGRES);
  }

  /** Its connections start in this dialect. */
  public PostgresDoor(Dialect dialect) {
    this.dialect = dialect;
  }

  @Override
  public String name() {
    return "postgres";
  }

  @Override
  public void receive(Visit visit) throws IOException {
    Link link = new Link(visit);
    try {
      if (new Startup(visit, link, keys, dialect).run() instanceof LocalSession session) {
        try (CancelKeys.Key key = keys.issue(session.id(), visit)) {
          new Conversation(visit, link, session.requests()).run(key);
        }
      }
    } catch (Fatal fatal) {
      link.outbox().fatal(fatal.error());
    } catch (SqlException error) {
      link.outbox().fatal(error);
    } catch (IOException | UncheckedIOException _) {
      // Either the client has gone, or the server has ended the input.
      if (visit.ending() instanceof SqlException reason) {
        link.outbox().fatal(reason);
      }
    } catch (RuntimeException | Error problem) {
      link.outbox().fatal(visit.fault(problem));
    } finally {
      link.close();
    }
  }
}
