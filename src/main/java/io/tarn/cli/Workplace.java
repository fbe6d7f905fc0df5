package io.tarn.cli;

import io.tarn.ir.Dialect;
import io.tarn.session.Home;
import io.tarn.session.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Where a command's sessions run: in a home that this process owns, or in that home's server. */
interface Workplace extends AutoCloseable {
  Session connect(Dialect dialect, Map<String, String> variables);

  /** Writes a backup into a folder, and returns what to tell of it. */
  List<String> backUp(Path folder);

  @Override
  default void close() {}

  static Workplace owning(Home home) {
    return new Workplace() {
      @Override
      public Session connect(Dialect dialect, Map<String, String> variables) {
        return home.connect(dialect, variables);
      }

      @Override
      public List<String> backUp(Path folder) {
        return home.backUp(folder);
      }

      @Override
      public void close() {
        home.close();
      }
    };
  }

  static Workplace attachedTo(LiveServer server, Screen screen) {
    return new Workplace() {
      @Override
      public AttachedSession connect(Dialect dialect, Map<String, String> variables) {
        return new AttachedSession(server, screen, dialect, variables);
      }

      @Override
      public List<String> backUp(Path folder) {
        try (AttachedSession session = connect(Dialect.TSQL, Map.of())) {
          return session.backUp(folder);
        }
      }
    };
  }
}
