package io.tarn.runtime;

import io.tarn.ir.program.Bound;
import io.tarn.ir.program.Deferred;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One deferred piece of a program, with the ways in which it has been bound and made ready. */
final class Site<T, R> {
  private static final int MOST_BINDINGS = 16;

  private final Deferred<T> deferred;
  private final Function<T, R> preparation;
  private final List<Entry<R>> entries = new ArrayList<>(1);
  private @Nullable Entry<R> latest;

  private static final class Entry<R> {
    private final Bound<?> bound;
    private final R ready;

    /** The connection's stamp when the assumptions about it last held. */
    private long stamp = -1;

    Entry(Bound<?> bound, R ready) {
      this.bound = bound;
      this.ready = ready;
    }

    boolean fits(Frame frame) {
      if (!bound.holdsIn(frame)) {
        return false;
      }
      long now = frame.connection().stamp();
      if (stamp != now && bound.holdsFor(frame.session())) {
        stamp = now;
      }
      return stamp == now;
    }
  }

  Site(Deferred<T> deferred, Function<T, R> preparation) {
    this.deferred = deferred;
    this.preparation = preparation;
  }

  /** The binding that was last used, if it still holds. */
  @Nullable R latest(Frame frame) {
    return latest != null && latest.fits(frame) ? latest.ready : null;
  }

  R resolve(Frame frame) {
    R ready = latest(frame);
    if (ready != null) {
      return ready;
    }
    latest =
        entries.reversed().stream()
            .filter(entry -> entry.fits(frame))
            .findFirst()
            .orElseGet(() -> bind(frame));
    return latest.ready;
  }

  /** What was bound, before it was made ready. */
  Object bound(Frame frame) {
    resolve(frame);
    return Objects.requireNonNull(latest).bound.value();
  }

  private Entry<R> bind(Frame frame) {
    Bound<T> bound = deferred.bind(frame);
    Entry<R> entry = new Entry<>(bound, preparation.apply(bound.value()));
    if (entries.size() == MOST_BINDINGS) {
      entries.removeFirst();
    }
    entries.add(entry);
    return entry;
  }
}
