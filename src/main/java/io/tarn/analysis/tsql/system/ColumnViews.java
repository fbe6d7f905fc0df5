package io.tarn.analysis.tsql.system;

import io.tarn.analysis.dictionary.ExpressionText;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Table;
import io.tarn.ir.type.Type;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The views on columns, parameters and types. */
final class ColumnViews {
  private ColumnViews() {}

  static void declare(SystemViews.Registry views) {
    views.add("sys.columns", () -> columns(_ -> true));
    views.add(
        "sys.all_columns",
        () ->
            listing(inventory ->
                Stream.concat(
                    inventory.objects().flatMap(SystemObject::columns),
                    ObjectViews.systemColumns(inventory))));
    views.add("sys.system_columns", () -> listing(ObjectViews::systemColumns));
    views.add("sys.identity_columns", ColumnViews::identities);
    views.add("sys.computed_columns", ColumnViews::computed);
    views.add("sys.parameters", ColumnViews::parameters);
    views.add("sys.all_parameters", ColumnViews::parameters);
    views.add("sys.types", () -> types(_ -> true));
    views.add(
        "sys.table_types",
        () ->
            types(type -> type.base() == BaseType.TABLE_TYPE)
                .integer("type_table_object_id", type -> type.userId() - TypeFacts.SYSNAME)
                .off("is_memory_optimized"));
  }

  private static <T> SystemView<T> sized(SystemView<T> view, Function<T, TypeFacts> type) {
    return view.small("max_length", c -> type.apply(c).length())
        .tiny("precision", c -> type.apply(c).precision())
        .tiny("scale", c -> type.apply(c).scale());
  }

  private static <T> SystemView<T> typed(SystemView<T> view, Function<T, TypeFacts> type) {
    return view.tiny("system_type_id", c -> type.apply(c).base().id())
        .integer("user_type_id", c -> type.apply(c).userId());
  }

  private static SystemView<SystemColumn> columns(Predicate<SystemColumn> wanted) {
    return listing(inventory -> inventory.objects().flatMap(SystemObject::columns).filter(wanted))
        .ownedBy("object_id");
  }

  private static SystemView<SystemColumn> listing(
      Function<Inventory, Stream<SystemColumn>> entries) {
    SystemView<SystemColumn> view =
        SystemView.of(entries)
            .integer("object_id", c -> c.object().id())
            .name("name", SystemColumn::name)
            .integer("column_id", SystemColumn::position);
    return sized(typed(view, SystemColumn::type), SystemColumn::type)
        .name("collation_name", c -> c.type().collation())
        .bit("is_nullable", c -> c.column().nullable())
        .bit(
            "is_ansi_padded",
            c -> c.type().base().hasLength() || c.type().base() == BaseType.SQL_VARIANT)
        .off("is_rowguidcol")
        .bit("is_identity", SystemColumn::isIdentity)
        .bit("is_computed", SystemColumn::isComputed)
        .off(
            "is_filestream is_replicated is_non_sql_subscribed is_merge_published is_dts_replicated is_xml_document")
        .zero("xml_collection_id")
        .integer("default_object_id", c -> c.fallback().map(SystemObject::id).orElse(0L))
        .zero("rule_object_id")
        .off("is_sparse is_column_set")
        .coded("generated_always_type", 0, "NOT_APPLICABLE")
        .absent("encryption_type", Type.Int.INT32)
        .absent("encryption_type_desc encryption_algorithm_name", SystemView.NAME)
        .absent("column_encryption_key_id", Type.Int.INT32)
        .absent("column_encryption_key_database_name", SystemView.NAME)
        .off("is_hidden is_masked")
        .absent("graph_type", Type.Int.INT32)
        .absent("graph_type_desc", SystemView.DESCRIPTION);
  }

  private static SystemView<SystemColumn> identities() {
    return columns(c -> c.isIdentity() && c.object().kind() != ObjectKind.VIEW)
        .column(
            "seed_value",
            Type.Simple.ANY,
            c ->
                ObjectViews.counted(
                    Objects.requireNonNull(c.column().identity()).start(), c.column().type()))
        .column(
            "increment_value",
            Type.Simple.ANY,
            c ->
                ObjectViews.counted(
                    Objects.requireNonNull(c.column().identity()).step(), c.column().type()))
        .column(
            "last_value",
            Type.Simple.ANY,
            c ->
                c.object().owner() instanceof Table
                    ? ObjectViews.lastValue(c.object(), c.column().type())
                    : null)
        .off("is_not_for_replication");
  }

  private static SystemView<SystemColumn> computed() {
    return columns(SystemColumn::isComputed)
        .column(
            "definition",
            SystemView.DEFINITION,
            c -> ExpressionText.of(Objects.requireNonNull(c.column().computed())))
        .on("uses_database_collation")
        .bit("is_persisted", c -> c.column().persisted());
  }

  private static SystemView<Shapes.Parameter> parameters() {
    SystemView<Shapes.Parameter> view =
        SystemView.of(inventory -> inventory.objects().flatMap(Shapes::parameters))
            .integer("object_id", p -> p.column().object().id())
            .ownedBy("object_id")
            .name("name", p -> p.column().name())
            .integer("parameter_id", p -> p.column().position());
    // SQL Server records no default for a parameter of a T-SQL routine.
    return sized(typed(view, p -> p.column().type()), p -> p.column().type())
        .bit("is_output", Shapes.Parameter::isOutput)
        .off("is_cursor_ref has_default_value is_xml_document")
        .absent("default_value", Type.Simple.ANY)
        .zero("xml_collection_id")
        .bit("is_readonly", Shapes.Parameter::isReadOnly)
        .on("is_nullable")
        .absent("encryption_type", Type.Int.INT32)
        .absent("encryption_type_desc encryption_algorithm_name", SystemView.NAME)
        .absent("column_encryption_key_id", Type.Int.INT32)
        .absent("column_encryption_key_database_name", SystemView.NAME);
  }

  private static SystemView<TypeFacts> types(Predicate<TypeFacts> wanted) {
    SystemView<TypeFacts> view =
        typed(
                SystemView.of(inventory -> TypeFacts.all(inventory).filter(wanted))
                    .name("name", TypeFacts::name),
                type -> type)
            .integer(
                "schema_id",
                type -> type.schema() instanceof Schema schema ? Inventory.number(schema) : 4)
            .absent("principal_id", Type.Int.INT32);
    return sized(view, type -> type)
        .name("collation_name", TypeFacts::collation)
        .bit("is_nullable", TypeFacts::nullable)
        .bit("is_user_defined", TypeFacts::isUserDefined)
        .off("is_assembly_type")
        .zero("default_object_id rule_object_id")
        .bit("is_table_type", type -> type.base() == BaseType.TABLE_TYPE);
  }
}
