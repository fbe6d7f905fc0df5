package io.tarn.web;

import com.google.common.hash.Hashing;
import io.tarn.server.Logins;
import io.tarn.web.http.ApiJson;
import io.tarn.web.http.Refusal;
import io.tarn.web.http.Response;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;

/**
 * Serves the console from the class path. Its page may load and contact nothing but this server.
 */
final class ConsoleFiles {
  static final String PAGE = "/";

  private static final Pattern OWN_FILE =
      Pattern.compile("(?:[a-z-]++/)?[a-z-]++\\.(?:js|css|svg)");
  private static final Map<String, String> TYPES =
      Map.of(
          "js",
          "text/javascript",
          "css",
          "text/css",
          "svg",
          "image/svg+xml",
          "yaml",
          "application/yaml");

  List<Endpoint> routes() {
    return List.of(
        Endpoint.open("GET", PAGE, ConsoleFiles::page),
        Endpoint.open("GET", "/console/{*}", ConsoleFiles::ownFile),
        Endpoint.open("GET", "/library/{*}", ConsoleFiles::library),
        Endpoint.open("GET", "/api/openapi.yaml", request -> send(request, "/api/openapi.yaml")));
  }

  private static void page(Request request) throws IOException {
    String nonce = Logins.randomWord();
    Map<String, String> imports =
        Library.ALL.stream()
            .collect(
                Collectors.toMap(Library::specifier, library -> "/library/" + library.served()));
    String page =
        new String(bytes("/console/index.html"), StandardCharsets.UTF_8)
            .replace("NONCE", nonce)
            .replace("{ \"imports\": {} }", ApiJson.write(Map.of("imports", imports)));
    request.response().header("Content-Security-Policy", policy(nonce));
    request.response().header("Cross-Origin-Opener-Policy", "same-origin");
    request
        .response()
        .send(HttpStatus.SC_OK, "text/html; charset=utf-8", page.getBytes(StandardCharsets.UTF_8));
  }

  /** With trusted types and no policy that makes any, no script can turn text into HTML. */
  private static String policy(String nonce) {
    return """
    default-src 'none'; script-src 'self' 'nonce-%1$s'; style-src 'self' 'nonce-%1$s'; style-src-attr 'unsafe-inline'; \
    img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'\
    """
        .formatted(nonce);
  }

  private static void ownFile(Request request) throws IOException {
    String name = request.parts().getFirst();
    if (!OWN_FILE.matcher(name).matches()) {
      throw missing();
    }
    send(request, "/console/" + name);
  }

  private static void library(Request request) throws IOException {
    send(
        request,
        Library.ALL.stream()
            .filter(library -> library.served().equals(request.parts().getFirst()))
            .findFirst()
            .orElseThrow(ConsoleFiles::missing)
            .resource());
  }

  private static void send(Request request, String resource) throws IOException {
    byte[] bytes = bytes(resource);
    String tag = "\"" + Hashing.murmur3_128().hashBytes(bytes) + "\"";
    Response response = request.response();
    response.header(HttpHeaders.CACHE_CONTROL, "no-cache");
    response.header(HttpHeaders.ETAG, tag);
    if (tag.equals(request.exchange().header(HttpHeaders.IF_NONE_MATCH))) {
      response.finish(HttpStatus.SC_NOT_MODIFIED);
    } else {
      response.send(
          HttpStatus.SC_OK,
          TYPES.get(resource.substring(resource.lastIndexOf('.') + 1)) + "; charset=utf-8",
          bytes);
    }
  }

  private static byte[] bytes(String resource) throws IOException {
    try (InputStream in = ConsoleFiles.class.getResourceAsStream(resource)) {
      if (in == null) {
        throw missing();
      }
      return in.readAllBytes();
    }
  }

  private static Refusal missing() {
    return Refusal.notFound("The console has no such file.");
  }
}
