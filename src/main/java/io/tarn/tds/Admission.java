package io.tarn.tds;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.ClientError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.result.Errors;
import io.tarn.ir.session.RemoteCalls;
import io.tarn.server.Visit;
import io.tarn.session.LocalSession;
import io.tarn.tds.wire.Channel;
import io.tarn.tds.wire.Malformed;
import io.tarn.tds.wire.MessageKind;
import io.tarn.tds.wire.MessageReader;
import io.tarn.tds.wire.MessageWriter;
import io.tarn.tds.wire.Packets;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Agrees on encryption with a new client, and logs it in. */
final class Admission {
  private final Visit visit;
  private final boolean takesClearLogins;

  Admission(Visit visit, boolean takesClearLogins) {
    this.visit = visit;
    this.takesClearLogins = takesClearLogins;
  }

  /** Returns null if the client has left or has been refused. */
  @Nullable Conversation admit() throws IOException {
    Channel outer =
        Channel.plain(
            visit.socket().getInputStream(), visit.watched(visit.socket().getOutputStream()));
    if (outer.opensWithTls()) {
      outer = outer.encryptedStrictly(visit.tls().context(), visit.socket());
    }
    if (!(receive(outer, MessageKind.PRELOGIN) instanceof byte[] greeting)) {
      return null;
    }
    Prelogin asked = Prelogin.read(greeting);
    Prelogin agreed =
        new Prelogin(
            outer.isEncrypted()
                ? Prelogin.Encryption.UNAVAILABLE
                : encryptionFor(asked.encryption()),
            asked.multiplexes());
    MessageWriter out = writerBeforeLogin(outer);
    agreed.write(out);
    out.endMessage();
    if (agreed.encryption() == Prelogin.Encryption.UNAVAILABLE) {
      return logIn(outer, outer, agreed);
    }
    if (asked.encryption() == Prelogin.Encryption.UNAVAILABLE) {
      visit.log("was refused, since it would not encrypt even its password");
      return null;
    }
    Channel inner = outer.encryptedInPackets(visit.tls().context(), visit.socket());
    return logIn(
        inner, agreed.encryption() == Prelogin.Encryption.LOGIN_ONLY ? outer : inner, agreed);
  }

  private Prelogin.Encryption encryptionFor(Prelogin.Encryption asked) {
    boolean isRequired = visit.tls().isRequired();
    return switch (asked) {
      case ON, REQUIRED -> Prelogin.Encryption.ON;
      case LOGIN_ONLY -> isRequired ? Prelogin.Encryption.REQUIRED : asked;
      case UNAVAILABLE -> isRequired || !takesClearLogins ? Prelogin.Encryption.REQUIRED : asked;
    };
  }

  private byte @Nullable [] receive(Channel channel, MessageKind expected) {
    MessageReader in = new MessageReader(channel.in());
    MessageKind kind = in.next(visit.largestMessage());
    if (kind != null && kind != expected) {
      throw new Malformed(kind + " came in the place of " + expected);
    }
    return kind == null ? null : in.rest();
  }

  private static MessageWriter writerBeforeLogin(Channel channel) {
    return new MessageWriter(channel.out(), MessageKind.REPLY, Packets.USUAL, 0);
  }

  private @Nullable Conversation logIn(Channel ofLogin, Channel lasting, Prelogin agreed) {
    if (!(receive(ofLogin, MessageKind.LOGIN) instanceof byte[] message)) {
      return null;
    }
    LoginMessage login = new LoginMessage(message);
    Tokens tokens = new Tokens(writerBeforeLogin(lasting));
    try {
      login.requireSupported();
      var _ = visit.claim(login.user()).proveByPassword(login.password());
      LocalSession session = visit.open(home -> home.connect(Dialect.TSQL, Map.of()));
      RemoteCalls calls = session.remoteCalls();
      configure(session, calls, login);
      int packetSize =
          login.packetSize(lasting.isEncrypted() ? Packets.LARGEST_ENCRYPTED : Packets.LARGEST);
      Surroundings surroundings =
          new Surroundings(session, calls, login.asksFor(LoginMessage.FEATURE_UTF8));
      surroundings.announce(tokens);
      tokens.welcome(login, packetSize);
      return new Conversation(visit, surroundings, lasting, packetSize, agreed.multiplexes());
    } catch (SqlException refusal) {
      tokens.fail(refusal);
      return null;
    }
  }

  private static void configure(LocalSession session, RemoteCalls calls, LoginMessage login) {
    Errors errors = new Errors();
    session.requests().preset("application_name", login.application());
    if (!login.language().isEmpty() && !calls.configure("language", login.language(), errors)) {
      throw errors.first().orElseThrow();
    }
    if (!calls.startIn(
        login.database().isEmpty() ? calls.database().name() : login.database(), errors)) {
      throw ClientError.CANNOT_OPEN_DATABASE.error(login.database());
    }
  }
}
