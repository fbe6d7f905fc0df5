package io.tarn.web.http;

import java.util.Map;
import java.util.TreeMap;
import org.apache.hc.core5.http.HttpStatus;

/** Why a request is not carried out. It reaches the client as an error with this status. */
@SuppressWarnings("serial")
public final class Refusal extends RuntimeException {
  private final int status;
  private final String code;

  /** The message says what to do instead, where anything can be done. */
  public Refusal(int status, String code, String message) {
    super(message, null, false, false);
    this.status = status;
    this.code = code;
  }

  public static Refusal badRequest(String message) {
    return new Refusal(HttpStatus.SC_BAD_REQUEST, "bad_request", message);
  }

  public static Refusal notFound(String message) {
    return new Refusal(HttpStatus.SC_NOT_FOUND, "not_found", message);
  }

  public static Refusal forbidden(String code, String message) {
    return new Refusal(HttpStatus.SC_FORBIDDEN, code, message);
  }

  public int status() {
    return status;
  }

  public Map<String, Object> body() {
    return Map.of(
        "error", new TreeMap<>(Map.of("code", code, "message", String.valueOf(getMessage()))));
  }
}
