package io.tarn.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.NameError;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.SyntaxError;
import io.tarn.ir.result.Output;
import io.tarn.ir.result.Rows;
import io.tarn.ir.type.Type;
import io.tarn.session.Home;
import io.tarn.session.LocalSession;
import io.tarn.session.Session;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A program's output, errors and tables are the same with every fast path on and off. */
class FastPathsAgreeTest {
  private static final long SEED = Long.getLong("seed", 0);
  private static final int CASES = Integer.getInteger("cases", 10);

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "TSQL"})
  void seededPrograms(Dialect dialect, @TempDir Path folder) {
    try (Home home = Home.open(folder, List.of())) {
      for (long seed = SEED; seed < SEED + CASES; seed++) {
        String script = new LoopPrograms(seed, dialect).script();
        List<String> slowly = outcome(home, dialect, script, "off");
        assertThat(outcome(home, dialect, script, "eager"))
            .as("seed %d:%n%s", seed, script)
            .isEqualTo(slowly);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "TSQL", "PLSQL"})
  void seededLoopsOfTransactions(Dialect dialect, @TempDir Path folder) {
    try (Home home = Home.open(folder, List.of())) {
      for (long seed = SEED; seed < SEED + CASES / 2; seed++) {
        String script = new CommitLoops(seed, dialect).script();
        String end = seed % 2 == 0 ? "COMMIT" : "ROLLBACK";
        assertThat(committed(home, dialect, List.of(script, end), "eager"))
            .as("seed %d:%n%s", seed, script)
            .isEqualTo(committed(home, dialect, List.of(script, end), "off"));
      }
    }
  }

  /** Each request's output, and what another connection finds after it. */
  private static List<String> committed(
      Home home, Dialect dialect, List<String> requests, String mode) {
    Recorder recorder = new Recorder(dialect, new ArrayList<>());
    try (LocalSession other = home.connect(Dialect.POSTGRES, Map.of());
        LocalSession program = home.connect(dialect, Map.of())) {
      program.requests().preset("tarn.fast_paths", mode);
      run(other, CommitLoops.TABLES, recorder);
      recorder.lines().clear();
      for (String request : requests) {
        run(program, request, recorder);
        run(other, CommitLoops.CONTENTS, recorder);
      }
    }
    return recorder.lines();
  }

  private static List<String> outcome(Home home, Dialect dialect, String script, String mode) {
    Recorder recorder = new Recorder(dialect, new ArrayList<>());
    try (LocalSession tables = home.connect(Dialect.POSTGRES, Map.of());
        LocalSession program = home.connect(dialect, Map.of())) {
      program.requests().preset("tarn.fast_paths", mode);
      run(tables, LoopPrograms.tables(), recorder);
      recorder.lines().clear();
      run(program, script, recorder);
      run(tables, "SELECT * FROM items ORDER BY id; SELECT * FROM parts ORDER BY 1, 2", recorder);
    }
    return recorder.lines();
  }

  private static void run(Session session, String sql, Output output) {
    session.run(new Source("case", sql), Path.of("."), true, output);
  }

  private record Recorder(Dialect dialect, List<String> lines) implements Output {
    @Override
    public void resultSet(List<Type.Field> columns, Rows rows) {
      while (rows.next()) {
        lines.add(Arrays.toString(rows.row(columns.size())));
      }
    }

    @Override
    public void rowCount(long count) {
      lines.add("count " + count);
    }

    @Override
    public void message(String text) {
      lines.add(text);
    }

    @Override
    public void error(SqlException error) {
      assertThat(error.condition())
          .as(error.getMessage())
          .isNotInstanceOfAny(SyntaxError.class, NameError.class);
      lines.add("error " + error.code(dialect));
    }
  }
}
