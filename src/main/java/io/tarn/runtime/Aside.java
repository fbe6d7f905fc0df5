package io.tarn.runtime;

import io.tarn.ir.session.Setting;
import io.tarn.ir.session.Settings;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Does work for a connection on another, whose changes are committed whatever becomes of the first
 * one's.
 */
public final class Aside {
  private final Connection owner;
  private volatile @Nullable Connection running;

  Aside(Connection owner) {
    this.owner = owner;
  }

  /**
   * The work runs at the owner's time and waits for no lock. The owner then reads what is
   * committed.
   */
  public void run(Consumer<Frame> work) {
    try (Connection other = owner.presence().another();
        var _ = other.tables().beginStatement()) {
      other.clock().stampRequest(owner.transactionStart());
      other.configure(
          Settings.INITIAL
              .with(Setting.LOCK_TIMEOUT, 0L)
              .with(Setting.ENGINE, owner.settings().get(Setting.ENGINE)));
      running = other;
      work.accept(other.frame());
      other.tables().commit();
    } finally {
      running = null;
      owner.tables().beginStatement().close();
    }
  }

  /** Any thread may call this. */
  void cancel() {
    if (running instanceof Connection other) {
      other.cancel();
    }
  }
}
