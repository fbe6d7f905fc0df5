package io.tarn.analysis.lake;

import io.tarn.analysis.Context;
import io.tarn.analysis.dml.BulkLoads;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.Scope;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.error.ChangeError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.lake.FileColumn;
import io.tarn.ir.lake.FileLayout;
import io.tarn.ir.lake.FileSet;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.LakeCommand;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.LakeDdl;
import io.tarn.syntax.tree.Name;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds COPY INTO, as an insert from a scan of files. */
final class CopyInto {
  private static final Map<String, LakeCommand.Changed> ON_CHANGED_FILE =
      Map.of(
          "WARN",
          LakeCommand.Changed.WARN,
          "FAIL",
          LakeCommand.Changed.FAIL,
          "ACCEPT",
          LakeCommand.Changed.ACCEPT);

  private final Context context;
  private final LakeDdl.CopyInto statement;
  private final Table table;
  private final Options options;
  private final boolean matchesNames;
  private final FileLayout layout;
  private final List<LakeDdl.CopyInto.Target> targets;
  private final List<TableColumn> columns;

  CopyInto(Context context, LakeDdl.CopyInto statement) {
    this.context = context;
    this.statement = statement;
    this.table = context.names().table(statement.table());
    this.options = new Options(statement.options());
    takeDateOrder();
    this.matchesNames = options.flag("match_by_name");
    this.layout = matchesNames ? withHeader(layout()) : layout();
    boolean keepsIdentity = options.flag("identity_insert");
    this.targets =
        statement.columns().isEmpty()
            ? table.columns().stream()
                .filter(column -> Loads.isLoaded(column, keepsIdentity))
                .map(column -> new LakeDdl.CopyInto.Target(column.name(), null, null))
                .toList()
            : statement.columns();
    this.columns =
        Loads.columns(
            table.columns(),
            targets.stream().map(target -> Name.of(target.name(), statement.position())).toList());
    for (TableColumn column : columns) {
      if (!Loads.isLoaded(column, keepsIdentity)) {
        throw column.computed() == null
            ? ChangeError.IDENTITY_GIVEN.error(table.name())
            : ChangeError.COMPUTED_COLUMN_ASSIGNED.error(column.name());
      }
    }
  }

  private void takeDateOrder() {
    if (!(options.text("dateformat") instanceof String written)) {
      return;
    }
    String order = written.toLowerCase(Locale.ROOT);
    List<String> orders =
        switch (context.language().dialect()) {
          case TSQL -> List.of("mdy", "dmy", "ymd", "ydm", "myd", "dym");
          case POSTGRES -> List.of("mdy", "dmy", "ymd");
          case LPSQL, PLSQL -> throw GeneralError.UNSUPPORTED.error("DATEFORMAT in this dialect");
        };
    if (!orders.contains(order)) {
      throw options
          .invalid("dateformat")
          .withHint("It is one of: " + String.join(", ", orders) + ".");
    }
    context.overrule(Setting.DATE_ORDER, order);
  }

  Command bind() {
    FileSet files =
        new FileSet(
            options.text("data_source") instanceof String source
                ? LakeObjects.dataSource(context, source)
                : null,
            statement.paths().stream()
                .map(path -> path.endsWith("/") ? path + "**" : path)
                .toList(),
            null,
            context.permits().actor());
    LakeCommand.Once once = once();
    options.refuseOthers();
    if (matchesNames && targets.stream().anyMatch(target -> target.field() != null)) {
      throw options
          .invalid("match_by_name")
          .withHint("A column that is matched by name takes no field number.");
    } else if (once == null && !matchesNames) {
      return insert(files, Set.of());
    }
    context.permits().requireOwn(Privilege.INSERT, table);
    return new LakeCommand.LoadFiles(
        table,
        files,
        layout,
        matchesNames ? columns.stream().map(TableColumn::name).toList() : List.of(),
        once,
        (chosen, absent) ->
            context.defer(later -> new CopyInto(later, statement).insert(chosen, absent)));
  }

  private LakeCommand.@Nullable Once once() {
    if (!options.flag("new_files_only")) {
      return null;
    } else if (table.kind() != Table.Kind.STORED) {
      throw GeneralError.UNSUPPORTED.error("NEW_FILES_ONLY for a temporary table");
    }
    return new LakeCommand.Once(
        options.flag("force"),
        options.choice("on_changed_file", ON_CHANGED_FILE, LakeCommand.Changed.WARN));
  }

  private FileLayout layout() {
    if (options.text("file_format") instanceof String name) {
      FileLayout named = LakeObjects.fileFormat(context, name).layout();
      if (named instanceof FileLayout.Delimited text) {
        return text.tolerating(TextLayouts.rejection(context, options, 0, "errorfile"), false);
      } else if (!(named instanceof FileLayout.Parquet)
          && (matchesNames || options.flag("new_files_only"))) {
        throw GeneralError.UNSUPPORTED.error(
            "NEW_FILES_ONLY and MATCH_BY_NAME for other files than Parquet and delimited text");
      }
      return named;
    } else if (options.choice("file_type", Map.of("CSV", true, "PARQUET", false), true)) {
      return TextLayouts.ofCopy(context, options);
    }
    // A Parquet file names its own compression, and has no rows to reject.
    List.of("compression", "maxerrors").forEach(options::find);
    return new FileLayout.Parquet(FileLayout.Compression.SNAPPY);
  }

  /** FIRSTROW still names the first row of values, so the header is the line before it. */
  private static FileLayout withHeader(FileLayout layout) {
    return layout instanceof FileLayout.Delimited text
        ? text.withHeader(Math.max(1, text.firstRow() - 1), true)
        : layout;
  }

  private Command insert(FileSet files, Set<String> absent) {
    List<FileColumn> fields = new ArrayList<>();
    Map<TableColumn, Expr> loaded = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      TableColumn column = columns.get(i);
      Expr value = Expr.nullOf(column.type());
      if (!absent.contains(column.name())) {
        fields.add(
            matchesNames
                ? ColumnBinding.of(context, layout).named(column.name(), column.type())
                : numbered(
                    files, column, Objects.requireNonNullElse(targets.get(i).field(), i + 1)));
        value = fields.getLast().column();
      }
      loaded.put(column, orDefault(value, targets.get(i).defaultValue(), column.type()));
    }
    Plan rows =
        fields.isEmpty()
            ? new Plan.Values(List.of(), List.of())
            : Rowsets.scan(files, layout, fields);
    return BulkLoads.insert(context, table, rows, loaded, false, false);
  }

  private Expr orDefault(Expr value, @Nullable Expression written, Type type) {
    return written == null
        ? value
        : new Expr.Coalesce(
            List.of(
                value,
                new ExpressionBinder(context, Scope.EMPTY)
                    .convert(written, type, TypeRules.Conversion.STORE)),
            type);
  }

  /**
   * Parquet's columns are numbered as in the first file, and the other files must have the same
   * names.
   */
  private FileColumn numbered(FileSet files, TableColumn column, int ordinal) {
    if (ordinal > 0 && layout instanceof FileLayout.Delimited text) {
      return new TextValues(context, text).numbered(column.name(), column.type(), ordinal);
    }
    List<Type.Field> stored =
        context.observe(environment -> environment.inferColumns(files, layout));
    if (ordinal < 1 || ordinal > stored.size()) {
      throw ChangeError.WIDTH_DIFFERS_FROM_TABLE.error(ordinal, stored.size());
    }
    FileColumn field = new FileValues(context).named(stored.get(ordinal - 1).name(), column.type());
    return new FileColumn(field.column(), field.declared(), field.path(), 0, true, field.fit());
  }
}
