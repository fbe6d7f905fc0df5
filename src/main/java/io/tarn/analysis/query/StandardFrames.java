package io.tarn.analysis.query;

import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.ClauseError;
import io.tarn.ir.error.Condition;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.plan.WindowFrame;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Ordering;
import io.tarn.syntax.tree.Window;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Binds a window's frame by the standard's rules: any distance, RANGE over values, GROUPS and
 * EXCLUDE.
 */
final class StandardFrames {
  /** Wide enough that no integer and distance overflow it. */
  private static final Type WHOLE = new Type.Decimal(20, 0);

  private static final Type FRACTIONAL = new Type.Decimal(Type.Decimal.MAX_PRECISION, 16);

  /** In a dialect that has this function, a number is a distance in days. */
  private static final String DAYS_AS_INTERVAL = "numtodsinterval";

  private final ExpressionBinder binder;
  private final TypeRules rules;
  private final Window window;
  private final Window.Frame written;

  /** The one value of ORDER BY, if the frame is a RANGE with a distance. */
  private final @Nullable Expr measured;

  StandardFrames(ExpressionBinder binder, Window window, Window.Frame written) {
    this.binder = binder;
    this.rules = binder.context().rules();
    this.window = window;
    this.written = written;
    boolean measures =
        written.unit() == Window.Frame.Unit.RANGE
            && (written.start().distance() != null || written.end().distance() != null);
    if (measures && window.orderBy().size() != 1) {
      throw ClauseError.INVALID_WINDOW.error(
          "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column");
    } else if (written.unit() == Window.Frame.Unit.GROUPS && window.orderBy().isEmpty()) {
      throw ClauseError.INVALID_WINDOW.error("GROUPS mode requires an ORDER BY clause");
    }
    this.measured = measures ? widened(binder.bind(window.orderBy().getFirst().key())) : null;
  }

  /** Where every literal is a NUMBER, an integer is measured as one too. */
  private Expr widened(Expr key) {
    Type whole = rules.number("1").type();
    return key.type() instanceof Type.Int && whole == Type.Simple.NUMBER ? cast(key, whole) : key;
  }

  List<SortKey> order() {
    if (measured == null) {
      return binder.sortKeys(window.orderBy());
    }
    Ordering ordering = window.orderBy().getFirst();
    return List.of(
        new SortKey(
            cast(measured, scale(measured.type())),
            ordering.descending(),
            binder.nullsFirst(ordering)));
  }

  WindowFrame frame() {
    WindowFrame.Bound start = bound(written.start(), "starting");
    WindowFrame.Bound end = bound(written.end(), "ending");
    if (start.side() == WindowFrame.Side.UNBOUNDED_FOLLOWING) {
      throw ClauseError.INVALID_WINDOW.error("frame start cannot be UNBOUNDED FOLLOWING");
    } else if (end.side() == WindowFrame.Side.UNBOUNDED_PRECEDING) {
      throw ClauseError.INVALID_WINDOW.error("frame end cannot be UNBOUNDED PRECEDING");
    } else if (start.side().compareTo(end.side()) > 0) {
      String row = start.side() == WindowFrame.Side.CURRENT_ROW ? "current" : "following";
      throw ClauseError.INVALID_WINDOW.error(
          "frame starting from " + row + " row cannot have preceding rows");
    }
    return new WindowFrame(
        WindowFrame.Unit.valueOf(written.unit().name()),
        start,
        end,
        written.exclusion() == null
            ? null
            : WindowFrame.Exclusion.valueOf(written.exclusion().name()));
  }

  private WindowFrame.Bound bound(Window.Bound bound, String which) {
    WindowFrame.Side side = WindowFrame.Side.valueOf(bound.kind().name());
    if (bound.distance() == null) {
      return new WindowFrame.Bound(side, null);
    }
    String unit = written.unit().name();
    Expr given = binder.in("window " + unit).fixed(bound.distance(), unit);
    if (measured != null
        && scale(measured.type()) instanceof Type.Timestamp
        && Numbers.isNumber(given.type())
        && binder.context().language().functions().find(DAYS_AS_INTERVAL) != null) {
      Position at = bound.distance().position();
      given =
          binder.bind(
              Expression.Call.of(
                  Name.of(DAYS_AS_INTERVAL, at),
                  List.of(
                      bound.distance(),
                      new Expression.Literal(Expression.Literal.Kind.STRING, "day", at))));
    }
    Expr distance =
        measured == null
            ? binder.argument(given, Type.Int.INT64, unit)
            : rangeDistance(measured.type(), given);
    Expr zero =
        distance.type() == Type.Simple.INTERVAL
            ? new Expr.Constant(new Interval(0, 0, 0), distance.type())
            : cast(rules.text("0", false), distance.type());
    List<Expr> named = List.of(Expr.string(which));
    Condition negative =
        measured == null ? ClauseError.NEGATIVE_FRAME_OFFSET : ClauseError.NEGATIVE_RANGE_OFFSET;
    return new WindowFrame.Bound(
        side,
        new Expr.Case(
            List.of(
                new Expr.When(
                    new Expr.IsNull(distance),
                    new Expr.Fail(ClauseError.NULL_FRAME_OFFSET, named, distance.type())),
                new Expr.When(
                    rules.compare(Comparison.LESS, distance, zero),
                    new Expr.Fail(negative, named, distance.type()))),
            distance,
            distance.type()));
  }

  private Expr rangeDistance(Type key, Expr given) {
    Type scale = scale(key);
    Type type = given.type();
    boolean fits =
        type == Type.Simple.UNKNOWN
            || type == Type.Simple.NULL
            || (scale instanceof Type.Timestamp
                ? type == Type.Simple.INTERVAL
                : rank(type) <= rank(key));
    if (!fits) {
      throw ClauseError.RANGE_OF_WRONG_TYPE.error(rules.nameOf(key), rules.nameOf(type));
    }
    return scale instanceof Type.Timestamp
        ? cast(given, Type.Simple.INTERVAL)
        : cast(key instanceof Type.Int ? cast(given, Type.Int.INT64) : given, scale);
  }

  /** A distance may have the kind of number that the key has, or a narrower one. */
  private static int rank(Type type) {
    return switch (type) {
      case Type.Int _ -> 0;
      case Type.Decimal _ -> 1;
      case Type.Simple.NUMBER -> 1;
      case Type.Simple.REAL, Type.Simple.DOUBLE -> 2;
      default -> 3;
    };
  }

  /** The type in which distances from a key are measured. */
  private Type scale(Type key) {
    return switch (key) {
      case Type.Int _ -> WHOLE;
      case Type.Decimal _ -> FRACTIONAL;
      case Type.Simple.NUMBER -> FRACTIONAL;
      case Type.Simple.REAL, Type.Simple.DOUBLE -> Type.Simple.DOUBLE;
      case Type.Simple.DATE -> new Type.Timestamp(6);
      case Type.Timestamp _, Type.Instant _ -> new Type.Timestamp(6);
      default ->
          throw GeneralError.UNSUPPORTED.error(
              "RANGE with an offset over the type " + rules.nameOf(key));
    };
  }

  private Expr cast(Expr value, Type type) {
    return rules.convert(value, type, TypeRules.Conversion.CAST);
  }
}
