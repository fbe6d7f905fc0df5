package io.tarn;

import static org.junit.jupiter.api.Assertions.fail;

import io.tarn.sqlfile.SqlFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the files under src/test/resources/sql; {@code -Dsql=REGEX} picks some by their paths. */
class SqlFilesTest {
  private static final Path ROOT = SqlFile.ROOT;

  @TestFactory
  Stream<DynamicTest> sqlFiles(@TempDir Path scratch) throws IOException {
    return SqlFile.chosen().stream()
        .map(file -> DynamicTest.dynamicTest(file.toString(), () -> check(file, scratch)));
  }

  private static void check(Path file, Path scratch) throws IOException {
    List<String> failures = SqlFile.failures(ROOT.resolve(file), scratch.resolve(file));
    if (!failures.isEmpty()) {
      fail("\n" + String.join("\n", failures));
    }
  }
}
