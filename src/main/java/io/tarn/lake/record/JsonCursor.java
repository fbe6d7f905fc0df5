package io.tarn.lake.record;

import io.tarn.lake.ListedFile;
import io.tarn.lake.text.TextInput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads JSON objects that follow each other, on lines or not, and arrays of them. */
public final class JsonCursor implements RecordCursor {
  private static final int WINDOW_BYTES = 1 << 17;
  private static final int LONGEST_RECORD = 256 << 20;
  private static final String UTF8 = StandardCharsets.UTF_8.name();

  private final ListedFile file;
  private final TextInput input;
  private final InputStream stream;
  private final JsonRecord record = new JsonRecord();
  private final @Nullable SplunkExport export;
  private final long end;
  private byte[] window;
  private long windowStart;
  private int at;
  private int limit;
  private int recordStart;
  private Place place = Place.OUTSIDE;

  /** Where the cursor is with respect to an array of records. */
  private enum Place {
    OUTSIDE,
    OPENED,
    AFTER_RECORD,
    AFTER_COMMA
  }

  /** Some whole lines of a file, by their offsets in its text. */
  public record Stretch(long start, long end) {
    public static final Stretch ALL = new Stretch(0, Long.MAX_VALUE);
  }

  public JsonCursor(ListedFile file, boolean unwrapsSplunk, Stretch stretch) {
    this.file = file;
    this.export = unwrapsSplunk ? new SplunkExport() : null;
    this.end = stretch.end();
    this.windowStart = stretch.start();
    this.window = new byte[WINDOW_BYTES + JsonRecord.PADDING];
    this.input = new TextInput(file, UTF8);
    this.stream = input.utf8();
    try {
      stream.skipNBytes(stretch.start());
    } catch (IOException e) {
      input.close();
      throw input.damaged(e);
    }
  }

  /**
   * Cuts a file after line ends into stretches of about a size. If each of them can be read by
   * itself, then no record crosses a cut, and together they give the file's records.
   */
  public static List<Stretch> divide(ListedFile file, long size) {
    if (file.stored().size() <= size) {
      return List.of(Stretch.ALL);
    }
    List<Stretch> stretches = new ArrayList<>();
    try (TextInput input = new TextInput(file, UTF8)) {
      InputStream text = input.utf8();
      long start = 0;
      try {
        // A byte-order mark takes three bytes of the file and none of its text.
        while (input.isPlainUtf8() && start + size + 3 < file.stored().size()) {
          text.skipNBytes(size);
          long cut = start + size + 1;
          int next = text.read();
          for (;
              next != '\n' && next >= 0 && cut < start + size + WINDOW_BYTES;
              next = text.read()) {
            cut++;
          }
          if (next != '\n') {
            break;
          }
          stretches.add(new Stretch(start, cut));
          start = cut;
        }
      } catch (IOException e) {
        throw input.damaged(e);
      }
      stretches.add(new Stretch(start, Long.MAX_VALUE));
    }
    return stretches;
  }

  @Override
  public @Nullable JsonRecord next() {
    try {
      while (true) {
        int result = export == null ? -1 : export.nextResult(window, record);
        if (result >= 0) {
          recordStart = result;
          return record;
        } else if (!readRecord()) {
          return null;
        } else if (export == null || !export.open(window, record)) {
          return record;
        }
      }
    } catch (JsonRecord.Fault fault) {
      throw input.bad(
          lineOf(Math.min(fault.at, limit - 1)),
          fault.at >= limit ? "the file ends within a record" : String.valueOf(fault.getMessage()));
    }
  }

  private boolean readRecord() {
    while (true) {
      at = JsonRecord.blanks(window, at);
      if (at == limit) {
        if (refill()) {
          continue;
        } else if (place != Place.OUTSIDE) {
          throw new JsonRecord.Fault(at, "");
        }
        return false;
      } else if (passPunctuation()) {
        continue;
      }
      try {
        recordStart = at;
        at = record.read(window, at);
        place = place == Place.OUTSIDE ? place : Place.AFTER_RECORD;
        return true;
      } catch (JsonRecord.Fault fault) {
        if (fault.at < limit) {
          throw fault;
        } else if (!refill()) {
          throw new JsonRecord.Fault(limit, "");
        }
      }
    }
  }

  /** Returns false where a record must start. */
  private boolean passPunctuation() {
    byte next = window[at];
    if (next == '[' && place == Place.OUTSIDE) {
      place = Place.OPENED;
    } else if (next == ']' && (place == Place.OPENED || place == Place.AFTER_RECORD)) {
      place = Place.OUTSIDE;
    } else if (place != Place.AFTER_RECORD) {
      return false;
    } else if (next == ',') {
      place = Place.AFTER_COMMA;
    } else {
      throw new JsonRecord.Fault(at, "a comma or a closing bracket is expected");
    }
    at++;
    return true;
  }

  /**
   * Keeps what is unread and reads on, in a window that doubles if one record fills it. False at
   * the end.
   */
  private boolean refill() {
    int kept = limit - at;
    if (kept >= LONGEST_RECORD) {
      throw input.bad(lineOf(at), "the record is longer than " + (LONGEST_RECORD >> 20) + " MB");
    }
    byte[] next =
        kept + JsonRecord.PADDING == window.length
            ? new byte[2 * kept + JsonRecord.PADDING]
            : window;
    System.arraycopy(window, at, next, 0, kept);
    window = next;
    windowStart += at;
    at = 0;
    try {
      int wanted =
          (int) Math.min(window.length - JsonRecord.PADDING - kept, end - windowStart - kept);
      limit = kept + stream.readNBytes(window, kept, wanted);
    } catch (IOException e) {
      throw input.damaged(e);
    }
    Arrays.fill(window, limit, limit + JsonRecord.PADDING, (byte) 0);
    return limit > kept;
  }

  @Override
  public long line() {
    return lineOf(recordStart);
  }

  /** Only an error needs a line, so the file is read again to count. */
  private long lineOf(int place) {
    try (TextInput again = new TextInput(file, UTF8)) {
      long line = 1;
      try {
        InputStream text = again.utf8();
        byte[] block = new byte[WINDOW_BYTES];
        int count = 1;
        for (long left = windowStart + place; left > 0 && count > 0; left -= count) {
          count = text.readNBytes(block, 0, (int) Math.min(left, block.length));
          for (int i = 0; i < count; i++) {
            line += block[i] == '\n' ? 1 : 0;
          }
        }
      } catch (IOException e) {
        throw again.damaged(e);
      }
      return line;
    }
  }

  @Override
  public void close() {
    input.close();
  }
}
