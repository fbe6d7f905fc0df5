package io.tarn.pgwire;

import com.google.common.io.FileBackedOutputStream;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.text.ByteBuilder;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a procedure gave beyond an Execute's limit. A procedure cannot pause, so they wait
 * here, on disk if they are many.
 */
final class Backlog {
  private static final int MOST_BYTES_IN_MEMORY = 1 << 20;

  private final FileBackedOutputStream store = new FileBackedOutputStream(MOST_BYTES_IN_MEMORY);
  private final OutputStream out = new BufferedOutputStream(store);
  private final ByteBuilder encoded = new ByteBuilder();
  private @Nullable DataInputStream in;
  private long rows;

  void add(Consumer<ByteBuilder> row) {
    int length = encoded.beginLength();
    row.accept(encoded);
    encoded.endLength(length);
    try {
      encoded.drainTo(out);
    } catch (IOException e) {
      throw failed(e);
    }
    rows++;
  }

  /** Sends up to so many rows, and returns whether any are left. */
  boolean send(long mostRows, Outbox outbox) {
    try {
      if (in == null) {
        out.close();
        in = new DataInputStream(new BufferedInputStream(store.asByteSource().openStream()));
      }
      for (long left = Math.min(rows, mostRows); left > 0; left--, rows--) {
        byte[] row = in.readNBytes(in.readInt());
        outbox.addData('D', body -> body.bytes(row));
      }
    } catch (IOException e) {
      throw failed(e);
    }
    return rows > 0;
  }

  void discard() {
    try (DataInputStream _ = in) {
      store.reset();
    } catch (IOException e) {
      throw failed(e);
    }
  }

  private static SqlException failed(IOException cause) {
    return GeneralError.STORAGE_FAILED.error("a temporary file for a portal's rows", cause);
  }
}
