package io.tarn.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tarn.pgwire.Clients;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Clients on both protocols move money and check its total, while others run away. The properties
 * {@code clients} and {@code seconds} make it the long run of {@code ./dev load}.
 */
class LoadTest {
  private static final int CLIENTS = Integer.getInteger("clients", 8);
  private static final Duration LENGTH = Duration.ofSeconds(Integer.getInteger("seconds", 3));
  private static final int SAMPLES = LENGTH.toMinutes() > 0 ? 10 : 2;
  private static final int TURNS_OF_A_CONNECTION = 40;

  /**
   * An endless loop, an endless query, a sort that outgrows the engine's memory, and a loop that
   * fills the heap.
   */
  private static final List<String> RUNAWAYS =
      List.of(
          "DO $$ DECLARE n bigint := 0; BEGIN LOOP n := n + 1; END LOOP; END $$",
          "SELECT sum(a.id::bigint * b.id % (c.id + d.id)) FROM checking a, savings b, checking c, savings d",
          "SELECT count(DISTINCT a.id || '-' || b.id || '-' || c.id) FROM checking a, savings b, checking c",
          "DO $$ DECLARE kept text[]; BEGIN FOR n IN 1..9999999 LOOP kept[n] := repeat(n::text, 1000); END LOOP; END $$");

  private final Bank bank = new Bank();
  private final Set<Integer> served = ConcurrentHashMap.newKeySet();
  private final Set<String> refusals = new ConcurrentSkipListSet<>();
  private volatile boolean isOver;

  private record Sample(long residentMegabytes, long threads, long files) {}

  @Test
  void theTotalHoldsAndNothingGrows(@TempDir Path home) throws Exception {
    try (ServerProcess server =
            new ServerProcess(home, List.of(), "--memory-mb", "512", "--login-timeout", "0");
        ExecutorService threads = Executors.newCachedThreadPool()) {
      server.api().sql(Bank.SET_UP).rows();
      List<Future<?>> work = new ArrayList<>();
      List<Sample> samples = new ArrayList<>();
      try {
        IntStream.range(0, CLIENTS)
            .forEach(client -> work.add(threads.submit(() -> serve(server, client))));
        work.add(threads.submit(() -> runAway(server)));
        while (samples.size() < SAMPLES && work.stream().noneMatch(Future::isDone)) {
          samples.add(nextSample(server, work));
        }
      } finally {
        isOver = true;
      }
      for (Future<?> each : work) {
        each.get();
      }
      bank.audit(server.api());
      System.out.printf(
          "%s transfers, %s reports; runaways ended with %s%n",
          bank.transfers, bank.reports, refusals);
      assertThat(refusals).contains("57014", "53200");
      server
          .api()
          .awaitRows(
              "SELECT COUNT(*) FROM tarn.sessions WHERE door IN ('postgres', 'TDS')", "[[0]]");
      requireFlat(samples);
    }
  }

  private Void serve(ServerProcess server, int client) throws SQLException {
    Random random = new Random(client);
    boolean byTds = client % 2 == 0;
    while (!isOver) {
      try (Connection connection = server.connect(byTds)) {
        for (int turn = 0; turn < TURNS_OF_A_CONNECTION && !isOver; turn++) {
          bank.takeTurn(connection, byTds, random);
          served.add(client);
        }
      }
    }
    return null;
  }

  /** Each runs until its client gives up on it; the last, until the server does. */
  private Void runAway(ServerProcess server) throws SQLException {
    do {
      for (String sql : RUNAWAYS) {
        try (Connection connection = server.connect(false);
            Statement statement = connection.createStatement()) {
          statement.setQueryTimeout(
              sql.contains("kept") ? 0 : (int) Math.max(1, LENGTH.toSeconds() / 40));
          refusals.add(
              Assertions.catchThrowableOfType(SQLException.class, () -> statement.execute(sql))
                  .getSQLState());
        }
      }
    } while (!isOver);
    return null;
  }

  /**
   * A period lasts until every client has been served in it, so starving one would hang the test.
   */
  private Sample nextSample(ServerProcess server, List<Future<?>> work)
      throws IOException, InterruptedException {
    served.clear();
    Instant start = Instant.now();
    Uninterruptibles.sleepUninterruptibly(LENGTH.dividedBy(SAMPLES));
    while (served.size() < CLIENTS && work.stream().noneMatch(Future::isDone)) {
      assertThat(Instant.now())
          .as("all clients are served")
          .isBefore(start.plus(LENGTH).plusSeconds(120));
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
    }
    String metrics = server.api().get("/metrics").text();
    String kilobytes =
        Clients.run(new ProcessBuilder("ps", "-o", "rss=", "-p", Long.toString(server.pid())), "")
            .succeeded();
    Sample sample =
        new Sample(
            Long.parseLong(kilobytes.strip()) >> 10,
            metric(metrics, "jvm_threads"),
            metric(metrics, "process_open_fds"));
    System.out.printf(
        "%s after %s transfers and %s reports%n", sample, bank.transfers, bank.reports);
    return sample;
  }

  private static long metric(String metrics, String name) {
    return metrics
        .lines()
        .filter(line -> line.startsWith(name + " "))
        .mapToLong(line -> Long.parseLong(line.substring(name.length() + 1)))
        .sum();
  }

  /**
   * A runaway may hold the engine's 512 MB at one sample and not at another, so the least of each
   * half are compared.
   */
  private static void requireFlat(List<Sample> samples) {
    List<Sample> early = samples.subList(0, samples.size() / 2);
    List<Sample> late = samples.subList(samples.size() / 2, samples.size());
    Map.<ToLongFunction<Sample>, Integer>of(
            Sample::residentMegabytes, 768, Sample::threads, 32, Sample::files, 64)
        .forEach((measure, slack) ->
            assertThat(late.stream().mapToLong(measure).min().orElseThrow())
                .as(samples::toString)
                .isLessThan(early.stream().mapToLong(measure).max().orElseThrow() + slack));
  }
}
