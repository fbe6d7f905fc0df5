package io.tarn.web;

import io.tarn.ir.Dialect;
import io.tarn.server.Account;
import io.tarn.session.Inspector;
import io.tarn.web.call.Errands;
import io.tarn.web.http.Members;
import io.tarn.web.http.Refusal;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** Logs pages in and out, and gives programs their tokens. */
final class LoginRoutes {
  private static final Duration LIFE_OF_A_COOKIE = Duration.ofHours(12);
  private static final int LONGEST_NAME = 100;

  private final Passes passes;
  private final Errands errands;
  private final String version;

  /** The keywords are each dialect's, by its name. */
  record Greeting(
      String login,
      String version,
      String dialect,
      List<String> databases,
      Map<String, List<String>> keywords) {}

  /** The secret is shown only when the token is made. */
  record Token(
      String id,
      @Nullable String name,
      long createdMillis,
      long expiresMillis,
      @Nullable String token) {
    static Token of(Passes.Pass pass, @Nullable String secret) {
      return new Token(pass.id(), pass.name(), pass.createdMillis(), pass.expiresMillis(), secret);
    }
  }

  LoginRoutes(Passes passes, Errands errands, String version) {
    this.passes = passes;
    this.errands = errands;
    this.version = version;
  }

  List<Endpoint> routes() {
    return List.of(
        Endpoint.open("POST", "/api/login", this::logIn),
        Endpoint.guarded("POST", "/api/logout", this::logOut),
        Endpoint.guarded("GET", "/api/me", this::greet),
        Endpoint.guarded("GET", "/api/tokens", this::listTokens),
        Endpoint.guarded("POST", "/api/tokens", this::issueToken),
        Endpoint.guarded("DELETE", "/api/tokens/{id}", this::revokeToken));
  }

  private void logIn(Request request) throws IOException {
    Members body = request.exchange().body(Request.SMALL_BODY, "login", "password");
    if (!(Porter.prove(request.visit(), body.text("login"), body.text("password"))
        instanceof Account account)) {
      throw new Refusal(
          HttpStatus.SC_UNAUTHORIZED, "login_failed", "The login or the password is wrong.");
    }
    setCookie(request, passes.issue(account, null, LIFE_OF_A_COOKIE).secret(), LIFE_OF_A_COOKIE);
  }

  private void logOut(Request request) throws IOException {
    if (request.pass() instanceof Passes.Pass pass && pass.isCookie()) {
      passes.revoke(pass);
    }
    setCookie(request, "", Duration.ZERO);
  }

  private static void setCookie(Request request, String value, Duration life) throws IOException {
    request
        .response()
        .header(
            HttpHeaders.SET_COOKIE,
            "%s=%s; Max-Age=%d; Path=/api; HttpOnly; SameSite=Strict%s"
                .formatted(
                    Porter.cookieName(request.visit()),
                    value,
                    life.toSeconds(),
                    request.exchange().isEncrypted() ? "; Secure" : ""));
    request.answerNothing();
  }

  private void greet(Request request) throws IOException {
    Map<String, List<String>> keywords = new LinkedHashMap<>();
    for (Dialect dialect : Dialect.values()) {
      keywords.put(dialect.id(), Inspector.keywords(dialect));
    }
    List<String> databases =
        errands.inspect(request.visit(), request.account(), null, null, Inspector::databases);
    request.answer(
        new Greeting(
            request.account().name(), version, errands.usualDialect().id(), databases, keywords));
  }

  private Stream<Passes.Pass> tokensOf(Request request) {
    return passes.of(request.account()).filter(pass -> !pass.isCookie());
  }

  private void listTokens(Request request) throws IOException {
    request.answer(Map.of("tokens", tokensOf(request).map(pass -> Token.of(pass, null)).toList()));
  }

  /** A token that could make others would outlive its own revocation. */
  private void issueToken(Request request) throws IOException {
    Members body = request.exchange().body(Request.SMALL_BODY, "name", "days");
    if (request.pass() instanceof Passes.Pass pass && !pass.isCookie()) {
      throw Refusal.forbidden(
          "needs_password", "A token cannot make another. Give the login's password.");
    }
    String name = body.text("name");
    if (name.isBlank() || name.length() > LONGEST_NAME) {
      throw Refusal.badRequest("A token's name has from 1 to " + LONGEST_NAME + " characters.");
    }
    Passes.Issued issued =
        passes.issue(request.account(), name, Duration.ofDays(body.number("days", 1, 3650, 90)));
    request.response().json(HttpStatus.SC_CREATED, Token.of(issued.pass(), issued.secret()));
  }

  private void revokeToken(Request request) throws IOException {
    passes.revoke(
        tokensOf(request)
            .filter(pass -> pass.id().equals(request.parts().getFirst()))
            .findFirst()
            .orElseThrow(() -> Refusal.notFound("This login has no such token.")));
    request.answerNothing();
  }
}
