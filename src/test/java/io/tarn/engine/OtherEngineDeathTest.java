package io.tarn.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.storage.Workbench;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class OtherEngineDeathTest extends EngineBench {
  @Override
  RealEngine engine() {
    return RealEngine.expendable();
  }

  @Test
  void aWriteInWhoseMiddleItDiesLeavesNothing() throws IOException, SQLException {
    createNumbers(100_000);
    List<Path> before = Workbench.filesIn(bench.folder.resolve("tables"));
    // A new engine takes long over its first statement, which must not be the write.
    assertThat(bench.run("SET ENGINE other SELECT SUM(m) FROM numbers")).containsExactly("450000");
    CompletableFuture<String> outcome =
        CompletableFuture.supplyAsync(
            () -> bench.error("INSERT numbers SELECT a.n + b.n, a.m FROM numbers a, numbers b"));
    assertThat(awaitWrite(outcome)).isNotEmpty();
    engine.server().close();
    assertThat(outcome.join())
        .contains("The engine 'other' failed, and the statement changed nothing");
    assertThat(Workbench.filesIn(bench.folder.resolve("tables")))
        .containsExactlyInAnyOrderElementsOf(before);
    assertThat(bench.run("SET ENGINE DEFAULT SELECT COUNT(*) FROM numbers"))
        .containsExactly("100000");
    assertNothingIsLeft();
  }
}
