package io.tarn.analysis.postgres.function;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import io.tarn.analysis.postgres.Coercion;
import io.tarn.analysis.postgres.Overloads;
import io.tarn.analysis.postgres.PostgresTypes;
import io.tarn.analysis.rules.Arguments;
import io.tarn.analysis.rules.BuiltIn;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.text.PostgresType;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One signature of a built-in function or operator. Its text is read when a call first needs it.
 */
public final class Definition {
  private static final String REPEATS = "...";

  private final BuiltIn.Kind kind;
  private final Signatures.Rule rule;
  private final String result;
  private final List<String> parameters;
  private final Supplier<Overloads.Candidate<Definition>> candidate;

  /** Takes the text from the opening parenthesis on. */
  Definition(BuiltIn.Kind kind, String signature, Signatures.Rule rule) {
    int close = signature.lastIndexOf(')');
    this.kind = kind;
    this.rule = rule;
    this.result = signature.substring(close + 1).strip();
    this.parameters =
        Splitter.on(',')
            .trimResults()
            .omitEmptyStrings()
            .splitToList(signature.substring(1, close));
    this.candidate = Suppliers.memoize(this::parse);
  }

  public BuiltIn.Kind kind() {
    return kind;
  }

  public Overloads.Candidate<Definition> candidate() {
    return candidate.get();
  }

  public Type result() {
    return type(result);
  }

  /**
   * Converts the arguments, puts them in the parameters' order with the defaults, and applies the
   * rule.
   */
  Expr apply(
      Overloads.Choice<Definition> choice,
      String name,
      List<Expr> given,
      PostgresTypes rules,
      @Nullable Arguments source) {
    List<Expr> arguments = new ArrayList<>();
    for (int place = 0; place < parameters.size(); place++) {
      int before = arguments.size();
      for (int i = 0; i < given.size(); i++) {
        if (choice.parameterOf(i) == place) {
          arguments.add(converted(rules, given.get(i), choice.typeOf(i)));
        }
      }
      if (arguments.size() == before) {
        arguments.add(defaultOf(place, choice, rules));
      }
    }
    boolean spread = candidate().variadic() && !choice.gathers();
    return rule.bind(new Applied(name, arguments, choice.resolve(result()), spread, rules, source));
  }

  /** Text keeps its collation, and an untyped argument of "any" is text. */
  private static Expr converted(PostgresTypes rules, Expr value, Type type) {
    if (value.type() instanceof Type.Text from
        && type instanceof Type.Text to
        && from.collation() != null
        && !from.equals(Type.XML)) {
      return rules.implicit(value, to.withCollation(from.collation()));
    }
    return rules.implicit(value, Coercion.isUntyped(type) ? Type.STRING : type);
  }

  private Expr defaultOf(int place, Overloads.Choice<Definition> choice, PostgresTypes rules) {
    String parameter = parameters.get(place);
    String text = parameter.substring(parameter.indexOf('=') + 1).strip();
    Type type = choice.resolve(candidate().parameters().get(place).type());
    return text.equals("null") ? Expr.nullOf(type) : rules.implicit(rules.text(text, false), type);
  }

  private Overloads.Candidate<Definition> parse() {
    List<Overloads.Parameter> parsed = new ArrayList<>();
    for (String parameter : parameters) {
      int equals = parameter.indexOf('=');
      String head = (equals < 0 ? parameter : parameter.substring(0, equals)).strip();
      int blank = head.indexOf(' ');
      parsed.add(
          new Overloads.Parameter(
              blank < 0 ? null : head.substring(0, blank),
              type(head.substring(blank + 1)),
              equals >= 0));
    }
    return new Overloads.Candidate<>(
        this, parsed, !parameters.isEmpty() && parameters.getLast().endsWith(REPEATS));
  }

  private static Type type(String name) {
    if (name.endsWith(REPEATS) || name.endsWith("[]")) {
      Type element =
          type(name.substring(0, name.length() - (name.endsWith(REPEATS) ? REPEATS.length() : 2)));
      return element instanceof Type.Pseudo ? element : new Type.Array(element);
    }
    return Objects.requireNonNull(PostgresType.named(name), name).type();
  }
}
