package io.tarn.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.ir.Dialect;
import io.tarn.session.Home;
import io.tarn.session.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Generated arithmetic on numerics gives PostgreSQL's values with PostgreSQL's scales. {@code
 * -Dseed} and {@code -Dcases} run other cases.
 */
final class NumericsAgreeTest {
  private static final int FIRST = Integer.getInteger("seed", 0);
  private static final int CASES = Integer.getInteger("cases", 300);

  @Test
  void inMemoryAndInFiles(@TempDir Path folder) throws IOException, SQLException {
    try (Postgres postgres = new Postgres()) {
      List<String> setUp =
          List.of(RandomNumerics.definition(), new RandomNumerics(new Dice(FIRST)).rows());
      compare(postgres, folder, Stream.concat(setUp.stream(), queries(FIRST)));
      compare(postgres, folder, queries(FIRST + CASES / 2));
    }
  }

  private static Stream<String> queries(int first) {
    return IntStream.range(first, first + CASES / 2)
        .mapToObj(seed -> new RandomNumerics(new Dice(seed)).query());
  }

  private static void compare(Postgres postgres, Path folder, Stream<String> statements) {
    List<String> differences = new ArrayList<>();
    try (Home home = Home.open(folder, List.of());
        Session tarn = home.connect(Dialect.POSTGRES, Map.of())) {
      for (String sql : statements.toList()) {
        Observation expected = Observation.of(postgres.connection(), sql);
        Observation actual = Observation.of(tarn, sql);
        if (!actual.agreesWith(expected, true)) {
          differences.add(
              "%n%s%n  PostgreSQL: %s%n  Tarn:       %s%n".formatted(sql, expected, actual));
        }
      }
    }
    assertThat(differences).isEmpty();
  }
}
