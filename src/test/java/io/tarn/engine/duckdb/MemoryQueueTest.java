package io.tarn.engine.duckdb;

import static io.tarn.engine.duckdb.EngineFixture.BIGINT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.engine.EngineConnection;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.TableFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.result.Rows;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two sessions want memory that cannot be spilled, of which there is enough for one. */
class MemoryQueueTest {
  private static final long FITS_ALONE = 3_500_000;

  private DuckDbEngine engine;
  private EngineConnection patient;
  private Rows greedy;

  @BeforeEach
  void crowdTheEngine(@TempDir Path folder) {
    DuckDbEngine.limitMemory(100);
    engine = DuckDbEngine.start(folder.resolve("spill"));
    patient = engine.connect();
    // The join's hash table is kept for as long as the result is open.
    greedy =
        engine
            .connect()
            .query(
                plan(
                    "SELECT a.range FROM range(1000000000000) a JOIN range(1000000) b ON hash(a.range % 1000000) = hash(b.range)"));
  }

  @AfterEach
  void stop() {
    System.clearProperty(Instance.MEMORY_LIMIT);
    greedy.close();
    engine.close();
  }

  private static Plan plan(String sql) {
    return new Plan.TableCall(
        new TableFunction("given", _ -> null, _ -> sql),
        List.of(),
        List.of(Column.fresh("n", BIGINT)));
  }

  private Object gather(long count) {
    try (Rows rows = patient.query(plan("SELECT len(list(range)) FROM range(" + count + ")"))) {
      rows.next();
      return rows.get(0);
    }
  }

  private FutureTask<Object> queued(long count) throws InterruptedException {
    FutureTask<Object> answer = new FutureTask<>(() -> gather(count));
    Thread asking = Thread.ofPlatform().daemon().start(answer);
    while (Arrays.stream(asking.getStackTrace())
        .noneMatch(frame -> frame.getMethodName().equals("awaitTurn"))) {
      assertThat(answer).isNotDone();
      Thread.sleep(5);
    }
    return answer;
  }

  @Test
  void aStatementWaitsForTheMemoryThatAnotherHolds() throws Exception {
    FutureTask<Object> answer = queued(FITS_ALONE);
    greedy.close();
    assertThat(answer.get(1, TimeUnit.MINUTES)).isEqualTo(FITS_ALONE);
  }

  @Test
  void aCancelEndsTheWait() throws Exception {
    FutureTask<Object> answer = queued(FITS_ALONE);
    patient.cancel();
    assertThatThrownBy(() -> answer.get(1, TimeUnit.MINUTES))
        .cause()
        .isInstanceOfSatisfying(
            SqlException.class, e -> assertThat(e.condition()).isEqualTo(GeneralError.CANCELLED));
  }

  @Test
  void whatCannotFitAloneIsRefused() throws Exception {
    FutureTask<Object> answer = queued(100 * FITS_ALONE);
    greedy.close();
    assertThatThrownBy(() -> answer.get(1, TimeUnit.MINUTES))
        .cause()
        .isInstanceOfSatisfying(
            SqlException.class,
            e -> assertThat(e.condition()).isEqualTo(GeneralError.OUT_OF_MEMORY));
  }
}
