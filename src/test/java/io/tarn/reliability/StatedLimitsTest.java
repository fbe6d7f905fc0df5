package io.tarn.reliability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.server.ServerLimits;
import io.tarn.server.TestServer;
import io.tarn.syntax.Parser;
import io.tarn.web.ApiClient;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The limits of docs/reliability.md hold in every dialect, and the session goes on after each
 * refusal.
 */
class StatedLimitsTest {
  private static TestServer server;
  private static ApiClient api;

  @BeforeAll
  static void start() throws IOException {
    server = ApiClient.newServer(ServerLimits.DEFAULT, false);
    api = ApiClient.admin(server.port());
    api.sql("CREATE TABLE one (n int); INSERT one VALUES (1)").rows();
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
  }

  private static void assertRefused(Dialect dialect, String sql, String limit) {
    assertThat(api.sql(sql, "dialect", dialect.id()).at("/error/message"))
        .as(dialect + " " + sql.substring(0, 40))
        .contains(limit);
  }

  @ParameterizedTest
  @EnumSource(Dialect.class)
  void nestingIsLimited(Dialect dialect) {
    for (String form :
        List.of(
            "(|1|)", "abs(|1|)", "CAST(|1| AS int)", "CASE WHEN 1 = 1 THEN |1| END", "- |0 + 1|")) {
      String[] parts = form.split("\\|", -1);
      IntFunction<String> nested =
          levels ->
              "SELECT "
                  + parts[0].repeat(levels)
                  + parts[1]
                  + parts[2].repeat(levels)
                  + " FROM one";
      assertThat(api.sql(nested.apply(100), "dialect", dialect.id()).rows())
          .as(form)
          .isEqualTo("[[1]]");
      assertRefused(dialect, nested.apply(20_000), "500 levels");
    }
    assertRefused(
        dialect,
        "SELECT * FROM (".repeat(20_000) + "SELECT 1 FROM one" + ") t".repeat(20_000),
        "500 levels");
    assertRefused(
        dialect, "SELECT 1" + " + 1".repeat(20_001) + " FROM one", "operands in one chain");
    String blocks = "BEGIN ".repeat(20_000) + "RETURN;" + " END;".repeat(20_000);
    assertRefused(
        dialect, dialect == Dialect.POSTGRES ? "DO $$ " + blocks + " $$" : blocks, "500 levels");
  }

  @ParameterizedTest
  @EnumSource(Dialect.class)
  void aBatchsSizeIsLimited(Dialect dialect) {
    Source huge = new Source("huge", "x".repeat(Parser.MOST_CHARACTERS + 1));
    assertThatThrownBy(() -> Parser.batch(dialect, huge, Set.of()))
        .hasMessageContaining("the characters of one batch");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tsql     | CREATE PROCEDURE a AS EXEC a                                                  | EXEC a        | 217
          lpsql    | CREATE PROCEDURE b() BEGIN CALL b(); END;                                     | CALL b()      | 54001
          postgres | CREATE PROCEDURE c() LANGUAGE plpgsql AS $$ BEGIN CALL c(); END $$            | CALL c()      | 54001
          postgres | CREATE FUNCTION d() RETURNS int LANGUAGE plpgsql AS $$ BEGIN RETURN d(); END $$ | SELECT d()  | 54001
          postgres | CREATE PROCEDURE e() LANGUAGE plpgsql AS $$ BEGIN EXECUTE 'CALL e()'; END $$  | CALL e()      | 54001
          plsql    | CREATE PROCEDURE f IS BEGIN f; END;                                           | BEGIN f; END; | ORA-00036
          """)
  void recursionIsLimited(String dialect, String definition, String call, String code) {
    api.sql(definition, "dialect", dialect).rows();
    assertThat(api.sql(call, "dialect", dialect).refusal()).isEqualTo("400 " + code);
  }
}
