package io.tarn.tds;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Bytes that wait for a client, in a file that has no name and is made when it is first needed. */
final class ScratchFile implements AutoCloseable {
  private @Nullable FileChannel file;
  private long size;

  long size() {
    return size;
  }

  void append(ByteBuffer bytes) {
    try {
      if (file == null) {
        file =
            FileChannel.open(
                Files.createTempFile("tarn-reply", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      while (bytes.hasRemaining()) {
        size += file.write(bytes, size);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  ByteBuffer read(long start, int length) {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    try {
      while (bytes.hasRemaining()) {
        if (Objects.requireNonNull(file).read(bytes, start + bytes.position()) < 0) {
          throw new EOFException();
        }
      }
    } catch (IOException e) {
      throw failure(e);
    }
    return bytes.flip();
  }

  /** Forgets the bytes. More may be added afterwards. */
  @Override
  public void close() {
    size = 0;
    try (FileChannel _ = file) {
      file = null;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static SqlException failure(IOException cause) {
    return GeneralError.STORAGE_FAILED.error("a temporary file", cause);
  }
}
