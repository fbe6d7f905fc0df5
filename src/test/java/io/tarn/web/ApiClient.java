package io.tarn.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tarn.ir.Dialect;
import io.tarn.ir.schema.Login;
import io.tarn.server.ServerLimits;
import io.tarn.server.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;

/**
 * A client of the HTTP API on a port of loopback, which sends the same headers with each request.
 */
public record ApiClient(HttpClient http, String address, Map<String, String> headers) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient PLAIN =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  /** A response. */
  public record Received(int status, HttpHeaders headers, String text) {
    public JsonNode json() {
      try {
        return JSON.readTree(text);
      } catch (IOException e) {
        throw new AssertionError(text, e);
      }
    }

    /** The part at a JSON pointer: a string's content, or else JSON. */
    public String at(String pointer) {
      JsonNode part = json().at(pointer);
      return part.isTextual() ? part.textValue() : part.toString();
    }

    /** Those of the first result, after a check that the call succeeded. */
    public String rows() {
      assertThat(status).as(text).isEqualTo(200);
      return at("/results/0/rows");
    }

    /** The status and the error's code. */
    public String refusal() {
      return status + " " + at("/error/code");
    }

    public String header(String name) {
      return headers.firstValue(name).orElse("");
    }
  }

  public static TestServer newServer(ServerLimits limits, boolean requiresTls) throws IOException {
    return TestServer.of(home -> new WebDoor(home, Dialect.TSQL, "test"), limits, requiresTls);
  }

  public static ApiClient anonymous(int port) {
    return new ApiClient(PLAIN, "http://" + TestServer.HOST + ":" + port, Map.of());
  }

  public static ApiClient admin(int port) {
    return anonymous(port).as(Login.ADMIN, TestServer.PASSWORD);
  }

  public ApiClient as(String login, String password) {
    byte[] credentials = (login + ":" + password).getBytes(StandardCharsets.UTF_8);
    return with("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
  }

  public ApiClient with(String header, String value) {
    Map<String, String> all = new HashMap<>(headers);
    all.put(header, value);
    return new ApiClient(http, address, all);
  }

  /** The members are names and values in turns. */
  public Received sql(String sql, Object... members) {
    return post("/api/sql", order(sql, members));
  }

  /** Starts a call, and returns its path. */
  public String start(String sql, Object... members) {
    Received started = post("/api/calls", order(sql, members));
    assertThat(started.status()).as(started.text()).isEqualTo(202);
    return started.header("Location");
  }

  static Map<Object, Object> order(String sql, Object... members) {
    Map<Object, Object> order = new HashMap<>(Map.of("sql", sql));
    for (int i = 0; i < members.length; i += 2) {
      order.put(members[i], members[i + 1]);
    }
    return order;
  }

  public Received get(String path) {
    return send("GET", path, null);
  }

  /** A string is sent as it is, and anything else as JSON. */
  public Received post(String path, Object body) {
    return send(
        "POST", path, body instanceof String text ? text : JSON.valueToTree(body).toString());
  }

  public Received send(String method, String path, String body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(address + path))
            .timeout(Duration.ofMinutes(2))
            .header("Content-Type", "application/json")
            .method(
                method,
                body == null
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofString(body));
    headers.forEach(request::setHeader);
    try {
      HttpResponse<String> response =
          http.send(request.build(), HttpResponse.BodyHandlers.ofString());
      return new Received(response.statusCode(), response.headers(), response.body());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Runs a query again and again until it gives these rows. */
  public void awaitRows(String sql, String rows) {
    Instant deadline = Instant.now().plusSeconds(60);
    while (!sql(sql).rows().equals(rows) && Instant.now().isBefore(deadline)) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
    }
    assertThat(sql(sql).rows()).isEqualTo(rows);
  }
}
