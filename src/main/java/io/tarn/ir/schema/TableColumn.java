package io.tarn.ir.schema;

import io.tarn.ir.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table.
 *
 * @param id its Iceberg field id, from 1; a table never uses one again
 * @param declaredType the name of its type as written, such as {@code numeric} or {@code sysname}
 * @param computed the expression whose value the column always holds
 * @param persisted whether a computed column was declared PERSISTED
 * @param aliasType the id of the user's type that it was declared with; 0 for none
 */
public record TableColumn(
    int id,
    String name,
    Type type,
    String declaredType,
    boolean nullable,
    @Nullable Counter identity,
    @Nullable Code computed,
    boolean persisted,
    long aliasType) {
  public TableColumn(
      int id,
      String name,
      Type type,
      String declaredType,
      boolean nullable,
      @Nullable Counter identity,
      @Nullable Code computed) {
    this(id, name, type, declaredType, nullable, identity, computed, false, 0);
  }

  public static TableColumn plain(int id, String name, Type type, String declaredType) {
    return new TableColumn(id, name, type, declaredType, true, null, null);
  }

  public TableColumn as(int newId, String newName) {
    return new TableColumn(
        newId, newName, type, declaredType, nullable, identity, computed, persisted, aliasType);
  }

  public TableColumn withNullable(boolean allowsNull) {
    return new TableColumn(
        id, name, type, declaredType, allowsNull, identity, computed, persisted, aliasType);
  }

  /** The column as one that stores an expression's value, or with null as a plain one. */
  public TableColumn withComputed(@Nullable Code expression) {
    return new TableColumn(
        id,
        name,
        type,
        declaredType,
        nullable,
        identity,
        expression,
        expression != null,
        aliasType);
  }
}
