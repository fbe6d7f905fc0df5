package io.tarn.ir.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The engine of a procedure, or of the server. It is in the root, and is named by that subject's
 * id.
 */
public record EngineAssignment(Identity identity, EngineChoice choice) implements CatalogObject {
  public static final long SERVER = ROOT;

  public static @Nullable EngineAssignment of(Catalog catalog, long subject) {
    return (EngineAssignment)
        catalog.find(ROOT, Namespace.ENGINE_ASSIGNMENT, Long.toString(subject));
  }

  public static List<EngineAssignment> all(Catalog catalog) {
    return catalog.children(ROOT, Namespace.ENGINE_ASSIGNMENT).stream()
        .map(EngineAssignment.class::cast)
        .toList();
  }

  /** The procedure's name, or else {@code the server}. */
  public String subject(Catalog catalog) {
    return catalog.byId(Long.parseLong(name())) instanceof Routine routine
        ? "the procedure " + routine.name()
        : "the server";
  }

  @Override
  public Namespace namespace() {
    return Namespace.ENGINE_ASSIGNMENT;
  }
}
