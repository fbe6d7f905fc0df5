package io.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a command did, when it was run in this process. */
public record Invocation(int status, String out, String err) {
  /** Runs a command as the user whose home folder is {@code user}. */
  static Invocation of(Path user, String... arguments) throws InterruptedException {
    return withInput(user, "", arguments);
  }

  static Invocation withInput(Path user, String input, String... arguments)
      throws InterruptedException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Invocation done = into(out, user, input, arguments);
    return new Invocation(done.status(), out.toString(StandardCharsets.UTF_8), done.err());
  }

  static Invocation into(OutputStream out, Path user, String input, String... arguments)
      throws InterruptedException {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    ExitStatus status = Main.run(List.of(arguments), surroundings(user, input, out, err));
    return new Invocation(status.code(), "", err.toString(StandardCharsets.UTF_8));
  }

  static Surroundings surroundings(Path user, String input, OutputStream out, OutputStream err) {
    return new Surroundings(
        new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)),
        out,
        err,
        "",
        Map.of("HOME", user.toString(), "TARN_NETWORK", "loopback"));
  }

  /** A command in a process of its own. */
  public static ProcessBuilder process(Stream<String> arguments) {
    Stream<String> java =
        Stream.of(
            System.getProperty("java.home") + "/bin/java",
            "-XX:TieredStopAtLevel=1",
            "-Xmx256m",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName());
    ProcessBuilder builder = new ProcessBuilder(Stream.concat(java, arguments).toList());
    builder.environment().keySet().removeIf(name -> name.startsWith("TARN_"));
    builder.environment().put("TARN_NETWORK", "loopback");
    return builder;
  }

  /** Starts a process, and kills it some time after it has said a line. */
  static void killAfter(Stream<String> arguments, String line, int millis) throws Exception {
    Process process = process(arguments).start();
    try {
      assertThat(process.errorReader().lines().anyMatch(line::equals)).isTrue();
      Thread.sleep(millis);
    } finally {
      process.destroyForcibly().waitFor();
    }
  }
}
