package io.tarn.analysis.lake;

import io.tarn.analysis.Context;
import io.tarn.analysis.TypeNames;
import io.tarn.analysis.postgres.PostgresTypes;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.analysis.type.DocumentRules;
import io.tarn.ir.error.DocumentError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.function.jsonb.DocumentParts;
import io.tarn.ir.function.jsonb.DocumentScalars;
import io.tarn.ir.lake.FileColumn;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.schema.Openness;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.ColumnDefinition;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds the layouts and columns of external tables whose files are read as records with named
 * fields.
 */
final class RecordTables {
  private RecordTables() {}

  /** The layout that a table's FORMAT names. */
  static FileLayout ofTable(Context context, String format, Options options) {
    return switch (format) {
      case "JSON", "KEYVALUE" -> ofFormat(format, options);
      case "PARQUET" -> new FileLayout.Parquet(FileLayout.Compression.SNAPPY);
      case "CSV" -> {
        FileLayout.Delimited text = TextLayouts.ofRowset(context, options);
        if (!text.rejection().equals(FileLayout.Rejection.NONE) || text.mayChange()) {
          throw GeneralError.UNSUPPORTED
              .error("MAXERRORS, an error file or ROWSET_OPTIONS in an external table")
              .withHint("Use REJECT_VALUE, REJECTED_ROW_LOCATION and TABLE_OPTIONS.");
        }
        yield text.withHeader(text.firstRow(), options.find("header_row") == null || text.header());
      }
      default ->
          throw options.invalid("format").withHint("It is one of: CSV, JSON, KEYVALUE, PARQUET.");
    };
  }

  static FileLayout ofFormat(String format, Options options) {
    boolean unwraps =
        format.equals("JSON")
            && (options.find("splunk_export") == null || options.flag("splunk_export"));
    return new FileLayout.Records(
        format.equals("JSON") ? FileLayout.Syntax.JSON : FileLayout.Syntax.KEY_VALUE,
        null,
        unwraps,
        false);
  }

  /**
   * The layout under which a table reads its files as records; null if it is closed and has files
   * of columns.
   */
  static FileLayout.@Nullable Records of(
      FileLayout layout, List<TableColumn> columns, boolean mayChange) {
    if (layout instanceof FileLayout.Records records) {
      return new FileLayout.Records(records.syntax(), null, records.unwrapsSplunk(), mayChange);
    } else if (!Openness.isOpen(columns)) {
      refuseAny(columns);
      return null;
    }
    return switch (layout) {
      case FileLayout.Parquet _ ->
          new FileLayout.Records(FileLayout.Syntax.PARQUET, null, false, false);
      case FileLayout.Delimited text when text.rejection().most() > 0 || text.typeDefaults() ->
          throw GeneralError.UNSUPPORTED.error(
              "rejected rows or USE_TYPE_DEFAULT in an open table");
      case FileLayout.Delimited text when text.header() || text.firstRow() > 1 ->
          new FileLayout.Records(
              FileLayout.Syntax.DELIMITED,
              text.withHeader(text.firstRow() - (text.header() ? 0 : 1), false),
              false,
              mayChange);
      case FileLayout.Delimited _ ->
          throw DocumentError.BAD_OPEN_TABLE
              .error("its files have no header to name their fields")
              .withHint("Use FORMAT = 'CSV', or FIRST_ROW = 2 in the file format.");
      default ->
          throw GeneralError.UNSUPPORTED.error("an open table over a Delta or Iceberg table");
    };
  }

  /** A file of columns would hold such a value as text, and give it back as a string. */
  static void refuseAny(List<TableColumn> columns) {
    if (columns.stream().anyMatch(column -> column.type().equals(Type.Document.ANY))) {
      throw GeneralError.UNSUPPORTED
          .error("a column of type ANY in a closed table over Parquet or delimited text")
          .withHint("Cast it to the type that its values have, or add an _extra column.");
    }
  }

  /** Unlike other external tables, one of records keeps NOT NULL. */
  static List<TableColumn> columns(List<TableColumn> columns, List<ColumnDefinition> written) {
    if (columns.stream()
            .filter(column -> Openness.holdsFields(column.name(), column.type()))
            .count()
        > 1) {
      throw DocumentError.BAD_OPEN_TABLE.error("it has both _map and _extra");
    }
    List<TableColumn> declared = new ArrayList<>();
    for (TableColumn column : columns) {
      ColumnDefinition definition = written.get(declared.size());
      if (column.type() instanceof Type.Binary
          || column.type() instanceof Type.Row
          || column.type() == Type.Simple.ANY) {
        throw GeneralError.UNSUPPORTED
            .error("a column of type " + column.declaredType() + " in a table of records")
            .at(definition.position());
      }
      Type type = TypeNames.unlimited(column.type(), definition.type());
      declared.add(
          TableColumn.plain(column.id(), column.name(), type, column.declaredType())
              .withNullable(!Objects.equals(definition.nullable(), false)));
    }
    return declared;
  }

  /** Takes the names of all the table's columns. A column's fit is given its field as ANY. */
  static FileColumn column(Context context, TableColumn declared, List<String> names) {
    Type type = declared.type();
    Column column = Column.fresh(declared.name(), type);
    String typeName =
        type instanceof Type.Document document
            ? document.shape().name()
            : context.rules().declarationOf(type);
    if (Openness.isMap(declared.name(), type)) {
      return new FileColumn(
          column, typeName, List.of(), 0, false, (record, _) -> Lengths.relabel(record, type));
    } else if (Openness.isExtra(declared.name(), type)) {
      List<Expr> keys =
          names.stream()
              .filter(name -> !name.equals(declared.name()))
              .<Expr>map(Expr::string)
              .toList();
      return new FileColumn(
          column,
          typeName,
          List.of(),
          0,
          false,
          (record, _) ->
              new Expr.Call(
                  DocumentParts.REST,
                  Stream.concat(Stream.of(record), keys.stream()).toList(),
                  type));
    }
    return new FileColumn(
        column,
        typeName,
        List.of(declared.name()),
        0,
        !declared.nullable(),
        (field, failure) -> fit(context, field, column, failure));
  }

  /** Unlike a cast, a declared integer takes no fraction. */
  private static @Nullable Expr fit(
      Context context, Expr field, Column column, UnaryOperator<Expr> failure) {
    Type type = column.type();
    if (DocumentScalars.reads(type)) {
      return new DocumentScalars(type, RoundingMode.UNNECESSARY).orElse(field, failure);
    }
    boolean takesJson =
        type instanceof Type.Document
            || type instanceof Type.Array
            || type == Type.Simple.JSON
            || type == Type.Simple.JSONB;
    if (!takesJson) {
      return new FileValues(context).fit(DocumentRules.text(field), column, failure);
    }
    TypeRules rules = new PostgresTypes(Setting::initial);
    if (type instanceof Type.Document document && !type.equals(Type.Document.ANY)) {
      Expr kind = Expr.string(document.shape().name().toLowerCase(Locale.ROOT));
      return Expr.choose(
          new Expr.Compare(Comparison.NOT_EQUAL, DocumentParts.KIND.call(Type.STRING, field), kind),
          failure.apply(DocumentRules.text(field)),
          Lengths.relabel(field, type));
    }
    return rules.convert(field, type, TypeRules.Conversion.CAST);
  }
}
