package io.tarn.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import io.tarn.sqlfile.SqlFile;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Users' homes must outlive every change to the code. If this fails, mend the code, and not the
 * archive.
 */
class KeptHomeTest {
  private static final Path HOMES = Path.of("src/test/resources/homes");

  @Test
  void aHomeOfTheFirstFormatStillWorks(@TempDir Path scratch) throws IOException {
    try (FileSystem archive = FileSystems.newFileSystem(HOMES.resolve("format-1.zip"))) {
      for (Path file : Workbench.filesIn(archive.getPath("home"))) {
        Path copy = scratch.resolve(file.toString());
        MoreFiles.createParentDirectories(copy);
        Files.copy(file, copy);
      }
    }
    assertThat(SqlFile.failures(HOMES.resolve("format-1.test"), scratch)).isEmpty();
  }
}
