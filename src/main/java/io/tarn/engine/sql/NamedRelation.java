package io.tarn.engine.sql;

import io.tarn.ir.plan.Relation;

/**
 * A table that an engine can read by name. Its columns are called {@code v0}, {@code v1} and so on,
 * and have the types in which Iceberg keeps their values. A {@link Plan.Held} of one, with no
 * position, is the only stored rows that a {@link SqlWriter} reads.
 */
public interface NamedRelation extends Relation {
  /** What follows FROM: the table's name, or a query in parentheses. */
  String sqlName();

  /** Equal for relations that hold the same rows, so that their NUMBERs are measured only once. */
  default Object version() {
    return sqlName();
  }
}
