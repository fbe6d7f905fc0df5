package io.tarn.web;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.pgwire.Clients;
import io.tarn.server.Server;
import io.tarn.server.ServerLimits;
import io.tarn.server.TestServer;
import io.tarn.session.Timekeeper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Runs src/test/resources/console/console.test.js, which uses the console in headless Chromium. */
class ConsoleTest {
  private static final Path SCRIPTS = Path.of("src/test/resources/console");

  /** Of each four events, two are purchases, and one of those has a discount and is dear. */
  private static final String EVENTS =
      """
      {"action": "purchase", "day": "2026-05-01", "price": 12.5, "discount": 10, "shop": {"town": "Keswick"}}
      {"action": "purchase", "day": "2026-05-02", "price": 3, "shop": {"town": "Coniston"}}
      {"action": "view", "day": "2026-05-02", "device": "phone"}
      {"action": "view", "day": "2026-05-03", "device": "laptop"}
      """;

  @Test
  void theConsoleWorksInABrowser() throws Exception {
    List<String> log = new CopyOnWriteArrayList<>();
    try (TestServer server = ApiClient.newServer(ServerLimits.DEFAULT, false);
        var _ = new Timekeeper(server.home(), Server.STACK_BYTES, log::add)) {
      Files.writeString(
          Files.createDirectory(server.lake().resolve("events")).resolve("may.jsonl"),
          EVENTS.repeat(20));
      ApiClient api = ApiClient.admin(server.port());
      api.sql(Files.readString(SCRIPTS.resolve("shop.sql"))).rows();
      ProcessBuilder node =
          new ProcessBuilder(
              "node", "--test-reporter=tap", SCRIPTS.resolve("console.test.js").toString());
      node.environment()
          .putAll(
              Map.of(
                  "NODE_PATH",
                  Path.of(".cache/clients/console/node_modules").toAbsolutePath().toString(),
                  "TARN_URL",
                  api.address() + "/",
                  "TARN_PASSWORD",
                  TestServer.PASSWORD));
      assertThat(Clients.run(node, "").succeeded()).contains("# fail 0").doesNotContain("# pass 0");
      assertThat(log).noneMatch(line -> line.contains("fault"));
    }
  }
}
