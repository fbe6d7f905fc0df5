package io.tarn.bench;

import io.tarn.differential.Postgres;
import io.tarn.ir.Dialect;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The workloads in PL/SQL on {@code ./tarn serve}, against their PL/pgSQL on PostgreSQL 18. */
final class PlsqlBenchmark implements Benchmark {
  private static final double TARGET = 2;
  private static final List<String> FILES = List.of("core", "warehouse");
  private static final Pattern FUNCTION = Pattern.compile("SELECT (\\w+\\([^()]*\\))");

  @Override
  public List<Figure> measure(Data data, Path scratch) throws Exception {
    Path home = scratch.resolve("home");
    try (EmbeddedTarn scripts = new EmbeddedTarn(data, home, Dialect.POSTGRES)) {
      for (String file : FILES) {
        scripts.run(setUp(file));
      }
    }
    List<Figure> figures = new ArrayList<>();
    try (Postgres postgres = ProcedureBenchmark.startPostgres();
        ServedTarn tarn = new ServedTarn(home);
        JdbcClient theirs = JdbcClient.toPostgres(postgres.environment(), "disable");
        JdbcClient tables = JdbcClient.toPostgres(tarn.environment(), "disable");
        JdbcClient calls =
            JdbcClient.toPostgres(tarn.environment(), "disable&preferQueryMode=simple")) {
      calls.run("SET dialect = 'plsql'");
      List<Workloads.Entrant> entrants =
          List.of(
              new Workloads.Entrant(
                  tables::rows, sql -> plain(calls.rows(sql)), PlsqlBenchmark::spelled),
              new Workloads.Entrant(theirs::rows, sql -> plain(theirs.rows(sql)), sql -> sql));
      System.err.println("  PL/SQL on Tarn, then PL/pgSQL on PostgreSQL");
      for (String file : FILES) {
        Workloads workloads = Workloads.parse(Workloads.text(file + ".sql"));
        theirs.rows(workloads.setUp());
        theirs.rows("VACUUM");
        for (Workloads.Workload workload : workloads.all()) {
          List<Double> times = Workloads.race(workload, entrants, false);
          figures.add(
              Figure.atLeast(
                  workload.name() + ", faster than PostgreSQL",
                  times.getLast() / times.getFirst(),
                  "times",
                  TARGET));
        }
      }
    }
    return figures;
  }

  static String setUp(String file) throws IOException {
    return "CREATE SCHEMA IF NOT EXISTS source; SET search_path = source;\n"
        + Workloads.parse(Workloads.text(file + ".sql")).setUp()
        + "RESET search_path; SET dialect = plsql;\n"
        + Workloads.text(file + "-plsql.sql")
        + "SET dialect = postgres;\nANALYZE;";
  }

  static String spelled(String sql) {
    Matcher function = FUNCTION.matcher(sql);
    if (function.matches()) {
      // In Oracle a query may not call a function that writes.
      return """
      DECLARE answer NUMBER := %s; result SYS_REFCURSOR;
      BEGIN COMMIT; OPEN result FOR SELECT answer FROM dual; DBMS_SQL.RETURN_RESULT(result); END;\
      """
          .formatted(function.group(1));
    }
    return sql.startsWith("CALL ")
        ? "BEGIN " + sql.substring("CALL ".length()) + "; COMMIT; END;"
        : sql.replace("level", "height");
  }

  /** A NUMBER shows no zeros at the end of its fraction. */
  private static List<List<String>> plain(List<List<String>> rows) {
    return rows.stream()
        .map(row ->
            row.stream()
                .map(value -> new BigDecimal(value).stripTrailingZeros().toPlainString())
                .toList())
        .toList();
  }
}
