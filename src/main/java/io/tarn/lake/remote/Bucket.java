package io.tarn.lake.remote;

import com.google.common.base.Throwables;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.Reasons;
import io.tarn.ir.error.SqlException;
import java.net.SocketTimeoutException;
import java.net.http.HttpTimeoutException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * An S3 bucket or an Azure container. Each call retries what may pass, and then throws
 * SqlException.
 */
interface Bucket extends AutoCloseable {
  /** An object, whose version is its entity tag. */
  record Entry(long size, String version, long modifiedMillis) {}

  /** What lies directly under a prefix, by the rest of the key. */
  record Contents(Map<String, Entry> objects, Set<String> folders) {}

  /** Reads every page. A bucket that does not exist holds nothing. */
  Contents list(String prefix);

  boolean holdsAny(String prefix);

  @Nullable Entry head(String key);

  /** Fails if the object no longer has the version. */
  byte[] read(String key, String version, long offset, int length);

  void upload(String key, Path file);

  void copy(String from, Entry source, String to);

  void delete(String key);

  @Override
  void close();

  /** Only codes go into errors: a service's own words can quote the request's signature. */
  static SqlException refusal(String address, int status, @Nullable String code) {
    return status == 412
        ? LakeError.FILE_CHANGED.error(address)
        : LakeError.STORE_FAILED
            .error(
                address,
                ("the service answered " + status + " " + Objects.requireNonNullElse(code, ""))
                    .strip())
            .withHint(
                switch (status) {
                  case 301 -> "Give the bucket's REGION in the data source.";
                  case 401, 403 ->
                      "Check the credential, and what it allows. Without one, access is anonymous.";
                  default -> null;
                });
  }

  static SqlException failure(String address, Exception cause) {
    return Throwables.getRootCause(cause) instanceof SqlException own
        ? own
        : LakeError.STORE_FAILED
            .error(address, describe(Throwables.getRootCause(cause)))
            .withHint(
                "Check the location and the network, or map the URL to a local folder with --mount PREFIX=DIR.");
  }

  private static String describe(Throwable cause) {
    return cause instanceof SocketTimeoutException
            || cause instanceof HttpTimeoutException
            || cause instanceof TimeoutException
        ? "the service did not answer in time"
        : "the request failed: " + Reasons.kind(cause);
  }
}
