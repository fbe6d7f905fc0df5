package io.tarn.cli;

import io.tarn.ir.lake.Network;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;

/**
 * What a command has of its process.
 *
 * @param terminals the numbers of the standard streams that are terminals, such as {@code "02"}
 */
record Surroundings(
    InputStream in,
    OutputStream out,
    OutputStream err,
    String terminals,
    Map<String, String> environment) {
  static Surroundings ofProcess() {
    // System.out would hide a failed write.
    return new Surroundings(
        System.in,
        new FileOutputStream(FileDescriptor.out),
        new FileOutputStream(FileDescriptor.err),
        System.getProperty("tarn.terminals", ""),
        System.getenv());
  }

  boolean inIsTerminal() {
    return terminals.contains("0");
  }

  boolean outIsTerminal() {
    return terminals.contains("1");
  }

  boolean errIsTerminal() {
    return terminals.contains("2");
  }

  /** A folder under {@code ~/.tarn}. */
  Path userFolder(String name) {
    return Path.of(
        environment.getOrDefault("HOME", System.getProperty("user.home")), ".tarn", name);
  }

  Path defaultHome() {
    String chosen = environment.getOrDefault("TARN_HOME", "");
    return chosen.isEmpty() ? userFolder("home") : Path.of(chosen);
  }

  Network network() {
    return Network.chosenIn(environment)
        .orElseThrow(() -> new WrongCall("TARN_NETWORK is any, loopback or none."));
  }
}
