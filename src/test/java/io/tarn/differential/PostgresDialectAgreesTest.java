package io.tarn.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.ir.Dialect;
import io.tarn.ir.session.FastPaths;
import io.tarn.session.Home;
import io.tarn.session.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Generated statements and programs in PostgreSQL's dialect give the same names, types, values,
 * notices and SQLSTATEs in Tarn as in PostgreSQL. {@code -Dseed} and {@code -Dcases} run other
 * cases.
 */
final class PostgresDialectAgreesTest {
  private static final int FIRST = Integer.getInteger("seed", 0);
  private static final int CASES = Integer.getInteger("cases", 500);

  private static Postgres postgres;
  static List<String> calls;
  private static Home home;
  private static Session tarn;

  @BeforeAll
  static void load(@TempDir Path folder) throws IOException, SQLException {
    postgres = new Postgres();
    Observation.of(postgres.connection(), "SET TIME ZONE 'UTC'");
    calls = CatalogCalls.of(postgres.connection());
    home = Home.open(folder, List.of());
    tarn = home.connect(Dialect.POSTGRES, Map.of());
    for (String sql : TypedCases.setUp()) {
      assertThat(Observation.of(postgres.connection(), sql)).hasToString("[] []");
      assertThat(Observation.of(tarn, sql)).as(sql).hasToString("[] []");
    }
  }

  @AfterAll
  static void stop() throws IOException, SQLException {
    try (Postgres _ = postgres;
        Home _ = home) {
      tarn.close();
    }
  }

  @ParameterizedTest
  @EnumSource
  void agrees(TypedCases kind) {
    int count = CASES * kind.tenths / 10;
    Map<Boolean, List<String>> byRefusal =
        IntStream.range(FIRST, FIRST + count)
            .mapToObj(seed -> difference(kind, seed, postgres.connection(), tarn))
            .flatMap(Optional::stream)
            .collect(
                Collectors.partitioningBy(
                    difference -> difference.contains("! 0A000 Tarn does not support")));
    List<String> refused = byRefusal.get(true);
    List<String> wrong = byRefusal.get(false);
    System.out.printf(
        "%s: of %d cases, %d are refused by name and %d differ%n",
        kind, count, refused.size(), wrong.size());
    assertThat(wrong).isEmpty();
    assertThat(refused).hasSizeLessThanOrEqualTo(1 + count / 100);
  }

  /**
   * Runs a case in a transaction that is rolled back. The seed chooses whether the engine does all
   * the work, or the JVM as much as it can, which for a query is most when it is repeated.
   */
  static Optional<String> difference(
      TypedCases kind, int seed, Connection oracle, Session session) {
    FastPaths paths = new Dice(~seed).pick(List.of(FastPaths.values()));
    assertThat(
            Observation.of(
                    session,
                    "SET tarn.fast_paths = '" + paths.name().toLowerCase(Locale.ROOT) + "'")
                .state())
        .isEmpty();
    List<String> statements = new ArrayList<>(kind.make(new Dice(seed), calls));
    if (paths == FastPaths.EAGER && statements.size() == 1) {
      statements.addAll(Collections.nCopies(2, statements.getFirst()));
    }
    String found = null;
    for (String sql :
        Stream.of(List.of("BEGIN"), statements, List.of("ROLLBACK"))
            .flatMap(List::stream)
            .toList()) {
      Observation expected = Observation.of(oracle, sql);
      Observation actual = Observation.of(session, sql);
      if (found == null
          && !actual.agreesWith(expected, sql.startsWith("SELECT") || sql.startsWith("WITH"))) {
        found =
            "%n%s %d: %s%n  PostgreSQL: %.400s%n  Tarn:       %.400s%n"
                .formatted(
                    kind,
                    seed,
                    String.join("; ", new LinkedHashSet<>(statements)),
                    expected,
                    actual);
      }
    }
    return Optional.ofNullable(found);
  }
}
