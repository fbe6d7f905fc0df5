package io.tarn.lake.remote;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.lake.Network;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Credential;
import io.tarn.ir.schema.DataSource;
import io.tarn.ir.schema.Namespace;
import io.tarn.lake.Location;
import io.tarn.lake.Storage;
import io.tarn.lake.Vault;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A home's connections to object stores. A vendor's SDK is loaded when its first bucket is opened.
 */
public final class ObjectStores implements AutoCloseable {
  private static final long DEFAULT_CACHE_MEGABYTES = 10_240;

  private final Network network;
  private final Vault vault;
  private final ObjectCache cache;
  private final Map<String, String> environment;
  private final Map<Client, Bucket> buckets = new ConcurrentHashMap<>();

  /** A bucket, and the parts of a location that lie within it. */
  public record Opened(Storage bucket, List<String> path) {}

  private record Client(
      Route route, @Nullable Credential credential, @Nullable String tokenEndpoint) {}

  private ObjectStores(
      Network network, Vault vault, ObjectCache cache, Map<String, String> environment) {
    this.network = network;
    this.vault = vault;
    this.cache = cache;
    this.environment = environment;
  }

  /** The environment can say where the key lies, and how large the cache may grow. */
  public static ObjectStores of(Path home, Network network, Map<String, String> environment) {
    Long megabytes =
        environment.get("TARN_CACHE_MB") instanceof String text
            ? Longs.tryParse(text)
            : Long.valueOf(DEFAULT_CACHE_MEGABYTES);
    if (megabytes == null || megabytes < 0 || megabytes > Integer.MAX_VALUE) {
      throw LakeError.BAD_LAKE_OPTION
          .error("TARN_CACHE_MB")
          .withHint("It is a whole number of megabytes.");
    }
    Path key =
        environment.get("TARN_KEY_FILE") instanceof String path
            ? Path.of(path)
            : home.resolve("master.key");
    return new ObjectStores(
        network,
        new Vault(key),
        new ObjectCache(home.resolve("cache"), megabytes << 20),
        environment);
  }

  public Network network() {
    return network;
  }

  public Vault vault() {
    return vault;
  }

  public ObjectCache cache() {
    return cache;
  }

  /** Null if the location is in no object store. One that this home may not contact is an error. */
  public @Nullable Opened open(Location location, @Nullable DataSource source, Catalog catalog) {
    Route route = Route.of(location, source);
    if (route == null) {
      return null;
    } else if (!network.allows(route.endpoint())) {
      throw forbidden(route.address(String.join("/", route.path())), route.endpoint())
          .withHint(
              "Change TARN_NETWORK, or map the URL to a local folder with --mount PREFIX=DIR.");
    }
    Client client =
        source == null
            ? new Client(route.toBucket(), serverCredential(location, catalog), null)
            : new Client(
                route.toBucket(),
                source.credential() == null ? null : (Credential) catalog.byId(source.credential()),
                source.tokenEndpoint());
    return new Opened(
        new ObjectStorage(
            client.route(), buckets.computeIfAbsent(client, this::connect), "", cache),
        route.path());
  }

  /** The storage whose root is an address, if the data source leads there and can be used. */
  public Optional<Storage> at(String address, DataSource source, Catalog catalog) {
    try {
      Location location = Location.of(source.location());
      if (Route.of(location, source) instanceof Route route
          && (address + "/").startsWith(route.address(String.join("/", route.path())) + "/")) {
        String key = (address + "/").substring(route.address("").length() + 1);
        return Optional.ofNullable(open(location, source, catalog))
            .map(opened -> opened.bucket().under(CharMatcher.is('/').trimTrailingFrom(key)));
      }
    } catch (SqlException _) {
      // A query on this data source reports what is wrong with it.
    }
    return Optional.empty();
  }

  /** A server credential is named by the URL that it serves, or by a leading part of that. */
  private static @Nullable Credential serverCredential(Location location, Catalog catalog) {
    return catalog.children(CatalogObject.ROOT, Namespace.CREDENTIAL).stream()
        .filter(credential -> Location.of(credential.name()).wayTo(location, false) != null)
        .max(Comparator.comparingInt(credential -> Location.of(credential.name()).parts().size()))
        .map(Credential.class::cast)
        .orElse(null);
  }

  /** How long a store may be silent before a try has failed. */
  private Duration patience() {
    if (Ints.tryParse(environment.getOrDefault("TARN_STORE_TIMEOUT", "30"))
            instanceof Integer seconds
        && seconds > 0
        && seconds <= 86_400) {
      return Duration.ofSeconds(seconds);
    }
    throw LakeError.BAD_LAKE_OPTION
        .error("TARN_STORE_TIMEOUT")
        .withHint("It is a whole number of seconds, from 1 to 86400.");
  }

  private Bucket connect(Client client) {
    Route route = client.route();
    Credential credential = client.credential();
    try {
      Login login =
          credential == null
              ? new Login.Anonymous()
              : Login.of(
                  credential,
                  vault.secretOf(credential),
                  route,
                  () -> managedIdentity(client),
                  this::allowed);
      return route.account() == null
          ? new S3Bucket(route, login, patience())
          : new AzureContainer(route, login, patience());
    } catch (IllegalArgumentException _) {
      throw LakeError.STORE_FAILED.error(
          route.address(""), "its endpoint, region or credential is malformed");
    }
  }

  /** No address is assumed: the data source or the hosting service must give one. */
  private AccessTokens managedIdentity(Client client) {
    if (client.tokenEndpoint() != null) {
      return AccessTokens.ofManagedIdentity(allowed(Route.url(client.tokenEndpoint())), null);
    } else if (environment.get("IDENTITY_ENDPOINT") instanceof String endpoint) {
      return AccessTokens.ofManagedIdentity(
          allowed(Route.url(endpoint)), environment.get("IDENTITY_HEADER"));
    }
    throw LakeError.STORE_FAILED
        .error(
            client.route().address(""),
            "it is not known where the managed identity gets its tokens")
        .withHint(
            "Give TOKEN_ENDPOINT in the data source, or set IDENTITY_ENDPOINT in the environment.");
  }

  private URI allowed(URI endpoint) {
    if (!network.allows(endpoint)) {
      throw forbidden(endpoint.toString(), endpoint);
    }
    return endpoint;
  }

  private SqlException forbidden(String address, URI endpoint) {
    return LakeError.STORE_FAILED.error(address, network.forbids(endpoint.getHost()));
  }

  @Override
  public void close() {
    cache.save();
    buckets.values().forEach(Bucket::close);
  }
}
