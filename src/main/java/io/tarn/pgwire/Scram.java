package io.tarn.pgwire;

import com.google.common.primitives.Bytes;
import io.tarn.ir.schema.PasswordVerifier;
import io.tarn.ir.text.BinaryInput;
import io.tarn.server.Claim;
import io.tarn.server.Logins;
import io.tarn.server.Tls;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The server's side of SCRAM-SHA-256 (RFC 5802), bound to the TLS certificate if the client wishes.
 *
 * <pre>
 * server  AuthenticationSASL           the mechanisms
 * client  SASLInitialResponse          n,,n=,r=NONCE
 * server  AuthenticationSASLContinue   r=LONGER NONCE,s=SALT,i=ITERATIONS
 * client  SASLResponse                 c=BINDING,r=LONGER NONCE,p=PROOF
 * server  AuthenticationSASLFinal      v=SIGNATURE
 * </pre>
 */
final class Scram {
  private static final int OK = 0;
  private static final int SASL = 10;
  private static final int SASL_CONTINUE = 11;
  private static final int SASL_FINAL = 12;
  private static final String UNBOUND = "SCRAM-SHA-256";
  private static final String BOUND = "SCRAM-SHA-256-PLUS";

  private static final Pattern FIRST =
      Pattern.compile(
          "(?<header>(?<binding>n|y|p=tls-server-end-point),,)(?<bare>n=[^,]*+,r=(?<nonce>[!-+\\--~]++)(?:,.*+)?)");
  private static final Pattern LAST =
      Pattern.compile(
          "(?<signed>c=(?<binding>[^,]*+),r=(?<nonce>[^,]*+)(?:,.*)?),p=(?<proof>[^,]*+)");
  private static final Pattern DIGEST = Pattern.compile("SHA(\\d+)with.*");

  private final Link link;

  /** Null if there is nothing to bind to. */
  private final byte @Nullable [] certificateHash;

  Scram(Link link, Tls tls) {
    this.link = link;
    this.certificateHash = link.isEncrypted() ? hash(tls) : null;
  }

  /**
   * RFC 5929 takes the hash of the certificate's signature, and SHA-256 in the place of a weaker
   * one.
   */
  private static byte @Nullable [] hash(Tls tls) {
    Matcher digest = DIGEST.matcher(tls.certificate().getSigAlgName());
    try {
      return digest.matches()
          ? MessageDigest.getInstance(
                  digest.group(1).equals("1") ? "SHA-256" : "SHA-" + digest.group(1))
              .digest(tls.certificate().getEncoded())
          : null;
    } catch (GeneralSecurityException _) {
      return null;
    }
  }

  /** Throws unless the client proves its claim. */
  void authenticate(Claim claim) throws IOException {
    List<String> offered = certificateHash == null ? List.of(UNBOUND) : List.of(BOUND, UNBOUND);
    Message initial = ask(SASL, String.join("\0", offered) + "\0\0");
    String mechanism = initial.string();
    if (!offered.contains(mechanism)) {
      throw Fatal.violation("client selected an invalid SASL authentication mechanism");
    }
    Matcher first = parse(FIRST, initial.field());
    byte[] binding = binding(first, mechanism.equals(BOUND));

    PasswordVerifier verifier = claim.verifier();
    String nonce = first.group("nonce") + Logins.randomWord();
    String challenge = "r=" + nonce + ",s=" + verifier.salt() + ",i=" + verifier.iterations();
    Matcher last = parse(LAST, ask(SASL_CONTINUE, challenge).body());
    if (!last.group("nonce").equals(nonce)
        || !Arrays.equals(decode(last.group("binding")), binding)) {
      throw Fatal.violation("the SCRAM nonce or channel binding does not match");
    }

    String exchange = first.group("bare") + "," + challenge + "," + last.group("signed");
    var _ = claim.proveByScram(decode(last.group("proof")), exchange);
    tell(SASL_FINAL, "v=" + Base64.getEncoder().encodeToString(verifier.serverSignature(exchange)));
    tell(OK, "");
  }

  /** A client that says {@code y} could bind and saw no offer, so somebody has removed it. */
  private byte[] binding(Matcher first, boolean isBound) {
    String wish = first.group("binding");
    if (wish.startsWith("p") != isBound || (wish.equals("y") && certificateHash != null)) {
      throw Fatal.violation("SCRAM channel binding negotiation error");
    }
    byte[] header = first.group("header").getBytes(StandardCharsets.UTF_8);
    return isBound ? Bytes.concat(header, Objects.requireNonNull(certificateHash)) : header;
  }

  private void tell(int kind, String text) {
    link.outbox()
        .add(
            'R',
            body -> {
              body.int32(kind);
              body.text(text);
            });
  }

  private Message ask(int kind, String text) throws IOException {
    tell(kind, text);
    link.outbox().flush();
    Message answer = link.read();
    if (answer.type() != 'p') {
      throw Fatal.violation("expected SASL response, got message type " + (int) answer.type());
    }
    return answer;
  }

  private static Matcher parse(Pattern form, @Nullable ByteBuffer message) {
    Matcher parts = form.matcher(message == null ? "" : BinaryInput.text(message));
    if (!parts.matches()) {
      throw malformed();
    }
    return parts;
  }

  private static byte[] decode(String base64) {
    try {
      return Base64.getDecoder().decode(base64);
    } catch (IllegalArgumentException _) {
      throw malformed();
    }
  }

  private static Fatal malformed() {
    return Fatal.violation("malformed SCRAM message");
  }
}
