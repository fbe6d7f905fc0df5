package io.tarn.analysis.postgres;

import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.calendar.IntervalFields;
import io.tarn.ir.function.calendar.IntervalInput;
import io.tarn.ir.function.calendar.Unit;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Locale;

/**
 * The names of the interval type that list fields or a precision: {@code interval hour to minute}.
 */
final class IntervalNames {
  private static final String INTERVAL = "interval";

  private IntervalNames() {}

  static boolean isQualified(String name, List<?> arguments) {
    return name.startsWith(INTERVAL + " ") || (name.equals(INTERVAL) && !arguments.isEmpty());
  }

  /**
   * A column or a variable cannot keep the fields, so it may have only those that cut nothing off.
   */
  static Type type(String name, List<Integer> arguments, TypeRules.TypeUse use) {
    IntervalFields fields = fields(name, arguments);
    if (use == TypeRules.TypeUse.DECLARATION
        && (fields.last() != Unit.SECOND || fields.scale() != IntervalFields.ALL.scale())) {
      throw GeneralError.UNSUPPORTED.error(
          "a declaration of an interval with fewer fields or digits");
    }
    return Type.Simple.INTERVAL;
  }

  /** The fields also say what the bare numbers of a literal count. */
  static Expr cast(PostgresTypes rules, Expr value, String name, List<Integer> arguments) {
    IntervalFields fields = fields(name, arguments);
    Type type = Type.Simple.INTERVAL;
    if (value instanceof Expr.Constant(String text, Type from) && from == Type.Simple.UNKNOWN) {
      return new Expr.Constant(fields.fit(IntervalInput.read(text, fields)), type);
    }
    return ScalarFunction.of("fit_interval", a -> fields.fit((Interval) a[0]))
        .call(type, rules.cast(value, type));
  }

  private static IntervalFields fields(String name, List<Integer> arguments) {
    String[] words = name.toUpperCase(Locale.ROOT).split(" ", -1);
    IntervalFields all = IntervalFields.ALL;
    return new IntervalFields(
        words.length == 1 ? all.first() : Unit.valueOf(words[1]),
        words.length == 1 ? all.last() : Unit.valueOf(words[words.length - 1]),
        arguments.isEmpty() ? all.scale() : Math.clamp(arguments.getFirst(), 0, all.scale()));
  }
}
