package io.tarn.lake.remote;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpPipelineCallContext;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.core.http.policy.HttpPipelineSyncPolicy;
import com.azure.core.util.Configuration;
import com.azure.core.util.Context;
import com.azure.core.util.polling.LongRunningOperationStatus;
import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.models.BlobErrorCode;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.blob.models.DownloadRetryOptions;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.common.StorageSharedKeyCredential;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
import com.google.common.base.CharMatcher;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.lake.Network;
import io.tarn.ir.plan.Contents;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** A container of Azure Blob Storage. A Data Lake account answers the same protocol. */
final class AzureContainer implements Bucket {
  private static final int TRIES = 5;

  private final Route route;
  private final BlobContainerClient container;

  /** A copy names its source by a URL, which must carry the signature too. */
  private final String sourceQuery;

  AzureContainer(Route route, Login login, Duration patience) {
    this.route = route;
    this.sourceQuery = login instanceof Login.Signature(String token) ? "?" + token : "";
    BlobContainerClientBuilder builder =
        new BlobContainerClientBuilder()
            .endpoint(route.endpoint().toString())
            .containerName(route.bucket())
            .configuration(Configuration.NONE)
            .retryOptions(
                new RequestRetryOptions(
                    RetryPolicyType.EXPONENTIAL,
                    TRIES,
                    (Duration) null,
                    Duration.ofMillis(100),
                    Duration.ofSeconds(10),
                    null))
            .httpClient(
                new Buffering(
                    new JdkHttpClientBuilder()
                        .responseTimeout(patience)
                        .readTimeout(patience)
                        .configuration(
                            Network.isLoopback(route.endpoint())
                                ? Configuration.NONE
                                : Configuration.getGlobalConfiguration())
                        .build()));
    this.container =
        (switch (login) {
              case Login.Anonymous _ -> builder.setAnonymousAccess();
              case Login.Key key ->
                  builder.credential(new StorageSharedKeyCredential(route.account(), key.secret()));
              case Login.Signature(String token) -> builder.sasToken(token);
              case Login.Bearer(AccessTokens tokens) -> {
                AccessTokens.requirePrivate(route.endpoint());
                yield builder.addPolicy(new Authorising(tokens));
              }
            })
            .buildClient();
  }

  /**
   * To retry a download, the SDK reads the failure's body twice, which the JDK's client does not
   * allow.
   */
  private record Buffering(HttpClient client) implements HttpClient {
    @Override
    public Mono<HttpResponse> send(HttpRequest request) {
      return send(request, Context.NONE);
    }

    @Override
    public Mono<HttpResponse> send(HttpRequest request, Context context) {
      return client
          .send(request, context)
          .map(response -> response.getStatusCode() < 400 ? response : response.buffer());
    }

    @Override
    public HttpResponse sendSync(HttpRequest request, Context context) {
      return client.sendSync(request, context);
    }
  }

  private static final class Authorising extends HttpPipelineSyncPolicy {
    private final AccessTokens tokens;

    Authorising(AccessTokens tokens) {
      this.tokens = tokens;
    }

    @Override
    protected void beforeSendingRequest(HttpPipelineCallContext call) {
      call.getHttpRequest().setHeader(HttpHeaderName.AUTHORIZATION, "Bearer " + tokens.current());
    }
  }

  @Override
  public Contents list(String prefix) {
    Contents contents = new Contents(new HashMap<>(), new HashSet<>());
    return call(
        prefix,
        contents,
        () -> {
          for (BlobItem item :
              container.listBlobsByHierarchy("/", new ListBlobsOptions().setPrefix(prefix), null)) {
            String name = item.getName().substring(prefix.length());
            if (item.isPrefix()) {
              contents.folders().add(name.substring(0, name.length() - 1));
            } else {
              var blob = item.getProperties();
              contents
                  .objects()
                  .put(
                      name, entry(blob.getContentLength(), blob.getETag(), blob.getLastModified()));
            }
          }
          return contents;
        });
  }

  @Override
  public boolean holdsAny(String prefix) {
    return call(
        prefix,
        false,
        () ->
            container
                .listBlobsByHierarchy(
                    "/", new ListBlobsOptions().setPrefix(prefix).setMaxResultsPerPage(1), null)
                .iterator()
                .hasNext());
  }

  /** A folder of a Data Lake account is an empty blob with a mark. */
  @Override
  public @Nullable Entry head(String key) {
    return this.<@Nullable Entry>call(
        key,
        null,
        () -> {
          var blob = blob(key).getProperties();
          return blob.getMetadata().containsKey("hdi_isfolder")
              ? null
              : entry(blob.getBlobSize(), blob.getETag(), blob.getLastModified());
        });
  }

  private static Entry entry(long size, String tag, OffsetDateTime modified) {
    return new Entry(
        size, '"' + CharMatcher.is('"').trimFrom(tag) + '"', modified.toInstant().toEpochMilli());
  }

  @Override
  public byte[] read(String key, String version, long offset, int length) {
    return call(
        key,
        new byte[0],
        () -> {
          ByteArrayOutputStream bytes = new ByteArrayOutputStream(length);
          blob(key)
              .downloadStreamWithResponse(
                  bytes,
                  new BlobRange(offset, (long) length),
                  new DownloadRetryOptions().setMaxRetryRequests(TRIES),
                  new BlobRequestConditions().setIfMatch(version),
                  false,
                  null,
                  Context.NONE);
          return bytes.toByteArray();
        });
  }

  @Override
  public void upload(String key, Path file) {
    change(key, () -> blob(key).uploadFromFile(file.toString(), true));
  }

  @Override
  public void copy(String from, Entry source, String to) {
    change(
        to,
        () -> {
          var outcome =
              blob(to)
                  .beginCopy(blob(from).getBlobUrl() + sourceQuery, Duration.ofMillis(50))
                  .waitForCompletion();
          if (!outcome.getStatus().equals(LongRunningOperationStatus.SUCCESSFULLY_COMPLETED)) {
            throw LakeError.STORE_FAILED.error(
                route.address(to), "the copy ended as " + outcome.getStatus());
          }
        });
  }

  @Override
  public void delete(String key) {
    change(
        key,
        () -> {
          try {
            blob(key).deleteIfExists();
          } catch (BlobStorageException e) {
            if (!BlobErrorCode.fromString("DirectoryIsNotEmpty").equals(e.getErrorCode())) {
              throw e;
            }
          }
        });
  }

  /** The JDK's client lets go of its connections once nothing refers to it. */
  @Override
  public void close() {}

  private BlobClient blob(String key) {
    return container.getBlobClient(key);
  }

  private <T extends @Nullable Object> T call(String key, T ifMissing, Supplier<T> request) {
    try {
      return Requests.stoppable(request);
    } catch (RuntimeException e) {
      if (e instanceof BlobStorageException refused && refused.getStatusCode() == 404) {
        return ifMissing;
      }
      throw translated(key, e);
    }
  }

  private void change(String key, Runnable request) {
    try {
      Requests.stoppable(request);
    } catch (RuntimeException e) {
      throw translated(key, e);
    }
  }

  private SqlException translated(String key, RuntimeException cause) {
    return cause instanceof BlobStorageException refused
        ? Bucket.refusal(
            route.address(key),
            refused.getStatusCode(),
            Objects.toString(refused.getErrorCode(), null))
        : Bucket.failure(route.address(key), cause);
  }
}
