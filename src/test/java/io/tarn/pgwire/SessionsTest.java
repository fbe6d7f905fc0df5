package io.tarn.pgwire;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Logins as they are used, and sessions as others see and end them. */
class SessionsTest extends WithServer {
  private String logIn(String login, String password) {
    Clients.Run run =
        clients.psql(
            "SELECT current_setting('session_authorization')",
            "-At",
            "user=" + login + " password=" + password);
    return run.status() == 0
        ? run.out().strip()
        : run.err().contains("password authentication failed") ? "refused" : run.err();
  }

  private void run(String sql) {
    clients.psql(sql, "-v", "ON_ERROR_STOP=1").succeeded();
  }

  @Test
  void aLoginLetsInWhileItIsEnabledAndHasAPassword() {
    run("CREATE USER ann PASSWORD 'ﬁrst'; CREATE ROLE staff PASSWORD 'x'; CREATE USER bob");
    // SASLprep makes two letters of the ligature.
    assertThat(List.of(logIn("ann", "first"), logIn("staff", "x"), logIn("bob", "x")))
        .containsExactly("ann", "refused", "refused");

    run("ALTER LOGIN ann WITH PASSWORD = 'second' OLD_PASSWORD = 'first'; ALTER ROLE staff LOGIN");
    assertThat(List.of(logIn("ann", "first"), logIn("ann", "second"), logIn("staff", "x")))
        .containsExactly("refused", "ann", "staff");

    run("ALTER LOGIN ann DISABLE; DROP ROLE staff; BEGIN; ALTER USER bob PASSWORD 'x'; ROLLBACK");
    assertThat(List.of(logIn("ann", "second"), logIn("staff", "x"), logIn("bob", "x")))
        .containsOnly("refused");
  }

  @Test
  void aClientCanHashThePasswordItself() {
    run("CREATE USER dee");
    clients.python("drivers.py", "hashed_password").succeeded();

    assertThat(logIn("dee", "mine")).isEqualTo("dee");
  }

  @Test
  void aPasswordShowsNowhere() throws IOException {
    assertThat(
            clients.psql("DO $$BEGIN EXECUTE 'CREATE USER admin PASSWORD ''hush'''; END$$").err())
        .contains("already exists")
        .doesNotContain("hush");
    try (RawClient client = loggedIn()) {
      for (String literal : List.of("'hush'", "$$hush$$", "E'\\'hush'", "$a$ $$hush$a$")) {
        client.query("CREATE USER cy PASSWORD " + literal + " oops");
        assertThat(clients.psql("SELECT query_text FROM tarn.sessions").succeeded())
            .contains("CREATE USER cy")
            .doesNotContain("hush");
        assertThat(clients.psql("CREATE USER cy PASSWORD " + literal + " oops").err())
            .contains("syntax")
            .doesNotContain("hush");
      }
    }
  }

  @Test
  void aSessionIsListedAndCanBeCancelledAndEnded() throws IOException {
    try (RawClient worker = loggedIn();
        RawClient operator = loggedIn()) {
      long id = worker.key() >> 32;
      assertThat(worker.query("SELECT pg_backend_pid()")).contains("D:" + id);
      worker.query("SET application_name = loader; SET dialect = tsql");
      worker.send('Q', "PRINT 1 WAITFOR DELAY '01:00'");
      worker.read();

      assertThat(
              clients
                  .psql(
                      "SELECT login_name, door, client_address, database_name, dialect, state, query_text FROM tarn.sessions WHERE application = 'loader'",
                      "-At")
                  .succeeded())
          .isEqualTo("admin|postgres|127.0.0.1|main|tsql|active|PRINT 1 WAITFOR DELAY '01:00'\n");
      assertThat(operator.query("SELECT pg_cancel_backend(" + id + ")")).contains("D:t");
      assertThat(worker.untilReady()).isEqualTo("E:57014, Z:I");
      assertThat(operator.query("KILL " + id)).isEqualTo("C:KILL, Z:I");
      assertThat(worker.untilReady()).isEqualTo("E:57P01, end");
      assertThat(operator.query("SELECT pg_terminate_backend(" + id + ")"))
          .contains("N:01000", "D:f");
    }
  }

  @Test
  void aQueryCanEndTheSessionsThatItFinds() throws IOException {
    try (RawClient first = loggedIn();
        RawClient second = loggedIn()) {
      first.query("SET application_name = doomed");
      second.query("SET application_name = spared");
      run(
          "SELECT pg_terminate_backend(connection_id::int) FROM tarn.sessions WHERE application = 'doomed'");

      assertThat(first.untilReady()).isEqualTo("E:57P01, end");
      assertThat(second.query("SELECT 1")).contains("D:1");
    }
  }
}
