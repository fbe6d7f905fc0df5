package io.tarn.web;

import com.google.common.base.Splitter;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.ServerError;
import io.tarn.ir.error.SqlException;
import io.tarn.server.Account;
import io.tarn.server.Visit;
import io.tarn.web.http.Exchange;
import io.tarn.web.http.Refusal;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** Finds out who has sent the requests of one connection. */
final class Porter {
  private final Visit visit;
  private final Passes passes;

  /** Hashing a password takes milliseconds, so the last one that was right is not hashed again. */
  private @Nullable Proved latest;

  private record Proved(String credentials, Account account) {}

  Porter(Visit visit, Passes passes) {
    this.visit = visit;
    this.passes = passes;
  }

  /** Browsers share a host's cookies among its ports, so each server's has its own name. */
  static String cookieName(Visit visit) {
    return "tarn-" + visit.socket().getLocalPort();
  }

  Request.Caller identify(Exchange exchange) {
    Request.Caller caller =
        exchange.header(HttpHeaders.AUTHORIZATION) instanceof String authorization
            ? byAuthorization(authorization)
            : byCookie(Objects.requireNonNullElse(exchange.header(HttpHeaders.COOKIE), ""));
    if (caller != null) {
      return caller;
    }
    // A browser would answer a challenge for Basic with a dialog, over the console's own form.
    exchange
        .response()
        .header(
            HttpHeaders.WWW_AUTHENTICATE,
            exchange.header(Provenance.SITE) == null
                ? "Basic realm=\"Tarn\", charset=\"UTF-8\""
                : "Bearer realm=\"Tarn\"");
    throw new Refusal(
        HttpStatus.SC_UNAUTHORIZED,
        "not_logged_in",
        "Give a login and its password with Basic, or a token with Bearer. They were missing, wrong or too old.");
  }

  private Request.@Nullable Caller byAuthorization(String header) {
    List<String> words = Splitter.on(' ').trimResults().limit(2).splitToList(header);
    if (words.getFirst().equalsIgnoreCase("Bearer")) {
      return byPass(words.getLast(), false);
    }
    return words.getFirst().equalsIgnoreCase("Basic")
            && byPassword(words.getLast()) instanceof Account account
        ? new Request.Caller(account, null)
        : null;
  }

  private @Nullable Account byPassword(String credentials) {
    if (latest instanceof Proved(String known, Account account)
        && known.equals(credentials)
        && isCurrent(account)) {
      return account;
    }
    List<String> parts;
    try {
      parts =
          Splitter.on(':')
              .limit(2)
              .splitToList(
                  new String(Base64.getDecoder().decode(credentials), StandardCharsets.UTF_8));
    } catch (IllegalArgumentException _) {
      return null;
    }
    Account account = parts.size() == 2 ? prove(visit, parts.getFirst(), parts.getLast()) : null;
    latest = account == null ? null : new Proved(credentials, account);
    return account;
  }

  /** Null unless this is the login's password. */
  static @Nullable Account prove(Visit visit, String login, String password) {
    Account before = visit.account(login);
    try {
      var _ = visit.claim(login).proveByPassword(password);
      return before;
    } catch (SqlException e) {
      if (e.condition() == ServerError.TOO_MANY_FAILED_LOGINS) {
        throw new Refusal(
            HttpStatus.SC_TOO_MANY_REQUESTS, "too_many_failures", e.text(Dialect.POSTGRES));
      }
      return null;
    }
  }

  private Request.@Nullable Caller byCookie(String header) {
    String start = cookieName(visit) + "=";
    return Splitter.on(';')
        .trimResults()
        .splitToStream(header)
        .filter(cookie -> cookie.startsWith(start))
        .findFirst()
        .map(cookie -> byPass(cookie.substring(start.length()), true))
        .orElse(null);
  }

  private Request.@Nullable Caller byPass(String secret, boolean isCookie) {
    return passes.find(secret) instanceof Passes.Pass pass
            && pass.isCookie() == isCookie
            && isCurrent(pass.account())
        ? new Request.Caller(pass.account(), pass)
        : null;
  }

  private boolean isCurrent(Account account) {
    return account.equals(visit.account(account.name()));
  }
}
