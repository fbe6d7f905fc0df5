package io.tarn.web;

import io.tarn.server.Errand;
import io.tarn.web.call.AnswerWriter;
import io.tarn.web.call.Errands;
import io.tarn.web.call.KeptCall;
import io.tarn.web.call.Ledger;
import io.tarn.web.call.Order;
import io.tarn.web.call.OrderRun;
import io.tarn.web.call.Verdict;
import io.tarn.web.http.Members;
import io.tarn.web.http.Refusal;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;

/** The routes that run SQL, and those of the sessions that it may run in. */
final class SqlRoutes {
  private static final String KEY = "Idempotency-Key";
  private static final int LONGEST_KEY = 255;

  private final Errands errands;
  private final Ledger ledger;
  private final Metrics metrics;

  SqlRoutes(Errands errands, Ledger ledger, Metrics metrics) {
    this.errands = errands;
    this.ledger = ledger;
    this.metrics = metrics;
  }

  List<Endpoint> routes() {
    return List.of(
        Endpoint.guarded("POST", "/api/sql", this::run),
        Endpoint.guarded("POST", "/api/calls", this::start),
        Endpoint.guarded("POST", "/api/sessions", this::openSession),
        Endpoint.guarded("DELETE", "/api/sessions/{id}", this::closeSession));
  }

  /** With a key, the call goes on if its client goes, so that the retry finds it. */
  private void run(Request request) throws IOException {
    Members body = Order.membersOf(request.exchange());
    if (request.exchange().header(KEY) == null) {
      runHere(request, Order.of(body));
      return;
    }
    KeptCall call = startCall(request, body);
    while (!call.awaitEnd(Duration.ofSeconds(1))) {
      if (request.visit().hasLostClient()) {
        throw new EOFException();
      }
    }
    CallRoutes.answer(call, request.response());
  }

  private void runHere(Request request, Order order) throws IOException {
    if (order.isProfiled()) {
      throw Refusal.badRequest(
          "Only a call that is kept has a profile. Start it with POST /api/calls.");
    }
    long start = System.nanoTime();
    AnswerWriter answer = new AnswerWriter(request.response());
    Errand errand = errands.hold(request.visit(), request.account(), order);
    OrderRun execution = new OrderRun(order, errand);
    Verdict verdict;
    try {
      verdict = request.visit().attend(errand, () -> execution.run(answer));
    } finally {
      execution.release();
    }
    metrics.called(verdict, (System.nanoTime() - start) / 1e6);
    answer.finish(verdict);
  }

  private void start(Request request) throws IOException {
    KeptCall call = startCall(request, Order.membersOf(request.exchange()));
    request.response().json(HttpStatus.SC_ACCEPTED, call.summary());
  }

  private KeptCall startCall(Request request, Members body) {
    Order order = Order.of(body);
    String key = request.exchange().header(KEY);
    if (key != null && (key.isEmpty() || key.length() > LONGEST_KEY)) {
      throw Refusal.badRequest("An idempotency key has from 1 to " + LONGEST_KEY + " characters.");
    }
    Ledger.Started started =
        ledger.start(
            request.account(),
            key,
            key == null ? "" : body.canonical(),
            () -> new OrderRun(order, errands.hold(request.visit(), request.account(), order)));
    request.response().header(HttpHeaders.LOCATION, "/api/calls/" + started.call().id());
    if (started.isRepeat()) {
      request.response().header("Idempotent-Replayed", "true");
    }
    return started.call();
  }

  private void openSession(Request request) throws IOException {
    request
        .response()
        .json(
            HttpStatus.SC_CREATED, Map.of("id", errands.open(request.visit(), request.account())));
  }

  private void closeSession(Request request) throws IOException {
    errands.close(request.account(), request.parts().getFirst());
    request.answerNothing();
  }
}
