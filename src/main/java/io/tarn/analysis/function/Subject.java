package io.tarn.analysis.function;

import io.tarn.analysis.rules.BuiltIn;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.type.Type;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The functions of one subject, as they are being defined. */
public final class Subject {
  static final BuiltIn REFUSED =
      new BuiltIn(
          BuiltIn.Kind.SCALAR,
          0,
          BuiltIn.MANY,
          call -> {
            throw GeneralError.UNSUPPORTED.error(
                "the function " + call.name().toUpperCase(Locale.ROOT));
          });

  private final Map<String, BuiltIn> functions = new HashMap<>();

  Subject() {}

  /**
   * Defines a scalar function.
   *
   * @param names its name and any other spellings, with {@code |} between them
   */
  public void define(String names, int fewest, int most, BuiltIn.Rule rule) {
    put(names, new BuiltIn(BuiltIn.Kind.SCALAR, fewest, most, rule));
  }

  private void put(String names, BuiltIn function) {
    for (String name : names.split("\\|", -1)) {
      functions.put(name, function);
    }
  }

  public void define(String names, int count, BuiltIn.Rule rule) {
    define(names, count, count, rule);
  }

  /** Defines a function of no arguments that reads the connection. */
  public void state(String names, Type type, Function<SessionState, @Nullable Object> read) {
    Expr value = SessionFunction.of(names, (session, _) -> read.apply(session)).call(type);
    define(names, 0, _ -> value);
  }

  /** The same, for what needs no snapshot of the catalog, so that compiled code can read it. */
  public void outcome(String names, Type type, Function<SessionState, @Nullable Object> read) {
    Expr value = SessionFunction.ofOutcome(names, (session, _) -> read.apply(session)).call(type);
    define(names, 0, _ -> value);
  }

  /** Names functions that the source system has and Tarn lacks, so that a call says so. */
  public void refuse(String names) {
    put(names, REFUSED);
  }

  public void include(Map<String, BuiltIn> others) {
    functions.putAll(others);
  }

  Map<String, BuiltIn> functions() {
    return functions;
  }
}
