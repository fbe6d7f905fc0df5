package io.tarn.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.session.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A reader of a folder that is being replaced gets the old files or the new, or else an error. */
class PublishingTest {
  private static final String REPLACE =
      """
      CREATE OR REPLACE EXTERNAL TABLE t WITH (LOCATION = 'out', DATA_SOURCE = lake, FILE_FORMAT = parquet) PARTITION BY (part)
      AS SELECT 1 AS n, value + %s AS part FROM GENERATE_SERIES(1, 3)\
      """;

  @TempDir Path scratch;

  /** The reader's function stops its listing halfway, until the folder has been replaced. */
  @Test
  void aListingThatAWriteOvertakesIsMadeAgain() throws Exception {
    try (Workbench bench = new Workbench(scratch, Map.of());
        Session reader = bench.connect()) {
      bench.run(
          "CREATE EXTERNAL FILE FORMAT parquet WITH (FORMAT_TYPE = PARQUET) CREATE TABLE replaced (n int)");
      bench.run(REPLACE, 0);
      bench.run(
          """
          CREATE FUNCTION waits(@folder varchar(20)) RETURNS int AS BEGIN
            WHILE NOT EXISTS (SELECT * FROM replaced) SET @folder = @folder
            RETURN 1
          END\
          """);
      CompletableFuture<List<String>> read =
          CompletableFuture.supplyAsync(() ->
              bench.attempt(
                  reader,
                  "SELECT COUNT(*) FROM OPENROWSET(BULK 'out/*/*', DATA_SOURCE = 'lake', FORMAT = 'PARQUET') WITH (n int) AS f WHERE dbo.waits(f.filepath(1)) = 1"));
      Thread.sleep(300);
      bench.run(REPLACE, 2);
      bench.run("INSERT replaced VALUES (1)");
      assertThat(read.get()).containsExactly("3");
    }
  }
}
