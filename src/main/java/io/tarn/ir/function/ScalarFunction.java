package io.tarn.ir.function;

import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the registry. Entries are constants and compare by identity: whatever varies between
 * calls is in the call's types and constant arguments, from which each form is made once.
 */
public final class ScalarFunction {
  /** Makes the Java body for one call. */
  @FunctionalInterface
  public interface JavaForm {
    Body bodyFor(Expr.Call call);
  }

  /**
   * Writes one call in an engine's SQL, with {@code {0}} for the first argument. The SQL gives
   * exactly the call's type. Null means that the engine must call the Java body.
   */
  @FunctionalInterface
  public interface SqlForm {
    /** The form of an entry that has no SQL for any call. */
    SqlForm NONE = _ -> null;

    @Nullable String templateFor(Expr.Call call);
  }

  private final String name;
  private final JavaForm java;
  private final SqlForm duckDb;
  private final boolean acceptsNulls;
  private final boolean isVolatile;

  private ScalarFunction(
      String name, JavaForm java, SqlForm duckDb, boolean acceptsNulls, boolean isVolatile) {
    this.name = name;
    this.java = java;
    this.duckDb = duckDb;
    this.acceptsNulls = acceptsNulls;
    this.isVolatile = isVolatile;
  }

  /** An entry whose body is the same for every call. Any NULL argument gives NULL. */
  public static ScalarFunction of(String name, Body body) {
    return specialised(name, _ -> body);
  }

  /** An entry that changes a collection. Its body sees NULL arguments. */
  public static ScalarFunction editing(String name, EditingBody body) {
    return of(name, body).acceptingNulls();
  }

  /** An entry whose body depends on the call. Any NULL argument gives NULL. */
  public static ScalarFunction specialised(String name, JavaForm java) {
    return new ScalarFunction(name, java, SqlForm.NONE, false, false);
  }

  public ScalarFunction duckDb(String template) {
    return duckDb(_ -> template);
  }

  public ScalarFunction duckDb(SqlForm form) {
    return new ScalarFunction(name, java, form, acceptsNulls, isVolatile);
  }

  /** Lets the body see NULL arguments, as nulls in its array. */
  public ScalarFunction acceptingNulls() {
    return new ScalarFunction(name, java, duckDb, true, isVolatile);
  }

  /** Marks an entry that gives a new value for each row. */
  public ScalarFunction asVolatile() {
    return new ScalarFunction(name, java, duckDb, acceptsNulls, true);
  }

  public Expr.Call call(Type result, Expr... arguments) {
    return new Expr.Call(this, List.of(arguments), result);
  }

  public String name() {
    return name;
  }

  public JavaForm java() {
    return java;
  }

  public SqlForm duckDbForm() {
    return duckDb;
  }

  public boolean acceptsNulls() {
    return acceptsNulls;
  }

  public boolean isVolatile() {
    return isVolatile;
  }

  @Override
  public String toString() {
    return name;
  }
}
