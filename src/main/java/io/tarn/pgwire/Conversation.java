package io.tarn.pgwire;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.session.Requests;
import io.tarn.server.Visit;
import java.io.IOException;

/**
 * Answers a client that has logged in.
 *
 * <pre>
 * client                                  server
 * Query                               ->  a {@link Reply}, ReadyForQuery
 * Parse, Bind, Describe, Execute, Close -> see {@link Portals}; after an error, nothing until Sync
 * Flush                               ->  whatever has gathered
 * Sync                                ->  commits outside a block; ReadyForQuery
 * Terminate
 * </pre>
 */
final class Conversation {
  private final Visit visit;
  private final Link link;
  private final Outbox outbox;
  private final Requests session;
  private final Portals portals;
  private final ReportedSettings reported;
  private boolean skipsToSync;

  Conversation(Visit visit, Link link, Requests session) {
    this.visit = visit;
    this.link = link;
    this.outbox = link.outbox();
    this.session = session;
    this.portals = new Portals(session, outbox, this::reply);
    this.reported = new ReportedSettings(session, outbox);
  }

  void run(CancelKeys.Key key) throws IOException {
    reported.sendChanges();
    outbox.add('K', body -> body.int64(key.value()));
    ready();
    try {
      for (Message message = next(); message.type() != 'X'; message = next()) {
        answer(message);
      }
    } finally {
      portals.closeAll();
    }
  }

  private Message next() throws IOException {
    Message message = link.read();
    if (visit.ending() instanceof SqlException reason) {
      throw new Fatal(reason);
    }
    return message;
  }

  private void answer(Message message) {
    switch (message.type()) {
      case 'Q', 'F' -> {
        if (!skipsToSync) {
          var _ = attempt(message);
          ready();
        }
      }
      case 'S' -> {
        skipsToSync = false;
        var _ = attempt(message);
        ready();
      }
      case 'P', 'B', 'D', 'E', 'C', 'H' -> skipsToSync = skipsToSync || !attempt(message);
      case 'd', 'c', 'f' -> {
        // The rest of a COPY that has failed.
      }
      default -> throw Fatal.violation("invalid frontend message type " + (int) message.type());
    }
  }

  /** Returns whether there was no error. */
  private boolean attempt(Message message) {
    visit.beginRequest();
    boolean goesOn = false;
    try {
      perform(message);
      // A driver sends a statement's messages together, and a cancel is meant for them all.
      goesOn = message.type() != 'Q' && message.type() != 'S' && link.hasReadAhead();
      return true;
    } catch (SqlException error) {
      refuse(error);
    } catch (StackOverflowError _) {
      refuse(GeneralError.LIMIT_EXCEEDED.error("nesting", "the size of the stack"));
    } finally {
      if (!goesOn) {
        visit.endRequest();
      }
    }
    return false;
  }

  private void perform(Message message) {
    if (message.type() != 'E') {
      portals.settleDescription();
    }
    switch (message.type()) {
      case 'Q' -> portals.query(message);
      case 'P' -> portals.parse(message);
      case 'B' -> portals.bind(message);
      case 'D' -> portals.describe(message);
      case 'E' -> {
        if (visit.isCancelled()) {
          throw GeneralError.CANCELLED.error();
        }
        portals.execute(message);
      }
      case 'C' -> portals.close(message);
      case 'H' -> outbox.flush();
      case 'S' -> {
        Reply reply = reply(new Layout.Announced());
        var _ = session.sync(reply);
        reply.throwError();
      }
      default -> throw GeneralError.UNSUPPORTED.error("the protocol's FunctionCall message");
    }
  }

  private Reply reply(Layout layout) {
    return new Reply(link, session, layout);
  }

  private void refuse(SqlException error) {
    session.fail();
    if (visit.ending() instanceof SqlException reason) {
      throw new Fatal(reason);
    }
    outbox.add('E', body -> Reports.error(body, "ERROR", visit.explain(error), portals.sql()));
    outbox.flush();
  }

  private void ready() {
    Requests.Status status = session.status();
    if (status == Requests.Status.IDLE) {
      portals.closeAll();
    }
    reported.sendChanges();
    char letter =
        switch (status) {
          case IDLE -> 'I';
          case OPEN -> 'T';
          case FAILED -> 'E';
        };
    outbox.add('Z', body -> body.int8(letter));
    outbox.flush();
  }
}
