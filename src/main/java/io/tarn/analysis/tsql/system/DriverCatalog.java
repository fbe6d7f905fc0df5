package io.tarn.analysis.tsql.system;

import io.tarn.ir.program.Command;
import io.tarn.ir.type.Type;
import java.util.Comparator;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The procedures that tell drivers of databases, tables, columns and types. */
final class DriverCatalog {
  static final Type REMARKS = Type.Text.varchar(254);

  /** The columns on CLR types and XML schemas, which the newer procedures have. */
  static final String EXTENSIONS =
      "SS_UDT_CATALOG_NAME SS_UDT_SCHEMA_NAME SS_UDT_ASSEMBLY_TYPE_NAME SS_XML_SCHEMACOLLECTION_CATALOG_NAME"
          + " SS_XML_SCHEMACOLLECTION_SCHEMA_NAME SS_XML_SCHEMACOLLECTION_NAME";

  private DriverCatalog() {}

  static Command databases(ProcedureCall call) {
    return call.result(
        SystemView.of(inventory ->
                inventory.all().map(Inventory::name).sorted(String.CASE_INSENSITIVE_ORDER))
            .name("DATABASE_NAME", name -> name)
            .absent("DATABASE_SIZE", Type.Int.INT32)
            .absent("REMARKS", REMARKS));
  }

  /** A row of sp_tables. */
  private record Listed(
      @Nullable String database,
      @Nullable String schema,
      @Nullable String name,
      @Nullable String kind) {}

  static Command tables(ProcedureCall call) {
    return call.result(
        SystemView.of(inventory -> listed(call, inventory))
            .name("TABLE_QUALIFIER", Listed::database)
            .name("TABLE_OWNER", Listed::schema)
            .name("TABLE_NAME", Listed::name)
            .varchar("TABLE_TYPE", 32, Listed::kind)
            .absent("REMARKS", REMARKS));
  }

  /** In ODBC, a percent sign among empty names asks for a list of databases, schemas or kinds. */
  private static Stream<Listed> listed(ProcedureCall call, Inventory inventory) {
    String asked =
        Stream.of("table_qualifier", "table_owner", "table_name")
            .map(name ->
                Objects.toString(call.text(name), name.equals("table_qualifier") ? "" : "null"))
            .collect(Collectors.joining("."));
    String kinds = call.word("table_type");
    if (asked.equals("%..")) {
      return inventory.all().map(database -> new Listed(database.name(), null, null, null));
    }
    if (asked.equals(".%.")) {
      return inventory.schemaNames().values().stream()
          .sorted(String.CASE_INSENSITIVE_ORDER)
          .map(schema -> new Listed(null, schema, null, null));
    }
    if (asked.equals("..") && kinds.equals("%")) {
      return Stream.of("SYSTEM TABLE", "TABLE", "VIEW")
          .map(kind -> new Listed(null, null, null, kind));
    }
    return relations(call, "table", call.takesPatterns())
        .map(o ->
            new Listed(
                o.database(), o.schema(), o.name(), o.kind() == ObjectKind.VIEW ? "VIEW" : "TABLE"))
        .filter(row ->
            kinds.isEmpty() || kinds.toUpperCase(Locale.ROOT).contains("'" + row.kind() + "'"))
        .sorted(Comparator.comparing(row -> Objects.requireNonNull(row.kind())));
  }

  static Command columns(ProcedureCall call) {
    Function<SystemColumn, OdbcType> type = c -> OdbcType.of(call, c.type());
    Predicate<String> wanted = call.matcher("column_name", call.takesPatterns());
    SystemView<SystemColumn> view =
        named(
                SystemView.of(_ ->
                    relations(call, "table", call.takesPatterns())
                        .flatMap(SystemObject::columns)
                        .filter(c -> wanted.test(c.name()))),
                "",
                SystemColumn::object)
            .name("COLUMN_NAME", SystemColumn::name);
    OdbcType.sized(view, type, c -> c.type().name() + (c.isIdentity() ? " identity" : ""))
        .small("RADIX", c -> type.apply(c).radix())
        .small("NULLABLE", c -> c.column().nullable())
        .absent("REMARKS", REMARKS)
        .column(
            "COLUMN_DEF",
            SystemView.LONG_TEXT,
            c -> c.fallback().map(SystemObject::definition).orElse(null));
    OdbcType.classified(view, type)
        .integer("CHAR_OCTET_LENGTH", c -> type.apply(c).octets())
        .integer("ORDINAL_POSITION", SystemColumn::position)
        .varchar("IS_NULLABLE", 254, c -> c.column().nullable() ? "YES" : "NO");
    if (call.isNewer()) {
      view.small("SS_IS_SPARSE SS_IS_COLUMN_SET", _ -> 0)
          .small("SS_IS_COMPUTED", SystemColumn::isComputed)
          .small("SS_IS_IDENTITY", SystemColumn::isIdentity)
          .absent(EXTENSIONS, SystemView.NAME);
    }
    return call.result(view.absent("SS_DATA_TYPE", Type.Int.UINT8));
  }

  /** What .NET's GetSchema reads. */
  static Command managedColumns(ProcedureCall call) {
    Predicate<String> schema = call.matcher("owner", false);
    Predicate<String> table = call.matcher("table", false);
    Predicate<String> column = call.matcher("column", false);
    call.requireOwnDatabase("catalog");
    return call.result(
        InformationSchema.columns(inventory ->
                inventory
                    .objects(ObjectKind.USER_TABLE, ObjectKind.VIEW)
                    .filter(o -> schema.test(o.schema()) && table.test(o.name())))
            .keeping(c -> column.test(c.name()))
            .off("IS_SPARSE IS_COLUMN_SET IS_FILESTREAM"));
  }

  /** What a bulk load reads of its target. */
  static Command collations(ProcedureCall call) {
    String name = call.required("object");
    return call.result(
        SystemView.of(inventory -> inventory.object(name).stream().flatMap(SystemObject::columns))
            .integer("colid", SystemColumn::position)
            .name("name", SystemColumn::name)
            .absent("tds_collation", new Type.Binary(5, true))
            .name("collation", c -> c.type().collation()));
  }

  /** Of the types that share a code, drivers take the first as the closest. */
  static Command types(ProcedureCall call) {
    long wanted = call.text("data_type") == null ? 0 : call.number("data_type");
    SystemView<OdbcType> view =
        SystemView.of(inventory ->
                TypeFacts.all(inventory)
                    .filter(facts ->
                        facts.userId() < TypeFacts.SYSNAME && facts.base() != BaseType.TIMESTAMP)
                    .map(facts -> OdbcType.of(call, facts))
                    .filter(type -> wanted == 0 || type.code() == wanted)
                    .sorted(
                        Comparator.comparingInt(OdbcType::code)
                            .thenComparingInt(type -> -type.precision())))
            .name("TYPE_NAME", type -> type.facts().name())
            .small("DATA_TYPE", OdbcType::code)
            .integer("PRECISION", OdbcType::precision)
            .varchar("LITERAL_PREFIX", 32, type -> prefix(type.base()))
            .varchar(
                "LITERAL_SUFFIX",
                32,
                type ->
                    prefix(type.base()) instanceof String start && start.endsWith("'") ? "'" : null)
            .varchar("CREATE_PARAMS", 32, type -> parameters(type.base()))
            .small("NULLABLE", _ -> 1)
            .small("CASE_SENSITIVE", type -> type.base() == BaseType.XML)
            .small("SEARCHABLE", type -> searchable(type.base()))
            .small(
                "UNSIGNED_ATTRIBUTE",
                type -> type.base().isNumber() ? type.base() == BaseType.TINYINT : null)
            .small(
                "MONEY",
                type -> type.base() == BaseType.MONEY || type.base() == BaseType.SMALLMONEY)
            .small("AUTO_INCREMENT", type -> type.base().isNumber() ? 0 : null)
            .name("LOCAL_TYPE_NAME", type -> type.facts().name())
            .small(
                "MINIMUM_SCALE",
                type -> hasScale(type.base()) ? Integer.valueOf(0) : type.facts().optionalScale())
            .small("MAXIMUM_SCALE", type -> type.facts().optionalScale());
    return call.result(
        OdbcType.classified(view, type -> type)
            .integer("NUM_PREC_RADIX", OdbcType::radix)
            .absent("INTERVAL_PRECISION USERTYPE", Type.Int.INT16));
  }

  private static @Nullable String prefix(BaseType base) {
    return switch (base) {
      case NCHAR, NVARCHAR, NTEXT, XML -> "N'";
      case BINARY, VARBINARY, IMAGE -> "0x";
      case MONEY, SMALLMONEY -> "$";
      default ->
          base.isText() || base.isTemporal() || base == BaseType.UNIQUEIDENTIFIER ? "'" : null;
    };
  }

  private static @Nullable String parameters(BaseType base) {
    return switch (base) {
      case CHAR, NCHAR, BINARY -> "length";
      case VARCHAR, NVARCHAR, VARBINARY -> "max length";
      case DECIMAL, NUMERIC -> "precision,scale";
      case TIME, DATETIME2, DATETIMEOFFSET -> "scale";
      default -> null;
    };
  }

  private static boolean hasScale(BaseType base) {
    return parameters(base) instanceof String parameters && parameters.endsWith("scale");
  }

  /** 0 for not at all, 1 for only with LIKE, 2 for all but with LIKE, and 3 for in every way. */
  private static int searchable(BaseType base) {
    return switch (base) {
      case IMAGE, XML -> 0;
      case TEXT, NTEXT -> 1;
      default -> base.isText() || base.isTemporal() ? 3 : 2;
    };
  }

  static Stream<SystemObject> relations(ProcedureCall call, String prefix, boolean patterns) {
    return call.objects(prefix, patterns, ObjectKind.USER_TABLE, ObjectKind.VIEW);
  }

  static <T> SystemView<T> named(
      SystemView<T> view, String prefix, Function<T, SystemObject> table) {
    return view.name(prefix + "TABLE_QUALIFIER", e -> table.apply(e).database())
        .name(prefix + "TABLE_OWNER", e -> table.apply(e).schema())
        .name(prefix + "TABLE_NAME", e -> table.apply(e).name());
  }
}
