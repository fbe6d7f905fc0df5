package io.tarn.ir.schema;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table whose rows Tarn keeps. */
public record Table(
    Identity identity,
    Kind kind,
    List<TableColumn> columns,
    List<Constraint> constraints,
    List<Partition> partitioning,
    List<Facet> facets)
    implements CatalogObject {
  public Table(
      Identity identity,
      Kind kind,
      List<TableColumn> columns,
      List<Constraint> constraints,
      List<Partition> partitioning) {
    this(identity, kind, columns, constraints, partitioning, List.of());
  }

  @Override
  public Namespace namespace() {
    return parent() == ROOT && facet(Facet.Partials.class) != null
        ? Namespace.PARTIALS
        : Namespace.OBJECT;
  }

  public boolean isMaterializedView() {
    return facet(Facet.Materialized.class) != null;
  }

  /** Whether it is a materialized view that a read may have to refresh. */
  public boolean refreshesItself() {
    return facet(Facet.Materialized.class) instanceof Facet.Materialized view
        && view.stalenessMillis() != null;
  }

  /** A materialized view as the plain table that holds its rows. */
  public Table asStored() {
    return new Table(identity, kind, columns, constraints, partitioning);
  }

  /** The first facet of a kind, if it has one. */
  public <T extends Facet> @Nullable T facet(Class<T> kind) {
    for (int i = 0; i < facets.size(); i++) {
      if (kind.isInstance(facets.get(i))) {
        return kind.cast(facets.get(i));
      }
    }
    return null;
  }

  public <T extends Facet> List<T> facets(Class<T> kind) {
    return facets.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** Whether its rows are those of other tables, its partitions. */
  public boolean isPartitioned() {
    return facet(Facet.Partitioned.class) != null;
  }

  public Facet.@Nullable Deferrable deferralOf(Constraint constraint) {
    return facets(Facet.Deferrable.class).stream()
        .filter(each -> each.constraint() == constraint.id())
        .findFirst()
        .orElse(null);
  }

  /** The sequence of an identity column of PostgreSQL's kind. */
  public Optional<Facet.OwnedSequence> identityOf(TableColumn column) {
    return facets(Facet.OwnedSequence.class).stream()
        .filter(
            owned -> owned.column() == column.id() && owned.role() != Facet.OwnedSequence.Role.NONE)
        .findFirst();
  }

  /** The column with this id. */
  public TableColumn column(int id) {
    return columns.stream().filter(column -> column.id() == id).findFirst().orElseThrow();
  }

  /** The column with this name, in any case. */
  public Optional<TableColumn> column(String name) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
  }

  public <T extends Constraint> List<T> constraints(Class<T> kind) {
    return constraints.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** Where the rows live. */
  public enum Kind {
    /** In Iceberg. */
    STORED,
    /** In the connection; changes roll back. */
    TEMPORARY,
    /** In the connection; a finished statement's changes never roll back. */
    VARIABLE
  }

  /**
   * One level of partitioning.
   *
   * @param transform in Iceberg's spelling, such as {@code identity}, {@code month} or {@code
   *     bucket[8]}
   */
  public record Partition(int column, String transform) {}
}
