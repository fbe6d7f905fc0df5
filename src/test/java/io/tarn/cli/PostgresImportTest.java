package io.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.differential.Postgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Imports from a real PostgreSQL, and asks both sides the same questions. */
class PostgresImportTest {
  @TempDir static Path user;
  private static Postgres source;

  @BeforeAll
  static void start() throws Exception {
    source = new Postgres();
    source.run(Files.readString(Path.of("src/test/resources/import/postgres.sql")));
  }

  @AfterAll
  static void stop() throws Exception {
    source.close();
  }

  private static Invocation take(String home, String... options) throws InterruptedException {
    return Invocation.of(
        user,
        Stream.concat(
                Stream.of("import", "--home", user + "/" + home, source.url()), Stream.of(options))
            .toArray(String[]::new));
  }

  private static Invocation run(String home, String sql) throws InterruptedException {
    return Invocation.of(
        user,
        "run",
        "--home",
        user + "/" + home,
        "--dialect",
        "postgres",
        "--format",
        "csv",
        "-c",
        sql);
  }

  private static String answer(String question) throws SQLException {
    try (var connection = DriverManager.getConnection(source.url());
        ResultSet row = connection.createStatement().executeQuery(question)) {
      row.next();
      return row.getString(1);
    }
  }

  @Test
  void aDatabaseWorksAsItDid() throws Exception {
    String[] schemas = {"--schema", "public", "--schema", "Sales Dept"};
    Invocation done = take("whole", schemas);
    assertThat(done.status()).as(done.err()).isZero();
    assertThat(done.err())
        .contains(
            "Copied rows of public.every_type: 3 rows",
            "Copied rows of public.visit_2024: 5,000 rows");
    assertThat(take("whole", schemas).err()).doesNotContain("Copied").contains("of them earlier");
    List<String> questions =
        List.of(
            "SELECT count(*) FROM audit",
            "INSERT INTO customer (name) VALUES ('new') RETURNING mood || '_' || id",
            "INSERT INTO \"Sales Dept\".\"Order\" (customer_id, amount) VALUES (1, 2.5) RETURNING 'no_' || \"No\" || '_' || gross",
            "SELECT count(*) FROM audit",
            "SELECT string_agg(name || total, ' ' ORDER BY name) FROM best",
            "SELECT sum(total) FROM totals_kept",
            "SELECT product(total)::text FROM totals",
            "SELECT 'spent_' || spent(1) || '_' || nextval('ticket') || '_' || nextval('unused')",
            "SELECT count(*) FROM visit WHERE day >= '2025-01-01'",
            "SELECT 'rows_' || (SELECT count(*) FROM reading) || '_' || (SELECT count(*) FROM ONLY reading)");
    for (String question : questions) {
      assertThat(run("whole", question).out().lines().skip(1))
          .as(question)
          .containsExactly(answer(question));
    }
    assertThat(run("whole", "INSERT INTO customer (name) VALUES ('ANN')").err()).contains("23505");
    assertThat(run("whole", "DELETE FROM customer").err()).contains("23503");
    assertThat(run("whole", "INSERT INTO visit SELECT * FROM visit LIMIT 1").err())
        .contains("23505");
    assertThat(run("whole", "INSERT INTO old_reading VALUES (-1)").err()).contains("23514");
    assertThat(run("whole", "SELECT 101::percent").err()).contains("23514");
  }

  @Test
  void whatFailsIsReportedAndTakenUpAgain() throws Exception {
    source.run(
        """
        CREATE SCHEMA mixed; CREATE TABLE mixed.good (n int); INSERT INTO mixed.good VALUES (1), (2);
        CREATE TABLE mixed.odd (n numeric PRIMARY KEY); INSERT INTO mixed.odd VALUES (1), ('NaN');
        CREATE FUNCTION mixed.twice() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.n := 2 * NEW.n; RETURN NEW; END';
        CREATE TRIGGER twice BEFORE INSERT ON mixed.odd FOR EACH ROW EXECUTE FUNCTION mixed.twice();
        ALTER TABLE mixed.good ENABLE ROW LEVEL SECURITY;
        CREATE TYPE mixed.mood AS ENUM ('calm'); CREATE CAST (mixed.mood AS int) WITH INOUT;
        SELECT lo_create(7000)
        """);
    Invocation first = take("resumed", "--schema", "mixed");
    assertThat(first.status()).isEqualTo(1);
    assertThat(first.err())
        .contains(
            "Copied rows of mixed.good",
            "Not imported: rows of mixed.odd",
            "NaN",
            "trigger twice of mixed.odd: it waits for rows of mixed.odd",
            "Not imported: row security of mixed.good",
            "Not imported: cast from mixed.mood to integer",
            "Not imported: large objects");
    source.run(
        "DELETE FROM mixed.odd WHERE n = 'NaN'; ALTER TABLE mixed.good DISABLE ROW LEVEL SECURITY");
    source.run("DROP CAST (mixed.mood AS int); SELECT lo_unlink(7000)");
    Invocation second = take("resumed", "--schema", "mixed");
    assertThat(second.status()).as(second.err()).isZero();
    assertThat(
            run("resumed", "SELECT (SELECT sum(n) FROM mixed.good), (SELECT sum(n) FROM mixed.odd)")
                .out())
        .endsWith("3,1\n");

    assertThat(take("resumed", "--schema", "mixed", "--verify").status()).isZero();
    source.run("UPDATE mixed.good SET n = 3 WHERE n = 2");
    Invocation compared = take("resumed", "--schema", "mixed", "--verify");
    assertThat(compared.status()).isEqualTo(1);
    assertThat(compared.err()).contains("Different: rows of mixed.good", "1 of 2 tables are equal");
  }

  @Test
  void aMaterializedViewWaitsOnlyForWhatItMayRead() throws Exception {
    source.run(
        """
        CREATE SCHEMA kept; CREATE TABLE kept.good AS SELECT 7 AS n; CREATE VIEW kept.plain AS SELECT n FROM kept.good;
        CREATE TABLE kept.whole (k int, n numeric) PARTITION BY LIST (k); CREATE TABLE kept.odd PARTITION OF kept.whole DEFAULT;
        INSERT INTO kept.whole VALUES (1, 'NaN'); CREATE VIEW kept.over AS SELECT k FROM kept.whole;
        CREATE FUNCTION kept.counted() RETURNS bigint LANGUAGE sql STABLE AS 'SELECT count(*) FROM kept.odd';
        CREATE MATERIALIZED VIEW kept.apart AS SELECT n FROM kept.plain;
        CREATE MATERIALIZED VIEW kept.stacked AS SELECT n FROM kept.apart;
        CREATE MATERIALIZED VIEW kept.by_view AS SELECT k FROM kept.over;
        CREATE MATERIALIZED VIEW kept.by_function AS SELECT kept.counted()
        """);
    assertThat(take("views", "--schema", "kept").err())
        .contains(
            "contents of kept.by_view: it waits for rows of kept.odd",
            "contents of kept.by_function: it waits for rows of kept.odd")
        .doesNotContain("kept.apart", "kept.stacked");
    assertThat(run("views", "SELECT n FROM kept.stacked").out()).isEqualTo("n\n7\n");
  }

  @Test
  void anImportThatIsCutOffGoesOn() throws Exception {
    source.run(
        "CREATE SCHEMA cut; CREATE TABLE cut.a AS SELECT 1 AS n; CREATE TABLE cut.b AS SELECT 2 AS n");
    try (var holder = DriverManager.getConnection(source.url());
        var lock = holder.createStatement()) {
      holder.setAutoCommit(false);
      lock.execute("LOCK cut.b");
      FutureTask<Invocation> first = new FutureTask<>(() -> take("cut", "--schema", "cut"));
      Thread.ofPlatform().start(first);
      while (!first.isDone()) {
        source.run(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event_type = 'Lock'; SELECT pg_sleep(0.05)");
      }
      assertThat(first.get().err())
          .contains("Copied rows of cut.a", "the connection was lost at rows of cut.b");
    }
    assertThat(take("cut", "--schema", "cut").err())
        .contains("Copied rows of cut.b")
        .doesNotContain("cut.a");
    assertThat(take("cut", "--schema", "cut", "--verify").status()).isZero();
  }

  @Test
  void theHomesOwnTablesAreLeftAlone() throws Exception {
    source.run("CREATE SCHEMA clash; CREATE TABLE clash.t AS SELECT 1 AS n");
    run("taken", "CREATE SCHEMA clash; CREATE TABLE clash.t (n int)");
    assertThat(take("taken", "--schema", "clash").err())
        .contains("already exists", "it waits for table clash.t");
    assertThat(take("taken", "--schema", "clash", "--database", "other").status()).isZero();
    assertThat(run("taken", "SELECT count(*) FROM clash.t").out()).endsWith("\n0\n");
    assertThat(take("taken", "--schema", "none").err())
        .contains("does not have all of the schemas");
    assertThat(Invocation.of(user, "import", "jdbc:mysql://127.0.0.1/x").err())
        .contains("jdbc:postgresql:");
  }
}
