package io.tarn.importer;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.HomeError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.WireError;
import io.tarn.ir.result.Errors;
import io.tarn.ir.result.Rows;
import io.tarn.ir.type.Type;
import io.tarn.session.Home;
import io.tarn.session.LocalSession;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes a source's steps, as far as each can be taken. Those that are done are noted in the table
 * {@code tarn_import.steps}, so a second run goes on where the first stopped.
 */
public final class Import {
  private static final String NOTES =
      """
      CREATE SCHEMA IF NOT EXISTS tarn_import;
      CREATE TABLE IF NOT EXISTS tarn_import.steps (source text, step text, row_count bigint, checksum text, done timestamp DEFAULT (now() AT TIME ZONE 'UTC'))
      """;
  private static final int SECONDS_TO_ANSWER = 10;

  /**
   * What to import, and where to.
   *
   * @param password null if the URL has it, or none is needed
   * @param schemas empty for all
   * @param onlyVerifies whether the rows on both sides are compared, and nothing is changed
   */
  public record Order(
      String url,
      @Nullable String password,
      String database,
      List<String> schemas,
      boolean onlyVerifies) {}

  private final Connection source;
  private final Origin origin;
  private final Destination destination;
  private final String sourceName;
  private final Consumer<String> report;
  private final Map<String, Step> pending = new LinkedHashMap<>();
  private final Map<String, String> problems = new HashMap<>();

  private Import(
      Connection source,
      Origin origin,
      Destination destination,
      String sourceName,
      Consumer<String> report) {
    this.source = source;
    this.origin = origin;
    this.destination = destination;
    this.sourceName = sourceName;
    this.report = report;
  }

  /** Returns whether nothing is left to do. It throws if the source cannot be read at all. */
  public static boolean run(Home home, Order order, Consumer<String> report) throws SQLException {
    boolean isPostgres = order.url().startsWith("jdbc:postgresql:");
    if (!isPostgres && !order.url().startsWith("jdbc:sqlserver:")) {
      throw GeneralError.UNSUPPORTED.error(
          "importing from other URLs than jdbc:postgresql: and jdbc:sqlserver:");
    }
    Properties login = new Properties();
    if (order.password() != null) {
      login.setProperty("password", order.password());
    }
    try (Connection source = DriverManager.getConnection(order.url(), login)) {
      Origin origin = isPostgres ? new PostgresOrigin(source) : new SqlServerOrigin(source, report);
      List<Step> steps = origin.steps(order.schemas());
      if (!order.onlyVerifies()) {
        prepare(home, origin, order.database());
      }
      try (LocalSession session = enter(home, origin.dialect(), order.database())) {
        // The URL's options may hold a password.
        String name =
            Splitter.on(CharMatcher.anyOf("?;")).splitToList(order.url()).getFirst()
                + " "
                + source.getCatalog();
        Import work = new Import(source, origin, new Destination(session), name, report);
        work.destination.run(origin.settings());
        return order.onlyVerifies() ? work.verify(steps) : work.take(steps);
      }
    }
  }

  private static void prepare(Home home, Origin origin, String database) {
    try (LocalSession session = home.connect(Dialect.POSTGRES, Map.of())) {
      if (!session.startIn(database)) {
        new Destination(session).run("CREATE DATABASE \"" + database.replace("\"", "\"\"") + "\"");
      }
    }
    try (LocalSession session = enter(home, origin.dialect(), database)) {
      origin.adapt(new Destination(session));
    }
    try (LocalSession session = enter(home, Dialect.POSTGRES, database)) {
      new Destination(session).run(NOTES);
    }
  }

  private static LocalSession enter(Home home, Dialect dialect, String database) {
    LocalSession session = home.connect(dialect, Map.of());
    if (!session.startIn(database)) {
      session.close();
      throw WireError.NO_DATABASE_TO_OPEN.error(database);
    }
    return session;
  }

  /**
   * A definition may use one that comes later, so those that fail are tried again for as long as
   * others succeed.
   */
  private boolean take(List<Step> steps) throws SQLException {
    steps.forEach(step -> pending.put(step.name(), step));
    destination.run(
        "SELECT step FROM tarn_import.steps WHERE source = " + Destination.literal(sourceName),
        new Errors() {
          @Override
          protected void row(List<Type.Field> columns, Rows rows) {
            pending.remove(String.valueOf(rows.get(0)));
          }
        });
    int doneEarlier = steps.size() - pending.size();
    for (int before = -1; before != pending.size(); ) {
      before = pending.size();
      for (Step step : List.copyOf(pending.values())) {
        if (awaited(step).isEmpty()
            && (step instanceof Step.Define || !problems.containsKey(step.name()))) {
          attempt(step.name(), () -> perform(step));
        }
      }
    }
    pending.forEach((name, step) ->
        report.accept(
            "Not imported: "
                + name
                + ": "
                + awaited(step)
                    .map(other -> "it waits for " + other + ".")
                    .orElseGet(() -> problems.get(name))));
    report.accept(
        "%d of %d steps are done%s.%s"
            .formatted(
                steps.size() - pending.size(),
                steps.size(),
                doneEarlier == 0 ? "" : ", " + doneEarlier + " of them earlier",
                pending.isEmpty() ? "" : " The same command tries the others again."));
    return pending.isEmpty();
  }

  private Optional<String> awaited(Step step) {
    return step.needs().stream().filter(pending::containsKey).findFirst();
  }

  private void attempt(String name, Runnable work) throws SQLException {
    try {
      work.run();
      pending.remove(name);
    } catch (SqlException error) {
      problems.put(name, error.text(origin.dialect()));
      if (!source.isValid(SECONDS_TO_ANSWER)) {
        throw new SQLException(
            "the connection was lost at "
                + name
                + ". What is done is kept; run the same command to go on.",
            error);
      }
      origin.recover();
    }
  }

  private void perform(Step step) {
    switch (step) {
      case Step.Refuse refusal -> throw HomeError.IMPORT_FAILED.error(refusal.reason());
      case Step.Define define ->
          destination.atomically(() -> {
            define.requests().forEach(destination::run);
            note(step, "NULL, NULL");
          });
      case Step.Copy copy -> {
        List<Digest> copied = new ArrayList<>();
        destination.atomically(() -> {
          copied.add(reconcile(copy.rows(), destination));
          note(
              step,
              copied.getFirst().rows() + ", " + Destination.literal(copied.getFirst().checksum()));
        });
        report.accept("Copied " + step.name() + ": " + copied.getFirst() + ".");
      }
    }
  }

  private void note(Step step, String digest) {
    destination.run(
        "INSERT INTO tarn_import.steps (source, step, row_count, checksum) VALUES (%s, %s, %s)"
            .formatted(Destination.literal(sourceName), Destination.literal(step.name()), digest));
  }

  /**
   * Reads a table from the source, into the home if that is given, and then from the home. Both
   * must agree.
   */
  private Digest reconcile(TableRows rows, @Nullable Destination into) {
    try {
      Digest sent = rows.read(into);
      long counted = rows.count();
      Digest kept = rows.readBack(destination);
      if (!sent.matches(kept)) {
        throw HomeError.IMPORT_FAILED.error(
            "The source has " + sent + ", and the home " + kept + ".");
      } else if (counted != sent.rows()) {
        throw HomeError.IMPORT_FAILED.error(
            "The source counts "
                + counted
                + " rows, but sent "
                + sent.rows()
                + ": the table was changed meanwhile.");
      }
      return sent;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  static SqlException failure(SQLException cause) {
    return HomeError.IMPORT_FAILED.error("The source says: " + cause.getMessage());
  }

  private boolean verify(List<Step> steps) throws SQLException {
    int tables = 0;
    for (Step step : steps) {
      if (step instanceof Step.Copy copy) {
        tables++;
        attempt(
            step.name(),
            () ->
                report.accept("Equal: " + step.name() + ": " + reconcile(copy.rows(), null) + "."));
        if (problems.get(step.name()) instanceof String problem) {
          report.accept("Different: " + step.name() + ": " + problem);
        }
      }
    }
    report.accept("%d of %d tables are equal.".formatted(tables - problems.size(), tables));
    return problems.isEmpty();
  }
}
