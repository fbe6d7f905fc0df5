package io.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.result.Errors;
import io.tarn.server.TestServer;
import io.tarn.session.LocalSession;
import io.tarn.tds.TdsDoor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Imports through SQL Server's driver and catalog views, from another home's TDS door. */
class SqlServerImportTest {
  @TempDir Path user;

  private Invocation run(String sql) throws InterruptedException {
    return Invocation.of(user, "run", "--format", "csv", "-c", sql);
  }

  @Test
  void aDatabaseWorksAsItDid() throws Exception {
    Path script = Path.of("src/test/resources/import/tsql.sql");
    try (TestServer source = new TestServer(new TdsDoor());
        LocalSession session = source.home().connect(Dialect.TSQL, Map.of())) {
      Errors errors = new Errors();
      session.run(new Source("setup", Files.readString(script)), user, false, errors);
      assertThat(errors.first()).isEmpty();
      String url = urlOf(source);
      Invocation done = Invocation.of(user, "import", url);
      assertThat(done.status()).as(done.err()).isZero();
      assertThat(done.err())
          .contains(
              "Copied rows of [dbo].[every_type]: 3 rows",
              "Copied rows of [dbo].[many]: 3,000 rows")
          .doesNotContain(TestServer.PASSWORD);
      assertThat(Invocation.of(user, "import", "--verify", url).status()).isZero();
      assertThat(Invocation.of(user, "import", url).err()).doesNotContain("Copied");
    }
    String questions = Files.readString(script.resolveSibling("tsql-questions.sql"));
    Invocation imported =
        Invocation.of(user, "run", "--continue", "--format", "csv", "-c", questions);
    String direct = user + "/direct";
    Invocation.of(user, "run", "--home", direct, script.toString());
    assertThat(imported)
        .isEqualTo(
            Invocation.of(
                user, "run", "--home", direct, "--continue", "--format", "csv", "-c", questions));
    assertThat(imported.err()).contains("error 2601", "error 547").doesNotContain("error 208");
    assertThat(run("SELECT source FROM tarn_import.steps").out())
        .contains("jdbc:sqlserver:")
        .doesNotContain(TestServer.PASSWORD);
  }

  @Test
  void variablesCompareByTheSourcesCollation() throws Exception {
    try (TestServer source = new TestServer(new TdsDoor())) {
      source.run("ALTER DATABASE CURRENT COLLATE Latin1_General_CS_AS");
      source.run(
          "CREATE TABLE t (exact varchar(1), loose varchar(1) COLLATE SQL_Latin1_General_CP1_CI_AS) INSERT t VALUES ('a', 'a')");
      run("CREATE TABLE mine (n int)");
      Invocation refused = Invocation.of(user, "import", urlOf(source));
      assertThat(refused.status()).isEqualTo(2);
      assertThat(refused.err()).contains("Latin1_General_CS_AS", "--database");
      assertThat(Invocation.of(user, "import", "--database", "shop", urlOf(source)).status())
          .isZero();
    }
    assertThat(
            run("USE shop DECLARE @v varchar(1) = 'a' SELECT IIF(@v = 'A', 1, 0) v, IIF(exact = 'A', 1, 0) e, IIF(loose = 'A', 1, 0) l FROM t")
                .out())
        .isEqualTo("v,e,l\n0,0,1\n");
  }

  private static String urlOf(TestServer source) {
    return "jdbc:sqlserver://%s:%d;user=admin;password=%s;trustServerCertificate=true"
        .formatted(TestServer.HOST, source.port(), TestServer.PASSWORD);
  }
}
