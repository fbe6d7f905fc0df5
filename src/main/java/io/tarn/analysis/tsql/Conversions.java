package io.tarn.analysis.tsql;

import io.tarn.analysis.rules.TypeRules.Conversion;
import io.tarn.analysis.type.Constants;
import io.tarn.ir.error.DataError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.TypeError;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.cast.BinaryCasts;
import io.tarn.ir.function.cast.Cast;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.function.cast.NumberCasts;
import io.tarn.ir.function.cast.NumberReading;
import io.tarn.ir.function.cast.NumberWriting;
import io.tarn.ir.function.cast.UuidCasts;
import io.tarn.ir.function.temporal.Moments;
import io.tarn.ir.function.temporal.TemporalCasts;
import io.tarn.ir.function.temporal.TemporalReading;
import io.tarn.ir.function.temporal.TemporalWriting;
import io.tarn.ir.function.text.CodePages;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Collation;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.TypeLabel;
import io.tarn.ir.type.Variant;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One conversion to a type, by T-SQL's rules. A null style is the default of the types. */
record Conversions(
    Type target, Conversion conversion, @Nullable Expr style, Function<Setting, Object> settings) {
  private static final ScalarFunction TO_VARIANT =
      ScalarFunction.specialised(
          "to_variant",
          call -> arguments -> new Variant(arguments[0], Templates.argumentType(call, 0)));

  /** Takes a sql_variant, the order of a date's numbers, and perhaps a style. */
  private static final Cast FROM_VARIANT =
      Cast.of("from_variant", call -> arguments -> fromVariant(arguments, call.type()));

  /** An unconverted value of this type would be an error. */
  static void requireImplicit(Type source, Type target) {
    switch (route(source, target)) {
      case IMPLICIT -> {}
      case EXPLICIT ->
          throw TypeError.NO_IMPLICIT_CONVERSION.error(TypeLabel.of(source), TypeLabel.of(target));
      case NONE -> throw TypeError.TYPE_CLASH.error(label(source), TypeLabel.of(target));
    }
  }

  static Expr implicit(Expr value, Type target, Function<Setting, Object> settings) {
    return new Conversions(target, Conversion.IMPLICIT, null, settings).apply(value);
  }

  Expr apply(Expr value) {
    Type source = value.type();
    if (source == Type.Simple.NULL) {
      return Expr.nullOf(target);
    }
    if (!isCast()) {
      if (source.equals(target)) {
        return value;
      }
      requireImplicit(source, target);
      return Constants.fold(converted(value));
    }
    if (route(source, target) == Family.Route.NONE) {
      throw TypeError.NO_CONVERSION.error(label(source), TypeLabel.of(target));
    }
    Expr result = Constants.fold(converted(value));
    // Only a literal integer counts as a decimal of just its digits.
    return result instanceof Expr.Constant && target instanceof Type.Int
        ? Lengths.RELABEL.call(target, result)
        : result;
  }

  private static Family.Route route(Type source, Type target) {
    if (source.equals(target)) {
      return Family.Route.IMPLICIT;
    }
    return target == Type.Simple.ANY && isUnlimited(source)
        ? Family.Route.NONE
        : Family.of(source).to(Family.of(target));
  }

  private static boolean isUnlimited(Type type) {
    return (type instanceof Type.Text || type instanceof Type.Binary)
        && Lengths.lengthOf(type) == Type.UNLIMITED;
  }

  private static String label(Type type) {
    return isUnlimited(type) ? TsqlTypeNames.declarationOf(type) : TypeLabel.of(type);
  }

  private boolean isCast() {
    return conversion == Conversion.CAST || conversion == Conversion.TRY_CAST;
  }

  private Expr call(Cast cast, Type type, Expr... arguments) {
    return cast.call(conversion == Conversion.TRY_CAST, type, arguments);
  }

  private Expr styleOr(long otherwise) {
    return style == null ? Expr.bigint(otherwise) : style;
  }

  private Expr dateOrder() {
    return Expr.string((String) settings.apply(Setting.DATE_ORDER));
  }

  private Expr converted(Expr value) {
    Type source = value.type();
    if (source.equals(target)) {
      return value;
    }
    if (source == Type.Simple.ANY) {
      return style == null
          ? call(FROM_VARIANT, target, value, dateOrder())
          : call(FROM_VARIANT, target, value, dateOrder(), style);
    }
    return switch (target) {
      case Type.Text text -> toText(value, text);
      case Type.Binary _ -> toBinary(value);
      case Type.Simple.ANY -> TO_VARIANT.call(target, value);
      default ->
          switch (Family.of(source)) {
            case BINARY -> call(BinaryCasts.FROM_BYTES, target, value);
            case TEXT -> fromText(value);
            default -> Moments.isTemporal(target) ? toTemporal(value) : toNumber(value);
          };
    };
  }

  private Expr fromText(Expr text) {
    if (target == Type.Simple.UUID) {
      return call(UuidCasts.READ, target, text);
    }
    return Moments.isTemporal(target)
        ? call(TemporalReading.STYLED, target, text, styleOr(0), dateOrder())
        : call(NumberReading.READ, target, text);
  }

  private Expr toTemporal(Expr value) {
    return call(
        Moments.isTemporal(value.type()) ? TemporalCasts.CONVERT : TemporalCasts.FROM_DAYS,
        target,
        value);
  }

  /** A decimal or floating value is cut to an integer, but money and dates are rounded. */
  private Expr toNumber(Expr value) {
    Type source = value.type();
    if (Moments.countsDays(source)) {
      Type days =
          Numbers.isFloating(target)
              ? Type.Simple.DOUBLE
              : new Type.Decimal(Type.Decimal.MAX_PRECISION, 30);
      return call(NumberCasts.ROUND, target, TemporalCasts.TO_DAYS.call(days, value));
    }
    boolean cuts =
        target instanceof Type.Int
            && (source instanceof Type.Decimal || Numbers.isFloating(source));
    return (cuts ? NumberCasts.CUT : NumberCasts.ROUND)
        .call(conversion == Conversion.TRY_CAST || Operators.forgives(settings), target, value);
  }

  private Expr toText(Expr value, Type.Text text) {
    Type source = value.type();
    if (text.equals(Type.XML) && source instanceof Type.Binary) {
      throw binaryXml();
    }
    Type.Text varying = new Type.Text(text.length(), false, text.national(), text.collation());
    return switch (Family.of(source)) {
      // A cast of text keeps its collation.
      case TEXT ->
          fitted(
              isCast()
                      && !text.national()
                      && ((Type.Text) source).collation() instanceof Collation kept
                  ? CodePages.under(kept, value)
                  : value,
              isCast() && text.collation() == null
                  ? text.withCollation(((Type.Text) source).collation())
                  : text);
      case XML -> Lengths.fit(value, text, true);
      case EXACT, FLOATING -> fitted(call(NumberWriting.WRITE, varying, value, styleOr(0)), text);
      case BINARY ->
          fitted(
              style == null
                  ? call(BinaryCasts.FROM_BYTES, varying.withLength(Type.UNLIMITED), value)
                  : Lengths.relabel(
                      call(BinaryCasts.WRITE_STYLED, varying, value, style), Type.STRING),
              text);
      case UUID -> uuidToText(value, text);
      default ->
          fitted(
              call(
                  TemporalWriting.STYLED,
                  Type.STRING,
                  value,
                  styleOr(Moments.countsDays(source) ? 0 : 121)),
              text);
    };
  }

  private static SqlException binaryXml() {
    return GeneralError.UNSUPPORTED.error("conversions between xml and binary data");
  }

  private Expr uuidToText(Expr value, Type.Text text) {
    if (text.length() == Type.UNLIMITED || text.length() >= UuidCasts.TEXT_LENGTH) {
      return fitted(UuidCasts.WRITE.call(Type.Text.varchar(UuidCasts.TEXT_LENGTH), value), text);
    }
    if (conversion == Conversion.TRY_CAST) {
      return Expr.nullOf(text);
    }
    Expr failure =
        text.national()
            ? new Expr.Fail(
                DataError.OVERFLOW,
                List.of(Expr.string("expression"), Expr.string("nvarchar")),
                text)
            : new Expr.Fail(DataError.UUID_TEXT_OVERFLOW, List.of(), text);
    return Expr.choose(new Expr.IsNull(value), Expr.nullOf(text), failure);
  }

  private Expr toBinary(Expr value) {
    Type unlimited = new Type.Binary(Type.UNLIMITED, false);
    return switch (Family.of(value.type())) {
      case BINARY -> fitted(value, target);
      case XML -> throw binaryXml();
      case TEXT -> fitted(call(BinaryCasts.READ_STYLED, unlimited, value, styleOr(0)), target);
      case EXACT, FLOATING, DAYS -> BinaryCasts.TO_BYTES.call(target, value);
      default -> fitted(BinaryCasts.TO_BYTES.call(unlimited, value), target);
    };
  }

  /** Only a column refuses what is too long for it. */
  private Expr fitted(Expr value, Type type) {
    return Lengths.fit(
        value,
        type,
        conversion == Conversion.STORE && (Boolean) settings.apply(Setting.ANSI_WARNINGS));
  }

  private static @Nullable Object fromVariant(Object[] arguments, Type target) {
    Variant variant = (Variant) arguments[0];
    Expr style = arguments.length > 2 ? Expr.bigint((Long) arguments[2]) : null;
    return Evaluator.constant(
        new Conversions(target, Conversion.CAST, style, _ -> arguments[1])
            .apply(new Expr.Constant(variant.value(), variant.type())));
  }
}
