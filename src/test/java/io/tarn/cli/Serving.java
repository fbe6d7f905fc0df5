package io.tarn.cli;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * {@code serve} in a process of its own. The benchmarks use it too, so it needs no test library.
 *
 * @param ports by the names that the doors have in the log
 * @param greeting what the server said until it was ready
 */
public record Serving(Process process, Map<String, Integer> ports, List<String> greeting) {
  /** The arguments that open every door on a free port of loopback. */
  public static Stream<String> arguments(Path home, String... options) {
    return Stream.of(
            Stream.of("serve", "--home", home.toString()),
            Stream.of("--pg-port", "0", "--tds-port", "0", "--http-port", "0"),
            Stream.of(options))
        .flatMap(words -> words);
  }

  /** Returns once the server is ready, and passes on each line that it logs from then on. */
  public static Serving start(ProcessBuilder command, Consumer<String> log) throws IOException {
    Process process = command.start();
    BufferedReader said = process.errorReader();
    Map<String, Integer> ports = new HashMap<>();
    List<String> greeting = new ArrayList<>();
    for (String line = said.readLine(); line != null; line = said.readLine()) {
      greeting.add(line);
      if (line.contains(" listens on ")) {
        ports.put(
            line.substring(0, line.indexOf(' ')),
            Integer.valueOf(line.substring(line.lastIndexOf(':') + 1)));
      } else if (line.contains("is serving")) {
        Thread.startVirtualThread(() -> said.lines().forEach(log));
        return new Serving(process, ports, greeting);
      }
    }
    throw new IOException("the server did not start: " + greeting);
  }

  /** Sends SIGTERM, and gives the exit status. */
  public int stop() {
    process.toHandle().destroy();
    return process.onExit().join().exitValue();
  }
}
