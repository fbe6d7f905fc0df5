package io.tarn.lake.remote;

import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.Secrets;
import io.tarn.ir.schema.DataSource;
import io.tarn.lake.Location;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the requests for a bucket go.
 *
 * @param account null for S3
 * @param ownEndpoint whether it is not the vendor's
 * @param path the parts of the location that lie within the bucket
 */
record Route(
    URI endpoint,
    String bucket,
    @Nullable String account,
    String region,
    boolean ownEndpoint,
    List<String> path) {
  /** The region of a bucket is never looked up. */
  private static final String DEFAULT_REGION = "us-east-1";

  /** Null if the location names no bucket of an object store. */
  static @Nullable Route of(Location location, @Nullable DataSource source) {
    String endpoint = source == null ? null : source.endpoint();
    String region = source == null || source.region() == null ? DEFAULT_REGION : source.region();
    List<String> rest = location.parts().subList(1, location.parts().size());
    if (location.host().startsWith(Location.AZURE)) {
      String[] host = location.host().substring(Location.AZURE.length()).split("\\.", 2);
      return within(
          Objects.requireNonNullElse(endpoint, "https://" + host[0] + ".blob." + host[1]),
          rest,
          host[0],
          region,
          endpoint != null);
    } else if (!location.host().startsWith(Location.S3)) {
      return null;
    }
    String host = location.host().substring(Location.S3.length());
    // SQL Server writes s3://host:port/bucket.
    return host.contains(":") || host.endsWith(".amazonaws.com")
        ? within(Objects.requireNonNullElse(endpoint, "https://" + host), rest, null, region, true)
        : within(
            Objects.requireNonNullElse(endpoint, "https://s3." + region + ".amazonaws.com"),
            Stream.concat(Stream.of(host), rest.stream()).toList(),
            null,
            region,
            endpoint != null);
  }

  private static @Nullable Route within(
      String endpoint, List<String> parts, @Nullable String account, String region, boolean own) {
    return parts.isEmpty() || parts.getFirst().isEmpty()
        ? null
        : new Route(
            url(endpoint.replaceFirst("/+\\z", "")),
            parts.getFirst(),
            account,
            region,
            own,
            parts.subList(1, parts.size()));
  }

  static URI url(String text) {
    try {
      URI url = new URI(text);
      if (url.getHost() != null
          && url.getUserInfo() == null
          && List.of("http", "https").contains(String.valueOf(url.getScheme()))) {
        return url;
      }
    } catch (URISyntaxException _) {
      // It is refused below.
    }
    throw LakeError.STORE_FAILED.error(Secrets.masked(text), "it is not the HTTP URL of a service");
  }

  String address(String key) {
    return endpoint + "/" + bucket + (key.isEmpty() ? "" : "/" + key);
  }

  /** The bucket's name in Hadoop's file systems and in Iceberg. */
  String url() {
    return account == null
        ? "s3://" + bucket
        : "abfss://" + bucket + "@" + endpoint.getHost().replaceFirst("\\.blob\\.", ".dfs.");
  }

  Route toBucket() {
    return new Route(endpoint, bucket, account, region, ownEndpoint, List.of());
  }
}
