package io.tarn.syntax.grammar;

import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.QueryBody;
import io.tarn.syntax.tree.TypeName;
import org.jspecify.annotations.Nullable;

/**
 * The productions that the query grammar builds on, and that a dialect may have its own rules for.
 */
public interface Phrases {
  /** Reads a value or a condition, whichever is there. */
  Expression either();

  default Expression value() {
    return either();
  }

  default Expression condition() {
    return either();
  }

  /** Reads a value that ends before AND, NOT, IN and their like, as a column's default does. */
  Expression operand();

  TypeName type();

  /** Reads an operand of a join, with its alias. */
  FromItem table();

  /** Reads the alias of an entry of a select list, if one comes next. */
  @Nullable String columnAlias();

  /** Reads the dialect's own PIVOT or UNPIVOT, if one comes next. */
  default @Nullable FromItem pivot(FromItem input) {
    return null;
  }

  /** Reads CONNECT BY, if the dialect has it and it comes next. */
  default QueryBody.@Nullable Hierarchy hierarchy() {
    return null;
  }

  /** Reads the table that SELECT INTO creates. */
  Name newTable();
}
