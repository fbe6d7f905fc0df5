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
import org.jspecify.annotations.Nullable;

/** A file of a call's events, a line for each. It can be read while it is written. */
final class Spool {
  private final Path file;
  private @Nullable FileOutputStream raw;
  private @Nullable OutputStream out;
  private long length;
  private @Nullable IOException failure;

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

  /** Throws if this or any earlier write has failed. */
  synchronized void add(Event event, CharSequence json) throws IOException {
    byte[] bytes = json.toString().getBytes(StandardCharsets.UTF_8);
    length += bytes.length + 2;
    if (failure == null) {
      try {
        if (out == null) {
          raw = new FileOutputStream(file.toFile());
          out = new BufferedOutputStream(raw, 1 << 16);
        }
        out.write(event.tag());
        out.write(bytes);
        out.write('\n');
      } catch (IOException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  /** Keeps nothing from here on, so that no part can pass for the whole. */
  synchronized void giveUp() {
    failure = new IOException("it was given up");
  }

  synchronized long length() {
    return length;
  }

  /** Ends the writing, and makes it durable. A file that lacks anything is deleted. */
  synchronized void seal() throws IOException {
    try (FileOutputStream written = raw) {
      if (written != null && flush()) {
        written.getFD().sync();
      }
    } catch (IOException e) {
      failure = e;
    }
    raw = null;
    out = null;
    if (failure != null) {
      delete();
    }
  }

  /** Returns whether the file has all that was added. */
  private boolean flush() {
    try {
      if (out != null && failure == null) {
        out.flush();
      }
    } catch (IOException e) {
      failure = e;
    }
    return failure == null;
  }

  private synchronized long readableLength() throws NoSuchFileException {
    if (!flush()) {
      throw new NoSuchFileException(file.toString());
    }
    return length;
  }

  /**
   * Gives the events that have been written from an offset on, and returns where it stopped. Throws
   * NoSuchFileException if they are lost.
   */
  long read(long from, Reader reader) throws IOException {
    long end = readableLength();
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
    }
  }

  void delete() throws IOException {
    Files.deleteIfExists(file);
  }
}
