package io.tarn.analysis.ddl;

import io.tarn.analysis.Context;
import io.tarn.ir.error.DefinitionError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.NameError;
import io.tarn.ir.program.Environment;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Table;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.Name;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives a new object its id, its place and its name. */
public final class Placement {
  /** The scope that lasts as long as the connection. */
  public static final long CONNECTION_SCOPE = -1;

  private static final int LONGEST_TEMPORARY_NAME = 116;

  private Placement() {}

  /** The identity of an object in a schema, whose name must be free. */
  public static Identity fresh(Context context, Name name) {
    if (existing(context, name) != null) {
      throw NameError.OBJECT_EXISTS.error(name.last()).at(name.position());
    }
    return Identity.of(
        context.uncached().newObjectId(false), context.names().schemaFor(name).id(), name.last());
  }

  /** The object that has the name where a new one would go. */
  public static @Nullable CatalogObject existing(Context context, Name name) {
    return context
        .names()
        .find(context.names().schemaFor(name).id(), Namespace.OBJECT, name.last());
  }

  /** The identity of a temporary table; null if its scope has one of that name. */
  static @Nullable Identity temporary(Context context, Name name) {
    if (name.last().length() > LONGEST_TEMPORARY_NAME) {
      throw GeneralError.LIMIT_EXCEEDED
          .error("the length of a temporary table's name", LONGEST_TEMPORARY_NAME)
          .at(name.position());
    }
    Environment environment = context.uncached();
    long scope =
        name.last().startsWith("##") ? CONNECTION_SCOPE : environment.scope(Table.Kind.TEMPORARY);
    return context.names().find(scope, Namespace.OBJECT, name.last()) == null
        ? environment.temporaryIdentity(scope, name.last())
        : null;
  }

  /**
   * The identity of a view, routine or trigger, which keeps its id when it is altered.
   *
   * @param replaceable whether an object that has the name is of the same kind
   */
  static Identity ofModule(
      Context context, Name name, Creation creation, Predicate<CatalogObject> replaceable) {
    CatalogObject existing = existing(context, name);
    if (existing == null && creation == Creation.ALTER) {
      throw NameError.UNKNOWN_OBJECT.error(name).at(name.position());
    }
    if (existing == null || creation == Creation.CREATE) {
      return fresh(context, name);
    }
    if (!replaceable.test(existing)) {
      throw DefinitionError.INCOMPATIBLE_OBJECT.error(name).at(name.position());
    }
    Dependencies.requireUnused(context, existing, "ALTER", name);
    return existing.identity().modified();
  }

  static boolean isSkipped(Context context, Name name, Creation creation) {
    return creation == Creation.IF_NOT_EXISTS && existing(context, name) != null;
  }

  /** Constraints share their schema's namespace with its other objects. */
  public static boolean isTaken(Catalog catalog, long schema, String name, long exceptInTable) {
    return catalog.find(schema, Namespace.OBJECT, name) != null
        || catalog.children(schema, Namespace.OBJECT).stream()
            .anyMatch(object ->
                object instanceof Table table
                    && table.id() != exceptInTable
                    && table.constraints().stream()
                        .anyMatch(constraint ->
                            isObject(constraint) && constraint.name().equalsIgnoreCase(name)));
  }

  /** Indexes and statistics are named within their table only. */
  public static boolean isObject(Constraint constraint) {
    return !(constraint instanceof Constraint.Index index)
        || index.kind() == Constraint.Index.Kind.PRIMARY_KEY
        || index.kind() == Constraint.Index.Kind.UNIQUE_CONSTRAINT;
  }
}
