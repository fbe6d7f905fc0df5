package io.tarn.cli;

import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** Standard output and error, and a status line that gives way to both. */
final class Screen implements Display {
  private static final String ERASE_LINE = "\r\033[K";

  private final Surroundings surroundings;
  private boolean statusShown;

  Screen(Surroundings surroundings) {
    this.surroundings = surroundings;
  }

  @Override
  public synchronized void print(byte[] bytes) {
    if (surroundings.outIsTerminal()) {
      eraseStatus();
    }
    try {
      surroundings.out().write(bytes);
    } catch (IOException problem) {
      throw new OutputFailure(problem);
    }
  }

  @Override
  public synchronized void say(String line) {
    eraseStatus();
    writeError(line + "\n");
  }

  boolean showsStatus() {
    return surroundings.errIsTerminal();
  }

  synchronized void showStatus(String status) {
    writeError(ERASE_LINE + status);
    statusShown = true;
  }

  synchronized void eraseStatus() {
    if (statusShown) {
      writeError(ERASE_LINE);
      statusShown = false;
    }
  }

  private void writeError(String text) {
    try {
      surroundings.err().write(text.getBytes(StandardCharsets.UTF_8));
    } catch (IOException _) {
      // There is nowhere left to report this, and the script need not stop for it.
    }
  }
}
