package io.tarn.ir.access;

import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Namespace;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A catalog that lists only what an actor may see. An id that one of those objects holds still
 * finds its object.
 */
record VisibleCatalog(Rights rights) implements Catalog {
  @Override
  public @Nullable CatalogObject find(long parent, Namespace namespace, String name) {
    return rights.catalog().find(parent, namespace, name) instanceof CatalogObject found
            && rights.sees(found)
        ? found
        : null;
  }

  @Override
  public List<CatalogObject> namesakes(long parent, Namespace namespace, String name) {
    return seen(rights.catalog().namesakes(parent, namespace, name));
  }

  @Override
  public @Nullable CatalogObject byId(long id) {
    return rights.catalog().byId(id);
  }

  @Override
  public List<CatalogObject> children(long parent, Namespace namespace) {
    return seen(rights.catalog().children(parent, namespace));
  }

  @Override
  public List<CatalogObject> children(long parent, Namespace namespace, Predicate<String> name) {
    return seen(rights.catalog().children(parent, namespace, name));
  }

  @Override
  public List<CatalogObject> dependents(long table) {
    return seen(rights.catalog().dependents(table));
  }

  private List<CatalogObject> seen(List<CatalogObject> objects) {
    return objects.stream().filter(rights::sees).toList();
  }
}
