package io.tarn.analysis.ddl;

import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.Language;
import io.tarn.analysis.Variables;
import io.tarn.analysis.dml.ColumnValues;
import io.tarn.analysis.query.QueryBinder;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.ViewError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.session.Setting;
import io.tarn.ir.session.Settings;
import io.tarn.ir.type.Type;
import io.tarn.syntax.script.Typing;
import io.tarn.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The query of a materialized view, as it is bound now.
 *
 * @param rows have the types of the view's columns
 * @param basis all the code and settings that they were bound from
 */
public record MaterializedQuery(Plan rows, String basis) {
  /** The settings that can change what a query gives. */
  private static final List<Setting> MEANING =
      List.of(
          Setting.ANSI_NULLS,
          Setting.ANSI_WARNINGS,
          Setting.ARITHMETIC_ABORTS,
          Setting.CONCAT_NULL_YIELDS_NULL,
          Setting.FIRST_WEEKDAY,
          Setting.DATE_ORDER,
          Setting.LANGUAGE,
          Setting.TIME_ZONE,
          Setting.SEARCH_PATH,
          Setting.DATE_MODEL,
          Setting.TIMESTAMP_MODEL,
          Setting.ZONED_TIMESTAMP_MODEL,
          Setting.NUMERIC_CHARACTERS);

  public static Deferred<MaterializedQuery> of(Table view) {
    return defer(
        view,
        context -> {
          Plan rows = fitted(context, view, rows(context, view));
          refuseTemporaryTables(view, rows);
          if (view.refreshesItself() && Contents.of(rows).hasEffects()) {
            throw GeneralError.UNSUPPORTED
                .error(
                    "a function that may change something, in a materialized view that reads refresh")
                .withHint("Declare the function STABLE, or set MAX_STALENESS to UNLIMITED.");
          }
          StringBuilder basis =
              new StringBuilder(facetOf(view).query().text()).append(settings(context));
          for (CatalogObject object : context.entered()) {
            if (Modules.codeOf(object) instanceof Code code) {
              basis.append(code.dialect()).append(code.nullEqualsNull()).append(code.text());
            }
          }
          return new MaterializedQuery(rows, basis.toString());
        });
  }

  /** Fails if a view's stored rows break one of its unique indexes or checks. */
  public static Deferred<Command> checks(Table view) {
    return defer(
        view,
        context ->
            Defining.together(ExistingRows.checks(context, view.asStored(), view.constraints())));
  }

  private static <T> Deferred<T> defer(Table view, Function<Context, T> binder) {
    return Context.defer(
        Language.of(facetOf(view).query().dialect()), Variables.NONE, null, binder);
  }

  /**
   * The statement that would create a view, in the view's own dialect; null for any other object.
   */
  public static @Nullable Code definition(CatalogObject object, @Nullable String schema) {
    if (!(object instanceof Table view
        && view.facet(Facet.Materialized.class) instanceof Facet.Materialized facet)) {
      return null;
    }
    UnaryOperator<String> spelled = name -> Typing.name(facet.query().dialect(), name);
    List<String> columns = view.columns().stream().map(TableColumn::name).toList();
    return facet
        .query()
        .withText(
            "CREATE MATERIALIZED VIEW %s%s%s WITH (MAX_STALENESS = %s) AS\n%s"
                .formatted(
                    schema == null || schema.equals(Schema.DEFAULT)
                        ? ""
                        : spelled.apply(schema) + ".",
                    spelled.apply(view.name()),
                    columns.equals(facet.origin().columns())
                        ? ""
                        : columns.stream()
                            .map(spelled)
                            .collect(Collectors.joining(", ", " (", ")")),
                    Staleness.text(facet.stalenessMillis()),
                    facet.query().text().strip()));
  }

  public static Facet.Materialized facetOf(Table view) {
    return Objects.requireNonNull(view.facet(Facet.Materialized.class));
  }

  /** The rows that a view's query gives, under its own names. */
  public static Plan rows(Context context, Table view) {
    Code code = facetOf(view).query();
    return new QueryBinder(context.inside(view, code))
        .statement(((Statement.Select) Definitions.of(view, code)).query());
  }

  public static Facet.Materialized.Origin origin(Context context, Plan rows) {
    return new Facet.Materialized.Origin(
        context.uncached().session().schema().id(),
        settings(context),
        rows.columns().stream().map(Column::name).toList());
  }

  private static Map<String, String> settings(Context context) {
    Map<String, String> values = new TreeMap<>();
    MEANING.forEach(setting -> values.put(setting.name(), context.setting(setting).toString()));
    return values;
  }

  /**
   * The settings for a view's query. One that any reader may refresh keeps those that it was made
   * under.
   */
  public static Settings settingsFor(Table view, Settings present) {
    Settings result = present;
    for (Setting setting : view.refreshesItself() ? MEANING : List.<Setting>of()) {
      if (facetOf(view).origin().settings().get(setting.name()) instanceof String text
          && !text.equals(present.get(setting).toString())) {
        result =
            result.with(
                setting,
                switch (setting.initial()) {
                  case Boolean _ -> Boolean.valueOf(text);
                  case Long _ -> Long.valueOf(text);
                  default -> text;
                });
      }
    }
    return result;
  }

  static void refuseTemporaryTables(Table view, Plan rows) {
    Contents.of(rows)
        .plans()
        .forEach(part -> {
          if (part instanceof Plan.Scan scan && scan.table().kind() != Table.Kind.STORED) {
            throw ViewError.READS_TEMPORARY.error(view.name(), scan.table().name());
          }
        });
  }

  /** What lies beneath a view may have gained columns, or changed their types. */
  private static Plan fitted(Context context, Table view, Plan rows) {
    List<String> names = facetOf(view).origin().columns();
    List<Column> free = new ArrayList<>(rows.columns());
    List<Computed> values = new ArrayList<>();
    for (TableColumn column : view.columns()) {
      String name = names.get(values.size());
      Column source =
          free.stream()
              .filter(each -> each.name().equalsIgnoreCase(name))
              .findFirst()
              .filter(each -> fits(context, each.type(), column.type()))
              .orElseThrow(() ->
                  ViewError.COLUMN_CHANGED
                      .error(
                          view.name(), column.name(), context.rules().declarationOf(column.type()))
                      .withHint("Something that it reads has changed; create the view again."));
      free.remove(source);
      values.add(
          source.type().equals(column.type())
              ? new Computed(source, source)
              : Computed.fresh(name, ColumnValues.fit(context, source, column, "expression")));
    }
    return Computed.columnsOf(values).equals(rows.columns())
        ? rows
        : new Plan.Project(rows, values);
  }

  /** Whether storing a value either keeps it as it is, or fails. */
  private static boolean fits(Context context, Type given, Type stored) {
    return switch (ResultColumns.storable(given)) {
      case Type same when same.equals(stored) -> true;
      case Type.Int _ -> stored instanceof Type.Int;
      case Type.Decimal decimal ->
          stored instanceof Type.Decimal other && decimal.scale() == other.scale();
      case Type.Text text ->
          stored instanceof Type.Text other
              && !text.padded()
              && !other.padded()
              && (Boolean) context.setting(Setting.ANSI_WARNINGS);
      default -> false;
    };
  }
}
