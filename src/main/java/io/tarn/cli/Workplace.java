package io.tarn.cli;

import io.tarn.ir.Dialect;
import io.tarn.session.Home;
import io.tarn.session.Session;
import java.util.Map;

/** Where a command's sessions run: in a home that this process owns, or in that home's server. */
interface Workplace extends AutoCloseable {
  Session connect(Dialect dialect, Map<String, String> variables);

  @Override
  default void close() {}

  static Workplace owning(Home home) {
    return new Workplace() {
      @Override
      public Session connect(Dialect dialect, Map<String, String> variables) {
        return home.connect(dialect, variables);
      }

      @Override
      public void close() {
        home.close();
      }
    };
  }
}
