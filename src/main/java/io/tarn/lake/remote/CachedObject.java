package io.tarn.lake.remote;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.LakeError;
import io.tarn.lake.StoredFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A sparse file as long as its object, beside a list of the ranges that it holds. A hole reads as
 * zeros and no error, so a range is listed only once it is whole and synced.
 */
final class CachedObject {
  static final String RANGES = ".ranges";
  private static final int PIECE_BYTES = 4 << 20;

  private final Path path;
  private final Path list;
  private final LongConsumer growth;
  private final RangeSet<Long> present = TreeRangeSet.create();
  private final AtomicLong bytes = new AtomicLong();

  /** Reads bytes from the object store. */
  @FunctionalInterface
  interface Origin {
    byte[] read(long offset, int length);
  }

  /** The copy, for a reader with its own way to the object. */
  record Reading(CachedObject copy, StoredFile file, Origin origin) {
    Path whole() {
      return fetch(List.of(Range.closedOpen(0L, file.size())));
    }

    Path fetch(Collection<Range<Long>> ranges) {
      try {
        copy.growth.accept(copy.fetch(TreeRangeSet.create(ranges), file, origin));
        return copy.path;
      } catch (IOException | UncheckedIOException e) {
        throw GeneralError.STORAGE_FAILED.error(copy.path, e);
      }
    }

    /** The last bytes of the object. */
    byte[] tail(int length) throws IOException {
      try (RandomAccessFile local =
          new RandomAccessFile(
              fetch(List.of(Range.closedOpen(file.size() - length, file.size()))).toFile(), "r")) {
        byte[] tail = new byte[length];
        local.seek(file.size() - length);
        local.readFully(tail);
        return tail;
      }
    }
  }

  CachedObject(Path path, LongConsumer growth) {
    this.path = path;
    this.list = Path.of(path + RANGES);
    this.growth = growth;
  }

  String name() {
    return path.getFileName().toString();
  }

  Reading reading(StoredFile file, Origin origin) {
    return new Reading(this, file, origin);
  }

  /** Reads the list that an earlier process left, and returns how many bytes it covers. */
  long recall() {
    try {
      byte[] listed = Files.exists(list) ? Files.readAllBytes(list) : new byte[0];
      for (LongBuffer ends = ByteBuffer.wrap(listed).asLongBuffer(); ends.remaining() >= 2; ) {
        present.add(Range.closedOpen(ends.get(), ends.get()));
      }
    } catch (IOException | IllegalArgumentException _) {
      present.clear();
    }
    return bytes.addAndGet(size(present));
  }

  /** Returns by how many bytes the copy has grown. */
  private synchronized long fetch(RangeSet<Long> wanted, StoredFile file, Origin origin)
      throws IOException {
    boolean intact = Files.exists(path) && Files.size(path) == file.size();
    if (!intact) {
      present.clear();
      Files.deleteIfExists(list);
    }
    wanted.removeAll(present);
    if (wanted.isEmpty() && intact) {
      return 0;
    }
    Files.createDirectories(path.getParent());
    try (RandomAccessFile local = new RandomAccessFile(path.toFile(), "rw")) {
      if (!intact) {
        local.setLength(file.size());
      }
      Requests.each(pieces(wanted), piece -> download(piece, file, origin, local.getChannel()));
      local.getChannel().force(false);
    }
    present.addAll(wanted);
    writeList();
    return size(present) - bytes.getAndSet(size(present));
  }

  /**
   * Takes over a file that was made here, unless it has one, and returns by how many bytes it has
   * grown.
   */
  synchronized long adopt(Path made) throws IOException {
    if (whole() != null) {
      Files.delete(made);
      return 0;
    }
    Files.deleteIfExists(list);
    Files.move(made, path, StandardCopyOption.REPLACE_EXISTING);
    present.clear();
    present.add(Range.closedOpen(0L, Files.size(path)));
    return size(present) - bytes.getAndSet(size(present));
  }

  /** The adopted file; null if there is none. */
  synchronized @Nullable Path whole() {
    return !present.isEmpty() && path.toFile().length() == size(present) ? path : null;
  }

  /** Lets later processes use an adopted file. */
  void save() {
    try (FileChannel local = FileChannel.open(path, StandardOpenOption.WRITE)) {
      local.force(false);
      synchronized (this) {
        if (whole() != null) {
          writeList();
        }
      }
    } catch (IOException _) {
      // It has been evicted, or will be made again.
    }
  }

  private void writeList() throws IOException {
    ByteBuffer ends = ByteBuffer.allocate(present.asRanges().size() * 2 * Long.BYTES);
    present
        .asRanges()
        .forEach(range -> ends.putLong(range.lowerEndpoint()).putLong(range.upperEndpoint()));
    // A list that a crash has torn could claim a hole, so the new one takes the old one's place
    // whole.
    Path draft =
        Files.write(
            Path.of(list + RANGES),
            ends.array(),
            StandardOpenOption.CREATE,
            StandardOpenOption.TRUNCATE_EXISTING,
            StandardOpenOption.DSYNC);
    Files.move(draft, list, StandardCopyOption.ATOMIC_MOVE);
  }

  private static List<Range<Long>> pieces(RangeSet<Long> ranges) {
    List<Range<Long>> pieces = new ArrayList<>();
    for (Range<Long> range : ranges.asRanges()) {
      for (long start = range.lowerEndpoint();
          start < range.upperEndpoint();
          start += PIECE_BYTES) {
        pieces.add(Range.closedOpen(start, Math.min(start + PIECE_BYTES, range.upperEndpoint())));
      }
    }
    return pieces;
  }

  private static int download(
      Range<Long> piece, StoredFile file, Origin origin, FileChannel local) {
    int length = (int) (piece.upperEndpoint() - piece.lowerEndpoint());
    ByteBuffer read = ByteBuffer.wrap(origin.read(piece.lowerEndpoint(), length));
    if (read.remaining() != length) {
      throw LakeError.FILE_CHANGED.error(file.address());
    }
    try {
      while (read.hasRemaining()) {
        local.write(read, piece.lowerEndpoint() + read.position());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return length;
  }

  /** Returns how many bytes that frees. */
  long delete() {
    try {
      Files.deleteIfExists(list);
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error(path, e);
    }
    return bytes.getAndSet(0);
  }

  private static long size(RangeSet<Long> ranges) {
    return ranges.asRanges().stream()
        .mapToLong(range -> range.upperEndpoint() - range.lowerEndpoint())
        .sum();
  }
}
