package io.tarn.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.tarn.session.Backup;
import io.tarn.session.Home;
import io.tarn.sqlfile.SqlFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("NullAway.Init")
class PostgresMetastoreTest {
  @TempDir Path folder;
  private final String url = Metastores.newSchema(Metastores.serverUrl());

  private List<String> failures(String... lines) throws IOException {
    return SqlFile.failures(Files.write(folder.resolve("steps.test"), List.of(lines)), folder);
  }

  private Path home() {
    return folder.resolve("home");
  }

  private List<String> icebergNames() {
    return Metastores.run(url, "SELECT table_namespace || '.' || table_name FROM iceberg_tables");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ddl", "catalog"})
  void passesSqlFiles(String subject) throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/sql", subject))) {
      for (Path file : files.sorted().limit(4).toList()) {
        Path scratch = folder.resolve(file.getFileName());
        Metastores.use(scratch.resolve("home"), Metastores.newSchema(Metastores.serverUrl()));
        assertThat(SqlFile.failures(file, scratch)).isEmpty();
      }
    }
  }

  @Test
  void aMoveKeepsTablesProceduresAndCounters() throws IOException {
    Files.createDirectories(home());
    Metastore.open(home(), () -> {}).close();
    assertThat(
            failures(
                "CREATE TABLE Orders (id int IDENTITY, note varchar(9)); INSERT Orders VALUES ('a')",
                "GO",
                "CREATE PROCEDURE more AS INSERT Orders VALUES ('b')"))
        .isEmpty();
    Metastore.move(home(), url, () -> {});
    assertThat(home().resolve("metastore.db")).doesNotExist();
    assertThat(failures("EXEC more; SELECT * FROM Orders ORDER BY id", "> 1 | a", "> 2 | b"))
        .isEmpty();
    assertThat(icebergNames()).containsExactly("dbo.orders");

    assertThatThrownBy(() -> Metastore.move(home(), url, () -> {}))
        .hasMessageContaining("is in")
        .hasMessageNotContaining("password");
    assertThatThrownBy(() -> Metastore.move(folder.resolve("other"), url, () -> {}))
        .hasMessageContaining("holds the metastore of a home");
    assertThat(folder.resolve("other/metastore.db")).exists();
  }

  @Test
  void namesKeepTheirCaseOnlyWhileTheyDifferInNothingElse() throws IOException {
    Metastores.use(home(), url);
    assertThat(
            failures(
                ".dialect postgres",
                "CREATE TABLE \"Twin\" AS SELECT 1 AS a;",
                "CREATE TABLE twin AS SELECT 2 AS a;",
                ".reopen",
                "SELECT * FROM \"Twin\" a, twin b",
                "> 1 | 2"))
        .isEmpty();
    assertThat(icebergNames()).containsExactlyInAnyOrder("dbo.Twin", "dbo.twin");
    assertThat(
            failures(".dialect postgres", "DROP TABLE twin;", ".reopen", "TABLE \"Twin\"", "> 1"))
        .isEmpty();
    assertThat(icebergNames()).containsExactly("dbo.twin");
  }

  @Test
  void keepsAnyText() {
    Metastores.use(home(), url);
    try (Metastore metastore = Metastore.open(home(), () -> {})) {
      String odd = "a\0\1\1\2\0 🌊";
      metastore.values("odd").put(odd, odd);
      assertThat(metastore.values("odd").entries("a\0")).isEqualTo(Map.of(odd, odd));
    }
  }

  @Test
  void aCopyOfTheHomeIsKeptOut() {
    Metastores.use(home(), url);
    Metastores.use(folder.resolve("copy"), url);
    try (var _ = Metastore.open(home(), () -> {})) {
      assertThatThrownBy(() -> Metastore.open(folder.resolve("copy"), () -> {}))
          .hasMessageContaining("Two homes cannot share one");
    }
  }

  @Test
  void aHomeInANewPlaceOpensOnlyOnceItIsAdopted() {
    Path moved = folder.resolve("moved");
    Metastores.use(home(), url);
    Metastores.use(moved, url);
    Metastore.open(home(), () -> {}).close();
    assertThatThrownBy(() -> Metastore.open(moved, () -> {})).hasMessageContaining("tarn adopt");
    Metastore.adopt(moved, () -> {});
    Metastore.open(moved, () -> {}).close();
    assertThatThrownBy(() -> Metastore.open(home(), () -> {})).hasMessageContaining("tarn adopt");
  }

  @Test
  void aCopyAtTheOriginalsPathIsNotTakenForIt() throws IOException {
    Metastores.use(home(), url);
    Metastore.open(home(), () -> {}).close();
    Files.move(home(), folder.resolve("on another machine"));
    Metastores.use(home(), url);
    assertThatThrownBy(() -> Metastore.open(home(), () -> {})).hasMessageContaining("tarn adopt");
  }

  @Test
  void aBackupRestoresAsAHomeWithAMetastoreOfItsOwn() throws IOException {
    Metastores.use(home(), url);
    assertThat(failures("CREATE TABLE t (n int) INSERT t VALUES (7)")).isEmpty();
    try (Home original = Home.open(home(), List.of())) {
      original.backUp(folder.resolve("backup"));
    }
    MoreFiles.deleteRecursively(home(), RecursiveDeleteOption.ALLOW_INSECURE);
    new Backup(folder.resolve("backup")).restoreTo(home());
    assertThat(failures("SELECT n FROM t DROP TABLE t", "> 7")).isEmpty();
    assertThat(icebergNames()).containsExactly("dbo.t");
  }

  @Test
  void aLostConnectionUndoesItsTransactionAndIsMadeAgain() {
    Metastores.use(home(), url + "&ApplicationName=doomed");
    try (Metastore metastore = Metastore.open(home(), () -> {})) {
      assertThatThrownBy(() ->
              metastore.atomically(() -> {
                metastore.settings().put("first", 1);
                Metastores.run(
                    url,
                    "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'doomed'");
                metastore.settings().put("second", 2);
              }))
          .hasMessageContaining("Could not use 'jdbc:postgresql:");
      assertThat(metastore.settings().get("first")).isNull();
    }
  }
}
