package io.tarn.pgwire;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.ServerError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.text.ByteBuilder;
import io.tarn.server.Visit;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.util.function.Consumer;

/**
 * Gathers messages for the client, and sends them when asked or when they fill a buffer. If the
 * client has gone they are dropped, and its request is cancelled.
 */
final class Outbox {
  private static final int FULL_BYTES = 1 << 16;

  private final Visit visit;
  private final ByteBuilder buffer = new ByteBuilder();
  private OutputStream out;
  private boolean isBroken;

  Outbox(Visit visit, Socket socket) throws IOException {
    this.visit = visit;
    this.out = visit.watched(socket.getOutputStream());
  }

  void moveTo(Socket encrypted) throws IOException {
    out = visit.watched(encrypted.getOutputStream());
  }

  /** Sends the one byte that answers a request for encryption. */
  void answer(char letter) {
    buffer.int8(letter);
    flush();
  }

  void add(char type) {
    add(type, _ -> {});
  }

  /** If writing the body fails, nothing of the message is left. */
  void add(char type, Consumer<ByteBuilder> body) {
    int start = buffer.size();
    try {
      buffer.int8(type);
      int length = buffer.beginLength();
      body.accept(buffer);
      buffer.setInt32(length, buffer.size() - length);
    } catch (RuntimeException | Error e) {
      buffer.truncate(start);
      throw e;
    }
    if (buffer.size() >= FULL_BYTES) {
      flush();
    }
  }

  /** For one of many rows, which need not be made once nobody is reading. */
  void addData(char type, Consumer<ByteBuilder> body) {
    add(type, body);
    if (isBroken) {
      throw GeneralError.CANCELLED.error();
    }
  }

  /** Writes text and the zero that ends it. A zero within it would end it early. */
  static void string(ByteBuilder body, String text) {
    body.text(text.replace('\0', '\uFFFD'));
    body.int8(0);
  }

  void complete(String tag) {
    add('C', body -> string(body, tag));
  }

  void fatal(SqlException error) {
    add('E', body -> Reports.error(body, "FATAL", error, ""));
    flush();
  }

  void flush() {
    try {
      if (!isBroken && buffer.size() > 0) {
        buffer.drainTo(out);
      }
    } catch (IOException _) {
      isBroken = true;
      visit.end(ServerError.CLIENT_LOST);
    }
    buffer.truncate(0);
  }
}
