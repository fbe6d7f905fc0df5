package io.tarn.analysis.ddl;

import io.tarn.analysis.Context;
import io.tarn.ir.error.TableDefinitionError;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.syntax.tree.ConstraintDefinition;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.IndexDefinition;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.StoredExpression;
import io.tarn.syntax.tree.TableDefinition;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Binds a table's keys, indexes and statistics. */
public final class KeyDefinitions {
  private static final Set<String> LARGE_TYPES = Set.of("text", "ntext", "image", "xml");

  private final TableDraft draft;
  private final Context context;

  KeyDefinitions(TableDraft draft) {
    this.draft = draft;
    this.context = draft.context();
  }

  Constraint.Index key(ConstraintDefinition.Key written, TableDefinition statement) {
    Table table = draft.table();
    List<TableColumn> columns = keyColumns(written.columns());
    if (written.primary() && primaryKey(table).isPresent()) {
      long declared =
          statement.constraints().stream()
              .filter(other -> other instanceof ConstraintDefinition.Key key && key.primary())
              .count();
      throw (declared > 1
              ? TableDefinitionError.TWO_PRIMARY_KEYS
              : TableDefinitionError.PRIMARY_KEY_EXISTS)
          .error(table.name());
    }
    if (written.primary()
        && written.enforced()
        && columns.stream().anyMatch(TableColumn::nullable)) {
      throw TableDefinitionError.NULLABLE_PRIMARY_KEY.error(table.name());
    }
    boolean clustered =
        Objects.requireNonNullElse(
            written.clustered(),
            written.primary() && clustered(table).isEmpty() && !declaresClustered(statement));
    Set<Constraint.Index.Trait> traits = traits(written.options());
    if (!written.enforced()) {
      traits.add(Constraint.Index.Trait.NOT_ENFORCED);
    }
    long id = draft.newObjectId();
    return checked(
        new Constraint.Index(
            id,
            draft.constraintName(written.name(), id, written.primary() ? "PK" : "UQ", null),
            written.primary()
                ? Constraint.Index.Kind.PRIMARY_KEY
                : Constraint.Index.Kind.UNIQUE_CONSTRAINT,
            ids(columns),
            clustered,
            context.language().dialect(),
            null,
            new Constraint.Index.Layout(
                descending(written.columns()), List.of(), Set.copyOf(traits))));
  }

  Constraint.Index index(IndexDefinition written) {
    Set<Constraint.Index.Trait> traits = traits(written.options());
    if (written.columnstore()) {
      traits.add(Constraint.Index.Trait.COLUMNSTORE);
    }
    Code filter = null;
    if (written.filter() instanceof StoredExpression(Expression test, String text)) {
      StoredExpressions.refuseSubqueries(test);
      StoredExpressions.binder(context, draft.table(), Plan.Scan.of(draft.table()).values())
          .condition(test);
      filter = Defining.code(context, text);
    }
    return checked(
        new Constraint.Index(
            draft.newObjectId(),
            written.name(),
            written.unique() ? Constraint.Index.Kind.UNIQUE_INDEX : Constraint.Index.Kind.PLAIN,
            ids(keyColumns(written.columns())),
            written.clustered(),
            context.language().dialect(),
            filter,
            new Constraint.Index.Layout(
                descending(written.columns()),
                ids(columns(written.included())),
                Set.copyOf(traits))));
  }

  Constraint.Index statistics(String name, List<String> columns) {
    return checked(
        new Constraint.Index(
            draft.newObjectId(),
            name,
            Constraint.Index.Kind.PLAIN,
            ids(columns(columns)),
            false,
            context.language().dialect(),
            null,
            new Constraint.Index.Layout(
                List.of(), List.of(), Set.of(Constraint.Index.Trait.STATISTICS))));
  }

  public static Optional<Constraint.Index> primaryKey(Table table) {
    return table.constraints(Constraint.Index.class).stream()
        .filter(index -> index.kind() == Constraint.Index.Kind.PRIMARY_KEY)
        .findFirst();
  }

  public static Optional<Constraint.Index> named(Table table, String name) {
    return table.constraints(Constraint.Index.class).stream()
        .filter(index -> index.name().equalsIgnoreCase(name))
        .findFirst();
  }

  static boolean isOn(List<Option> options, String name) {
    return Option.find(options, name)
        .filter(option -> !"off".equalsIgnoreCase(option.text()))
        .isPresent();
  }

  /** The other options of an index only steer SQL Server's storage. */
  private static Set<Constraint.Index.Trait> traits(List<Option> options) {
    return isOn(options, "ignore_dup_key")
        ? EnumSet.of(Constraint.Index.Trait.IGNORES_DUPLICATES)
        : EnumSet.noneOf(Constraint.Index.Trait.class);
  }

  private Constraint.Index checked(Constraint.Index index) {
    Table table = draft.table();
    if (named(table, index.name()).isPresent()) {
      throw TableDefinitionError.INDEX_EXISTS.error(index.name(), table.name());
    }
    if (index.clustered() && clustered(table).orElse(null) instanceof Constraint.Index other) {
      throw TableDefinitionError.SECOND_CLUSTERED_INDEX.error(table.name(), other.name());
    }
    return index;
  }

  private static Optional<Constraint.Index> clustered(Table table) {
    return table.constraints(Constraint.Index.class).stream()
        .filter(Constraint.Index::clustered)
        .findFirst();
  }

  private static boolean declaresClustered(TableDefinition statement) {
    return statement.indexes().stream().anyMatch(IndexDefinition::clustered)
        || statement.constraints().stream()
            .anyMatch(other ->
                other instanceof ConstraintDefinition.Key key
                    && Objects.equals(key.clustered(), true));
  }

  private List<TableColumn> keyColumns(List<IndexDefinition.KeyColumn> written) {
    List<TableColumn> columns =
        columns(written.stream().map(IndexDefinition.KeyColumn::name).toList());
    for (TableColumn column : columns) {
      if (LARGE_TYPES.contains(column.declaredType())) {
        throw TableDefinitionError.KEY_COLUMN_TYPE.error(column.name(), draft.name());
      }
      if (StoredExpressions.varies(context, draft.table(), column)) {
        throw TableDefinitionError.KEY_NOT_DETERMINISTIC.error(column.name(), draft.name());
      }
    }
    return columns;
  }

  private List<TableColumn> columns(List<String> names) {
    Table table = draft.table();
    Set<TableColumn> columns = new LinkedHashSet<>();
    for (String name : names) {
      if (!columns.add(
          table
              .column(name)
              .orElseThrow(() -> TableDefinitionError.UNKNOWN_KEY_COLUMN.error(name)))) {
        throw TableDefinitionError.REPEATED_KEY_COLUMN.error(name);
      }
    }
    return List.copyOf(columns);
  }

  private List<Integer> descending(List<IndexDefinition.KeyColumn> written) {
    return ids(
        columns(
            written.stream()
                .filter(IndexDefinition.KeyColumn::descending)
                .map(IndexDefinition.KeyColumn::name)
                .toList()));
  }

  static List<Integer> ids(List<TableColumn> columns) {
    return columns.stream().map(TableColumn::id).toList();
  }
}
