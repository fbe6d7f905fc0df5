package io.tarn.reliability;

import com.code_intelligence.jazzer.api.BugDetectors;
import io.tarn.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;

/**
 * What Jazzer calls for {@code ./dev fuzz}. The property {@code target} names a {@link FuzzTarget}.
 */
public final class Fuzzing {
  private static FuzzTarget target;

  private Fuzzing() {}

  /** Writes the target's seeds to the folder {@code corpus}, before Jazzer reads it. */
  public static void fuzzerInitialize() throws IOException {
    target = FuzzTarget.named(System.getProperty("target"));
    // Jazzer reports any other connection that the process tries to make.
    var _ =
        BugDetectors.allowNetworkConnections((host, port) ->
            List.of("localhost", TestServer.HOST).contains(host)
                && target.port().equals(OptionalInt.of(port)));
    List<byte[]> seeds = target.seeds();
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(Path.of(System.getProperty("corpus"), "seed-" + i), seeds.get(i));
    }
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    target.accept(input);
  }

  public static void fuzzerTearDown() throws IOException {
    target.close();
  }
}
