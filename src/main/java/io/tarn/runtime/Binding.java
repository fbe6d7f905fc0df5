package io.tarn.runtime;

import io.tarn.ir.program.Bound;

/** Something that was bound and made ready, with a quick test of whether it can still be used. */
final class Binding<R> {
  private final Bound<?> bound;
  private final R ready;
  private final boolean dependsOnFrame;

  /** The connection's stamp when the assumptions about it last held. */
  private long stamp = -1;

  Binding(Bound<?> bound, R ready) {
    this.bound = bound;
    this.ready = ready;
    this.dependsOnFrame = !bound.aboutFrame().isEmpty();
  }

  Bound<?> bound() {
    return bound;
  }

  R ready() {
    return ready;
  }

  /** Whether nothing has changed since it last fitted. Any thread of the statement may ask. */
  boolean isCurrent(Connection connection) {
    return stamp == connection.stamp();
  }

  boolean fits(Frame frame) {
    if (dependsOnFrame && !bound.holdsIn(frame)) {
      return false;
    }
    long now = frame.connection().stamp();
    if (stamp != now && bound.holdsFor(frame.session())) {
      stamp = now;
    }
    return stamp == now;
  }
}
