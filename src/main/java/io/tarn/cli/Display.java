package io.tarn.cli;

import java.nio.charset.StandardCharsets;

/** Where a {@link Printer}'s text goes. */
interface Display {
  /** Writes to standard output at once, so callers gather their text into large pieces. */
  void print(byte[] bytes);

  default void print(CharSequence text) {
    print(text.toString().getBytes(StandardCharsets.UTF_8));
  }

  /** Writes a line to standard error. */
  void say(String line);
}
