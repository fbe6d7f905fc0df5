package io.tarn.web.http;

import com.google.common.primitives.Longs;
import io.tarn.server.Visit;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ContentLengthStrategy;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HeaderElements;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.MalformedChunkCodingException;
import org.apache.hc.core5.http.MessageConstraintException;
import org.apache.hc.core5.http.Method;
import org.apache.hc.core5.http.NameValuePair;
import org.apache.hc.core5.http.ProtocolException;
import org.apache.hc.core5.http.impl.DefaultContentLengthStrategy;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.net.WWWFormCodec;
import org.jspecify.annotations.Nullable;

/** One request, and the response to it. */
public final class Exchange {
  public static final String JSON = "application/json";

  private final Wire wire;
  private final ClassicHttpRequest request;
  private final URI target;
  private final long bodyLength;
  private final Response response;
  private boolean hasUnreadBody;

  private Exchange(Wire wire, ClassicHttpRequest request) throws HttpException, URISyntaxException {
    this.wire = wire;
    this.request = request;
    this.target = new URI(request.getPath() == null ? "/" : request.getPath());
    long length = DefaultContentLengthStrategy.INSTANCE.determineLength(request);
    if (length == ContentLengthStrategy.CHUNKED
        && request.containsHeader(HttpHeaders.CONTENT_LENGTH)) {
      throw new ProtocolException("it has both a length and chunks");
    }
    this.bodyLength = length == ContentLengthStrategy.UNDEFINED ? 0 : length;
    this.hasUnreadBody = bodyLength != 0;
    this.response = new Response(wire, request, () -> hasUnreadBody);
  }

  /**
   * Waits for the next request. Null if there is none, or if it was malformed and has been refused.
   */
  public static @Nullable Exchange next(Wire wire) throws IOException {
    wire.visit().awaitLogin(true);
    try {
      // The parser takes the end of the input for the end of a head.
      return wire.readHead() instanceof ClassicHttpRequest head && wire.visit().ending() == null
          ? new Exchange(wire, head)
          : null;
    } catch (HttpException
        | MessageConstraintException
        | URISyntaxException
        | IllegalArgumentException e) {
      Refusal refusal = Refusal.badRequest("This is not a request of HTTP/1.1: " + e.getMessage());
      new Response(wire, new BasicClassicHttpRequest(Method.GET, "/"), () -> true)
          .json(refusal.status(), refusal.body());
      return null;
    }
  }

  public Visit visit() {
    return wire.visit();
  }

  public boolean isEncrypted() {
    return wire.isEncrypted();
  }

  public Response response() {
    return response;
  }

  public String method() {
    return request.getMethod();
  }

  /** Without its query, and not decoded. */
  public String path() {
    return Objects.requireNonNullElse(target.getRawPath(), "");
  }

  public @Nullable String header(String name) {
    return request.getFirstHeader(name) instanceof Header header ? header.getValue() : null;
  }

  public @Nullable String query(String name) {
    return WWWFormCodec.parse(
            Objects.requireNonNullElse(target.getRawQuery(), ""), StandardCharsets.UTF_8)
        .stream()
        .filter(pair -> pair.getName().equals(name))
        .findFirst()
        .map(NameValuePair::getValue)
        .orElse(null);
  }

  public long queryNumber(String name, long most, long usual) {
    if (!(query(name) instanceof String text)) {
      return usual;
    } else if (Longs.tryParse(text) instanceof Long number && number >= 0 && number <= most) {
      return number;
    }
    throw Refusal.badRequest(
        "The parameter " + name + " must be a whole number from 0 to " + most + ".");
  }

  /** Reads the body, which is a JSON object with no other members than these. */
  public Members body(int mostBytes, String... allowed) throws IOException {
    String type = Objects.requireNonNullElse(header(HttpHeaders.CONTENT_TYPE), "");
    // No form of another site can send this type.
    if (!type.split(";", 2)[0].strip().equalsIgnoreCase(JSON)) {
      throw new Refusal(
          HttpStatus.SC_UNSUPPORTED_MEDIA_TYPE,
          "not_json",
          "Send the body with Content-Type: " + JSON + ".");
    }
    return new Members(ApiJson.tree(bytes(mostBytes)), List.of(allowed));
  }

  private byte[] bytes(int most) throws IOException {
    if (bodyLength <= most) {
      if (HeaderElements.CONTINUE.equalsIgnoreCase(header(HttpHeaders.EXPECT))) {
        wire.sendHead(new BasicClassicHttpResponse(HttpStatus.SC_CONTINUE));
        wire.flush();
      }
      byte[] bytes;
      try {
        bytes = wire.readBody(bodyLength, most);
      } catch (MalformedChunkCodingException | MessageConstraintException e) {
        throw Refusal.badRequest("The body's chunks are malformed: " + e.getMessage());
      }
      if (bytes.length <= most) {
        hasUnreadBody = false;
        return bytes;
      }
    }
    throw new Refusal(
        HttpStatus.SC_REQUEST_TOO_LONG,
        "too_large",
        "The limit on this request's body is " + most + " bytes.");
  }
}
