package io.tarn.pgwire;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The drivers of other languages, whose scripts make their own assertions. */
class DriversTest extends WithServer {
  @ParameterizedTest
  @ValueSource(strings = {"psycopg", "psycopg_with_tsql", "psycopg2", "asyncpg", "sqlalchemy"})
  void python(String driver) {
    clients.python("drivers.py", driver).succeeded();
  }

  @Test
  void nodePostgres() {
    clients.node("node_postgres.js").succeeded();
  }

  /** The expected text is what the same script prints when it is aimed at PostgreSQL 15. */
  @Test
  void everyTypeHasPostgresBytesInBothFormatsAndDirections() throws IOException {
    assertThat(clients.python("wire_forms.py").succeeded().lines())
        .containsExactlyElementsOf(
            Files.readAllLines(Path.of("src/test/resources/clients/wire_forms.expected")));
  }
}
