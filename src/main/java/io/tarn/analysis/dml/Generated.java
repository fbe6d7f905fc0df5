package io.tarn.analysis.dml;

import io.tarn.ir.error.RelationError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.syntax.tree.Dml;

/**
 * The columns that take no value from a statement: generated ones, and identities that are so
 * always.
 */
final class Generated {
  private Generated() {}

  /** Checks a column to which an INSERT gives something other than DEFAULT. */
  static void checkInserted(Table table, TableColumn column, Dml.Overriding overriding) {
    if (column.computed() != null
        || (isAlwaysIdentity(table, column) && overriding == Dml.Overriding.NOTHING)) {
      throw refusal(
              "cannot insert a non-DEFAULT value into column \"" + column.name() + "\"", column)
          .withHint(column.computed() == null ? "Use OVERRIDING SYSTEM VALUE to override." : null);
    }
  }

  /** Checks a column to which an UPDATE gives something other than DEFAULT. */
  static void checkUpdated(Table table, TableColumn column) {
    if (column.computed() != null || isAlwaysIdentity(table, column)) {
      throw refusal("column \"" + column.name() + "\" can only be updated to DEFAULT", column);
    }
  }

  private static boolean isAlwaysIdentity(Table table, TableColumn column) {
    return table
        .identityOf(column)
        .filter(owned -> owned.role() == Facet.OwnedSequence.Role.IDENTITY_ALWAYS)
        .isPresent();
  }

  private static SqlException refusal(String text, TableColumn column) {
    return RelationError.GENERATED_ALWAYS
        .error(text)
        .withDetail(
            "Column \""
                + column.name()
                + "\" is "
                + (column.computed() == null
                    ? "an identity column defined as GENERATED ALWAYS."
                    : "a generated column."));
  }
}
