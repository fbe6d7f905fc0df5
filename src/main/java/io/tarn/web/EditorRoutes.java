package io.tarn.web;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.lake.LakeEntry;
import io.tarn.session.Inspector;
import io.tarn.web.call.Errands;
import io.tarn.web.call.Failure;
import io.tarn.web.call.Order;
import io.tarn.web.http.Exchange;
import io.tarn.web.http.Members;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** What an editor asks while its user types and browses. None of it runs or changes anything. */
final class EditorRoutes {
  private static final int LARGEST_TEXT = 4 << 20;
  private static final int MOST_CANDIDATES = 300;
  private static final int MOST_ENTRIES = 1000;

  private final Errands errands;

  /** It is not certain if what runs before it may yet make it right. */
  record Problem(boolean certain, Failure error) {}

  record Completion(String text, String kind) {}

  EditorRoutes(Errands errands) {
    this.errands = errands;
  }

  List<Endpoint> routes() {
    return List.of(
        Endpoint.guarded("POST", "/api/check", this::check),
        Endpoint.guarded("POST", "/api/completions", this::complete),
        Endpoint.guarded("GET", "/api/lake", this::browse));
  }

  private void check(Request request) throws IOException {
    Members body = request.exchange().body(LARGEST_TEXT, "sql", "dialect", "database");
    Source source = new Source(Order.SOURCE, body.text("sql"));
    Dialect dialect = Objects.requireNonNullElse(Order.dialectIn(body), errands.usualDialect());
    List<Problem> problems =
        ask(request, body, inspector -> inspector.problems(source)).stream()
            .map(problem -> new Problem(problem.isCertain(), Failure.of(problem.error(), dialect)))
            .toList();
    request.answer(Map.of("problems", problems));
  }

  private void complete(Request request) throws IOException {
    Members body = request.exchange().body(LARGEST_TEXT, "sql", "cursor", "dialect", "database");
    String sql = body.text("sql");
    int cursor = body.number("cursor", 0, sql.length(), sql.length());
    List<Completion> completions =
        ask(request, body, inspector -> inspector.candidates(sql, cursor)).stream()
            .limit(MOST_CANDIDATES)
            .map(each -> new Completion(each.text(), each.kind().name().toLowerCase(Locale.ROOT)))
            .toList();
    request.answer(Map.of("completions", completions));
  }

  private <T> T ask(Request request, Members body, Function<Inspector, T> question) {
    return errands.inspect(
        request.visit(),
        request.account(),
        Order.dialectIn(body),
        body.optionalText("database"),
        question);
  }

  private void browse(Request request) throws IOException {
    Exchange exchange = request.exchange();
    String source = exchange.query("source");
    String path = exchange.query("path");
    List<LakeEntry> entries =
        errands.inspect(
            request.visit(),
            request.account(),
            null,
            exchange.query("database"),
            inspector ->
                source == null && path == null
                    ? inspector.lakeRoots()
                    : inspector.lakeFolder(
                        source, Objects.requireNonNullElse(path, ""), MOST_ENTRIES + 1));
    request.answer(
        Map.of(
            "entries",
            entries.stream().limit(MOST_ENTRIES).toList(),
            "more",
            entries.size() > MOST_ENTRIES));
  }
}
