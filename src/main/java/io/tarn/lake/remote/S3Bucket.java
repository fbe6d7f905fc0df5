package io.tarn.lake.remote;

import com.google.common.io.MoreFiles;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.lake.Network;
import io.tarn.ir.plan.Contents;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A bucket of S3, or of a server that speaks its protocol. */
final class S3Bucket implements Bucket {
  private static final int TRIES = 5;
  private static final long LEAST_PART_BYTES = 32 << 20;
  private static final long MOST_PARTS = 10_000;

  private final Route route;
  private final String bucket;
  private final S3Client client;

  /** Sends one part of an object, and returns its entity tag. */
  @FunctionalInterface
  private interface PartSender {
    String send(String upload, int number, long offset, long length);
  }

  /** Everything is set here, so the SDK consults no profile, environment or metadata service. */
  S3Bucket(Route route, Login login, Duration patience) {
    this.route = route;
    this.bucket = route.bucket();
    boolean proxied = !Network.isLoopback(route.endpoint());
    this.client =
        S3Client.builder()
            .endpointOverride(route.endpoint())
            .region(Region.of(route.region()))
            .credentialsProvider(
                login instanceof Login.Key(String id, String secret)
                    ? StaticCredentialsProvider.create(AwsBasicCredentials.create(id, secret))
                    : AnonymousCredentialsProvider.create())
            .defaultsMode(DefaultsMode.LEGACY)
            .dualstackEnabled(false)
            .fipsEnabled(false)
            .forcePathStyle(route.ownEndpoint())
            // Other makers' servers do not all take checksums in trailers.
            .serviceConfiguration(service -> service.chunkedEncodingEnabled(false))
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .overrideConfiguration(settings ->
                settings
                    .defaultProfileFile(ProfileFile.aggregator().build())
                    .retryStrategy(
                        AwsRetryStrategy.standardRetryStrategy().toBuilder()
                            .maxAttempts(TRIES)
                            .build()))
            .httpClientBuilder(
                UrlConnectionHttpClient.builder()
                    .socketTimeout(patience)
                    .proxyConfiguration(proxy ->
                        proxy
                            .useEnvironmentVariablesValues(proxied)
                            .useSystemPropertyValues(proxied)))
            .build();
  }

  @Override
  public Contents list(String prefix) {
    Contents contents = new Contents(new HashMap<>(), new HashSet<>());
    return call(
        prefix,
        contents,
        () -> {
          for (ListObjectsV2Response page :
              client.listObjectsV2Paginator(listing(prefix).build())) {
            page.contents()
                .forEach(object ->
                    contents
                        .objects()
                        .put(
                            object.key().substring(prefix.length()),
                            new Entry(
                                object.size(),
                                object.eTag(),
                                object.lastModified().toEpochMilli())));
            page.commonPrefixes()
                .forEach(folder ->
                    contents
                        .folders()
                        .add(
                            folder
                                .prefix()
                                .substring(prefix.length(), folder.prefix().length() - 1)));
          }
          return contents;
        });
  }

  /**
   * A key may hold characters that XML cannot, unless they are encoded. The SDK decodes them, and
   * fails on other makers' servers, which encode only some.
   */
  private ListObjectsV2Request.Builder listing(String prefix) {
    return ListObjectsV2Request.builder()
        .bucket(bucket)
        .prefix(prefix)
        .delimiter("/")
        .encodingType(route.ownEndpoint() ? null : EncodingType.URL);
  }

  @Override
  public boolean holdsAny(String prefix) {
    return call(
        prefix,
        false,
        () ->
            client.listObjectsV2Paginator(listing(prefix).maxKeys(1).build()).stream()
                .anyMatch(page -> !page.contents().isEmpty() || !page.commonPrefixes().isEmpty()));
  }

  @Override
  public @Nullable Entry head(String key) {
    return this.<@Nullable Entry>call(
        key,
        null,
        () -> {
          var object = client.headObject(request -> request.bucket(bucket).key(key));
          return new Entry(
              object.contentLength(), object.eTag(), object.lastModified().toEpochMilli());
        });
  }

  @Override
  public byte[] read(String key, String version, long offset, int length) {
    return call(
        key,
        new byte[0],
        () ->
            client
                .getObjectAsBytes(request ->
                    request.bucket(bucket).key(key).ifMatch(version).range(range(offset, length)))
                .asByteArrayUnsafe());
  }

  @Override
  public void upload(String key, Path file) {
    long size = file.toFile().length();
    if (size <= LEAST_PART_BYTES) {
      change(
          key,
          () ->
              client.putObject(
                  request -> request.bucket(bucket).key(key), RequestBody.fromFile(file)));
    } else {
      inParts(
          key,
          size,
          (upload, number, offset, length) ->
              client
                  .uploadPart(
                      request ->
                          request.bucket(bucket).key(key).uploadId(upload).partNumber(number),
                      RequestBody.fromContentProvider(
                          () -> slice(file, offset, length), length, "application/octet-stream"))
                  .eTag());
    }
  }

  private static InputStream slice(Path file, long offset, long length) {
    try {
      return MoreFiles.asByteSource(file).slice(offset, length).openStream();
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(file, e);
    }
  }

  @Override
  public void copy(String from, Entry source, String to) {
    if (source.size() <= LEAST_PART_BYTES) {
      change(
          to,
          () ->
              client.copyObject(request ->
                  request
                      .sourceBucket(bucket)
                      .sourceKey(from)
                      .destinationBucket(bucket)
                      .destinationKey(to)));
    } else {
      inParts(
          to,
          source.size(),
          (upload, number, offset, length) ->
              client
                  .uploadPartCopy(request ->
                      request
                          .sourceBucket(bucket)
                          .sourceKey(from)
                          .destinationBucket(bucket)
                          .destinationKey(to)
                          .uploadId(upload)
                          .partNumber(number)
                          .copySourceRange(range(offset, length)))
                  .copyPartResult()
                  .eTag());
    }
  }

  private void inParts(String key, long size, PartSender sender) {
    long part = Math.max(LEAST_PART_BYTES, Math.ceilDiv(size, MOST_PARTS));
    List<Integer> numbers =
        IntStream.rangeClosed(1, (int) Math.ceilDiv(size, part)).boxed().toList();
    change(
        key,
        () -> {
          String upload =
              client.createMultipartUpload(request -> request.bucket(bucket).key(key)).uploadId();
          try {
            List<CompletedPart> parts =
                Requests.each(
                    numbers,
                    number ->
                        CompletedPart.builder()
                            .partNumber(number)
                            .eTag(
                                sender.send(
                                    upload,
                                    number,
                                    (number - 1) * part,
                                    Math.min(part, size - (number - 1) * part)))
                            .build());
            client.completeMultipartUpload(request ->
                request
                    .bucket(bucket)
                    .key(key)
                    .uploadId(upload)
                    .multipartUpload(whole -> whole.parts(parts)));
          } catch (RuntimeException e) {
            // If a cancel has ended the upload, its parts must still go.
            Thread.interrupted();
            try {
              client.abortMultipartUpload(
                  request -> request.bucket(bucket).key(key).uploadId(upload));
            } catch (SdkException also) {
              e.addSuppressed(also);
            }
            throw e;
          }
        });
  }

  /** Some servers keep real folders, which outlive their objects. */
  @Override
  public void delete(String key) {
    if (head(key) != null) {
      change(key, () -> client.deleteObject(request -> request.bucket(bucket).key(key)));
    } else if (!holdsAny(key + "/")) {
      change(key, () -> client.deleteObject(request -> request.bucket(bucket).key(key + "/")));
    }
  }

  @Override
  public void close() {
    client.close();
  }

  private static String range(long offset, long length) {
    return "bytes=" + offset + "-" + (offset + length - 1);
  }

  private <T extends @Nullable Object> T call(String key, T ifMissing, Supplier<T> request) {
    try {
      return Requests.stoppable(request);
    } catch (NoSuchKeyException | NoSuchBucketException missing) {
      return ifMissing;
    } catch (SdkException | UncheckedIOException e) {
      throw translated(key, e);
    }
  }

  private void change(String key, Runnable request) {
    try {
      Requests.stoppable(request);
    } catch (SdkException | UncheckedIOException e) {
      throw translated(key, e);
    }
  }

  private SqlException translated(String key, RuntimeException cause) {
    return cause instanceof S3Exception refused
        ? Bucket.refusal(
            route.address(key), refused.statusCode(), refused.awsErrorDetails().errorCode())
        : Bucket.failure(route.address(key), cause);
  }
}
