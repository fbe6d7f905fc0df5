package io.tarn.web.call;

import com.google.common.base.Utf8;
import com.google.common.io.ByteStreams;
import io.tarn.ir.error.GeneralError;
import io.tarn.web.http.Refusal;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.hc.core5.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** A file of a call's events, a line for each. It can be read while it is written. */
final class Spool {
  private final Path file;
  private @Nullable FileOutputStream raw;
  private @Nullable OutputStream out;
  private long length;

  /** Takes events, and says whether it wants more. */
  @FunctionalInterface
  interface Reader {
    boolean take(Event event, String json) throws IOException;
  }

  /** A spool of this length, which is 0 for a new one. */
  Spool(Path file, long length) {
    this.file = file;
    this.length = length;
  }

  synchronized void add(Event event, CharSequence json) throws IOException {
    if (out == null) {
      raw = new FileOutputStream(file.toFile());
      out = new BufferedOutputStream(raw, 1 << 16);
    }
    byte[] bytes = json.toString().getBytes(StandardCharsets.UTF_8);
    out.write(event.tag());
    out.write(bytes);
    out.write('\n');
    length += bytes.length + 2;
  }

  synchronized long length() {
    return length;
  }

  /** Ends the writing, and makes it durable. */
  synchronized void seal() throws IOException {
    try (FileOutputStream written = raw) {
      if (written != null) {
        flush();
        written.getFD().sync();
      }
    } finally {
      raw = null;
      out = null;
    }
  }

  private synchronized long flush() throws IOException {
    if (out != null) {
      out.flush();
    }
    return length;
  }

  /** Gives the events that have been written from an offset on, and returns where it stopped. */
  long read(long from, Reader reader) throws IOException {
    long end = flush();
    if (from >= end) {
      return from;
    }
    try (InputStream in = Files.newInputStream(file)) {
      if (from > 0) {
        in.skipNBytes(from - 1);
        if (in.read() != '\n') {
          throw Refusal.badRequest("No event starts at this cursor.");
        }
      }
      BufferedReader lines =
          new BufferedReader(
              new InputStreamReader(ByteStreams.limit(in, end - from), StandardCharsets.UTF_8),
              1 << 16);
      long offset = from;
      for (boolean wantsMore = true; wantsMore && offset < end; ) {
        Event event = Event.withTag(lines.read());
        String json = lines.readLine();
        if (event == null || json == null) {
          throw GeneralError.STORAGE_FAILED.error("a call's results", "their file is damaged");
        }
        offset += Utf8.encodedLength(json) + 2;
        wantsMore = reader.take(event, json);
      }
      return offset;
    } catch (NoSuchFileException _) {
      throw new Refusal(
          HttpStatus.SC_GONE,
          "results_dropped",
          "The call's results have made room for newer ones. Its state is still known.");
    }
  }

  void delete() throws IOException {
    Files.deleteIfExists(file);
  }
}
