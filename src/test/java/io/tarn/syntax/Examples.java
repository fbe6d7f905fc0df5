package io.tarn.syntax;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.SqlException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The files of examples: each is SQL, then a line with {@code -->} and its tree or its error. */
final class Examples {
  record Example(Dialect dialect, String sql, String expected) {
    @Override
    public String toString() {
      return sql;
    }
  }

  private Examples() {}

  static List<Example> all() {
    return Stream.of(
            "tsql-queries",
            "tsql-statements",
            "tsql-definitions",
            "tsql-errors",
            "lpsql-queries",
            "lpsql-statements",
            "lpsql-errors",
            "postgres-queries",
            "postgres-errors")
        .flatMap(file -> read(file).stream())
        .toList();
  }

  private static List<Example> read(String file) {
    Dialect dialect = Dialect.withId(file.substring(0, file.indexOf('-'))).orElseThrow();
    List<Example> examples = new ArrayList<>();
    StringBuilder sql = new StringBuilder();
    try (InputStream in =
        Files.newInputStream(Path.of("src/test/resources/syntax", file + ".txt"))) {
      for (String line : new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().toList()) {
        if (line.startsWith("--> ")) {
          examples.add(new Example(dialect, sql.toString().strip(), line.substring(4)));
          sql.setLength(0);
        } else {
          sql.append(line).append('\n');
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return examples;
  }

  static String outcome(Dialect dialect, String sql) {
    try {
      return Shapes.batch(dialect, sql).replace("\n", "\\n").replace("\t", "\\t");
    } catch (SqlException e) {
      String place = e.position().line() + ":" + e.position().column();
      return "error "
          + e.code(dialect)
          + " at "
          + place
          + " "
          + e.text(dialect)
          + (e.hint() == null ? "" : " " + e.hint());
    }
  }
}
