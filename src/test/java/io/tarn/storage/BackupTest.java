package io.tarn.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.tarn.catalog.Metastore;
import io.tarn.session.Backup;
import io.tarn.session.Home;
import io.tarn.session.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Backups, and homes that are moved or copied. */
class BackupTest extends WorkbenchTest {
  private Workbench restored(Path backup, String name) throws IOException {
    new Backup(backup).restoreTo(scratch.resolve(name + "/home"));
    return new Workbench(scratch.resolve(name), Map.of());
  }

  private Workbench copied(String name) throws IOException {
    tarn.close();
    for (Path file : Workbench.filesIn(tarn.folder)) {
      Path copy = scratch.resolve(name + "/home").resolve(tarn.folder.relativize(file));
      MoreFiles.createParentDirectories(copy);
      Files.copy(file, copy);
    }
    tarn = new Workbench(scratch, Map.of());
    return new Workbench(scratch.resolve(name), Map.of());
  }

  private void placeTable() throws IOException {
    tarn.run(
        "CREATE EXTERNAL DATA SOURCE store WITH (LOCATION = '%s', HOLDS_TABLES = TRUE)",
        Files.createDirectory(scratch.resolve("store")));
    tarn.run("CREATE TABLE far (n int) INSERT far SELECT value FROM GENERATE_SERIES(1, 50000)");
    tarn.run("DELETE far WHERE n <= 10");
  }

  @Test
  void aBackupOfABusyHomeHoldsOneMoment() throws Exception {
    tarn.run(
        "CREATE TABLE a (n int) CREATE TABLE b (n int) INSERT a VALUES (1000) INSERT b VALUES (0)");
    AtomicBoolean isDone = new AtomicBoolean();
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(() -> {
          try (Session session = tarn.connect()) {
            while (!isDone.get()) {
              assertThat(
                      tarn.attempt(
                          session, "BEGIN TRAN UPDATE a SET n -= 1 INSERT b VALUES (1) COMMIT"))
                  .isEmpty();
            }
          }
        });
    try {
      // Only after so many commits does each one delete an old metadata file.
      tarn.run("WHILE (SELECT n FROM a) > 975 WAITFOR DELAY '00:00:00.02'");
      IntStream.range(0, 2).forEach(turn -> tarn.home().backUp(scratch.resolve("backup" + turn)));
    } finally {
      isDone.set(true);
      writer.get();
    }
    tarn.close();
    MoreFiles.deleteRecursively(tarn.folder, RecursiveDeleteOption.ALLOW_INSECURE);
    tarn = new Workbench(scratch, Map.of());
    for (int turn = 0; turn < 2; turn++) {
      try (Workbench copy = restored(scratch.resolve("backup" + turn), "copy" + turn)) {
        assertThat(
                copy.run(
                    "SELECT (SELECT n FROM a) + (SELECT SUM(n) FROM b) UPDATE a SET n = 5 SELECT n FROM a"))
            .containsExactly("1000", "5");
      }
    }
  }

  @Test
  void aRestoredHomeHasItsOwnCopyOfTablesOnADataSource() throws Exception {
    placeTable();
    tarn.home().backUp(scratch.resolve("backup"));
    List<Path> stored = Workbench.filesIn(scratch.resolve("store"));
    try (Workbench copy = restored(scratch.resolve("backup"), "copy")) {
      copy.run("DELETE far WHERE n <= 20 INSERT far VALUES (0)");
      copy.collect();
      assertThat(Workbench.filesIn(scratch.resolve("store"))).isEqualTo(stored);
      MoreFiles.deleteDirectoryContents(
          scratch.resolve("store"), RecursiveDeleteOption.ALLOW_INSECURE);
      copy.reopen();
      assertThat(copy.run("SELECT COUNT(*) FROM far")).containsExactly("49981");
    }
  }

  @Test
  void aCopiedHomeLeavesTheOriginalsFilesAloneUntilItIsAdopted() throws Exception {
    tarn.run("CREATE TABLE near (n int)");
    placeTable();
    tarn.run("CREATE TABLE doomed (n int) INSERT doomed VALUES (1)");
    List<Path> stored = Workbench.filesIn(scratch.resolve("store"));
    try (Workbench copy = copied("copy")) {
      assertThat(copy.run("INSERT near VALUES (1) DROP TABLE doomed SELECT COUNT(*) FROM far"))
          .containsExactly("49990");
      assertThat(copy.error("INSERT far VALUES (1)"))
          .contains("tarn adopt --home " + copy.folder.toRealPath());
      copy.collect();
      assertThat(Workbench.filesIn(scratch.resolve("store"))).isEqualTo(stored);
    }
    Home.adopt(scratch.resolve("copy/home"), () -> {});
    try (Workbench heir = new Workbench(scratch.resolve("copy"), Map.of())) {
      assertThat(heir.run("INSERT far VALUES (1) SELECT COUNT(*) FROM far"))
          .containsExactly("49991");
    }
  }

  @Test
  void aRestoredHomeLeavesAWriteOfTheOriginalAlone() throws Exception {
    tarn.run("CREATE EXTERNAL FILE FORMAT pq WITH (FORMAT_TYPE = PARQUET)");
    tarn.run(
        "BEGIN TRAN CREATE EXTERNAL TABLE e WITH (DATA_SOURCE = lake, FILE_FORMAT = pq, LOCATION = 'e/') AS SELECT 7 AS n");
    tarn.home().backUp(scratch.resolve("backup"));
    restored(scratch.resolve("backup"), "copy").close();
    assertThat(tarn.run("COMMIT SELECT n FROM e")).containsExactly("7");
  }

  @Test
  void aBackupDoesNotOpenAsAHome() throws Exception {
    Path backup = scratch.resolve("backup");
    tarn.home().backUp(backup);
    List<Path> written = Workbench.filesIn(backup);
    assertThatThrownBy(() -> Home.open(backup, List.of())).hasMessageContaining("is a backup");
    assertThat(Workbench.filesIn(backup)).isEqualTo(written);
  }

  @Test
  void aBackupOfANewerFormatIsRefusedAndLeavesNothing() throws Exception {
    Path backup = scratch.resolve("backup");
    tarn.home().backUp(backup);
    Path file = backup.resolve("home").resolve(Metastore.FILE);
    String before = hashOf(file);
    try (Metastore metastore = Metastore.open(file.getParent(), () -> {})) {
      metastore.settings().put("format", 1000);
    }
    Path list = backup.resolve("SHA256SUMS");
    Files.writeString(list, Files.readString(list).replace(before, hashOf(file)));

    Path target = scratch.resolve("target");
    assertThatThrownBy(() -> new Backup(backup).restoreTo(target))
        .hasMessageContaining("is in format 1000");
    assertThat(target).isEmptyDirectory();
  }

  private static String hashOf(Path file) throws IOException {
    return MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString();
  }

  @Test
  void aDamagedOrUnfinishedBackupIsRefusedAndLeavesNothing() throws Exception {
    tarn.run("CREATE TABLE t (n int) INSERT t VALUES (1)");
    Path backup = scratch.resolve("backup");
    Path target = scratch.resolve("target");
    tarn.home().backUp(backup);
    assertThatThrownBy(() -> new Backup(backup).restoreTo(tarn.folder))
        .hasMessageContaining("not an empty folder");
    assertThatThrownBy(() -> tarn.home().backUp(tarn.folder.toRealPath().resolve("inside")))
        .hasMessageContaining("its own home");
    Path data =
        Workbench.filesIn(backup).stream()
            .filter(file -> file.toString().endsWith(".parquet"))
            .findFirst()
            .orElseThrow();
    Files.writeString(data, "!", StandardOpenOption.APPEND);
    assertThatThrownBy(() -> new Backup(backup).restoreTo(target))
        .hasMessageContaining(data.getFileName() + " is missing or damaged");
    assertThat(target).isEmptyDirectory();
    Files.delete(backup.resolve("SHA256SUMS"));
    assertThatThrownBy(() -> new Backup(backup).restoreTo(target))
        .hasMessageContaining("never finished");
    assertThat(tarn.run("SELECT n FROM t")).containsExactly("1");
  }
}
