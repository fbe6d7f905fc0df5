package io.tarn.importer;

import com.google.common.collect.Maps;
import com.microsoft.sqlserver.jdbc.ISQLServerConnection;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.HomeError;
import io.tarn.ir.error.SqlException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a SQL Server database through its {@code sys} views; in one snapshot, if the database
 * allows that.
 */
final class SqlServerOrigin implements Origin {
  private static final String OBJECTS =
      """
      SELECT o.object_id, SCHEMA_NAME(o.schema_id) AS schema_name, o.name, RTRIM(o.type) AS type, LOWER(o.type_desc) AS kind,
        o.parent_object_id, m.definition, m.uses_ansi_nulls, m.uses_quoted_identifier, t.is_disabled, y.base_object_name
      FROM sys.objects o
      LEFT JOIN sys.sql_modules m ON m.object_id = o.object_id
      LEFT JOIN sys.triggers t ON t.object_id = o.object_id
      LEFT JOIN sys.synonyms y ON y.object_id = o.object_id
      WHERE o.is_ms_shipped = 0 AND o.type NOT IN ('PK', 'UQ', 'C', 'F', 'TT', 'IT', 'S', 'SO') AND (o.type <> 'D' OR o.parent_object_id = 0)
      ORDER BY o.object_id
      """;
  private static final String SEQUENCES =
      """
      SELECT SCHEMA_NAME(schema_id) AS schema_name, name, TYPE_NAME(system_type_id) AS type_name, precision, scale, is_cycling,
        CAST(start_value AS varchar(40)) AS start, CAST(increment AS varchar(40)) AS step, CAST(minimum_value AS varchar(40)) AS least,
        CAST(maximum_value AS varchar(40)) AS most, CAST(last_used_value AS varchar(40)) AS last
      FROM sys.sequences
      """;

  /** The ids of the fixed roles' schemas start at 16384. */
  private static final String SCHEMAS =
      "SELECT name AS schema_name FROM sys.schemas WHERE schema_id < 16384 AND name NOT IN ('sys', 'INFORMATION_SCHEMA', 'guest', 'tarn_import')";

  /** What changes the answers of a database, and has no part in Tarn. */
  private static final String LEFT_OUT =
      """
      SELECT SCHEMA_NAME(schema_id) AS schema_name, 'system versioning of ' + QUOTENAME(SCHEMA_NAME(schema_id)) + '.' + QUOTENAME(name) AS name
      FROM sys.tables WHERE temporal_type = 2
      UNION ALL
      SELECT SCHEMA_NAME(t.schema_id), 'mask on ' + QUOTENAME(c.name) + ' of ' + QUOTENAME(SCHEMA_NAME(t.schema_id)) + '.' + QUOTENAME(t.name)
      FROM sys.columns c JOIN sys.tables t ON t.object_id = c.object_id WHERE c.is_masked = 1
      UNION ALL
      SELECT NULL, 'database trigger ' + QUOTENAME(name) FROM sys.triggers WHERE parent_class = 0 AND is_ms_shipped = 0
      """;

  private final Connection connection;
  private final String collation;
  private final Consumer<String> report;

  SqlServerOrigin(Connection connection, Consumer<String> report) throws SQLException {
    this.connection = connection;
    this.report = report;
    CatalogRow database =
        CatalogRow.query(
                connection,
                "SELECT snapshot_isolation_state, collation_name FROM sys.databases WHERE name = DB_NAME()")
            .getFirst();
    this.collation = database.text("collation_name");
    if (database.number("snapshot_isolation_state") == 1) {
      connection.setTransactionIsolation(ISQLServerConnection.TRANSACTION_SNAPSHOT);
      connection.setAutoCommit(false);
    } else {
      report.accept(
          "The source does not allow snapshot isolation, so each table is read as it is at that moment.");
    }
  }

  @Override
  public Dialect dialect() {
    return Dialect.TSQL;
  }

  @Override
  public String settings() {
    return "SET NOCOUNT ON";
  }

  /** The database's collation is that of variables and literals, and of new columns. */
  @Override
  public void adapt(Destination destination) {
    if (!collation.matches("\\w+")) {
      throw HomeError.IMPORT_FAILED.error("The source's collation is '" + collation + "'.");
    }
    try {
      destination.run("ALTER DATABASE CURRENT COLLATE " + collation);
    } catch (SqlException refusal) {
      throw HomeError.IMPORT_FAILED
          .error("The source's collation is " + collation + ". " + refusal.getMessage())
          .withHint("A new database, which --database makes, takes any collation that Tarn has.");
    }
  }

  @Override
  public List<Step> steps(List<String> wanted) throws SQLException {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(wanted);
    List<CatalogRow> schemas =
        CatalogRow.query(connection, SCHEMAS).stream()
            .filter(schema -> names.isEmpty() || names.contains(schema.text("schema_name")))
            .toList();
    if (schemas.size() < names.size()) {
      throw HomeError.IMPORT_FAILED.error(
          "The source does not have all of the schemas " + wanted + ".");
    }
    schemas.forEach(schema -> names.add(schema.text("schema_name")));
    Predicate<CatalogRow> isWanted = row -> names.contains(row.text("schema_name"));
    Map<Long, CatalogRow> objects =
        Maps.uniqueIndex(CatalogRow.query(connection, OBJECTS), row -> row.number("object_id"));
    List<CatalogRow> chosen = objects.values().stream().filter(isWanted).toList();
    SqlServerTables tables = new SqlServerTables(connection, objects, collation, report);
    return Stream.of(
            schemas.stream().map(SqlServerOrigin::schema),
            tables.types().stream().filter(isWanted).map(tables::type),
            CatalogRow.query(connection, SEQUENCES).stream()
                .filter(isWanted)
                .flatMap(SqlServerOrigin::sequence),
            chosen.stream().filter(SqlServerOrigin::isTable).flatMap(tables::steps),
            chosen.stream()
                .filter(object -> !isTable(object))
                .map(object -> other(object, objects.get(object.number("parent_object_id")))),
            chosen.stream().flatMap(tables::laterSteps),
            CatalogRow.query(connection, LEFT_OUT).stream()
                .filter(row -> row.has("schema_name") ? isWanted.test(row) : wanted.isEmpty())
                .map(row -> Step.Refuse.ofKind(row.text("name"))))
        .<Step>flatMap(steps -> steps)
        .toList();
  }

  static boolean isTable(CatalogRow object) {
    return object.text("type").equals("U");
  }

  private static Step schema(CatalogRow row) {
    return new Step.Define(
        "schema " + row.quoted("schema_name"),
        List.of(),
        "IF SCHEMA_ID(%s) IS NULL EXEC (%s)"
            .formatted(
                Destination.literal(row.text("schema_name")),
                Destination.literal("CREATE SCHEMA " + row.quoted("schema_name"))));
  }

  /** Taking the last value again leaves a sequence where it stood, also at its end. */
  private static Stream<Step> sequence(CatalogRow row) {
    String name = "sequence " + row.title();
    Step creation =
        new Step.Define(
            name,
            List.of(),
            "CREATE SEQUENCE %s AS %s START WITH %s INCREMENT BY %s MINVALUE %s MAXVALUE %s %s"
                .formatted(
                    row.title(),
                    SqlServerTables.systemType(row),
                    row.text("start"),
                    row.text("step"),
                    row.text("least"),
                    row.text("most"),
                    row.flag("is_cycling") ? "CYCLE" : "NO CYCLE"));
    return !row.has("last")
        ? Stream.of(creation)
        : Stream.of(
            creation,
            new Step.Define(
                "position of " + row.title() + " (" + row.text("last") + ")",
                List.of(name),
                "ALTER SEQUENCE " + row.title() + " RESTART WITH " + row.text("last"),
                "SELECT NEXT VALUE FOR " + row.title()));
  }

  private static Step other(CatalogRow object, @Nullable CatalogRow parent) {
    String name = nameOf(object);
    if (object.has("base_object_name")) {
      return new Step.Define(
          name,
          List.of(),
          "CREATE SYNONYM " + object.title() + " FOR " + object.text("base_object_name"));
    } else if (!object.has("definition")) {
      return new Step.Refuse(name, "It has no SQL text that the login can read.");
    }
    String exists = "OBJECT_ID(" + Destination.literal(object.title()) + ")";
    List<String> requests =
        new ArrayList<>(
            List.of(
                "IF "
                    + exists
                    + " IS NOT NULL THROW 50000, 'The home has an object of this name already.', 1",
                "SET ANSI_NULLS %s SET QUOTED_IDENTIFIER %s"
                    .formatted(
                        object.flag("uses_ansi_nulls") ? "ON" : "OFF",
                        object.flag("uses_quoted_identifier") ? "ON" : "OFF"),
                object.text("definition"),
                "SET ANSI_NULLS ON SET QUOTED_IDENTIFIER ON",
                // sp_rename leaves the old name in the text.
                "IF "
                    + exists
                    + " IS NULL THROW 50000, 'Its text makes an object of another name or schema.', 1"));
    if (parent != null && object.flag("is_disabled")) {
      requests.add("DISABLE TRIGGER " + object.title() + " ON " + parent.title());
    }
    return new Step.Define(
        name, parent == null ? List.of() : SqlServerTables.filled(parent), requests);
  }

  static String nameOf(CatalogRow object) {
    return (isTable(object) ? "table" : object.text("kind").replace("sql_", "").replace('_', ' '))
        + " "
        + object.title();
  }

  /** A failed query leaves SQL Server's connection as it was. */
  @Override
  public void recover() {}
}
