package io.tarn.reliability;

import io.tarn.pgwire.PostgresTarget;
import io.tarn.tds.TdsTarget;
import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;

/** Something that takes any bytes. It throws if they lead to anything but a result or a refusal. */
public interface FuzzTarget extends AutoCloseable {
  /** Inputs that reach deep, for a fuzzer to start from. */
  List<byte[]> seeds() throws IOException;

  void accept(byte[] input) throws IOException;

  /** That of its server on loopback, if it has one. */
  default OptionalInt port() {
    return OptionalInt.empty();
  }

  @Override
  default void close() throws IOException {}

  static FuzzTarget named(String name) throws IOException {
    return switch (name) {
      case "parsers" -> new ParserTarget();
      case "postgres" -> new PostgresTarget();
      case "tds" -> new TdsTarget();
      default -> throw new IllegalArgumentException("The targets are parsers, postgres and tds.");
    };
  }
}
