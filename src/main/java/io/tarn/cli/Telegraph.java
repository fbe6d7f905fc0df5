package io.tarn.cli;

import com.google.common.base.Enums;
import io.tarn.server.ServerLimits;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Carries {@link Telegram}s over a socket. Any thread may send, and one receives. */
final class Telegraph {
  private final DataInputStream in;
  private final DataOutputStream out;

  Telegraph(Socket socket) throws IOException {
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
  }

  synchronized void send(Telegram telegram) throws IOException {
    out.writeUTF(telegram.kind().name());
    out.writeInt(telegram.parts().size());
    for (String part : telegram.parts()) {
      byte[] bytes = part.getBytes(StandardCharsets.UTF_8);
      out.writeInt(bytes.length);
      out.write(bytes);
    }
    out.flush();
  }

  Telegram receive() throws IOException {
    return receive(Integer.MAX_VALUE);
  }

  /** Receives from an end that has not yet proved itself. */
  Telegram expect(Telegram.Kind kind, int leastParts) throws IOException {
    Telegram telegram = receive(ServerLimits.LOGIN_MESSAGE_BYTES);
    if (telegram.kind() != kind || telegram.parts().size() < leastParts) {
      throw new ProtocolException("expected " + kind);
    }
    return telegram;
  }

  private Telegram receive(int mostBytes) throws IOException {
    Telegram.Kind kind =
        Enums.getIfPresent(Telegram.Kind.class, in.readUTF())
            .toJavaUtil()
            .orElseThrow(() -> new ProtocolException("not a telegram"));
    List<String> parts = new ArrayList<>();
    long room = mostBytes;
    for (int left = in.readInt(); left > 0; left--) {
      int length = in.readInt();
      room -= Integer.BYTES + (long) length;
      if (length < 0 || room < 0) {
        throw new ProtocolException("too long a telegram");
      }
      byte[] bytes = in.readNBytes(length);
      if (bytes.length < length) {
        throw new EOFException();
      }
      parts.add(new String(bytes, StandardCharsets.UTF_8));
    }
    return new Telegram(kind, parts);
  }
}
