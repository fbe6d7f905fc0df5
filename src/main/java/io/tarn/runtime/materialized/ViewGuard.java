package io.tarn.runtime.materialized;

import io.tarn.ir.error.RelationError;
import io.tarn.ir.error.ViewError;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import org.jspecify.annotations.Nullable;

/** Keeps a materialized view's rows those of its query, whatever statement tries to change them. */
public final class ViewGuard {
  private ViewGuard() {}

  public static void requireChangeable(Table table) {
    if (table.isMaterializedView()) {
      throw RelationError.WRONG_OBJECT_TYPE.error(
          "cannot change materialized view \"" + table.name() + "\"");
    }
  }

  /** Checks an object that is about to be made or replaced. */
  public static void check(Catalog catalog, CatalogObject object) {
    if (object instanceof Trigger trigger) {
      refuse(catalog.byId(trigger.table()), "have triggers");
    } else if (object instanceof Table table) {
      for (Constraint.ForeignKey key : table.constraints(Constraint.ForeignKey.class)) {
        refuse(table, "have a foreign key");
        refuse(catalog.byId(key.parent()), "be the parent of a foreign key");
      }
    }
  }

  private static void refuse(@Nullable CatalogObject object, String what) {
    if (object instanceof Table table && table.isMaterializedView()) {
      throw ViewError.NOT_A_TABLE.error(table.name(), what);
    }
  }
}
