package io.tarn.lake.remote;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Runnables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;

/** Overlaps requests, which spend most of their time waiting, and lets a cancel end that wait. */
public final class Requests {
  static final int AT_ONCE = 16;

  private static final long POLL_MILLIS = 50;
  private static final Runnable NO_POLL = Runnables.doNothing();
  private static final ScopedValue<Runnable> POLL = ScopedValue.newInstance();

  private Requests() {}

  /** Does some work in which {@code poll} runs during each request, and can stop it by throwing. */
  public static void polling(Runnable poll, Runnable work) {
    ScopedValue.where(POLL, poll).run(work);
  }

  /** Does work that a cancel must leave in peace, such as a commit. */
  public static void toTheEnd(Runnable work) {
    polling(NO_POLL, work);
  }

  /** The results are in the order of the items. The first failure stops the rest. */
  public static <T, R> List<R> each(List<T> items, Function<T, R> request) {
    Runnable poll = POLL.orElse(NO_POLL);
    Function<T, R> polled =
        item -> {
          poll.run();
          return ScopedValue.where(POLL, poll).call(() -> request.apply(item));
        };
    return items.size() < 2
        ? items.stream().map(polled).toList()
        : items.stream().gather(Gatherers.mapConcurrent(AT_ONCE, polled)).toList();
  }

  static void stoppable(Runnable request) {
    var _ =
        stoppable(() -> {
          request.run();
          return true;
        });
  }

  /** Makes one request. Only on a virtual thread can a socket's wait be interrupted. */
  static <T extends @Nullable Object> T stoppable(Supplier<T> request) {
    Runnable poll = POLL.orElse(NO_POLL);
    if (poll.equals(NO_POLL)) {
      return request.get();
    }
    FutureTask<T> answer = new FutureTask<>(request::get);
    Thread asking = Thread.ofVirtual().start(answer);
    try {
      while (true) {
        try {
          return Uninterruptibles.getUninterruptibly(answer, POLL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException _) {
          poll.run();
        }
      }
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
      throw new AssertionError(e);
    } finally {
      // An upload must have ended before its statement's leftovers are removed.
      while (!answer.isDone()) {
        asking.interrupt();
        Uninterruptibles.joinUninterruptibly(asking, 1, TimeUnit.SECONDS);
      }
    }
  }
}
