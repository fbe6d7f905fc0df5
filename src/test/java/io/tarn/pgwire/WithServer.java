package io.tarn.pgwire;

import io.tarn.server.TestServer;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/** Gives the tests of a class one server, with PostgreSQL's door. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class WithServer {
  TestServer server;
  Clients clients;

  @BeforeAll
  void start() throws IOException {
    server = new TestServer(new PostgresDoor());
    clients = Clients.of(server);
  }

  @AfterAll
  void stop() throws IOException {
    server.close();
  }

  RawClient loggedIn() throws IOException {
    return RawClient.loggedIn(server.port());
  }
}
