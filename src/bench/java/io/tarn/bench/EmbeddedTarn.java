package io.tarn.bench;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.lake.Network;
import io.tarn.ir.result.Output;
import io.tarn.ir.result.Rows;
import io.tarn.ir.type.Type;
import io.tarn.session.Home;
import io.tarn.session.Session;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A connection in this process, on which the benchmarks' data is mounted. */
final class EmbeddedTarn implements AutoCloseable {
  private final Path folder;
  private final Home home;
  private final Session session;

  EmbeddedTarn(Data data, Path folder) {
    this(data, folder, Dialect.TSQL);
  }

  EmbeddedTarn(Data data, Path folder, Dialect dialect) {
    this(data, folder, dialect, Map.of());
  }

  EmbeddedTarn(Data data, Path folder, Dialect dialect, Map<String, String> environment) {
    this.folder = folder;
    home = Home.open(folder, List.of(data.mount()), Network.LOOPBACK, environment, () -> {});
    session = home.connect(dialect, Map.of());
  }

  /** Runs a script, and gives the rows of all its results. */
  List<List<String>> run(String sql) {
    return collect(sql).found();
  }

  /** Runs a script, and gives each of its messages as a row. */
  List<List<String>> messages(String sql) {
    return collect(sql).messages();
  }

  List<String> completions(String text) {
    return session.completions(text, text.length());
  }

  private RowCollector collect(String sql) {
    RowCollector collector = new RowCollector(new ArrayList<>(), new ArrayList<>());
    session.run(new Source("benchmark", sql), folder, false, collector);
    return collector;
  }

  @Override
  public void close() {
    try (home) {
      session.close();
    }
  }

  private record RowCollector(List<List<String>> found, List<List<String>> messages)
      implements Output {
    @Override
    public void resultSet(List<Type.Field> columns, Rows rows) {
      while (rows.next()) {
        found.add(Arrays.stream(rows.row(columns.size())).map(String::valueOf).toList());
      }
    }

    @Override
    public void rowCount(long count) {}

    @Override
    public void message(String text) {
      messages.add(List.of(text));
    }

    @Override
    public void error(SqlException error) {
      throw new AssertionError(error.position() + ": " + error.getMessage());
    }
  }
}
