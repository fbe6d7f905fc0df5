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
  private final List<Binding<R>> entries = new ArrayList<>(1);
  private @Nullable Binding<R> latest;

  Site(Deferred<T> deferred, Function<T, R> preparation) {
    this.deferred = deferred;
    this.preparation = preparation;
  }

  /** The binding that was last used, if it still holds. */
  @Nullable R latest(Frame frame) {
    return latest != null && latest.fits(frame) ? latest.ready() : null;
  }

  @Nullable Bound<?> latestBound(Frame frame) {
    return latest != null && latest.fits(frame) ? latest.bound() : null;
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
    return latest.ready();
  }

  /** What was bound, before it was made ready. */
  Object bound(Frame frame) {
    resolve(frame);
    return Objects.requireNonNull(latest).bound().value();
  }

  private Binding<R> bind(Frame frame) {
    Bound<T> bound = deferred.bind(frame);
    Binding<R> entry = new Binding<>(bound, preparation.apply(bound.value()));
    if (entries.size() == MOST_BINDINGS) {
      entries.removeFirst();
    }
    entries.add(entry);
    return entry;
  }
}
