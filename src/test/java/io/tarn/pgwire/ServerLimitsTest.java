package io.tarn.pgwire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.server.ServerLimits;
import io.tarn.server.TestServer;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ServerLimitsTest {
  private static final Duration SOON = Duration.ofMillis(300);
  private static final Duration NEVER = Duration.ZERO;
  private static final String LOCK = "BEGIN; UPDATE guarded SET n = n + 1";

  private static TestServer serverWith(
      Duration login, Duration statement, Duration send, Duration idle) throws IOException {
    return new TestServer(
        new PostgresDoor(),
        new ServerLimits(2, 1000, login, statement, send, idle, Duration.ZERO),
        false);
  }

  @Test
  void connectionsAndMessagesAreLimited() throws IOException {
    try (TestServer server = serverWith(NEVER, NEVER, NEVER, NEVER);
        RawClient first = RawClient.loggedIn(server.port());
        RawClient second = RawClient.loggedIn(server.port())) {
      assertThatThrownBy(() -> Clients.of(server).jdbc())
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("53300"));
      assertThat(first.query("SELECT 1" + " ".repeat(1000))).isEqualTo("E:54000, end");
      assertThat(second.query("SELECT 1")).contains("D:1");
      assertThat(Clients.of(server).psql("SELECT 2", "-At").succeeded()).isEqualTo("2\n");
    }
  }

  @Test
  void aSilentNewcomerIsSentAway() throws IOException {
    try (TestServer server = serverWith(SOON, NEVER, NEVER, NEVER);
        RawClient client = new RawClient(server.port())) {
      assertThat(client.untilReady()).isEqualTo("E:57014, end");
    }
  }

  @Test
  void aLongStatementIsCancelled() throws IOException {
    try (TestServer server = serverWith(NEVER, SOON, NEVER, NEVER)) {
      Clients.Run run =
          Clients.of(server).psql("", "-c", "WHILE 1 = 1 CONTINUE", "options=--dialect=tsql");
      assertThat(run.err()).contains("canceling statement due to statement timeout");
    }
  }

  @Test
  void tlsCanBeRequired() throws IOException {
    try (TestServer server = new TestServer(new PostgresDoor(), ServerLimits.DEFAULT, true)) {
      assertThat(Clients.of(server).psql("", "sslmode=disable").err())
          .contains("only encrypted connections");
      assertThat(Clients.of(server).psql("SELECT 1", "-At").succeeded()).isEqualTo("1\n");
    }
  }

  /** Has one client take a lock and then misbehave, and expects another to get the lock. */
  private static void expectLockFreed(TestServer server, Misdeed misdeed) throws IOException {
    try (server;
        RawClient holder = RawClient.loggedIn(server.port());
        RawClient waiter = RawClient.loggedIn(server.port())) {
      holder.query("CREATE TABLE guarded AS SELECT 1 AS n");
      assertThat(holder.query(LOCK)).endsWith("Z:T");
      misdeed.commit(holder);
      assertThat(waiter.query("UPDATE guarded SET n = n * 10 RETURNING n")).contains("D:10");
    }
  }

  private interface Misdeed {
    void commit(RawClient client) throws IOException;
  }

  @Test
  void aClientThatStopsReadingLosesItsLocks() throws IOException {
    expectLockFreed(
        serverWith(NEVER, NEVER, SOON, NEVER),
        client ->
            client.send(
                'Q',
                "SELECT repeat('x', 1000) FROM generate_series(1, 100000) a, generate_series(1, 100000) b"));
  }

  @Test
  void aClientThatVanishesDuringARequestLosesItsLocks() throws IOException {
    expectLockFreed(
        serverWith(NEVER, NEVER, NEVER, NEVER),
        client -> {
          client.query("SET dialect = tsql");
          client.send('Q', "WAITFOR DELAY '01:00'");
          client.close();
        });
  }

  @Test
  void aClientThatIdlesInATransactionLosesItsLocks() throws IOException {
    expectLockFreed(
        serverWith(NEVER, NEVER, NEVER, SOON),
        client -> assertThat(client.untilReady()).isEqualTo("E:25P03, end"));
  }

  @Test
  void aClientThatFallsSilentInACopyLosesItsLocks() throws IOException {
    expectLockFreed(
        serverWith(NEVER, NEVER, NEVER, SOON),
        client -> assertThat(client.query("COPY guarded FROM STDIN")).endsWith("E:25P03, end"));
  }

  @Test
  void aStopTellsEveryClient() throws IOException {
    try (TestServer server = serverWith(NEVER, NEVER, NEVER, NEVER);
        RawClient idle = RawClient.loggedIn(server.port());
        RawClient busy = RawClient.loggedIn(server.port())) {
      busy.query("SET dialect = tsql");
      busy.send('Q', "PRINT 'begun' WAITFOR DELAY '01:00'");
      busy.read();
      server.stop();

      assertThat(idle.untilReady()).isEqualTo("E:57P01, end");
      assertThat(busy.untilReady()).isEqualTo("E:57P01, end");
    }
  }
}
