package io.tarn.pgwire;

import io.tarn.server.TestServer;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** Gives the tests of a class one server, with PostgreSQL's door. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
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
