package io.tarn.analysis.dml;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.schema.TableColumn;

/** Makes values fit the columns that they go into. */
public final class ColumnValues {
  private ColumnValues() {}

  /** Takes what PostgreSQL's message calls the value, if it is of a type that does not fit. */
  public static Expr fit(Context context, Expr value, TableColumn column, String role) {
    try {
      return context.rules().store(value, column.type(), column.name());
    } catch (SqlException e) {
      if (!context.has(Language.Trait.DETAILED_VIOLATIONS)
          || !e.code(Dialect.POSTGRES).startsWith("42")) {
        throw e;
      }
      throw RelationError.DATATYPE_MISMATCH
          .error(
              "column \"%s\" is of type %s but %s is of type %s"
                  .formatted(
                      column.name(),
                      context.rules().nameOf(column.type()),
                      role,
                      context.rules().nameOf(value.type())))
          .withHint("You will need to rewrite or cast the expression.");
    }
  }
}
