package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.Context;
import io.tarn.analysis.block.Computing;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.ir.function.text.FilledTexts;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Target;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.ParameterDefinition;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The parameters of a routine or cursor, with the scope of their types and defaults. */
record Heading(String name, List<ParameterDefinition> parameters, UnitScope scope) {
  /**
   * One argument of a call.
   *
   * @param target gives the place to which an output goes, or fails
   */
  record Argument(@Nullable String label, Expr value, Supplier<@Nullable Target> target) {
    static List<Argument> all(ExpressionBinder binder, List<Expression> written) {
      return written.stream()
          .map(each ->
              each instanceof Expression.NamedArgument named
                  ? of(binder, named.name(), named.value())
                  : of(binder, null, each))
          .toList();
    }

    private static Argument of(
        ExpressionBinder binder, @Nullable String label, Expression written) {
      Expr value =
          written instanceof Expression.Call call && call.name().last().equals("%cursor")
              ? CursorSteps.opened(
                  binder, ((Expression.Subquery) call.arguments().getFirst()).query())
              : binder.bind(written);
      return new Argument(
          label,
          settled(binder.context(), value),
          () -> Place.of(binder.context(), written).target());
    }

    /** Another dialect may have left a literal for its context to type, and may have empty text. */
    static Expr settled(Context context, Expr value) {
      Expr typed = value.type() == Type.Simple.UNKNOWN ? Computing.settled(context, value) : value;
      return typed.type() instanceof Type.Text && context.language().units() == null
          ? FilledTexts.NULL_IF_EMPTY.call(typed.type(), typed)
          : typed;
    }
  }

  DeclaredType type(Context user, int parameter) {
    return DeclaredTypes.named(
            scope.enteredFrom(user), Objects.requireNonNull(parameters.get(parameter).type()))
        .unconstrained();
  }

  boolean isOutput(int parameter) {
    return parameters.get(parameter).mode() != ParameterDefinition.Mode.IN;
  }

  boolean hasOutputs() {
    return IntStream.range(0, parameters.size()).anyMatch(this::isOutput);
  }

  /**
   * The argument for each parameter, or null for its default. The whole is null if they do not fit.
   *
   * @param omitsOutputs whether the caller need not pass what it does not take
   */
  @Nullable List<@Nullable Argument> match(List<Argument> given, boolean omitsOutputs) {
    List<@Nullable Argument> matched =
        Arrays.<@Nullable Argument>asList(new Argument[parameters.size()]);
    List<String> names =
        parameters.stream().map(parameter -> parameter.name().toUpperCase(Locale.ROOT)).toList();
    for (int i = 0; i < given.size(); i++) {
      String label = given.get(i).label();
      int place =
          label != null
              ? names.indexOf(label.toUpperCase(Locale.ROOT))
              : i > 0 && given.get(i - 1).label() != null ? -1 : i;
      if (place < 0 || place >= matched.size() || matched.set(place, given.get(i)) != null) {
        return null;
      }
    }
    return IntStream.range(0, names.size())
            .allMatch(i ->
                matched.get(i) != null
                    || parameters.get(i).defaultValue() != null
                    || (omitsOutputs && isOutput(i)))
        ? matched
        : null;
  }

  /** The value with which a parameter starts. */
  Expr value(Context user, int parameter, @Nullable Argument argument) {
    Context inside = scope.enteredFrom(user);
    DeclaredType type = type(user, parameter);
    Expression fallback = parameters.get(parameter).defaultValue();
    if (parameters.get(parameter).mode() == ParameterDefinition.Mode.OUT
        || (argument == null && fallback == null)) {
      return type.initial(inside);
    } else if (argument == null) {
      return Fitting.fit(inside, Computing.value(inside, Objects.requireNonNull(fallback)), type);
    } else if (!Fitting.areAlike(argument.value().type(), type.type())) {
      throw Mistakes.wrongArguments(name);
    }
    return Fitting.fit(inside, argument.value(), type);
  }
}
