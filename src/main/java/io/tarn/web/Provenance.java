package io.tarn.web;

import com.google.common.net.InetAddresses;
import io.tarn.web.http.Exchange;
import io.tarn.web.http.Refusal;
import java.net.InetAddress;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.HttpHeaders;
import org.jspecify.annotations.Nullable;

/**
 * Where a request has come from, which decides whether it is looked at.
 *
 * @param host its Host header
 * @param site what a browser says of the page that sent it, as is the origin
 */
record Provenance(
    InetAddress client,
    boolean isEncrypted,
    String host,
    @Nullable String origin,
    @Nullable String site) {
  static final String SITE = "Sec-Fetch-Site";

  private static final Pattern PORT = Pattern.compile(":\\d+\\z");

  static Provenance of(Exchange exchange) {
    return new Provenance(
        exchange.visit().socket().getInetAddress(),
        exchange.isEncrypted(),
        Objects.requireNonNullElse(exchange.header(HttpHeaders.HOST), "localhost"),
        exchange.header("Origin"),
        exchange.header(SITE));
  }

  /**
   * Another site could point its own name at loopback, so a plain request must name loopback too.
   */
  void requirePrivacy(boolean needsTls) {
    if (!isEncrypted && (needsTls || !client.isLoopbackAddress() || !namesLoopback(host))) {
      throw Refusal.forbidden(
          "tls_required",
          needsTls
              ? "This server takes only encrypted requests. Use https:// on the same port."
              : "Only requests to localhost may be unencrypted. Use https:// on the same port.");
    }
  }

  static boolean namesLoopback(String host) {
    String name = PORT.matcher(host).replaceFirst("");
    return name.equalsIgnoreCase("localhost")
        || (InetAddresses.isUriInetAddress(name)
            && InetAddresses.forUriString(name).isLoopbackAddress());
  }

  void requireOwnSite() {
    if ((site != null && !site.equals("same-origin") && !site.equals("none"))
        || (origin != null
            && !origin.equalsIgnoreCase((isEncrypted ? "https://" : "http://") + host))) {
      throw Refusal.forbidden("cross_site", "The pages of other sites may not use this server.");
    }
  }
}
