package io.tarn.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.sqlfile.EngineRun;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What runs on another engine, and what stays in Tarn. */
class OtherEngineTest extends EngineBench {
  @ParameterizedTest
  @ValueSource(strings = {"writes", "transactions", "lake"})
  void runsEveryStatementOf(String name, @TempDir Path scratch) throws IOException {
    EngineRun.Outcome outcome =
        EngineRun.of(engine, Path.of("src/test/resources/engines", name + ".test"), scratch);
    assertThat(outcome.differences()).isEmpty();
    assertThat(outcome.refusals()).isEmpty();
    assertThat(outcome.ran()).isGreaterThan(2);
  }

  @Test
  void largeStatementsGoThereAndTheRestStay() {
    createNumbers(300_000);
    bench.run("CREATE TABLE few (n int) INSERT few VALUES (1), (2) SET ENGINE other");
    assertThat(
            bench.run(
                """
                SELECT SUM(n) FROM numbers
                SELECT n FROM few GROUP BY ROLLUP (n) HAVING n = 2
                DECLARE @i int = 1, @sum int = 0
                WHILE @i <= 30 BEGIN SELECT @sum += m FROM numbers WHERE n = @i SET @i += 1 END
                SELECT @sum
                """))
        .containsExactly("45000150000", "2", "135");
    assertThat(routes("SELECT SUM")).containsExactly("other|it reads 300000 rows");
    assertThat(routes("SELECT n FROM few"))
        .containsExactly("duckdb|it reads 2 rows, fewer than the 100000 from which other is used");
    List<String> lookUps = routes("SELECT @sum +=");
    assertThat(lookUps.getFirst()).startsWith("other|");
    assertThat(lookUps.subList(1, lookUps.size()))
        .isNotEmpty()
        .isSubsetOf("duckdb|it looks rows up one by one", "tarn|its rows are in memory");
  }

  @Test
  void aLargeTransactionIsWrittenThere() {
    createNumbers(300_000);
    assertThat(
            bench.run(
                """
                SET ENGINE other WITH (FALLBACK = OFF)
                BEGIN TRANSACTION
                CREATE TABLE copied AS SELECT n, m FROM numbers
                UPDATE copied SET m = 100 WHERE n > 150000
                SELECT @@ROWCOUNT
                DELETE numbers WHERE m = 3
                SELECT @@ROWCOUNT
                COMMIT
                SELECT COUNT(*), SUM(copied.m) FROM copied JOIN numbers ON copied.n = numbers.n
                """))
        .containsExactly("150000", "30000", "270000|14130000");
    assertThat(
            bench.run(
                "SELECT DISTINCT engine FROM tarn.queries WHERE query_text LIKE '%%copied%%'"))
        .containsExactly("other");
    assertNothingIsLeft();
  }

  @Test
  void aProcedureHasItsOwnEngine() {
    createNumbers(100_000);
    bench.run("CREATE PROCEDURE inner_one AS SELECT MAX(n + m) FROM numbers");
    bench.run("CREATE PROCEDURE outer_one AS EXEC inner_one");
    bench.run("SET ENGINE other FOR PROCEDURE outer_one EXEC outer_one EXEC inner_one");
    assertThat(routes("SELECT MAX"))
        .containsExactly("other|it reads 100000 rows", "duckdb|no other engine is set");
  }

  @Test
  void whatItCannotExpressFallsBackOrIsRefusedByName() {
    createNumbers(3);
    bench.run(
        "CREATE FUNCTION dbo.halved(@n bigint) RETURNS bigint AS BEGIN WHILE @n > 1 SET @n /= 2 RETURN @n END");
    String query = " SELECT COUNT(*) FROM numbers WHERE dbo.halved(n) = 1";
    assertThat(bench.run("SET ENGINE other WITH (MINIMUM_ROWS = 0)" + query)).containsExactly("3");
    assertThat(routes("SELECT COUNT").getFirst())
        .startsWith("duckdb|" + engine.kind().title() + " cannot give an exact answer for ");
    assertThat(bench.error(EVERYTHING + query)).startsWith("! 49006").contains("halved");
    assertNothingIsLeft();
  }

  @Test
  void readsOtherProgramsParquetExactly() throws IOException, SQLException {
    String values =
        "SELECT 7 AS \"Mixed Case\", TIMESTAMP_MS '2020-01-01 01:02:03.456' AS coarse, TIMESTAMP_NS '2020-01-01 01:02:03.999999999' AS fine";
    bench.parquet("named.parquet", values, "");
    bench.parquet(
        "numbered.parquet", values, ", FIELD_IDS {\"Mixed Case\": 9, coarse: 1, fine: 2}");
    bench.parquet("partly.parquet", values, ", FIELD_IDS {coarse: 1}");
    bench.run(EVERYTHING);
    for (String file : List.of("named", "numbered", "partly")) {
      String rows =
          "OPENROWSET(BULK '" + file + ".parquet', DATA_SOURCE = 'lake', FORMAT = 'PARQUET') AS r";
      assertThat(bench.run("SELECT [mixed case], coarse FROM %s WHERE coarse > '2020-01-01'", rows))
          .containsExactly("7|2020-01-01 01:02:03.456");
      assertThat(bench.run("SELECT fine FROM %s", rows))
          .containsExactly("2020-01-01 01:02:03.999999");
    }
  }

  @Test
  void eachSeesTheOthersTables() throws SQLException {
    String schema = uniqueName();
    bench.run("CREATE SCHEMA %s", schema);
    bench.run(
        "CREATE TABLE %1$s.Ours (Id int, Note varchar(9)) INSERT %1$s.Ours VALUES (1, 'tarn')",
        schema);
    assertThat(
            engine.run(
                "INSERT INTO main.%s.ours VALUES (2, 'engine')".formatted(schema),
                "SELECT count(*) FROM main.%s.ours".formatted(schema)))
        .endsWith("2");
    assertThat(bench.run("SELECT * FROM %s.ours ORDER BY id", schema))
        .containsExactly("1|tarn", "2|engine");

    String theirs = "main." + schema + ".theirs";
    engine.run(
        "CREATE TABLE "
            + theirs
            + " AS SELECT 1 AS id, CAST(2.5 AS decimal(5, 2)) AS price, DATE '2024-02-29' AS sold");
    member.claimTablesOf(schema);
    assertThat(bench.run("UPDATE %1$s SET price *= 2 SELECT * FROM %1$s", theirs))
        .containsExactly("1|5.00|2024-02-29");
    assertThat(
            engine.run(
                "ALTER TABLE " + theirs + " ADD COLUMN more bigint", "SELECT price FROM " + theirs))
        .endsWith("5.00");
    assertThat(bench.run("SELECT id, more FROM %s", theirs)).containsExactly("1|NULL");
    engine.run("DROP TABLE " + theirs);
    assertThat(bench.error("SELECT * FROM %s", theirs)).startsWith("! 208");
  }
}
