package io.tarn.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.cli.Invocation;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NetworkTest {
  @TempDir Path home;

  @Test
  void aForbiddenEndpointIsBlamedOnTheSetting() throws Exception {
    try (ServerSocket store = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      String sql =
          """
          CREATE EXTERNAL DATA SOURCE store WITH (LOCATION = 's3://127.0.0.1:%d/bucket')
          GO
          SELECT * FROM OPENROWSET(BULK 'a.parquet', DATA_SOURCE = 'store', FORMAT = 'PARQUET') AS a
          """
              .formatted(store.getLocalPort());
      ProcessBuilder command =
          Invocation.process(Stream.of("run", "--home", home.toString(), "-c", sql));
      command.environment().put("TARN_NETWORK", "none");
      Process run = command.redirectErrorStream(true).start();
      assertThat(new String(run.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
          .contains("15883", "TARN_NETWORK=none forbids contact with 127.0.0.1", "--mount");
      assertThat(run.waitFor()).isEqualTo(1);
    }
  }
}
