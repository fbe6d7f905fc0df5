package io.tarn.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import io.tarn.sqlfile.EngineRun;
import io.tarn.sqlfile.SqlFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the SQL files on another engine, and writes the counts to {@code target/engines}. */
@Tag("engines")
class OtherEngineFilesTest {
  /** An engine spends much of a short statement waiting. */
  private static final int FILES_AT_ONCE = Integer.getInteger("threads", 3);

  private final RealEngine engine = RealEngine.shared();
  private final List<String> refusals = new ArrayList<>();
  private final List<String> differences = new ArrayList<>();
  private int files;
  private int ran;

  @Test
  void nineInTenStatementsRunThereAndNoneDiffers(@TempDir Path scratch) throws IOException {
    try (ExecutorService pool = Executors.newFixedThreadPool(FILES_AT_ONCE)) {
      for (Path file : SqlFile.chosen()) {
        pool.execute(() -> count(outcome(SqlFile.ROOT.resolve(file), scratch.resolve(file))));
      }
    }
    System.out.println(summary());
    assertThat(differences).isEmpty();
    assertThat(ran).as(summary()).isGreaterThanOrEqualTo(9 * refusals.size());
  }

  private EngineRun.Outcome outcome(Path file, Path scratch) {
    try {
      return EngineRun.of(engine, file, scratch);
    } catch (IOException | RuntimeException | AssertionError | StackOverflowError fault) {
      return new EngineRun.Outcome(
          0, List.of(), List.of(file + ": " + Throwables.getStackTraceAsString(fault)));
    }
  }

  private String summary() {
    return String.format(
        Locale.ROOT,
        "%s: in %d files, %d of %d set-based statements ran (%.1f%%), %d were refused by name, and %d steps differed",
        engine.kind().title(),
        files,
        ran,
        ran + refusals.size(),
        100.0 * ran / Math.max(1, ran + refusals.size()),
        refusals.size(),
        differences.size());
  }

  /** The report grows as the run goes on, since that takes a while. */
  private synchronized void count(EngineRun.Outcome outcome) {
    files++;
    ran += outcome.ran();
    refusals.addAll(outcome.refusals());
    differences.addAll(outcome.differences());
    List<String> lines = new ArrayList<>(List.of(summary()));
    refusals.stream()
        .collect(Collectors.groupingBy(reason -> reason, Collectors.counting()))
        .entrySet()
        .stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .forEach(reason -> lines.add(reason.getValue() + " " + reason.getKey()));
    lines.addAll(differences);
    try {
      Files.write(
          Files.createDirectories(Path.of("target/engines"))
              .resolve(engine.kind().title() + ".txt"),
          lines);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
