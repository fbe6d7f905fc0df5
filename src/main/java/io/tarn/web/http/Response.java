package io.tarn.web.http;

import com.google.common.collect.Streams;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.function.BooleanSupplier;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HeaderElements;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.HttpVersion;
import org.apache.hc.core5.http.Method;
import org.apache.hc.core5.http.impl.EnglishReasonPhraseCatalog;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.http.message.MessageSupport;
import org.jspecify.annotations.Nullable;

/**
 * A response. A body is held back while it is small, so that its status can be chosen at its end. A
 * larger one streams under the status 200, and if it then fails, it is left without the last chunk,
 * so that no client takes it for a success.
 */
public final class Response {
  private static final int MOST_HELD_BYTES = 1 << 20;

  private final Wire wire;
  private final HttpRequest request;
  private final BooleanSupplier mustClose;
  private final ClassicHttpResponse head = new BasicClassicHttpResponse(HttpStatus.SC_OK);
  private final ByteArrayOutputStream held = new ByteArrayOutputStream(1 << 9);
  private @Nullable OutputStream stream;
  private boolean isLast;

  Response(Wire wire, HttpRequest request, BooleanSupplier mustClose) {
    this.wire = wire;
    this.request = request;
    this.mustClose = mustClose;
    this.isLast =
        !isRecent()
            || Streams.stream(MessageSupport.iterateTokens(request, HttpHeaders.CONNECTION))
                .anyMatch(HeaderElements.CLOSE::equalsIgnoreCase);
    header(HttpHeaders.CACHE_CONTROL, "no-store");
    header("X-Content-Type-Options", "nosniff");
    header("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'");
    header("Cross-Origin-Resource-Policy", "same-origin");
  }

  private boolean isRecent() {
    return request.getVersion() == null || request.getVersion().greaterEquals(HttpVersion.HTTP_1_1);
  }

  public void header(String name, String value) {
    head.setHeader(name, value);
  }

  public void json(int status, Object value) throws IOException {
    send(status, Exchange.JSON, ApiJson.write(value).getBytes(StandardCharsets.UTF_8));
  }

  /** Takes the place of a body that has been begun, unless that has started to stream. */
  public void send(int status, String type, byte[] body) throws IOException {
    if (stream == null) {
      held.reset();
      held.write(body);
      header(HttpHeaders.CONTENT_TYPE, type);
    }
    finish(status);
  }

  /** Adds to a body. */
  public void write(CharSequence text) throws IOException {
    byte[] bytes = text.toString().getBytes(StandardCharsets.UTF_8);
    if (stream == null && held.size() + bytes.length > MOST_HELD_BYTES) {
      if (isRecent()) {
        header(HttpHeaders.TRANSFER_ENCODING, HeaderElements.CHUNKED_ENCODING);
      }
      stream = begin(HttpStatus.SC_OK, isRecent());
    }
    (stream == null ? held : stream).write(bytes);
  }

  public void finish(int status) throws IOException {
    if (stream == null) {
      if (status != HttpStatus.SC_NO_CONTENT && status != HttpStatus.SC_NOT_MODIFIED) {
        header(HttpHeaders.CONTENT_LENGTH, Integer.toString(held.size()));
      }
      stream = begin(status, false);
      stream.close();
    } else if (status == HttpStatus.SC_OK) {
      stream.close();
    } else {
      isLast = true;
      stream.flush();
    }
  }

  private OutputStream begin(int status, boolean isChunked) throws IOException {
    isLast = isLast || mustClose.getAsBoolean();
    if (isLast) {
      header(HttpHeaders.CONNECTION, HeaderElements.CLOSE);
    }
    head.setCode(status);
    head.setReasonPhrase(EnglishReasonPhraseCatalog.INSTANCE.getReason(status, Locale.ROOT));
    wire.sendHead(head);
    OutputStream body = wire.body(isChunked);
    if (Method.HEAD.isSame(request.getMethod())) {
      wire.flush();
      return OutputStream.nullOutputStream();
    }
    held.writeTo(body);
    return body;
  }

  public int status() {
    return head.getCode();
  }

  /** Whether the connection can take no further request. */
  public boolean isLast() {
    return isLast;
  }
}
