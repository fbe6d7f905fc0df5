package io.tarn.sqlfile;

import io.tarn.engine.RealEngine;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.result.Output;
import io.tarn.ir.result.Rows;
import io.tarn.ir.type.Type;
import io.tarn.session.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs one SQL file with every set-based statement on another engine, and no fallback. What follows
 * a refused statement may depend on it, so the file then starts over on DuckDB, runs that one step
 * with fallback, and goes on without.
 */
public final class EngineRun {
  /** Part of the text of every refusal. */
  private static final String REFUSAL = " cannot give an exact answer for ";

  /** What became of a file's set-based statements. */
  public record Outcome(int ran, List<String> refusals, List<String> differences) {}

  private record Logged(long id, String engine, String reason, String text) {
    boolean isRefused() {
      return reason.contains(REFUSAL);
    }

    boolean ranThere() {
      return engine.equals("other") && !isRefused();
    }
  }

  private final RealEngine engine;
  private final Path file;
  private final List<Step> steps;
  private final List<String> refusals = new ArrayList<>();
  private final List<String> differences = new ArrayList<>();
  private int ran;
  private long lastLogged;

  private EngineRun(RealEngine engine, Path file) throws IOException {
    this.engine = engine;
    this.file = file;
    this.steps =
        Step.parse(Files.readAllLines(file)).stream()
            .takeWhile(step ->
                !(step instanceof Step.Directive directive
                    && directive.name().equals(SqlFile.DUCKDB_ONLY)))
            .toList();
  }

  public static Outcome of(RealEngine engine, Path file, Path scratch) throws IOException {
    EngineRun run = new EngineRun(engine, file);
    for (int refused = -1; refused < run.steps.size(); ) {
      refused = run.after(refused, scratch.resolve("from" + refused));
    }
    return new Outcome(run.ran, run.refusals, run.differences);
  }

  /**
   * Takes the step that was refused last, or -1, and returns the next that is, or else the number
   * of steps.
   */
  private int after(int refused, Path scratch) throws IOException {
    try (RealEngine.Membership member = engine.admit(scratch.resolve("home"));
        SqlFile running = new SqlFile(file, scratch, RealEngine.ENVIRONMENT)) {
      administer(running, engine.definition());
      for (int i = 0; i < steps.size(); i++) {
        if (i == refused || i == refused + 1) {
          administer(
              running,
              "SET ENGINE other FOR SERVER WITH (MINIMUM_ROWS = 0, FALLBACK = "
                  + (i == refused ? "ON)" : "OFF)"));
        }
        if (i < refused) {
          var _ = running.take(steps.get(i));
        } else if (!take(running, steps.get(i), i == refused)) {
          return i;
        }
      }
      member
          .scratchTables()
          .forEach(table -> differences.add(file + ": the scratch table " + table + " was left"));
      return steps.size();
    }
  }

  /** Returns false if the step must be taken again, with fallback. */
  private boolean take(SqlFile running, Step step, boolean fallsBack) throws IOException {
    String place = file + ":" + step.line() + ": ";
    if (!(step instanceof Step.Request request)) {
      running.take(step).ifPresent(difference -> differences.add(place + difference));
      return true;
    }
    Transcript transcript = running.transcribe(request);
    List<Logged> logged = newlyLogged(running);
    if (!fallsBack && logged.stream().anyMatch(Logged::isRefused)) {
      return false;
    }
    // A statement counts once, however often a loop repeats it.
    ran += (int) logged.stream().filter(Logged::ranThere).map(Logged::text).distinct().count();
    logged.stream()
        .filter(Logged::isRefused)
        .collect(Collectors.toMap(Logged::text, Logged::reason, (first, _) -> first))
        .values()
        .forEach(reason -> refusals.add(reason.split(REFUSAL, 2)[1]));
    long unordered =
        logged.stream()
            .filter(each ->
                each.ranThere() && !each.text().toLowerCase(Locale.ROOT).contains("order by"))
            .count();
    if (!differOnlyInOrder(transcript.expected(), transcript.actual(), unordered)
        && !differOnlyInOrder(
            transcript.expected(), transcript.actualWithoutUnfinished(), unordered)) {
      Difference.between(transcript.expected(), transcript.actual())
          .ifPresent(difference ->
              differences.add(place + request.sql().lines().findFirst().orElse("") + difference));
    }
    return true;
  }

  /**
   * A statement with no ORDER BY may give its rows in any order, where DuckDB happens to keep them
   * in theirs.
   */
  private static boolean differOnlyInOrder(
      List<String> expected, List<String> actual, long mostResults) {
    if (expected.size() != actual.size()) {
      return false;
    }
    int reordered = 0;
    for (int start = 0, end; start < expected.size(); start = end) {
      end = start + 1;
      while (end < expected.size()
          && Transcript.isRow(expected.get(start))
          && Transcript.isRow(expected.get(end))) {
        end++;
      }
      List<String> wanted = expected.subList(start, end);
      List<String> given = actual.subList(start, end);
      if (!wanted.stream().sorted().toList().equals(given.stream().sorted().toList())) {
        return false;
      }
      reordered += wanted.equals(given) ? 0 : 1;
    }
    return reordered <= mostResults;
  }

  private List<Logged> newlyLogged(SqlFile running) {
    List<Logged> logged =
        administer(running, "SELECT query_id, engine, reason, query_text FROM tarn.queries")
            .stream()
            .map(row ->
                new Logged(
                    (Long) Objects.requireNonNull(row[0]),
                    String.valueOf(row[1]),
                    String.valueOf(row[2]),
                    String.valueOf(row[3])))
            .filter(each -> each.id() > lastLogged)
            .toList();
    logged.forEach(each -> lastLogged = Math.max(lastLogged, each.id()));
    return logged;
  }

  private static List<@Nullable Object[]> administer(SqlFile running, String sql) {
    List<@Nullable Object[]> found = new ArrayList<>();
    try (Session session = running.home().connect(Dialect.TSQL, Map.of())) {
      session.run(
          new Source("administrator", sql),
          Path.of("."),
          false,
          new Output() {
            @Override
            public void resultSet(List<Type.Field> columns, Rows rows) {
              while (rows.next()) {
                found.add(rows.row(columns.size()));
              }
            }

            @Override
            public void rowCount(long count) {}

            @Override
            public void message(String text) {}

            @Override
            public void error(SqlException error) {
              throw new AssertionError(sql, error);
            }
          });
    }
    return found;
  }
}
