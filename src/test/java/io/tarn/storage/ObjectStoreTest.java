package io.tarn.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.lake.Storage;
import io.tarn.lake.StoredFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What must hold on both kinds of server. */
class ObjectStoreTest extends WorkbenchTest {
  private static final String WRITE =
      "CREATE OR REPLACE EXTERNAL TABLE sales WITH (LOCATION = 'sales +ü%%/2024', DATA_SOURCE = store, FILE_FORMAT = parquet) AS %s";
  private static final String NOISE =
      "SELECT "
          + IntStream.range(0, 8)
              .mapToObj(i -> "(hash(range, %d) >> 30)::BIGINT AS c%d".formatted(i, i))
              .collect(Collectors.joining(", "))
          + ", {'a': range, 'b': 1} AS s, range %% 7 AS kind FROM range(%d)";

  @ParameterizedTest
  @EnumSource
  void foldersAreWrittenReplacedAndPurged(ObjectServer server) throws Exception {
    tarn.run("%s", server.dataSource(server.newBucket() + "/root", server.port(), ""));
    tarn.run(WRITE, "SELECT 1 AS id WHERE 1 = 0 SELECT * FROM sales");
    assertThat(tarn.run("SELECT * FROM sales")).isEmpty();
    assertThat(tarn.run(WRITE, "SELECT 1 AS id SELECT * FROM sales")).containsExactly("1");
    tarn.reopen();
    tarn.run(WRITE, "SELECT id + 1 AS id FROM sales");
    assertThat(
            tarn.run(
                "BEGIN TRAN " + WRITE + " SELECT * FROM sales ROLLBACK SELECT * FROM sales",
                "SELECT 9 AS id"))
        .containsExactly("9", "2");
    assertThat(
            tarn.run(
                "SELECT id, f.filepath(1) FROM OPENROWSET(BULK '*/2024/*.parquet', DATA_SOURCE = 'store', FORMAT = 'PARQUET') AS f"))
        .containsExactly("2|sales +ü%");
    assertThat(
            tarn.error(
                WRITE.replace("OR REPLACE EXTERNAL TABLE sales", "EXTERNAL TABLE other"),
                "SELECT 1 AS id"))
        .contains("15842");
    assertThat(store().under("sales +ü%").names("2024")).hasSize(2).contains("_");
    tarn.run("DROP EXTERNAL TABLE sales PURGE");
    assertThat(store().under("sales +ü%").names("2024")).containsExactly("_");
    assertThat(
            tarn.error(
                "SELECT * FROM OPENROWSET(BULK 'none/*', DATA_SOURCE = 'store', FORMAT = 'PARQUET') AS f"))
        .contains("13807");
    assertThat(
            tarn.error(
                "SELECT * FROM OPENROWSET(BULK '../*', DATA_SOURCE = 'store', FORMAT = 'PARQUET') AS f"))
        .contains("15860");
    assertThat(Workbench.filesIn(tarn.folder.resolve("cache/work"))).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void onlyTheNeededColumnsOfAVersionAreFetchedOnce(ObjectServer server) throws Exception {
    String query =
        "SELECT SUM(c1), MAX(a), COUNT(*) FROM OPENROWSET(BULK 'wide', DATA_SOURCE = '%s', FORMAT = 'PARQUET') WITH (c1 bigint, c2 bigint, a int '$.s.a', kind int) AS f WHERE kind = 3";
    try (Meter meter = new Meter(server.port())) {
      tarn.run("%s", server.dataSource(server.newBucket(), meter.port(), ""));
      for (int rows : List.of(100_000, 90_000)) {
        Path file = tarn.parquet("wide", NOISE.formatted(rows), ", ROW_GROUP_SIZE 30000");
        store().copyIn(file, "wide");
        meter.take();
        assertThat(tarn.run(query, "store")).isEqualTo(tarn.run(query, "lake"));
        assertThat(meter.take()).isBetween(Files.size(file) / 10, Files.size(file) / 4);
        tarn.reopen();
        assertThat(tarn.run(query, "store")).isEqualTo(tarn.run(query, "lake"));
        assertThat(meter.take()).isLessThan(3000);
        String others = query.replace("SUM(c1)", "SUM(c2 - c1)");
        assertThat(tarn.run(others, "store")).isEqualTo(tarn.run(others, "lake"));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void largeObjectsGoInPartsAndTheCacheStaysBounded(ObjectServer server) throws Exception {
    tarn.close();
    tarn = new Workbench(scratch.resolve("small"), Map.of("TARN_CACHE_MB", "1"));
    tarn.run("%s", server.dataSource(server.newBucket(), server.port(), ""));
    assertThat(Files.size(tarn.parquet("wide", NOISE.formatted(700_000), "")))
        .isGreaterThan(32 << 20);
    store().copyIn(tarn.lake.resolve("wide"), "sent");
    store().move("sent", "wide");
    String query =
        "SELECT SUM(c0 + c1 + c2 + c3 - c4 - c5 - c6 - c7) FROM OPENROWSET(BULK 'wide', DATA_SOURCE = '%s', FORMAT = 'PARQUET') AS f";
    assertThat(tarn.run(query, "store")).isEqualTo(tarn.run(query, "lake"));
    assertThat(Workbench.filesIn(tarn.folder.resolve("cache/objects"))).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void anObjectThatChangesAfterItIsListedIsNotRead(ObjectServer server) throws Exception {
    tarn.run("%s", server.dataSource(server.newBucket(), server.port(), ""));
    store().copyIn(Files.writeString(scratch.resolve("text"), "old"), "text");
    StoredFile listed = store().file("text");
    store().copyIn(Files.writeString(scratch.resolve("text"), "new"), "text");
    assertThatThrownBy(listed::local).hasMessageContaining("was changed");
  }

  @ParameterizedTest
  @EnumSource
  void namesAreListedAsTheyAre(ObjectServer server) throws Exception {
    tarn.run("%s", server.dataSource(server.newBucket(), server.port(), ""));
    Storage store = store();
    Path file = Files.writeString(scratch.resolve("file"), "1");
    List<String> names = List.of("a b", "a+b", "a%20b", "é&<");
    names.forEach(name -> store.copyIn(file, "x y+/" + name + "/" + name));
    assertThat(store.names("x y+")).containsExactlyInAnyOrderElementsOf(names);
    names.forEach(name -> assertThat(store.names("x y+/" + name)).containsExactly(name));
  }

  @Test
  void aTableThatWasNeverCommittedLeavesItsPlaceToNoOther() throws Exception {
    tarn.run("CREATE DATABASE other");
    tarn.run(
        "CREATE EXTERNAL DATA SOURCE holder WITH (LOCATION = '%s', HOLDS_TABLES = TRUE)",
        tarn.lake);
    tarn.run("BEGIN TRAN CREATE TABLE lost (id int) ROLLBACK");
    tarn.reopen();
    tarn.run("CREATE TABLE other.dbo.kept (id int) INSERT other.dbo.kept VALUES (1)");
    assertThat(Workbench.filesIn(tarn.lake)).isEmpty();
  }

  /** S3 gives a thousand keys at a time. */
  @Test
  void listingsAreReadToTheirEnd() throws Exception {
    tarn.run(
        "%s",
        ObjectServer.SEAWEEDFS.dataSource(
            ObjectServer.SEAWEEDFS.newBucket(), ObjectServer.SEAWEEDFS.port(), ""));
    Storage store = store();
    Path empty = Files.createFile(scratch.resolve("empty"));
    IntStream.range(0, 1100).parallel().forEach(i -> store.copyIn(empty, "many/" + i));
    assertThat(store.names("many")).hasSize(1100);
  }

  @ParameterizedTest
  @EnumSource
  void aWrongKeyIsRefusedUntilItIsAltered(ObjectServer server) throws Exception {
    tarn.run("%s", server.dataSource(server.newBucket(), server.port(), ""));
    tarn.run(WRITE, "SELECT 1 AS id");
    tarn.run("ALTER DATABASE SCOPED CREDENTIAL store_key WITH " + server.login("d3Jvbmc="));
    assertThat(tarn.error("SELECT * FROM sales"))
        .contains("15883", "403")
        .doesNotContain("d3Jvbmc");
    tarn.run("ALTER DATABASE SCOPED CREDENTIAL store_key WITH " + server.login(ObjectServer.KEY));
    assertThat(tarn.run("SELECT * FROM sales")).containsExactly("1");
  }

  @ParameterizedTest
  @EnumSource
  void aDataSourceCanHoldTables(ObjectServer server) throws Exception {
    tarn.run(
        "%s CREATE TABLE kept (id int PRIMARY KEY, note varchar(9)) INSERT kept SELECT value, 'old' FROM GENERATE_SERIES(1, 50000)",
        server.dataSource(
            server.newBucket() + "/warehouse", server.port(), ", HOLDS_TABLES = TRUE"));
    tarn.run("UPDATE kept SET note = 'new' WHERE id <= 10");
    tarn.reopen();
    tarn.run("DELETE kept WHERE id > 40000");
    String summary = "SELECT note, COUNT(*) FROM %s GROUP BY note ORDER BY note";
    assertThat(tarn.run(summary, "kept")).containsExactly("new|10", "old|39990");
    // In an open home, a compaction may be writing a file that it has yet to send.
    assertThat(
            tarn.whileClosed(() ->
                Workbench.filesIn(tarn.folder.resolve("tables")).stream()
                    .filter(file -> file.toString().endsWith(".parquet"))
                    .map(file -> file.toFile().length())
                    .toList()))
        .containsOnly(0L);
    assertThat(
            tarn.run(
                summary,
                "OPENROWSET(BULK '"
                    + store().names("").getFirst()
                    + "', DATA_SOURCE = 'store', FORMAT = 'ICEBERG') AS t"))
        .containsExactly("new|10", "old|39990");
    assertThat(tarn.error("DROP EXTERNAL DATA SOURCE store")).contains("holds the table 'kept'");
  }

  @Test
  void onlyTheFilesThatTheHomeWroteAreCollected() throws Exception {
    ObjectServer server = ObjectServer.AZURITE;
    tarn.run(
        "%s CREATE TABLE gone (id int) INSERT gone VALUES (1)",
        server.dataSource(server.newBucket(), server.port(), ", HOLDS_TABLES = TRUE"));
    tarn.run("CREATE TABLE kept (id int) INSERT kept VALUES (2)");
    Storage store = store();
    String gone = store.names("").stream().sorted().findFirst().orElseThrow();
    store.copyIn(Files.createFile(scratch.resolve("other")), gone + "/tarn-data/other");
    tarn.run("DROP TABLE gone");
    tarn.collect();
    assertThat(store.under(gone).names("")).containsExactly("tarn-data");
    assertThat(store.under(gone).names("tarn-data")).containsExactly("other");
    assertThat(tarn.run("SELECT id FROM kept")).containsExactly("2");
  }

  @ParameterizedTest
  @EnumSource
  void textIsReadThroughTheCache(ObjectServer server) throws Exception {
    tarn.run("%s", server.dataSource(server.newBucket(), server.port(), ""));
    store().copyIn(Files.writeString(scratch.resolve("text"), "id,town\n1,Keswick\n"), "raw/a.csv");
    store()
        .copyIn(Files.writeString(scratch.resolve("text"), "id,town\n2,Kendal"), "raw/more/b.csv");
    assertThat(
            tarn.run(
                "SELECT *, f.filename() FROM OPENROWSET(BULK 'raw/**', DATA_SOURCE = 'store', FORMAT = 'CSV', PARSER_VERSION = '2.0', HEADER_ROW = TRUE) AS f ORDER BY id"))
        .containsExactly("1|Keswick|a.csv", "2|Kendal|b.csv");
  }

  /** Neither credential suits S3, so the error names the chosen one before any request is made. */
  @Test
  void theServerCredentialWithTheLongestNameServesAUrl() throws IOException {
    String host = "s3://127.0.0.1:" + ObjectServer.SEAWEEDFS.port();
    tarn.run(
        "CREATE CREDENTIAL [%s] WITH IDENTITY = 'wide' CREATE CREDENTIAL [%<s/b/sales] WITH IDENTITY = 'narrow'",
        host);
    String read = "SELECT * FROM OPENROWSET(BULK '%s/b/%s/*', FORMAT = 'PARQUET') AS f";
    assertThat(tarn.error(read, host, "sales")).contains("'narrow'");
    assertThat(tarn.error(read, host, "sales2")).contains("'wide'");
  }

  private Storage store() {
    return tarn.storage("store");
  }
}
