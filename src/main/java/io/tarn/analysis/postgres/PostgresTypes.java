package io.tarn.analysis.postgres;

import io.tarn.analysis.Context;
import io.tarn.analysis.postgres.function.PostgresFunctions;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.analysis.type.DocumentRules;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.function.cast.Cast;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.schema.Code;
import io.tarn.ir.session.Setting;
import io.tarn.ir.text.NumberText;
import io.tarn.ir.text.PostgresText;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Collation;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's types, conversions and operators. */
public final class PostgresTypes implements TypeRules {
  static final Expr UTC = Expr.string("UTC");

  private static final int LONGEST_INTEGER = 19;

  private final Function<Setting, Object> settings;
  private final @Nullable Context context;
  private final Casts casts = new Casts(this);
  private final Comparisons comparisons = new Comparisons(this);

  public PostgresTypes(Context context) {
    this.settings = context::setting;
    this.context = context;
  }

  /** The rules outside any statement, where there is no catalog. */
  public PostgresTypes(Function<Setting, Object> settings) {
    this.settings = settings;
    this.context = null;
  }

  /** The surroundings of the statement, for what depends on the catalog. */
  public Context context() {
    if (context == null) {
      throw GeneralError.UNSUPPORTED.error("a reference to the catalog here");
    }
    return context;
  }

  /** Reads a setting, on whose value the bound statement then depends. */
  public Object setting(Setting setting) {
    return settings.apply(setting);
  }

  /** The name of the connection's time zone, as a constant. */
  public Expr zone() {
    return Expr.string((String) setting(Setting.TIME_ZONE));
  }

  /** The order in which the connection writes the parts of a date, as a constant. */
  public Expr dateOrder() {
    return Expr.string((String) setting(Setting.DATE_ORDER));
  }

  /** The zone in which a type's values are read and written; UTC where none is needed. */
  public Expr zoneFor(Type type) {
    return PostgresText.needsZone(type) ? zone() : UTC;
  }

  /** How literals were read when the code being bound was stored; null if they are read now. */
  Code.@Nullable Reading storedReading() {
    return context != null && context.code() instanceof Code code ? code.reading() : null;
  }

  boolean isProcedural() {
    return context != null && context.isProcedural();
  }

  /** A value of another dialect's type as one of the nearest of PostgreSQL's. */
  public Expr own(Expr value) {
    return casts.own(value);
  }

  /** As {@link #own}, and a value that has no type yet becomes text. */
  public Expr typed(Expr value) {
    return Coercion.isUntyped(value.type()) ? implicit(value, Type.STRING) : own(value);
  }

  public Expr implicit(Expr value, Type type) {
    return convert(value, type, Conversion.IMPLICIT);
  }

  public Expr cast(Expr value, Type type) {
    return convert(value, type, Conversion.CAST);
  }

  /** The text that a value's type writes, as concat and format use it: {@code t} for true. */
  @Override
  public Expr output(Expr value) {
    return casts.write(own(DocumentRules.text(value)));
  }

  /** Applies a built-in function, or an operator by its symbol. */
  public Expr call(String name, Expr... arguments) {
    return PostgresFunctions.LIBRARY.call(this, name, List.of(arguments));
  }

  @Override
  public @Nullable Type type(String name, List<Integer> arguments, TypeUse use) {
    return IntervalNames.isQualified(name, arguments)
        ? IntervalNames.type(name, arguments, use)
        : PostgresTypeNames.type(name, arguments);
  }

  @Override
  public String nameOf(Type type) {
    return TypeIdentity.name(type);
  }

  @Override
  public String declarationOf(Type type) {
    return TypeIdentity.declaration(type);
  }

  @Override
  public Expr number(String literal) {
    BigDecimal value = NumberText.numeric(literal);
    boolean whole = literal.chars().allMatch(c -> c == '-' || Character.isDigit(c));
    return whole ? integer(value) : new Expr.Constant(value, Type.Simple.NUMBER);
  }

  private static Expr integer(BigDecimal value) {
    return value.precision() <= LONGEST_INTEGER && value.toBigInteger().bitLength() < Long.SIZE
        ? Expr.integer(value.longValue())
        : new Expr.Constant(value, Type.Simple.NUMBER);
  }

  @Override
  public Expr text(String value, boolean national) {
    return new Expr.Constant(value, national ? Type.BLANK_PADDED : Type.Simple.UNKNOWN);
  }

  @Override
  public Expr binary(byte[] value) {
    throw GeneralError.UNSUPPORTED.error("the type bit");
  }

  @Override
  public Expr convert(Expr value, Type target, Conversion conversion) {
    if (context != null
        && value instanceof Expr.Variable parameter
        && parameter.type() == Type.Simple.UNKNOWN
        && context.infer(parameter, TypeIdentity.unmodified(TypeIdentity.nearest(target)))) {
      return new Expr.Variable(parameter.slot(), target);
    }
    if (DocumentRules.converts(value, target)) {
      return DocumentRules.convert(this, value, target, conversion, RoundingMode.HALF_UP);
    }
    // A file's numbers keep their casts in SQL, which raise errors of their own.
    return conversion == Conversion.TRY_CAST && value.type() instanceof Type.Text
        ? tried(value, target)
        : casts.convert(value, target, conversion);
  }

  private Expr tried(Expr value, Type target) {
    Expr operand = value.type() == Type.Simple.UNKNOWN ? implicit(value, Type.STRING) : value;
    return Cast.orNull(cast(operand, target), operand);
  }

  @Override
  public Expr convert(Expr value, Type target, Conversion conversion, Expr style) {
    throw GeneralError.UNSUPPORTED.error("a cast with a style");
  }

  @Override
  public Expr cast(
      Expr value, Type target, String name, List<String> arguments, Conversion conversion) {
    boolean tries = conversion == Conversion.TRY_CAST && !DocumentRules.converts(value, target);
    if (target == Type.Simple.INTERVAL && IntervalNames.isQualified(name, arguments)) {
      if (conversion == Conversion.TRY_CAST) {
        throw GeneralError.UNSUPPORTED.error("TRY_CAST to an interval with fields");
      }
      return IntervalNames.cast(
          this, DocumentRules.text(value), name, arguments.stream().map(Integer::valueOf).toList());
    }
    return tries ? tried(value, target) : convert(value, target, conversion);
  }

  @Override
  public Type commonType(List<Expr> values) {
    if (DocumentRules.isAmong(values)) {
      return DocumentRules.commonType(values);
    }
    return new CompositeRules(this).commonRow(values) instanceof Type row
        ? row
        : CommonTypes.of(values.stream().map(Expr::type).toList());
  }

  /** Of types that convert both ways the first wins, and ELSE counts as the first. */
  @Override
  public List<Expr> unifyBranches(List<Expr> results) {
    List<Expr> rotated = new ArrayList<>(results);
    Collections.rotate(rotated, 1);
    Type type = commonType(rotated);
    return results.stream().map(result -> implicit(result, type)).toList();
  }

  @Override
  public List<Expr> candidates(Expr value, List<Expr> members) {
    return comparisons.candidates(value, members);
  }

  @Override
  public Type typeOfNull() {
    return Type.STRING;
  }

  @Override
  public Expr apply(Operator operator, Expr left, Expr right) {
    if (operator == Operator.CONCATENATE && DocumentRules.isAmong(List.of(left, right))) {
      return call("||", DocumentRules.text(left), DocumentRules.text(right));
    }
    Expr usual = Operators.onNumbers(this, operator, left, right);
    return usual == null ? call(Operators.symbol(operator), left, right) : usual;
  }

  @Override
  public Expr negate(Expr operand) {
    return Coercion.isNumber(operand.type())
        ? Operators.negate(this, own(operand))
        : call("-", operand);
  }

  @Override
  public Expr bitNot(Expr operand) {
    return call("~", operand);
  }

  @Override
  public Expr addInterval(Expr value, Expr amount, String unit) {
    return call(
        "+", value, call("*", amount, cast(text("1 " + unit, false), Type.Simple.INTERVAL)));
  }

  @Override
  public Expr compare(Comparison operator, Expr left, Expr right) {
    return DocumentRules.isAmong(List.of(left, right))
        ? TypeRules.super.compare(operator, left, right)
        : comparisons.compare(operator, left, right);
  }

  @Override
  public List<Expr> comparisonKeys(List<Expr> values, boolean ordered) {
    if (DocumentRules.isAmong(values)) {
      return DocumentRules.comparisonKeys(this, values, ordered);
    }
    return comparisons.keys(values, ordered);
  }

  @Override
  public Expr match(Match kind, Expr value, Expr pattern, @Nullable Expr escape) {
    String symbol =
        switch (kind) {
          case LIKE -> "~~";
          case LIKE_WITHOUT_CASE -> "~~*";
          case REGULAR_EXPRESSION -> "~";
          case REGULAR_EXPRESSION_WITHOUT_CASE -> "~*";
        };
    return call(symbol, value, escape == null ? pattern : call("like_escape", pattern, escape));
  }

  @Override
  public Collation collation(String name) {
    String lower = name.toLowerCase(Locale.ROOT).replaceFirst("^pg_catalog\\.", "");
    if (Set.of("c", "posix", "default", "ucs_basic", "c.utf8", "c.utf-8").contains(lower)) {
      return Collation.CODE_POINTS;
    }
    throw lower.matches("[a-z]{2,3}[_-].*")
        ? GeneralError.UNSUPPORTED.error("the collation " + name)
        : ValueError.NO_SUCH_COLLATION.error(name);
  }

  @Override
  public Expr collate(Expr value, String collation) {
    Expr typed = typed(value);
    if (!(typed.type() instanceof Type.Text text)) {
      throw ValueError.NOT_COLLATABLE.error(nameOf(typed.type()));
    }
    return Lengths.relabel(typed, text.withCollation(collation(collation).withExplicit(true)));
  }

  @Override
  public boolean nullsSortLow() {
    return false;
  }
}
