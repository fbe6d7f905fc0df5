package io.tarn.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tarn.storage.Workbench;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a new home that knows a real engine as {@code other}. */
@Tag("engines")
@SuppressWarnings("NullAway.Init")
abstract class EngineBench {
  static final String EVERYTHING = "SET ENGINE other WITH (MINIMUM_ROWS = 0, FALLBACK = OFF)";

  @TempDir Path folder;
  RealEngine engine;
  RealEngine.Membership member;
  Workbench bench;

  RealEngine engine() {
    return RealEngine.shared();
  }

  @BeforeEach
  void open() throws IOException {
    engine = engine();
    member = engine.admit(folder.resolve("home"));
    bench = new Workbench(folder, RealEngine.ENVIRONMENT);
    bench.run(engine.definition());
  }

  @AfterEach
  void close() {
    try (var _ = member) {
      bench.close();
    }
  }

  /** Names differ from home to home, since the engine sees them all. */
  static String uniqueName() {
    return "s" + UUID.randomUUID().toString().replace("-", "");
  }

  /** The table {@code numbers}: {@code n} from 1, and its last digit {@code m}. */
  void createNumbers(int count) {
    bench.run(
        "CREATE TABLE numbers AS SELECT CAST(value AS bigint) AS n, value %% 10 AS m FROM GENERATE_SERIES(1, %d)",
        count);
  }

  /** Where and why the statements that start with a text ran. */
  List<String> routes(String start) {
    return bench.run(
        "SELECT engine, reason FROM tarn.queries WHERE query_text LIKE '%s%%' ORDER BY query_id",
        start);
  }

  /** Waits until a write has been with the engine for a while, and returns its scratch tables. */
  List<String> awaitWrite(CompletableFuture<?> write) {
    while (member.scratchTables().size() < 2 && !write.isDone()) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
    }
    Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(4));
    return member.scratchTables();
  }

  void assertNothingIsLeft() {
    assertThat(member.scratchTables()).isEmpty();
    assertThat(bench.folder.resolve("scratch")).isEmptyDirectory();
  }
}
