package io.tarn.web;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.SqlException;
import io.tarn.server.Door;
import io.tarn.server.PrivateFiles;
import io.tarn.server.Visit;
import io.tarn.web.call.Errands;
import io.tarn.web.call.Failure;
import io.tarn.web.call.Ledger;
import io.tarn.web.http.Exchange;
import io.tarn.web.http.Refusal;
import io.tarn.web.http.Response;
import io.tarn.web.http.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;

/** Receives browsers, and programs that speak HTTP. docs/http-api.md has the routes. */
public final class WebDoor implements Door {
  /** TARN on a telephone's keys. */
  public static final int USUAL_PORT = 8276;

  private static final String UNROUTED = "none";

  private final Passes passes;
  private final Dialect dialect;
  private final Metrics metrics = new Metrics();
  private final List<Endpoint> routes;

  /**
   * @param home the folder in which it keeps tokens and calls
   * @param dialect that of a request which names none
   */
  public WebDoor(Path home, Dialect dialect, String version) {
    this(home, dialect, version, InstantSource.system());
  }

  WebDoor(Path home, Dialect dialect, String version, InstantSource clock) {
    PrivateFiles files = new PrivateFiles(home);
    Errands errands = new Errands(dialect);
    Ledger ledger =
        new Ledger(
            files.under("calls"), clock, call -> metrics.called(call.verdict(), call.elapsedMs()));
    this.dialect = dialect;
    this.passes = new Passes(files, clock);
    this.routes =
        Stream.of(
                new SqlRoutes(errands, ledger, metrics).routes(),
                new CallRoutes(ledger).routes(),
                new EditorRoutes(errands).routes(),
                new LoginRoutes(passes, errands, version).routes(),
                metrics.routes(errands, version),
                new ConsoleFiles().routes())
            .flatMap(List::stream)
            .toList();
  }

  /** Where a browser finds the console of a door that listens at an address. */
  public static String urlOf(HostAndPort address, boolean needsTls) {
    return (!needsTls && Provenance.namesLoopback(address.toString()) ? "http://" : "https://")
        + address
        + "/";
  }

  @Override
  public String name() {
    return "http";
  }

  List<Endpoint> routes() {
    return routes;
  }

  @Override
  public void receive(Visit visit) throws IOException {
    Wire wire = new Wire(visit);
    Porter porter = new Porter(visit, passes);
    while (Exchange.next(wire) instanceof Exchange exchange) {
      answer(exchange, porter);
      if (exchange.response().isLast()) {
        break;
      }
    }
    wire.close();
  }

  private void answer(Exchange exchange, Porter porter) throws IOException {
    Response response = exchange.response();
    String counted = UNROUTED;
    try {
      Provenance.of(exchange).requirePrivacy(exchange.visit().tls().isRequired());
      List<String> parts = Splitter.on('/').splitToList(exchange.path());
      Endpoint route = route(exchange, parts);
      counted = route.path();
      route.handler().handle(admit(exchange, route, parts, porter));
    } catch (Refusal refusal) {
      response.json(refusal.status(), refusal.body());
    } catch (SqlException error) {
      report(error, response);
    } catch (UncheckedIOException lost) {
      throw lost;
    } catch (RuntimeException | Error problem) {
      report(exchange.visit().fault(problem), response);
    }
    metrics.answered(counted, response.status());
  }

  private Endpoint route(Exchange exchange, List<String> parts) {
    String method = exchange.method().equals("HEAD") ? "GET" : exchange.method();
    Set<String> allowed = new TreeSet<>();
    for (Endpoint route : routes) {
      if (route.match(parts) != null) {
        if (route.method().equals(method)) {
          return route;
        }
        allowed.add(route.method());
      }
    }
    if (allowed.isEmpty()) {
      throw Refusal.notFound("There is nothing at this path. /api/openapi.yaml describes the API.");
    }
    exchange.response().header(HttpHeaders.ALLOW, String.join(", ", allowed));
    throw new Refusal(
        HttpStatus.SC_METHOD_NOT_ALLOWED,
        "wrong_method",
        "This path takes " + String.join(" or ", allowed) + ".");
  }

  /** Another site may link to the console's page, and to nothing else. */
  private static Request admit(
      Exchange exchange, Endpoint route, List<String> parts, Porter porter) {
    if (!route.path().equals(ConsoleFiles.PAGE)) {
      Provenance.of(exchange).requireOwnSite();
    }
    Request.Caller caller = route.isOpen() ? null : porter.identify(exchange);
    if (caller != null) {
      exchange.visit().awaitLogin(false);
    }
    return new Request(exchange, Objects.requireNonNull(route.match(parts)), caller);
  }

  private void report(SqlException error, Response response) throws IOException {
    Failure failure = Failure.of(error, dialect);
    response.json(failure.status(), Map.of("error", failure));
  }
}
