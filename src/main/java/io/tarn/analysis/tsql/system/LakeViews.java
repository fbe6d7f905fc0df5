package io.tarn.analysis.tsql.system;

import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.schema.DataSource;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.FileFormat;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.type.Type;
import java.util.Objects;
import java.util.function.Function;

/** The views on data sources, file formats and external tables. */
final class LakeViews {
  private LakeViews() {}

  static void declare(SystemViews.Registry views) {
    views.add("sys.external_data_sources", LakeViews::sources);
    views.add("sys.external_file_formats", LakeViews::formats);
    views.add("sys.external_tables", LakeViews::tables);
    CredentialViews.declare(views);
  }

  static <T> SystemView<T> of(Namespace namespace, Class<T> kind) {
    return SystemView.of(inventory ->
        inventory.database().stream()
            .flatMap(database -> inventory.catalog().children(database.id(), namespace).stream())
            .map(kind::cast));
  }

  private static SystemView<DataSource> sources() {
    return of(Namespace.DATA_SOURCE, DataSource.class)
        .integer("data_source_id", DataSource::id)
        .name("name", DataSource::name)
        .column("location", SystemView.LONG_TEXT, DataSource::location)
        .column("type_desc", Type.Text.nvarchar(255), _ -> "NONE")
        .tiny("type", _ -> 6)
        .absent("resource_manager_location", SystemView.LONG_TEXT)
        .integer("credential_id", source -> Objects.requireNonNullElse(source.credential(), 0L))
        .absent("database_name shard_map_name", SystemView.NAME);
  }

  private static SystemView<FileFormat> formats() {
    return of(Namespace.FILE_FORMAT, FileFormat.class)
        .integer("file_format_id", FileFormat::id)
        .name("name", FileFormat::name)
        .column(
            "format_type",
            Type.Text.nvarchar(100),
            format ->
                switch (format.layout()) {
                  case FileLayout.Parquet _ -> "PARQUET";
                  case FileLayout.Records records -> records.syntax().name().replace("_", "");
                  case FileLayout.Versioned table -> table.format().name();
                  case FileLayout.Delimited _, FileLayout.Whole _, FileLayout.Copied _ ->
                      "DELIMITEDTEXT";
                })
        .column(
            "field_terminator", Type.Text.nvarchar(10), ofText(text -> text.format().fieldEnd()))
        .column("string_delimiter", Type.Text.nvarchar(10), ofText(text -> text.format().quote()))
        .column("use_type_default", Type.Simple.BIT, ofText(FileLayout.Delimited::typeDefaults))
        .column(
            "encoding",
            Type.Text.nvarchar(10),
            ofText(text -> text.format().charset().equals("UTF-8") ? "UTF8" : "UTF16"))
        .column("first_row", Type.Int.INT32, ofText(FileLayout.Delimited::firstRow))
        .column(
            "parser_version",
            Type.Text.nvarchar(8),
            ofText(text -> text.secondParser() ? "2.0" : "1.0"));
  }

  private static SystemView.Value<FileFormat> ofText(Function<FileLayout.Delimited, Object> fact) {
    return format -> format.layout() instanceof FileLayout.Delimited text ? fact.apply(text) : null;
  }

  private static SystemView<SystemObject> tables() {
    return ObjectViews.objects(inventory ->
            inventory.objects().filter(object -> object.owner() instanceof ExternalTable))
        .integer("max_column_id_used", o -> o.columns().count())
        .on("uses_ansi_nulls")
        .integer("data_source_id", o -> o.as(ExternalTable.class).dataSource())
        .integer("file_format_id", o -> o.as(ExternalTable.class).fileFormat())
        .column("location", SystemView.LONG_TEXT, o -> o.as(ExternalTable.class).location());
  }
}
