package io.tarn.analysis.tsql;

import io.tarn.analysis.type.Constants;
import io.tarn.analysis.type.Decimals;
import io.tarn.ir.error.TypeError;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.collation.CollationKeys;
import io.tarn.ir.function.collation.Matching;
import io.tarn.ir.function.collation.ValueKeys;
import io.tarn.ir.function.temporal.Moments;
import io.tarn.ir.function.temporal.TemporalCasts;
import io.tarn.ir.function.text.CodePages;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Collation;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.TypeLabel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How T-SQL compares values, and matches text. */
record Comparisons(Collations collations, Function<Setting, Object> settings) {
  List<Expr> keys(List<Expr> values, boolean ordered) {
    Type common = commonType(values);
    if (common.equals(Type.XML)) {
      throw TypeError.XML_COMPARED.error();
    }
    if (common instanceof Type.Text text) {
      Collation collation = collations.inForce(text, ordered ? "less than" : "equal to");
      return values.stream()
          .map(value -> textKey(asText(value), collation, text.national(), ordered))
          .toList();
    }
    if (values.stream().allMatch(value -> Numbers.isExact(value.type()))) {
      return Decimals.comparable(values);
    }
    Type type = common == Type.Simple.NULL ? Type.Int.INT32 : common;
    return values.stream()
        .map(value -> key(Conversions.implicit(value, type, settings), ordered))
        .toList();
  }

  Expr like(Expr value, Expr pattern, @Nullable Expr escape) {
    List<Expr> operands = new ArrayList<>(List.of(likeOperand(value, 1), likeOperand(pattern, 2)));
    Type.Text type = (Type.Text) CommonTypes.of(operands);
    operands.set(
        0,
        CollationKeys.under(
            operands.getFirst(), collations.inForce(type, "like"), type.national()));
    Expr plain =
        new Expr.Call(Matching.LIKE_WITH_CLASSES, List.copyOf(operands), Type.Simple.BOOLEAN);
    if (escape == null) {
      return plain;
    }
    operands.add(likeOperand(escape, 3));
    Expr escaped =
        new Expr.Call(Matching.LIKE_WITH_CLASSES, List.copyOf(operands), Type.Simple.BOOLEAN);
    // An escape character that is NULL counts as none.
    return escape instanceof Expr.Constant constant && constant.value() != null
        ? escaped
        : Expr.choose(new Expr.IsNull(operands.getLast()), plain, escaped);
  }

  /** A comparison loses nothing of its operands, so its type may be wider than that of a CASE. */
  private static Type commonType(List<Expr> values) {
    List<Type> types = values.stream().map(Expr::type).toList();
    Type highest = types.stream().reduce(Type.Simple.NULL, Family::higher);
    for (Type type : types) {
      if (Family.of(type) == Family.TIME
          && (Family.of(highest) == Family.DAYS || Family.of(highest) == Family.DATE)) {
        throw TypeError.INCOMPATIBLE_OPERANDS.error(
            TypeLabel.of(types.getFirst()), TypeLabel.of(types.getLast()), "equal to");
      }
      if (Family.of(highest).isTemporal()
          && Family.of(type).isNumber()
          && Family.of(highest) != Family.DAYS) {
        Conversions.requireImplicit(highest, type);
      }
    }
    boolean hasText = types.stream().anyMatch(Type.Text.class::isInstance);
    return switch (CommonTypes.of(values)) {
      case Type.Binary _ when types.size() > 1 -> new Type.Binary(Type.UNLIMITED, false);
      case Type.Time _ when hasText -> new Type.Time(TsqlTypeNames.MOST_TIME_SCALE);
      case Type.Timestamp _ when hasText -> new Type.Timestamp(TsqlTypeNames.MOST_TIME_SCALE);
      case Type.TimestampWithOffset _ when hasText ->
          new Type.TimestampWithOffset(TsqlTypeNames.MOST_TIME_SCALE);
      case Type type when Moments.countsDays(type) && types.contains(Type.Simple.DATE) ->
          new Type.Timestamp(3);
      case Type type -> type;
    };
  }

  private Expr asText(Expr value) {
    return value.type() instanceof Type.Text
        ? value
        : Conversions.implicit(value, Type.STRING, settings);
  }

  private Expr likeOperand(Expr value, int position) {
    if (value.type() == Type.Simple.ANY || value.type().equals(Type.XML)) {
      throw TypeError.ARGUMENT_TYPE.error(TypeLabel.of(value.type()), position, "like");
    }
    return asText(value);
  }

  private static Expr textKey(Expr value, Collation collation, boolean national, boolean ordered) {
    Expr text = national ? value : CodePages.under(collation, value);
    return Constants.fold(
        ordered
            ? CollationKeys.orderKey(text, collation, national)
            : CollationKeys.equalityKey(text, collation));
  }

  private Expr key(Expr value, boolean ordered) {
    return switch (value.type()) {
      case Type.Binary _ ->
          ValueKeys.UNPADDED_BYTES.call(new Type.Binary(Type.UNLIMITED, false), value);
      case Type.TimestampWithOffset(int scale) ->
          TemporalCasts.TO_UTC.call(new Type.Timestamp(scale), value);
      case Type.Simple.UUID ->
          ordered ? ValueKeys.UUID_ORDER.call(CollationKeys.KEY, value) : value;
      case Type.Simple.ANY ->
          ValueKeys.VARIANT_ORDER.call(
              CollationKeys.KEY,
              value,
              CollationKeys.under(Expr.string(""), collations.named("database_default"), false));
      default -> value;
    };
  }
}
