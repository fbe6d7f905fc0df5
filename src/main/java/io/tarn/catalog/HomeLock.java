package io.tarn.catalog;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/** The right to use a home, which one process has at a time and loses when it ends. */
final class HomeLock implements AutoCloseable {
  /**
   * A file lock belongs to the whole process, and closing any channel of the file drops it, so
   * threads take turns before they open the file.
   */
  private static final Map<Path, Semaphore> TURNS = new ConcurrentHashMap<>();

  private final Semaphore turn;
  private final FileChannel channel;
  private final String inode;

  private HomeLock(Semaphore turn, FileChannel channel, String inode) {
    this.inode = inode;
    this.turn = turn;
    this.channel = channel;
  }

  /** Takes the real path of a home, and keeps running {@code onWait} while another has it. */
  static HomeLock acquire(Path home, Runnable onWait) throws IOException {
    Semaphore turn = TURNS.computeIfAbsent(home, _ -> new Semaphore(1));
    while (!turn.tryAcquire()) {
      pause(onWait);
    }
    Path file = home.resolve("lock");
    FileChannel channel = null;
    try {
      channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      while (channel.tryLock() == null) {
        pause(onWait);
      }
      return new HomeLock(turn, channel, Files.getAttribute(file, "unix:ino").toString());
    } catch (IOException | RuntimeException e) {
      turn.release();
      if (channel != null) {
        channel.close();
      }
      throw e;
    }
  }

  /** Tells the home from a copy that has the same path, as on another machine. */
  String inode() {
    return inode;
  }

  private static void pause(Runnable onWait) {
    onWait.run();
    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      turn.release();
    }
  }
}
