package io.tarn.web;

import io.tarn.server.Account;
import io.tarn.server.ServerLimits;
import io.tarn.server.Visit;
import io.tarn.web.http.Exchange;
import io.tarn.web.http.Response;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.hc.core5.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/**
 * An exchange that has found its route.
 *
 * @param parts those of the path that the route leaves open
 * @param caller null on a route that needs no login
 */
record Request(Exchange exchange, List<String> parts, @Nullable Caller caller) {
  /** The most that a body may have if it holds no SQL. */
  static final int SMALL_BODY = ServerLimits.LOGIN_MESSAGE_BYTES;

  /**
   * A client that has proved its login.
   *
   * @param pass null if it gave its password
   */
  record Caller(Account account, Passes.@Nullable Pass pass) {}

  Account account() {
    return Objects.requireNonNull(caller).account();
  }

  Passes.@Nullable Pass pass() {
    return Objects.requireNonNull(caller).pass();
  }

  Visit visit() {
    return exchange.visit();
  }

  Response response() {
    return exchange.response();
  }

  void answer(Object value) throws IOException {
    response().json(HttpStatus.SC_OK, value);
  }

  void answerNothing() throws IOException {
    response().finish(HttpStatus.SC_NO_CONTENT);
  }
}
