package io.tarn.analysis.plsql.function;

import com.google.common.collect.MapMaker;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.Collections;
import java.util.Set;

/**
 * Tells the large objects that came out of a query from those that the code has built. In Oracle
 * the former are locators, through which DBMS_LOB changes their row. Here they are values, so that
 * is refused, wherever they have been passed since.
 */
public final class Locators {
  /** By identity, which assignments and calls keep. */
  private static final Set<Object> FETCHED =
      Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());

  // A copy is an object that no constant and no temporary large object shares.
  private static final ScalarFunction NOTED =
      ScalarFunction.of(
              "locator",
              a -> {
                Object copy =
                    a[0] instanceof byte[] bytes
                        ? bytes.clone()
                        : new String(((String) a[0]).toCharArray());
                FETCHED.add(copy);
                return copy;
              })
          .asVolatile();

  private static final ScalarFunction TEMPORARY =
      ScalarFunction.of(
          "temporary_lob",
          a -> {
            if (FETCHED.contains(a[0])) {
              throw GeneralError.UNSUPPORTED
                  .error("changing a table's large object through DBMS_LOB")
                  .withHint("Build the value in a temporary one, and store it with UPDATE.");
            }
            return a[0];
          });

  private Locators() {}

  /** Takes a column of any type, on its way into a variable. */
  public static Expr fetched(Expr column) {
    return column.type().equals(Type.STRING) || column.type().equals(Type.BYTES)
        ? NOTED.call(column.type(), column)
        : column;
  }

  /** A large object that is about to be changed. */
  static Expr temporary(Expr value) {
    return TEMPORARY.call(value.type(), value);
  }
}
