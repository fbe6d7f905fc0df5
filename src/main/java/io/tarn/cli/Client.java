package io.tarn.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tarn.ir.Dialect;
import io.tarn.ir.result.Output;
import io.tarn.session.Home;
import io.tarn.session.Session;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;

/** A command's home and its connections. When the process is told to end, it closes them first. */
final class Client implements AutoCloseable {
  private static final Duration LONGEST_WAIT_TO_CLOSE = Duration.ofSeconds(10);

  private final Screen screen;
  private final Workplace workplace;
  private final Map<String, String> variables;
  private final Map<Dialect, Session> sessions = new ConcurrentHashMap<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread onSignal = new Thread(this::stop);
  private volatile boolean running;
  private volatile boolean stopping;

  /** Keeps storage to local files and loopback endpoints. */
  Client(Screen screen, Path folder, List<String> mounts, Map<String, String> variables) {
    this(screen, () -> Workplace.owning(Home.open(folder, mounts)), variables);
  }

  private Client(Screen screen, Supplier<Workplace> opening, Map<String, String> variables) {
    this.screen = screen;
    this.variables = variables;
    workplace = opening.get();
    Runtime.getRuntime().addShutdownHook(onSignal);
  }

  static Client open(Call call, Surroundings surroundings, Screen screen) {
    return new Client(screen, new Workplaces(call, surroundings, screen)::any, call.variables());
  }

  /** The one connection of a dialect. */
  Session session(Dialect dialect) {
    return sessions.computeIfAbsent(dialect, _ -> workplace.connect(dialect, variables));
  }

  /** Returns whether the script ran with no unhandled error. */
  boolean run(Dialect dialect, Script script, boolean goOn, Output output) {
    Session session = session(dialect);
    running = true;
    try {
      return !stopping
          && Progress.during(
              screen,
              "Running:",
              session::progress,
              () -> session.run(script.source(), script.folder(), goOn, output));
    } finally {
      running = false;
    }
  }

  /**
   * Ends each connection's work as {@link Session#finish} does, unless the process has been told to
   * stop.
   */
  boolean finish(Output output) {
    return !stopping
        && sessions.values().stream().filter(session -> !session.finish(output)).count() == 0;
  }

  private void stop() {
    stopping = true;
    if (running) {
      sessions.values().forEach(Session::cancel);
      if (!Uninterruptibles.awaitUninterruptibly(closed, LONGEST_WAIT_TO_CLOSE)) {
        screen.say("The statement did not stop in time. What it had not committed is undone.");
      }
    }
  }

  @Override
  public void close() {
    try (workplace) {
      for (Session session : sessions.values()) {
        boolean open = session.inTransaction();
        session.close();
        if (open) {
          screen.say("The open transaction was rolled back, since it was never committed.");
        }
      }
    } finally {
      closed.countDown();
      forgetHook();
    }
  }

  private void forgetHook() {
    try {
      Runtime.getRuntime().removeShutdownHook(onSignal);
    } catch (IllegalStateException _) {
      // The process is ending already.
    }
  }
}
