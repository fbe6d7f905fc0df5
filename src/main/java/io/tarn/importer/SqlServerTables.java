package io.tarn.importer;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes the definitions of SQL Server's tables and types, which its catalog has only in pieces.
 */
final class SqlServerTables {
  private static final String COLUMNS =
      """
      SELECT c.object_id, c.name, c.max_length, c.precision, c.scale, c.is_nullable, c.collation_name,
        TYPE_NAME(CASE WHEN t.is_user_defined = 1 AND t.is_assembly_type = 0 THEN c.system_type_id ELSE c.user_type_id END) AS type_name,
        CASE WHEN t.is_user_defined = 1 THEN QUOTENAME(SCHEMA_NAME(t.schema_id)) + '.' + QUOTENAME(t.name) END AS alias,
        CAST(i.seed_value AS varchar(40)) AS seed, CAST(i.increment_value AS varchar(40)) AS step, CAST(i.last_value AS varchar(40)) AS last,
        x.definition AS formula, x.is_persisted, d.name AS default_name, d.definition AS default_value
      FROM sys.columns c JOIN sys.types t ON t.user_type_id = c.user_type_id
      LEFT JOIN sys.identity_columns i ON i.object_id = c.object_id AND i.column_id = c.column_id
      LEFT JOIN sys.computed_columns x ON x.object_id = c.object_id AND x.column_id = c.column_id
      LEFT JOIN sys.default_constraints d ON d.parent_object_id = c.object_id AND d.parent_column_id = c.column_id
      ORDER BY c.object_id, c.column_id
      """;
  private static final String TYPES =
      """
      SELECT SCHEMA_NAME(t.schema_id) AS schema_name, t.name, TYPE_NAME(t.system_type_id) AS type_name, t.max_length, t.precision, t.scale,
        t.is_nullable, t.is_assembly_type, r.type_table_object_id AS object_id
      FROM sys.types t LEFT JOIN sys.table_types r ON r.user_type_id = t.user_type_id WHERE t.is_user_defined = 1 ORDER BY t.user_type_id
      """;

  /** Only clustered and nonclustered row-store indexes can hold a rule. */
  private static final String INDEX_COLUMNS =
      """
      SELECT i.object_id, i.name, i.type_desc, i.is_unique, i.is_primary_key, i.is_unique_constraint, i.ignore_dup_key, i.filter_definition,
        COL_NAME(k.object_id, k.column_id) AS column_name, k.is_descending_key, k.is_included_column
      FROM sys.indexes i JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
      WHERE i.type IN (1, 2) AND i.is_disabled = 0 AND i.is_hypothetical = 0 AND (k.key_ordinal > 0 OR k.is_included_column = 1)
      ORDER BY i.object_id, i.index_id, k.key_ordinal, k.index_column_id
      """;

  private static final String CHECKS =
      "SELECT parent_object_id AS object_id, name, definition, is_disabled, is_not_trusted FROM sys.check_constraints ORDER BY name";
  private static final String REFERENCE_COLUMNS =
      """
      SELECT f.parent_object_id AS object_id, f.name, f.referenced_object_id, f.is_disabled, f.is_not_trusted,
        f.delete_referential_action_desc AS on_delete, f.update_referential_action_desc AS on_update,
        COL_NAME(k.parent_object_id, k.parent_column_id) AS column_name, COL_NAME(k.referenced_object_id, k.referenced_column_id) AS referenced_name
      FROM sys.foreign_keys f JOIN sys.foreign_key_columns k ON k.constraint_object_id = f.object_id
      ORDER BY f.name, k.constraint_column_id
      """;

  private final Connection connection;
  private final Map<Long, CatalogRow> objects;
  private final String databaseCollation;
  private final Consumer<String> report;
  private final ListMultimap<Long, CatalogRow> columns;
  private final ListMultimap<Long, CatalogRow> indexColumns;
  private final ListMultimap<Long, CatalogRow> checks;
  private final ListMultimap<Long, CatalogRow> referenceColumns;

  SqlServerTables(
      Connection connection,
      Map<Long, CatalogRow> objects,
      String databaseCollation,
      Consumer<String> report)
      throws SQLException {
    this.connection = connection;
    this.objects = objects;
    this.databaseCollation = databaseCollation;
    this.report = report;
    this.columns = CatalogRow.byObject(connection, COLUMNS);
    this.indexColumns = CatalogRow.byObject(connection, INDEX_COLUMNS);
    this.checks = CatalogRow.byObject(connection, CHECKS);
    this.referenceColumns = CatalogRow.byObject(connection, REFERENCE_COLUMNS);
  }

  List<CatalogRow> types() throws SQLException {
    return CatalogRow.query(connection, TYPES);
  }

  Step type(CatalogRow type) {
    String name = "type " + type.title();
    if (type.flag("is_assembly_type")) {
      return new Step.Refuse(name, "It is a CLR type.");
    } else if (!type.has("object_id")) {
      return new Step.Define(
          name,
          List.of(),
          "CREATE TYPE " + type.title() + " FROM " + systemType(type) + nullability(type));
    }
    long id = type.number("object_id");
    String elements =
        Stream.of(
                columns.get(id).stream().map(column -> column(column, false)),
                byName(indexColumns.get(id))
                    .filter(index -> index.getFirst().flag("is_unique"))
                    .map(SqlServerTables::key),
                checks.get(id).stream().map(check -> "CHECK " + check.text("definition")))
            .flatMap(each -> each)
            .collect(Collectors.joining(", "));
    return new Step.Define(
        name, List.of(), "CREATE TYPE " + type.title() + " AS TABLE (" + elements + ")");
  }

  /** The steps after which a table or view has its rows. */
  static List<String> filled(CatalogRow object) {
    return List.of(SqlServerOrigin.nameOf(object), "rows of " + object.title());
  }

  /** Makes a table, and fills it. */
  Stream<Step> steps(CatalogRow table) {
    List<CatalogRow> own = columns.get(table.number("object_id"));
    List<String> filled = filled(table);
    Stream<Step> identity =
        own.stream()
            .filter(column -> column.has("last"))
            .map(column ->
                new Step.Define(
                    "position of " + table.title() + " (" + column.text("last") + ")",
                    filled,
                    "DBCC CHECKIDENT (%s, RESEED, %s)"
                        .formatted(Destination.literal(table.title()), column.text("last"))));
    return Stream.concat(
        Stream.of(
            new Step.Define(
                filled.getFirst(),
                List.of(),
                "CREATE TABLE " + table.title() + list(own, column -> column(column, true))),
            new Step.Copy(
                filled.getLast(),
                List.of(filled.getFirst()),
                new SqlServerRows(
                    connection,
                    table.title(),
                    own.stream().filter(column -> !column.has("formula")).toList(),
                    report))),
        identity);
  }

  /** Keys, indexes, checks and foreign keys, which come after the rows. */
  Stream<Step> laterSteps(CatalogRow table) {
    long id = table.number("object_id");
    return Stream.of(
            byName(indexColumns.get(id)).map(index -> index(table, index)),
            checks.get(id).stream()
                .map(check ->
                    constraint(table, check, filled(table), "CHECK " + check.text("definition"))),
            byName(referenceColumns.get(id)).map(key -> foreignKey(table, key)))
        .flatMap(steps -> steps);
  }

  private String column(CatalogRow column, boolean namesDefault) {
    if (column.has("formula")) {
      return column.quoted("name")
          + " AS "
          + column.text("formula")
          + (column.flag("is_persisted")
              ? " PERSISTED" + (column.flag("is_nullable") ? "" : " NOT NULL")
              : "");
    }
    boolean isCollated =
        column.has("collation_name")
            && !column.has("alias")
            && !column.text("collation_name").equalsIgnoreCase(databaseCollation);
    return column.quoted("name")
        + " "
        + (column.has("alias") ? column.text("alias") : systemType(column))
        + (isCollated ? " COLLATE " + column.text("collation_name") : "")
        + (column.has("seed")
            ? " IDENTITY(" + column.text("seed") + ", " + column.text("step") + ")"
            : "")
        + nullability(column)
        + (column.has("default_value")
            ? (namesDefault ? " CONSTRAINT " + column.quoted("default_name") : "")
                + " DEFAULT "
                + column.text("default_value")
            : "");
  }

  private static String nullability(CatalogRow row) {
    return row.flag("is_nullable") ? " NULL" : " NOT NULL";
  }

  static String systemType(CatalogRow row) {
    String name = row.text("type_name");
    long bytes = row.number("max_length");
    return name
        + switch (name) {
          case "char", "varchar", "binary", "varbinary" -> bytes < 0 ? "(max)" : "(" + bytes + ")";
          case "nchar", "nvarchar" -> bytes < 0 ? "(max)" : "(" + bytes / 2 + ")";
          case "decimal", "numeric" ->
              "(" + row.number("precision") + ", " + row.number("scale") + ")";
          case "time", "datetime2", "datetimeoffset" -> "(" + row.number("scale") + ")";
          default -> "";
        };
  }

  private static String key(List<CatalogRow> index) {
    return (index.getFirst().flag("is_primary_key") ? "PRIMARY KEY " : "UNIQUE ")
        + index.getFirst().text("type_desc")
        + keyColumns(index)
        + duplicates(index.getFirst());
  }

  private static String keyColumns(List<CatalogRow> index) {
    return list(
        index.stream().filter(part -> !part.flag("is_included_column")).toList(),
        part -> part.quoted("column_name") + (part.flag("is_descending_key") ? " DESC" : ""));
  }

  private static String duplicates(CatalogRow index) {
    return index.flag("ignore_dup_key") ? " WITH (IGNORE_DUP_KEY = ON)" : "";
  }

  private static Step index(CatalogRow table, List<CatalogRow> parts) {
    CatalogRow index = parts.getFirst();
    if (index.flag("is_primary_key") || index.flag("is_unique_constraint")) {
      return constraint(table, index, filled(table), key(parts));
    }
    List<CatalogRow> included =
        parts.stream().filter(part -> part.flag("is_included_column")).toList();
    return new Step.Define(
        "index " + index.quoted("name") + " of " + table.title(),
        filled(table),
        "CREATE "
            + (index.flag("is_unique") ? "UNIQUE " : "")
            + index.text("type_desc")
            + " INDEX "
            + index.quoted("name")
            + " ON "
            + table.title()
            + keyColumns(parts)
            + (included.isEmpty()
                ? ""
                : " INCLUDE" + list(included, part -> part.quoted("column_name")))
            + (index.has("filter_definition") ? " WHERE " + index.text("filter_definition") : "")
            + duplicates(index));
  }

  private Step foreignKey(CatalogRow table, List<CatalogRow> parts) {
    CatalogRow key = parts.getFirst();
    if (!(objects.get(key.number("referenced_object_id")) instanceof CatalogRow parent)) {
      return new Step.Refuse(
          constraintName(table, key), "The login cannot see the table that it refers to.");
    }
    return constraint(
        table,
        key,
        Stream.concat(filled(table).stream(), filled(parent).stream()).toList(),
        "FOREIGN KEY"
            + list(parts, part -> part.quoted("column_name"))
            + " REFERENCES "
            + parent.title()
            + list(parts, part -> part.quoted("referenced_name"))
            + " ON DELETE "
            + key.text("on_delete").replace('_', ' ')
            + " ON UPDATE "
            + key.text("on_update").replace('_', ' '));
  }

  private static Step constraint(
      CatalogRow table, CatalogRow constraint, List<String> needs, String rule) {
    String alter = "ALTER TABLE " + table.title();
    return new Step.Define(
        constraintName(table, constraint),
        needs,
        alter
            + (constraint.flag("is_not_trusted") || constraint.flag("is_disabled")
                ? " WITH NOCHECK"
                : "")
            + " ADD CONSTRAINT "
            + constraint.quoted("name")
            + " "
            + rule
            + (constraint.flag("is_disabled")
                ? "; " + alter + " NOCHECK CONSTRAINT " + constraint.quoted("name")
                : ""));
  }

  private static String constraintName(CatalogRow table, CatalogRow constraint) {
    return "constraint " + constraint.quoted("name") + " of " + table.title();
  }

  private static Stream<List<CatalogRow>> byName(List<CatalogRow> parts) {
    return Multimaps.asMap(Multimaps.index(parts, part -> part.text("name"))).values().stream();
  }

  private static String list(List<CatalogRow> parts, Function<CatalogRow, String> text) {
    return parts.stream().map(text).collect(Collectors.joining(", ", " (", ")"));
  }
}
