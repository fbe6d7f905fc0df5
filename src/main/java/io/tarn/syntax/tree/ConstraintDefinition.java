package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A constraint. One written on a column names that column, as if written on the table. */
public sealed interface ConstraintDefinition {
  @Nullable String name();

  Position position();

  /**
   * PRIMARY KEY, or else UNIQUE.
   *
   * @param clustered null if the definition does not say
   * @param enforced false after NOT ENFORCED or DISABLE
   */
  record Key(
      @Nullable String name,
      boolean primary,
      List<IndexDefinition.KeyColumn> columns,
      @Nullable Boolean clustered,
      boolean enforced,
      List<Option> options,
      Position position)
      implements ConstraintDefinition {}

  /** With no referenced columns, it refers to the primary key. */
  record ForeignKey(
      @Nullable String name,
      List<String> columns,
      Name referenced,
      List<String> referencedColumns,
      Action onDelete,
      Action onUpdate,
      boolean enforced,
      Position position)
      implements ConstraintDefinition {
    public enum Action {
      NO_ACTION,
      RESTRICT,
      CASCADE,
      SET_NULL,
      SET_DEFAULT
    }
  }

  /** A check; {@code column} is the one on which it was written. */
  record Check(
      @Nullable String name, @Nullable String column, StoredExpression test, Position position)
      implements ConstraintDefinition {}

  /** A column's default. It stands among the constraints only in ALTER TABLE … DEFAULT … FOR. */
  record Default(
      @Nullable String name,
      String column,
      StoredExpression value,
      boolean withValues,
      Position position)
      implements ConstraintDefinition {}
}
