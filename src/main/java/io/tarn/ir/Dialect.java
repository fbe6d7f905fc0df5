package io.tarn.ir;

import java.util.Locale;
import java.util.Optional;

/** The name of a SQL language. Below analysis it only labels things; it selects no behaviour. */
public enum Dialect {
  TSQL,
  LPSQL,
  POSTGRES,
  PLSQL;

  /** The spelling that users give to {@code --dialect}. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  public static Optional<Dialect> withId(String id) {
    for (Dialect dialect : values()) {
      if (dialect.name().equalsIgnoreCase(id)) {
        return Optional.of(dialect);
      }
    }
    return Optional.empty();
  }
}
