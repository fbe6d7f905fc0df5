package io.tarn.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.session.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConcurrentLoadsTest extends WorkbenchTest {
  private static final int LOADERS = 4;
  private static final int TURNS = 12;
  private static final String LOAD =
      "COPY INTO t FROM 'in/' WITH (DATA_SOURCE = lake, NEW_FILES_ONLY = TRUE)";

  @Test
  void loadsThatRaceAndRollBackTakeEachFileOnce() throws Exception {
    Files.createDirectory(tarn.lake.resolve("in"));
    tarn.run("CREATE TABLE t (n int)");
    try (ExecutorService threads = Executors.newFixedThreadPool(LOADERS)) {
      for (Future<Void> loader :
          threads.invokeAll(
              IntStream.range(0, LOADERS)
                  .<Callable<Void>>mapToObj(i -> () -> deliverAndLoad(i))
                  .toList())) {
        loader.get();
      }
    }
    assertThat(tarn.run(LOAD + " SELECT COUNT(*), COUNT(DISTINCT n) FROM t"))
        .containsExactly(LOADERS * TURNS + "|" + LOADERS * TURNS);
  }

  private Void deliverAndLoad(int loader) throws IOException {
    Random random = new Random(loader);
    try (Session session = tarn.connect()) {
      for (int n = loader * TURNS; n < (loader + 1) * TURNS; n++) {
        Files.move(
            Files.writeString(tarn.lake.resolve("in/_" + n), n + "\n"),
            tarn.lake.resolve("in/" + n + ".csv"));
        String around =
            List.of("%s", "BEGIN TRAN %s COMMIT", "BEGIN TRAN %s ROLLBACK").get(random.nextInt(3));
        assertThat(tarn.attempt(session, around, LOAD)).isEmpty();
      }
    }
    return null;
  }
}
