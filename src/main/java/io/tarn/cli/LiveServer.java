package io.tarn.cli;

import com.google.common.hash.Hashing;
import io.tarn.ir.lake.Network;
import io.tarn.server.PrivateFiles;
import io.tarn.session.Home;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * What a server leaves in its home for {@code run} and {@code shell}, in a file that only the
 * home's owner can read.
 *
 * @param port on loopback
 * @param key new at each start; both ends prove that they have it
 * @param mounts with their folders made absolute
 */
record LiveServer(
    long process, int port, String key, String version, Network network, List<String> mounts) {
  private static final String FILE = "attach.properties";

  /** Null if no server is running, or if this user may not know of it. */
  static @Nullable LiveServer of(Path home) {
    Path file = new PrivateFiles(home).path(FILE);
    Properties facts = new Properties();
    try (Reader text = Files.newBufferedReader(file)) {
      facts.load(text);
      LiveServer server =
          new LiveServer(
              Long.parseLong(facts.getProperty("process", "")),
              Integer.parseInt(facts.getProperty("port", "")),
              facts.getProperty("key", ""),
              facts.getProperty("version", ""),
              Network.valueOf(facts.getProperty("network", "")),
              facts.getProperty("mounts", "").lines().toList());
      // A copy of a served home has the file too.
      return facts.getProperty("home", "").equals(home.toRealPath().toString())
              && ProcessHandle.of(server.process).isPresent()
          ? server
          : null;
    } catch (IOException | IllegalArgumentException _) {
      return null;
    }
  }

  void announce(Path home) throws IOException {
    Properties facts = new Properties();
    facts.setProperty("home", home.toRealPath().toString());
    facts.setProperty("process", Long.toString(process));
    facts.setProperty("port", Integer.toString(port));
    facts.setProperty("key", key);
    facts.setProperty("version", version);
    facts.setProperty("network", network.name());
    facts.setProperty("mounts", String.join("\n", mounts));
    StringWriter text = new StringWriter();
    facts.store(text, null);
    new PrivateFiles(home).write(FILE, text.toString());
  }

  static void withdraw(Path home) throws IOException {
    Files.deleteIfExists(new PrivateFiles(home).path(FILE));
  }

  /** Refuses a command that the server would run otherwise than it asks. */
  void requireAgreement(List<String> wantedMounts, Network wantedNetwork) {
    if (!version.equals(Main.version())) {
      throw new WrongCall(
          "this home is served by Tarn " + version + ", and this is Tarn " + Main.version());
    }
    if (network.compareTo(wantedNetwork) > 0) {
      throw new WrongCall(
          "this home's server may contact more of the network than TARN_NETWORK allows here");
    }
    for (String mount : wantedMounts) {
      if (!mounts.contains(Home.absoluteMount(mount))) {
        throw new WrongCall(
            "this home's server does not have the mount '"
                + mount
                + "'; give it to tarn serve, or stop the server");
      }
    }
  }

  /** Each end signs the other's challenge, and its own role. */
  static String sign(String key, String role, String challenge) {
    return Hashing.hmacSha256(key.getBytes(StandardCharsets.UTF_8))
        .hashString(role + challenge, StandardCharsets.UTF_8)
        .toString();
  }

  static boolean isSigned(String signature, String key, String role, String challenge) {
    return MessageDigest.isEqual(
        signature.getBytes(StandardCharsets.UTF_8),
        sign(key, role, challenge).getBytes(StandardCharsets.UTF_8));
  }
}
