package io.tarn.analysis.postgres.function;

import io.tarn.analysis.rules.BuiltIn;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.plan.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where subjects declare their functions and operators. Several may add signatures to one name.
 *
 * <p>A declaration reads {@code substr|substring(text, int4, int4) text}: the names, or one
 * operator's symbol; the parameters; the result. Types have their names in pg_type, with {@code []}
 * for an array, and may be polymorphic ({@code anyelement}, {@code anycompatiblearray}) or {@code
 * any}. A parameter may have a name and a default, {@code days int4 = 0}; the last may repeat,
 * {@code text...}. Declarations that share a rule are separated by semicolons.
 */
public final class Signatures {
  /** Writes out the meaning of a call. */
  @FunctionalInterface
  public interface Rule {
    Expr bind(Applied call);
  }

  private final Map<String, List<Definition>> definitions = new HashMap<>();
  private final Map<String, BuiltIn> specials = new HashMap<>();

  Signatures() {}

  public void define(String declarations, Rule rule) {
    add(BuiltIn.Kind.SCALAR, declarations, rule);
  }

  /** A function that is just this entry. */
  public void define(String declarations, ScalarFunction entry) {
    define(declarations, call -> call.to(entry));
  }

  /** A function that has only a Java body. Any NULL argument gives NULL. */
  public void java(String declarations, Body body) {
    define(
        declarations,
        ScalarFunction.of(declarations.substring(0, declarations.indexOf('(')), body));
  }

  /** The rule gives any expression over {@link Expr.Aggregate} nodes. */
  public void aggregate(String declarations, Rule rule) {
    add(BuiltIn.Kind.AGGREGATE, declarations, rule);
  }

  /** The declared result is that of one member of the set; the rule gives an array of them all. */
  public void set(String declarations, Rule rule) {
    add(BuiltIn.Kind.SET, declarations, rule);
  }

  public void window(String declarations, Rule rule) {
    add(BuiltIn.Kind.WINDOW, declarations, rule);
  }

  /** A construct that looks like a function, but types its arguments itself, as COALESCE does. */
  public void special(String names, BuiltIn function) {
    for (String name : names.split("\\|", -1)) {
      specials.put(name, function);
    }
  }

  public void special(String names, int fewest, int most, BuiltIn.Rule rule) {
    special(names, new BuiltIn(BuiltIn.Kind.SCALAR, fewest, most, rule));
  }

  Map<String, List<Definition>> definitions() {
    return definitions;
  }

  Map<String, BuiltIn> specials() {
    return specials;
  }

  private void add(BuiltIn.Kind kind, String declarations, Rule rule) {
    for (String declaration : declarations.split(";", -1)) {
      int open = declaration.indexOf('(');
      String names = declaration.substring(0, open).strip();
      Definition definition = new Definition(kind, declaration.substring(open), rule);
      for (String name :
          Character.isJavaIdentifierStart(names.charAt(0))
              ? names.split("\\|", -1)
              : new String[] {names}) {
        definitions.computeIfAbsent(name, _ -> new ArrayList<>()).add(definition);
      }
    }
  }
}
