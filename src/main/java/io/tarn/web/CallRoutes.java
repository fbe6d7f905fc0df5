package io.tarn.web;

import com.google.common.primitives.Longs;
import io.tarn.web.call.AnswerWriter;
import io.tarn.web.call.CsvDownload;
import io.tarn.web.call.EventPage;
import io.tarn.web.call.KeptCall;
import io.tarn.web.call.Ledger;
import io.tarn.web.call.Verdict;
import io.tarn.web.http.Exchange;
import io.tarn.web.http.Refusal;
import io.tarn.web.http.Response;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hc.core5.http.HttpStatus;

/** The routes of the calls that have been started. A login sees only its own. */
final class CallRoutes {
  private static final int LONGEST_WAIT_SECONDS = 60;

  private final Ledger ledger;

  CallRoutes(Ledger ledger) {
    this.ledger = ledger;
  }

  List<Endpoint> routes() {
    return List.of(
        Endpoint.guarded("GET", "/api/calls", this::list),
        Endpoint.guarded("GET", "/api/calls/{id}", this::poll),
        Endpoint.guarded("POST", "/api/calls/{id}/cancel", this::cancel),
        Endpoint.guarded("GET", "/api/calls/{id}/events", this::events),
        Endpoint.guarded(
            "GET", "/api/calls/{id}/answer", request -> answer(call(request), request.response())),
        Endpoint.guarded("GET", "/api/calls/{id}/csv/{result}", this::csv),
        Endpoint.guarded("GET", "/api/calls/{id}/details", this::details));
  }

  private KeptCall call(Request request) {
    return ledger.find(request.account(), request.parts().getFirst());
  }

  private static Duration waitOf(Request request) {
    return Duration.ofSeconds(request.exchange().queryNumber("wait", LONGEST_WAIT_SECONDS, 0));
  }

  private void list(Request request) throws IOException {
    request.answer(
        Map.of(
            "calls",
            ledger.latest(request.account(), request.exchange().queryNumber("limit", 1000, 100))));
  }

  private void poll(Request request) throws IOException {
    KeptCall call = call(request);
    var _ = call.awaitEnd(waitOf(request));
    request.answer(call.summary());
  }

  private void cancel(Request request) throws IOException {
    call(request).cancel();
    poll(request);
  }

  private void events(Request request) throws IOException {
    Exchange exchange = request.exchange();
    String page =
        EventPage.of(
            call(request),
            exchange.query("cursor"),
            exchange.queryNumber("rows", Long.MAX_VALUE, Long.MAX_VALUE),
            waitOf(request));
    request.response().send(HttpStatus.SC_OK, Exchange.JSON, page.getBytes(StandardCharsets.UTF_8));
  }

  /** Gives what POST /api/sql would have. */
  static void answer(KeptCall call, Response response) throws IOException {
    requireEnd(call);
    AnswerWriter answer = new AnswerWriter(response);
    call.replay(answer);
    answer.finish(call.summary().verdict());
  }

  private void csv(Request request) throws IOException {
    KeptCall call = call(request);
    requireEnd(call);
    CsvDownload download =
        new CsvDownload(
            request.response(),
            Objects.requireNonNullElse(Longs.tryParse(request.parts().getLast()), 0L));
    call.replay(download);
    download.finish();
  }

  private void details(Request request) throws IOException {
    request.response().send(HttpStatus.SC_OK, Exchange.JSON, call(request).details());
  }

  private static void requireEnd(KeptCall call) {
    if (!call.hasEnded()) {
      throw new Refusal(
          HttpStatus.SC_CONFLICT,
          "still_running",
          "The call has not ended. Poll it, or read its events.");
    } else if (call.summary().verdict().state() == Verdict.State.INTERRUPTED) {
      throw new Refusal(
          HttpStatus.SC_CONFLICT,
          "interrupted",
          "The server stopped during this call, which may have committed all, some or none of its work. Look at the data before you run it again under a new key.");
    }
  }
}
