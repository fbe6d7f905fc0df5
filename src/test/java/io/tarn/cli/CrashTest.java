package io.tarn.cli;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;
import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.cli.Workload.Kind;
import io.tarn.cli.Workload.Step;
import io.tarn.storage.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills processes that are changing a home. What they acknowledged must be there, nothing may be
 * half there, and what they leave must be collected.
 */
class CrashTest {
  private static final String DONE = "done";

  /** About as many changes to files as one process makes. */
  private static final int USUAL_EVENTS = 45;

  @TempDir Path scratch;

  private final long seed = Long.getLong("seed", 1);
  private final Random random = new Random(seed);

  /** How many changes to files each kind of work has been seen to make. */
  private final Map<Kind, Integer> events = new EnumMap<>(Kind.class);

  /** What a process said, and whether it ended by itself. */
  private record Life(int acknowledged, boolean wasKilled, int events) {}

  @Test
  void aKillLosesNothingAndLeavesNothing() throws Exception {
    try (Workbench bench = new Workbench(scratch, Map.of())) {
      Workload workload = new Workload(random, bench.lake);
      bench.run("%s", Workload.SETUP);
      Map<String, Integer> outcomes = new TreeMap<>();
      for (int kills = 0; kills < Integer.getInteger("kills", Kind.values().length); ) {
        Kind kind = List.of(Kind.values()).get((int) ((kills + seed) % Kind.values().length));
        if (round(bench, workload, kind) instanceof String outcome) {
          outcomes.merge(kind + " " + outcome, 1, Integer::sum);
          if (++kills % 25 == 0) {
            System.out.println(kills + " kills: " + outcomes);
          }
        }
      }
      checkLeftovers(bench);
    }
  }

  /** Returns how far the work had come; null if it ended before the kill. */
  private @Nullable String round(Workbench bench, Workload workload, Kind kind) throws Exception {
    if (kind == Kind.REFRESH || kind == Kind.READ || kind == Kind.COMPACTION) {
      for (Step before : List.of(workload.next(Kind.CHANGE), workload.thinning())) {
        bench.run("%s", before.sql());
        before.effect().run();
      }
    }
    List<Step> steps =
        kind == Kind.COMPACTION || kind == Kind.READ
            ? List.of(workload.next(kind))
            : List.of(workload.next(kind), workload.next(kind));
    // Reading the clock commits what has finished, and a PRINT waits for that.
    String script =
        steps.stream()
            .map(step -> step.sql() + "\nIF SYSDATETIME() IS NOT NULL PRINT '" + DONE + "'\nGO\n")
            .collect(Collectors.joining());
    int moment = 1 + random.nextInt(events.getOrDefault(kind, USUAL_EVENTS));
    Life life =
        bench.whileClosed(() -> {
          Life first = live(bench, script, moment);
          if (kind == Kind.EXPORT && random.nextInt(3) == 0) {
            // The next process is killed while it finishes what this one left.
            var _ = live(bench, "PRINT 1", 1 + random.nextInt(8));
          }
          return first;
        });
    events.compute(
        kind,
        (_, known) ->
            life.wasKilled()
                ? Objects.requireNonNullElse(known, USUAL_EVENTS) + 4
                : Math.max(1, life.events()));
    List<String> found = bench.run("%s", Workload.OBSERVATION);
    int applied = 0;
    for (;
        applied < steps.size()
            && (applied < life.acknowledged() || !workload.expected().equals(found));
        applied++) {
      steps.get(applied).effect().run();
    }
    assertThat(found)
        .as("seed %s, %s at change %s of %s", seed, life, moment, steps)
        .isEqualTo(workload.expected());
    assertThat(bench.run("SELECT n FROM arrived")).containsExactly("" + 2 * workload.arrived());
    assertThat(Workbench.filesIn(bench.lake.resolve("out")))
        .as("the files that other programs see")
        .hasSize(3);
    return !life.wasKilled()
        ? null
        : applied > life.acknowledged() ? "before its answer" : "before its commit";
  }

  /**
   * Runs a script, and kills its process soon after so many changes to the home's or the lake's
   * files.
   */
  private Life live(Workbench bench, String script, int moment) throws Exception {
    Path log = scratch.resolve("log");
    List<String> arguments = List.of("run", "--home", bench.folder.toString(), "-c", script);
    ProcessBuilder builder =
        Invocation.process(arguments.stream())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    if (System.getProperty("launcher") instanceof String launcher) {
      builder.command(Stream.concat(Stream.of(launcher), arguments.stream()).toList());
    }
    int seen = 0;
    Process process;
    try (WatchService watcher = scratch.getFileSystem().newWatchService()) {
      for (Path root : List.of(bench.folder, bench.lake)) {
        try (Stream<Path> all = Files.walk(root)) {
          for (Path folder : all.filter(Files::isDirectory).toList()) {
            folder.register(watcher, ENTRY_CREATE, ENTRY_MODIFY, ENTRY_DELETE);
          }
        }
      }
      process = builder.start();
      try {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(5);
        while (seen < moment && process.isAlive()) {
          assertThat(System.nanoTime() - deadline).as("a process hangs").isNegative();
          if (watcher.poll(20, TimeUnit.MILLISECONDS) instanceof WatchKey key) {
            seen +=
                (int)
                    key.pollEvents().stream()
                        .filter(event -> isWork(String.valueOf(event.context())))
                        .count();
            key.reset();
          }
        }
        LockSupport.parkNanos(random.nextInt(4) == 0 ? random.nextInt(20_000_000) : 0);
      } finally {
        process.destroyForcibly().waitFor();
      }
    }
    List<String> lines = Files.readAllLines(log);
    assertThat(process.exitValue()).as("%s", lines).isIn(0, 128 + 9);
    return new Life(Collections.frequency(lines, DONE), process.exitValue() != 0, seen);
  }

  /** Every process touches these as it starts. */
  private static boolean isWork(String file) {
    return !file.equals("lock") && !file.endsWith("-shm");
  }

  /** With no table left, each file in the home's folder of tables is a leftover. */
  private static void checkLeftovers(Workbench bench) throws IOException {
    bench.run("DROP MATERIALIZED VIEW frozen, live, arrived DROP EXTERNAL TABLE exported PURGE");
    bench
        .run("SELECT table_name FROM tarn.tables")
        .forEach(table -> bench.run("DROP TABLE %s", table));
    Path spilled = Files.createDirectories(bench.folder.resolve("spill"));
    Files.writeString(spilled.resolve("duckdb_temp_storage_DEFAULT-0.tmp"), "left");
    Path tables = bench.folder.resolve("tables");
    // Each pass takes some more tables in turn.
    for (int pass = Objects.requireNonNull(tables.toFile().list()).length / 20 + 2;
        pass > 0;
        pass--) {
      bench.collect();
    }
    assertThat(Workbench.filesIn(tables)).isEmpty();
    assertThat(Workbench.filesIn(spilled)).isEmpty();
    assertThat(Workbench.filesIn(bench.lake))
        .allMatch(file -> file.startsWith(bench.lake.resolve("in")));
  }
}
