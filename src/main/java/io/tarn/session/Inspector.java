package io.tarn.session;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.Variables;
import io.tarn.analysis.program.Declarations;
import io.tarn.analysis.program.Programs;
import io.tarn.ir.Dialect;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.lake.LakeEntry;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.session.Activity;
import io.tarn.ir.session.LoggedQuery;
import io.tarn.ir.type.Type;
import io.tarn.runtime.Connection;
import io.tarn.runtime.Rehearsal;
import io.tarn.runtime.lake.Browsing;
import io.tarn.syntax.Parser;
import io.tarn.syntax.script.Batch;
import io.tarn.syntax.script.Script;
import io.tarn.syntax.script.Typing;
import io.tarn.syntax.tree.Statement;
import io.tarn.tables.StatementScope;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a client can find out from its connection without running anything. */
public final class Inspector {
  private static final int MOST_PROBLEMS = 100;

  private final Connection connection;

  /**
   * A mistake in a text.
   *
   * @param isCertain false if what runs before it may yet make it right
   */
  public record Problem(SqlException error, boolean isCertain) {}

  Inspector(Connection connection) {
    this.connection = connection;
  }

  public static List<String> keywords(Dialect dialect) {
    return Typing.keywords(dialect);
  }

  /** The script's mistakes of syntax, and those of meaning up to its first lasting definition. */
  public List<Problem> problems(Source source) {
    Dialect dialect = connection.dialect();
    Script script = Script.of(dialect, source);
    Rehearsal rehearsal = Rehearsal.leavingNoTrace(connection);
    Declarations kept = new Declarations();
    List<Problem> problems = new ArrayList<>();
    while (problems.size() < MOST_PROBLEMS && !connection.isCancelled()) {
      try {
        if (!(script.next().orElse(null) instanceof Batch batch)) {
          break;
        }
        List<Statement> statements = Parser.batch(dialect, batch.source(), Set.of());
        rehearsal.problemsOfBatch(Programs.batch(dialect, statements, kept)).stream()
            .filter(error -> !Checker.isUndecidable(error))
            .forEach(error -> problems.add(new Problem(error.at(batch.source().at(0)), false)));
      } catch (SqlException error) {
        problems.add(new Problem(error.at(source.at(0)), true));
      }
    }
    return problems;
  }

  /** What could replace the last word of the text before the cursor, the likeliest first. */
  public List<Candidate> candidates(String text, int cursor) {
    return new Completions(connection, connection.dialect()).at(text, cursor);
  }

  /** The types as the connection's dialect declares them. */
  public List<String> declarationsOf(List<Type> types) {
    return Context.defer(
            Language.of(connection.dialect()),
            Variables.NONE,
            null,
            context -> types.stream().map(context.rules()::declarationOf).toList())
        .bind(connection.environment())
        .value();
  }

  public String database() {
    return connection.database().name();
  }

  /** The databases that the user may enter. */
  public List<String> databases() {
    return connection.catalog().children(CatalogObject.ROOT, Namespace.DATABASE).stream()
        .filter(database -> connection.rights().holds(Privilege.CONNECT, database))
        .map(CatalogObject::name)
        .toList();
  }

  /** The places from which the user may read the lake. */
  public List<LakeEntry> lakeRoots() {
    return new Browsing(connection).roots();
  }

  /** The path is relative to the data source, or whole if there is none. */
  public List<LakeEntry> lakeFolder(@Nullable String source, String path, int most) {
    try (StatementScope _ = connection.tables().beginStatement()) {
      return new Browsing(connection).entries(source, path, most);
    }
  }

  /** This connection's statements that have run on the engine since a time. */
  public List<LoggedQuery> statementsSince(long millis) {
    return connection.queries().stream()
        .filter(query ->
            query.connection() == connection.connectionId() && query.startMillis() >= millis)
        .toList();
  }

  public boolean maySeeServerState() {
    return connection.rights().holdsOnServer(Privilege.VIEW_SERVER_STATE);
  }

  /** The connections that the user may see. */
  public List<Activity> sessions() {
    return connection.sessions().all(connection.catalog());
  }
}
