package io.tarn.web.call;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.session.LoggedQuery;
import io.tarn.server.Errand;
import io.tarn.server.PrivateFiles;
import io.tarn.server.Server;
import io.tarn.web.http.ApiJson;
import io.tarn.web.http.Refusal;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hc.core5.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** A call that runs apart from any request, and whose record and results are kept in files. */
public final class KeptCall {
  private static final long MOST_RESULT_BYTES = 2L << 30;
  private static final Duration GLANCE = Duration.ofMillis(25);
  static final String RECORD = ".call";

  private final PrivateFiles files;
  private final Spool spool;
  private final long startNanos = System.nanoTime();
  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile Kept kept;
  private volatile @Nullable Errand running;
  private @Nullable SqlException spoolFailure;

  /**
   * A call's record.
   *
   * @param owner the id of its login
   * @param key its idempotency key, if it has one
   * @param fingerprint tells its request from others with that key
   */
  public record Kept(
      long owner, @Nullable String key, String fingerprint, long bytes, Summary summary) {
    Kept with(long newBytes, Summary newSummary) {
      return new Kept(owner, key, fingerprint, newBytes, newSummary);
    }
  }

  private KeptCall(PrivateFiles files, Kept kept) {
    this.files = files;
    this.kept = kept;
    this.spool = new Spool(files.path(id() + ".events"), kept.bytes());
  }

  /** A call of an earlier server's. */
  static KeptCall recovered(PrivateFiles files, Kept kept) throws IOException {
    Summary summary = kept.summary();
    boolean wasRunning = summary.verdict().state() == Verdict.State.RUNNING;
    KeptCall call =
        new KeptCall(
            files,
            wasRunning
                ? kept.with(0, summary.with(0, null, Verdict.unfinished(Verdict.State.INTERRUPTED)))
                : kept);
    if (wasRunning) {
      call.spool.delete();
    }
    call.ended.countDown();
    return call;
  }

  /** The record is durable before anything runs, so that no crash lets a key be used twice. */
  static KeptCall start(PrivateFiles files, Kept kept, OrderRun execution, Consumer<KeptCall> onEnd)
      throws IOException {
    KeptCall call = new KeptCall(files, kept);
    files.write(call.id() + RECORD, ApiJson.write(kept));
    call.running = execution.errand();
    Thread.ofPlatform()
        .daemon()
        .name("call " + call.id())
        .stackSize(Server.STACK_BYTES)
        .start(() -> {
          call.run(execution);
          onEnd.accept(call);
        });
    return call;
  }

  private void run(OrderRun execution) {
    Summary summary = kept.summary();
    Verdict verdict = Verdict.unfinished(Verdict.State.INTERRUPTED);
    Kept last = kept;
    try {
      verdict = execution.run(this::record);
      if (spoolFailure != null && verdict.error() != null) {
        verdict =
            verdict.failedBy(Failure.of(spoolFailure, execution.errand().session().dialect()));
      }
      last = kept.with(spool.length(), summary.with(elapsedMs(), null, verdict));
      save(execution, last);
    } catch (IOException e) {
      execution.errand().log("could not keep the call " + id() + ": " + e.getMessage());
    } catch (RuntimeException | Error problem) {
      var _ = execution.errand().fault(problem);
      last = kept.with(spool.length(), summary.with(elapsedMs(), null, verdict));
    } finally {
      end(execution, last);
    }
  }

  private void end(OrderRun execution, Kept last) {
    try {
      synchronized (this) {
        running = null;
      }
      execution.release();
    } finally {
      kept = last;
      ended.countDown();
    }
  }

  /** A call whose results cannot be kept is stopped. */
  private void record(Event event, CharSequence json) {
    try {
      spool.add(event, json);
      if (spoolFailure == null && spool.length() > MOST_RESULT_BYTES) {
        spool.giveUp();
        spoolFailure =
            GeneralError.LIMIT_EXCEEDED
                .error("the results that a call keeps", (MOST_RESULT_BYTES >> 30) + " GiB")
                .withHint("POST /api/sql with no idempotency key streams any amount.");
      }
    } catch (IOException e) {
      if (spoolFailure == null) {
        spoolFailure = GeneralError.STORAGE_FAILED.error("the file of the call's results", e);
      }
    }
    if (spoolFailure != null) {
      cancel();
    }
  }

  private void save(OrderRun execution, Kept last) throws IOException {
    spool.seal();
    List<LoggedQuery> statements =
        execution.errand().session().inspector().statementsSince(last.summary().startedMillis());
    files.write(
        detailsName(),
        ApiJson.write(Details.of(execution.order(), statements, execution.profile())));
    files.write(id() + RECORD, ApiJson.write(last));
  }

  private String detailsName() {
    return id() + ".details";
  }

  private double elapsedMs() {
    return TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - startNanos) / 1e3;
  }

  public String id() {
    return kept.summary().id();
  }

  Kept kept() {
    return kept;
  }

  public boolean hasEnded() {
    return ended.getCount() == 0;
  }

  public synchronized Summary summary() {
    Summary known = kept.summary();
    if (!(running instanceof Errand errand)) {
      return known;
    }
    double progress = errand.session().progress();
    return known.with(elapsedMs(), progress < 0 ? null : progress, known.verdict());
  }

  /** The JSON of its {@link Details}, which it has once it has ended. */
  public byte[] details() throws IOException {
    try {
      return Files.readAllBytes(files.path(detailsName()));
    } catch (NoSuchFileException _) {
      return ApiJson.write(new Details(kept.summary().sql(), false, List.of(), List.of()))
          .getBytes(StandardCharsets.UTF_8);
    }
  }

  public synchronized void cancel() {
    if (running instanceof Errand errand) {
      errand.cancel();
    }
  }

  /** Returns whether it has ended. */
  public boolean awaitEnd(Duration longest) {
    return Uninterruptibles.awaitUninterruptibly(ended, longest);
  }

  /** Waits until it has ended, or has events past an offset. */
  void awaitEvents(long offset, Duration longest) {
    long deadline = System.nanoTime() + longest.toNanos();
    boolean isDue = longest.isZero();
    while (!isDue) {
      isDue = awaitEnd(GLANCE) || spool.length() > offset || System.nanoTime() - deadline > 0;
    }
  }

  long length() {
    return spool.length();
  }

  /**
   * As {@link Spool#read}. If the events are lost, a call that failed still has its error to tell.
   */
  long read(long from, Spool.Reader reader) throws IOException {
    try {
      return spool.read(from, reader);
    } catch (NoSuchFileException _) {
      if (!hasEnded()) {
        return from;
      } else if (kept.summary().verdict().error() != null) {
        return spool.length();
      }
      throw new Refusal(
          HttpStatus.SC_GONE,
          "results_dropped",
          "The call has succeeded, but there was no room to keep its results.");
    }
  }

  /** Gives all the events of a call that has ended. */
  public void replay(Event.Sink sink) throws IOException {
    read(
        0,
        (event, json) -> {
          sink.add(event, json);
          return true;
        });
  }

  /** Deletes its results, and keeps its record. */
  void dropResults() throws IOException {
    spool.delete();
    kept = kept.with(0, kept.summary());
  }

  void delete() throws IOException {
    spool.delete();
    Files.deleteIfExists(files.path(detailsName()));
    Files.deleteIfExists(files.path(id() + RECORD));
  }
}
