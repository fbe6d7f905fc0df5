package io.tarn.catalog;

import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Namespace;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The rules of look-up, over any set of entries. */
public abstract sealed class EntryCatalog implements Catalog permits ObjectIndex, DraftCatalog {
  EntryCatalog() {}

  /** The form in which names that differ only in case are equal. */
  public static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  abstract @Nullable ObjectEntry entry(long id);

  /** The entries whose names match without case. */
  abstract List<ObjectEntry> named(long parent, Namespace namespace, String name);

  abstract List<ObjectEntry> within(long parent, Namespace namespace);

  abstract List<ObjectEntry> dependingOn(long table);

  @Override
  public final @Nullable CatalogObject find(long parent, Namespace namespace, String name) {
    return findEntry(parent, namespace, name) instanceof ObjectEntry entry ? entry.object() : null;
  }

  final @Nullable ObjectEntry findEntry(long parent, Namespace namespace, String name) {
    ObjectEntry oldest = null;
    for (ObjectEntry entry : named(parent, namespace, name)) {
      if (entry.name().equals(name)) {
        return entry;
      }
      if (oldest == null || entry.id() < oldest.id()) {
        oldest = entry;
      }
    }
    return oldest;
  }

  @Override
  public final List<CatalogObject> namesakes(long parent, Namespace namespace, String name) {
    List<ObjectEntry> alike = named(parent, namespace, name);
    List<ObjectEntry> exact = alike.stream().filter(entry -> entry.name().equals(name)).toList();
    return objects(exact.isEmpty() ? alike : exact, Comparator.comparingLong(ObjectEntry::id));
  }

  @Override
  public final @Nullable CatalogObject byId(long id) {
    ObjectEntry entry = entry(id);
    return entry == null ? null : entry.object();
  }

  @Override
  public List<CatalogObject> children(long parent, Namespace namespace) {
    return byName(within(parent, namespace));
  }

  @Override
  public final List<CatalogObject> children(
      long parent, Namespace namespace, Predicate<String> name) {
    return byName(
        within(parent, namespace).stream().filter(entry -> name.test(entry.name())).toList());
  }

  private static List<CatalogObject> byName(List<ObjectEntry> siblings) {
    ObjectEntry.readTogether(siblings);
    return objects(
        siblings,
        Comparator.comparing(ObjectEntry::name, String.CASE_INSENSITIVE_ORDER)
            .thenComparing(ObjectEntry::name));
  }

  @Override
  public final List<CatalogObject> dependents(long table) {
    return objects(dependingOn(table), Comparator.comparingLong(ObjectEntry::id));
  }

  private static List<CatalogObject> objects(
      List<ObjectEntry> entries, Comparator<ObjectEntry> order) {
    return entries.isEmpty()
        ? List.of()
        : entries.stream().sorted(order).map(ObjectEntry::object).toList();
  }
}
