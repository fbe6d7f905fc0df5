package io.tarn.analysis.plsql.function;

import com.google.common.base.Strings;
import com.google.common.io.ByteSource;
import com.google.common.io.FileBackedOutputStream;
import io.tarn.analysis.plsql.loader.DirectoryFile;
import io.tarn.ir.error.OracleError;
import io.tarn.ir.error.UnitError;
import io.tarn.ir.session.SessionState;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A text file that UTL_FILE has open. What is written gathers here until it is stored, which no
 * rollback undoes.
 */
final class OpenFile {
  private static final int MOST_BYTES_IN_MEMORY = 1 << 20;

  private final DirectoryFile location;
  private final int longestLine;
  private final @Nullable PushbackInputStream in;
  private final FileBackedOutputStream out = new FileBackedOutputStream(MOST_BYTES_IN_MEMORY);
  private boolean isUnstored;
  private long bytesInLine;

  /** The mode is r, w or a. */
  OpenFile(SessionState session, DirectoryFile location, String mode, int longestLine) {
    this.location = location;
    this.longestLine = longestLine;
    this.in = mode.equals("r") ? location.read(session, OpenFile::opened) : null;
    if (!mode.equals("r")) {
      location.write(session, ByteSource.empty(), mode.equals("a"));
    } else if (in == null) {
      throw OracleError.INVALID_FILE_OPERATION.error();
    }
  }

  private static PushbackInputStream opened(Path path) {
    try {
      return new PushbackInputStream(new BufferedInputStream(new FileInputStream(path.toFile())));
    } catch (IOException _) {
      throw OracleError.INVALID_FILE_OPERATION.error();
    }
  }

  /** Up to so many bytes of a line, without its line feed; null for an empty one. */
  @Nullable String readLine(long wanted) {
    if (in == null) {
      throw OracleError.INVALID_FILE_OPERATION.error();
    }
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    try {
      int next = in.read();
      if (next < 0) {
        throw UnitError.NO_DATA_FOUND.error();
      }
      for (; next >= 0 && next != '\n'; next = in.read()) {
        if (line.size() >= wanted && !continuesCharacter(next)) {
          in.unread(next);
          break;
        } else if (line.size() >= longestLine) {
          throw OracleError.FILE_READ_FAILED.error();
        }
        line.write(next);
      }
      return Strings.emptyToNull(
          StandardCharsets.UTF_8
              .newDecoder()
              .decode(ByteBuffer.wrap(line.toByteArray()))
              .toString());
    } catch (IOException _) {
      throw OracleError.FILE_READ_FAILED.error();
    }
  }

  private static boolean continuesCharacter(int octet) {
    return (octet & 0xC0) == 0x80;
  }

  void write(SessionState session, String text) {
    if (in != null) {
      throw OracleError.INVALID_FILE_OPERATION.error();
    }
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    long length = bytesInLine;
    for (byte octet : bytes) {
      length = octet == '\n' ? 0 : length + 1;
      if (length > longestLine) {
        throw OracleError.FILE_WRITE_FAILED.error();
      }
    }
    bytesInLine = length;
    try {
      out.write(bytes);
    } catch (IOException _) {
      throw OracleError.FILE_WRITE_FAILED.error();
    }
    if (!isUnstored) {
      isUnstored = true;
      session.afterCall(() -> store(session));
    }
  }

  void store(SessionState session) {
    if (!isUnstored) {
      return;
    }
    isUnstored = false;
    try (Closeable _ = out::reset) {
      location.write(session, out.asByteSource(), true);
    } catch (IOException _) {
      throw OracleError.FILE_WRITE_FAILED.error();
    }
  }

  /** As in Oracle, a last line gets its end. */
  void close(SessionState session) {
    if (bytesInLine > 0) {
      write(session, "\n");
    }
    try (InputStream _ = in) {
      store(session);
    } catch (IOException _) {
      throw OracleError.FILE_READ_FAILED.error();
    }
  }
}
