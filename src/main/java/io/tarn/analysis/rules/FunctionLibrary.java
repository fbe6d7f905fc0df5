package io.tarn.analysis.rules;

import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A dialect's built-in functions, by their names in lower case. {@code @@rowcount} is one too. */
public interface FunctionLibrary {
  @Nullable BuiltIn find(String name);

  /** Whether the source system has a function of a name for which nothing has been found. */
  default boolean lacks(String name) {
    return false;
  }

  /** For suggestions and completion. */
  Set<String> names();

  /**
   * Returns the rows of a built-in table function, or null if there is none of that name.
   *
   * @param with the columns that a WITH clause declares; empty if the call has none
   */
  @Nullable Plan table(Arguments arguments, List<DeclaredColumn> with);

  /** A column of OPENJSON's WITH clause. */
  record DeclaredColumn(String name, Type type, @Nullable String path, boolean asJson) {}
}
