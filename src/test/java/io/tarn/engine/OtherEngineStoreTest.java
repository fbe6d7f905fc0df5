package io.tarn.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.storage.ObjectServer;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An engine reads a real S3 server by itself, and Tarn fetches only footers. */
class OtherEngineStoreTest extends EngineBench {
  private static final String TOTALS = "SELECT COUNT(*), SUM(n), MAX(note) FROM %s";
  private static final String MUCH = "1200000|720000600000|999999";

  private String bucket;

  @BeforeEach
  void fillTheStore() throws IOException {
    ObjectServer server = ObjectServer.SEAWEEDFS;
    bucket = server.newBucket();
    bench.run("%s", server.dataSource(bucket + "/lake", server.port(), ", HOLDS_TABLES = TRUE"));
    bench.run(
        """
        CREATE TABLE kept AS SELECT CAST(value AS bigint) AS n, CAST(value AS varchar(9)) AS note
        FROM GENERATE_SERIES(1, 1200000)
        """);
    bench.run(
        """
        CREATE EXTERNAL TABLE exported WITH (LOCATION = 'year=2024/a b', DATA_SOURCE = store, FILE_FORMAT = parquet)
        AS SELECT * FROM kept
        """);
    bench.emptyCache();
  }

  private void allow(String prefixes) {
    bench.run(
        "%s, READS = '%s'); %s",
        engine.definition().replace("CREATE", "ALTER").replace(");", ""), prefixes, EVERYTHING);
  }

  @Test
  void tablesAndFilesAreReadWhereTheyLie() throws IOException {
    allow("s3://other, " + bucket + "/lake/");
    assertThat(bench.run(TOTALS, "kept")).containsExactly(MUCH);
    assertThat(bench.run(TOTALS, "exported")).containsExactly(MUCH);
    assertThat(
            bench.run(
                """
                BEGIN TRANSACTION
                DELETE kept WHERE n > 3 AND n IN (SELECT n FROM exported WHERE n %% 2 = 0)
                INSERT kept SELECT -n, 'new' FROM exported WHERE n = 5
                SELECT @@ROWCOUNT, COUNT(*), MIN(n), MAX(note) FROM kept
                ROLLBACK
                """))
        .containsExactly("1|600002|-5|new");
    assertThat(bench.cachedBytes()).isLessThan(200_000);
    assertNothingIsLeft();
  }

  @Test
  void whatItMayNotReadComesThroughTarn() throws IOException {
    allow(bucket + "/la");
    assertThat(bench.run(TOTALS, "kept")).containsExactly(MUCH);
    assertThat(bench.cachedBytes()).isGreaterThan(1_000_000);
    assertThat(bench.error(TOTALS, "exported")).contains("49006", "object store", "READS");
  }
}
