package io.tarn.ir.schema;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The objects that one transaction sees. An unchanged object is the same instance each time. */
public interface Catalog {
  /** Matches the name without case, an exact match first. */
  @Nullable CatalogObject find(long parent, Namespace namespace, String name);

  /** All the objects that share a name, matched as by {@link #find}, oldest first. */
  List<CatalogObject> namesakes(long parent, Namespace namespace, String name);

  @Nullable CatalogObject byId(long id);

  /** In the order of their names. */
  List<CatalogObject> children(long parent, Namespace namespace);

  /** Those whose names pass a test. The others' definitions are not read. */
  List<CatalogObject> children(long parent, Namespace namespace, Predicate<String> name);

  /**
   * The triggers of a table, its partitions and heirs, and the tables whose foreign keys refer to
   * it.
   */
  List<CatalogObject> dependents(long table);

  /** The table of a materialized view's partial results; null for any other object. */
  default @Nullable Table partialsOf(CatalogObject view) {
    return view instanceof Table table && table.isMaterializedView()
        ? (Table) find(CatalogObject.ROOT, Namespace.PARTIALS, Long.toString(view.id()))
        : null;
  }

  /** A table's own partitions, oldest first. */
  default List<Table> partitions(Table table) {
    List<Table> partitions = new ArrayList<>();
    for (CatalogObject dependent : dependents(table.id())) {
      if (dependent instanceof Table child
          && child.facet(Facet.PartitionOf.class) instanceof Facet.PartitionOf place
          && place.parent() == table.id()) {
        partitions.add(child);
      }
    }
    return partitions;
  }

  /** The tables that inherit from one directly, oldest first. */
  default List<Table> heirs(Table table) {
    Facet link = new Facet.Inherits(table.id());
    return dependents(table.id()).stream()
        .filter(each -> each instanceof Table other && other.facets().contains(link))
        .map(Table.class::cast)
        .toList();
  }

  /** A table, and then each of its partitions or heirs at every level. */
  default Stream<Table> descendants(Table table) {
    if (table.isPartitioned()) {
      return family(table);
    }
    List<Table> found = new ArrayList<>(List.of(table));
    Set<Long> seen = new HashSet<>();
    for (int i = 0; i < found.size(); i++) {
      heirs(found.get(i)).stream().filter(heir -> seen.add(heir.id())).forEach(found::add);
    }
    return found.stream();
  }

  /** A table, and then its partitions at every level. */
  default Stream<Table> family(Table table) {
    return table.isPartitioned()
        ? Stream.concat(Stream.of(table), partitions(table).stream().flatMap(this::family))
        : Stream.of(table);
  }

  /** The tables that keep a table's rows: itself, unless it is partitioned. */
  default List<Table> leaves(Table table) {
    return family(table).filter(member -> !member.isPartitioned()).toList();
  }
}
