package io.tarn.web.call;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.ServerError;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.session.ProfiledText;
import io.tarn.server.Errand;
import io.tarn.session.LocalSession;
import java.io.UncheckedIOException;
import java.util.List;

/** Carries out an order on an errand that is held for it. */
public final class OrderRun {
  private final Order order;
  private final Errand errand;
  private List<ProfiledText> profile = List.of();

  /** The request counts as begun from here, so that a cancel cannot come too early. */
  public OrderRun(Order order, Errand errand) {
    this.order = order;
    this.errand = errand;
    errand.beginRequest();
  }

  /** Throws only if the sink fails, which ends the session. */
  public Verdict run(Event.Sink sink) {
    // The server must know which thread does the work.
    errand.beginRequest();
    Narrator narrator = new Narrator(errand, sink, order.wantsTexts());
    try {
      perform(errand.session(), narrator);
    } catch (SqlException error) {
      narrator.error(error);
    } catch (UncheckedIOException lost) {
      errand.end(ServerError.CLIENT_LOST);
      throw lost;
    } catch (RuntimeException | Error problem) {
      errand.end(ServerError.FAULT);
      narrator.error(errand.fault(problem));
    }
    return narrator.verdict(order.session() != null);
  }

  private void perform(LocalSession session, Narrator narrator) {
    if (order.dialect() instanceof Dialect dialect && dialect != session.dialect()) {
      session.speak(dialect);
    }
    Errands.enter(session, order.database());
    Runnable work =
        () -> session.submit(new Source(Order.SOURCE, order.sql()), order.parameters(), narrator);
    if (order.isProfiled()) {
      profile = session.profile(work);
    } else {
      work.run();
    }
    if (!narrator.hasFailed()
        && order.session() == null
        && session.finish(narrator)
        && session.inTransaction()) {
      throw ServerError.TRANSACTION_LEFT_OPEN
          .error()
          .withHint("End the text with COMMIT, or run it in a session from POST /api/sessions.");
    }
  }

  Order order() {
    return order;
  }

  Errand errand() {
    return errand;
  }

  List<ProfiledText> profile() {
    return profile;
  }

  /** Frees a lasting session for its next call, and closes any other. */
  public void release() {
    errand.endRequest();
    if (order.session() == null) {
      errand.finish();
    } else {
      errand.release();
    }
  }
}
