package io.tarn.ir.lake;

import java.net.InetAddress;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The storage endpoints that a home may contact. */
public enum Network {
  NONE,
  LOOPBACK,
  ANY;

  public boolean allows(URI endpoint) {
    return this == ANY || (this == LOOPBACK && isLoopback(endpoint));
  }

  /** The reason to give for an endpoint that it does not allow. */
  public String forbids(String endpoint) {
    return "TARN_NETWORK=" + name().toLowerCase(Locale.ROOT) + " forbids contact with " + endpoint;
  }

  /** No name is looked up, since that is itself a use of the network. */
  public static boolean isLoopback(URI endpoint) {
    String host = Objects.requireNonNullElse(endpoint.getHost(), "");
    try {
      return host.equalsIgnoreCase("localhost") || InetAddress.ofLiteral(host).isLoopbackAddress();
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  /** The one that TARN_NETWORK names; empty if its value is none of these. */
  public static Optional<Network> chosenIn(Map<String, String> environment) {
    String name = environment.getOrDefault("TARN_NETWORK", ANY.name());
    return Stream.of(values()).filter(each -> each.name().equalsIgnoreCase(name)).findFirst();
  }
}
