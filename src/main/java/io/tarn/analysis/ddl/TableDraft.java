package io.tarn.analysis.ddl;

import io.tarn.analysis.Context;
import io.tarn.ir.error.NameError;
import io.tarn.ir.error.TableDefinitionError;
import io.tarn.ir.program.Environment;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.syntax.tree.TableDefinition;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A table's definition while a statement builds or changes it. */
public final class TableDraft {
  private static final int MOST_COLUMNS = 4096;
  private static final int TABLE_PART = 9;
  private static final int COLUMN_PART = 5;

  private final Context context;
  private final Table.Kind kind;
  private final List<TableColumn> columns;
  private final List<Constraint> constraints;
  private final List<Facet> facets;
  private final IntSupplier columnIds;
  private final LongSupplier objectIds;
  private final Set<String> declaredNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private Identity identity;
  private List<Table.Partition> partitioning;

  private TableDraft(Context context, Table from, IntSupplier columnIds, LongSupplier objectIds) {
    this.context = context;
    this.identity = from.identity();
    this.kind = from.kind();
    this.columns = new ArrayList<>(from.columns());
    this.constraints = new ArrayList<>(from.constraints());
    this.partitioning = from.partitioning();
    this.facets = new ArrayList<>(from.facets());
    this.columnIds = columnIds;
    this.objectIds = objectIds;
  }

  public static TableDraft fresh(Context context, Identity identity, Table.Kind kind) {
    AtomicInteger parts = new AtomicInteger();
    return fresh(
        context,
        identity,
        kind,
        () ->
            kind == Table.Kind.STORED
                ? context.uncached().newObjectId(false)
                : context
                    .uncached()
                    .temporaryIdentity(identity.id(), "#" + parts.incrementAndGet())
                    .id());
  }

  static TableDraft fresh(
      Context context, Identity identity, Table.Kind kind, LongSupplier objectIds) {
    return new TableDraft(
        context,
        new Table(identity, kind, List.of(), List.of(), List.of()),
        new AtomicInteger()::incrementAndGet,
        objectIds);
  }

  public static TableDraft altering(Context context, Table table) {
    Environment environment = context.uncached();
    TableDraft draft =
        new TableDraft(
            context,
            table,
            () -> environment.newColumnId(table),
            () -> environment.newObjectId(table.kind() != Table.Kind.STORED));
    draft.identity = table.identity().modified();
    return draft;
  }

  public Table table() {
    return new Table(
        identity,
        kind,
        List.copyOf(columns),
        List.copyOf(constraints),
        partitioning,
        List.copyOf(facets));
  }

  public Context context() {
    return context;
  }

  public String name() {
    return identity.name();
  }

  /**
   * Adds columns, constraints and indexes; {@code checked} says whether rows that exist will be
   * held to them.
   */
  public TableDraft add(TableDefinition elements, boolean checked) {
    new ColumnDefinitions(this).add(elements);
    new ConstraintDefinitions(this).add(elements, checked);
    return this;
  }

  public int newColumnId() {
    return columnIds.getAsInt();
  }

  public void add(TableColumn column) {
    requireFree(column.name());
    if (columns.size() == MOST_COLUMNS) {
      throw TableDefinitionError.TOO_MANY_COLUMNS.error(column.name(), name(), MOST_COLUMNS);
    }
    if (column.identity() != null && columns.stream().anyMatch(other -> other.identity() != null)) {
      throw TableDefinitionError.SECOND_IDENTITY.error(name());
    }
    columns.add(column);
  }

  void requireFree(String column) {
    if (column.isEmpty()) {
      throw TableDefinitionError.NAMELESS_COLUMN.error().withHint("Give the column an alias.");
    }
    if (columns.stream().anyMatch(other -> other.name().equalsIgnoreCase(column))) {
      throw TableDefinitionError.DUPLICATE_COLUMN.error(column, name());
    }
  }

  /** Puts a column in the place of another; if its id is new, whatever had the old one follows. */
  public void replace(TableColumn old, TableColumn column) {
    columns.set(columns.indexOf(old), column);
    if (old.id() != column.id()) {
      Renumbering moved = new Renumbering(old.id(), column.id());
      constraints.replaceAll(constraint -> moved.inOwn(constraint, identity.id()));
      facets.replaceAll(moved::in);
      partitioning =
          partitioning.stream()
              .map(level -> new Table.Partition(moved.of(level.column()), level.transform()))
              .toList();
      identity = Notes.moveColumn(identity, old.id(), column.id());
    }
  }

  public void remove(TableColumn column) {
    columns.remove(column);
    facets.removeIf(
        facet -> facet instanceof Facet.OwnedSequence owned && owned.column() == column.id());
    facets.replaceAll(facet ->
        facet instanceof Facet.Distribution spread && spread.columns().contains(column.id())
            ? new Facet.Distribution(false, List.of())
            : facet);
    identity = Notes.withoutColumn(identity, column.id());
  }

  public void add(Constraint constraint) {
    constraints.add(constraint);
  }

  public void replace(Constraint old, Constraint constraint) {
    constraints.set(constraints.indexOf(old), constraint);
  }

  public void remove(Constraint constraint) {
    constraints.remove(constraint);
    facets.removeIf(facet ->
        facet instanceof Facet.Deferrable deferral && deferral.constraint() == constraint.id());
  }

  public void add(Facet facet) {
    facets.add(facet);
  }

  public void remove(Facet facet) {
    facets.remove(facet);
  }

  /** Changes every expression that can read the table's row. */
  public void rewriteCode(UnaryOperator<Code> change) {
    columns.replaceAll(column ->
        column.computed() == null ? column : column.withComputed(change.apply(column.computed())));
    facets.replaceAll(facet ->
        facet instanceof Facet.Partitioned(var strategy, var keys, String below)
            ? new Facet.Partitioned(strategy, keys.stream().map(change).toList(), below)
            : facet);
    constraints.replaceAll(constraint ->
        switch (constraint) {
          case Constraint.Check old ->
              new Constraint.Check(
                  old.id(),
                  old.name(),
                  change.apply(old.condition()),
                  old.enabled(),
                  old.untrusted());
          case Constraint.Index old ->
              new Constraint.Index(
                  old.id(),
                  old.name(),
                  old.kind(),
                  old.columns(),
                  old.clustered(),
                  old.dialect(),
                  old.filter() == null ? null : change.apply(old.filter()),
                  new Constraint.Index.Layout(
                      old.layout().descending(),
                      old.layout().included(),
                      old.layout().traits(),
                      old.layout().expressions().stream().map(change).toList()));
          case Constraint.Default _, Constraint.ForeignKey _ -> constraint;
        });
  }

  void partitionBy(List<Table.Partition> levels) {
    partitioning = levels;
  }

  public void note(String key, @Nullable String value) {
    identity = Notes.with(identity, key, value);
  }

  public long newObjectId() {
    return objectIds.getAsLong();
  }

  /**
   * The name that was written, which must be free, or else one in SQL Server's style, made unique
   * by the id.
   */
  public String constraintName(
      @Nullable String written, long id, String prefix, @Nullable String column) {
    if (written == null) {
      return prefix
          + "__"
          + start(name(), TABLE_PART)
          + "__"
          + (column == null ? "" : start(column, COLUMN_PART) + "__")
          + suffix(id);
    }
    if (!declaredNames.add(written)) {
      throw TableDefinitionError.DUPLICATE_CONSTRAINT.error(written);
    }
    if (written.equalsIgnoreCase(name())
        || constraints.stream()
            .anyMatch(other -> Placement.isObject(other) && other.name().equalsIgnoreCase(written))
        || (kind == Table.Kind.STORED
            && Placement.isTaken(
                Defining.catalog(context), identity.parent(), written, identity.id()))) {
      throw NameError.OBJECT_EXISTS.error(written);
    }
    return written;
  }

  static String suffix(long id) {
    return HexFormat.of().withUpperCase().toHexDigits((int) id);
  }

  private static String start(String name, int length) {
    return name.substring(
        0, name.offsetByCodePoints(0, Math.min(length, name.codePointCount(0, name.length()))));
  }
}
