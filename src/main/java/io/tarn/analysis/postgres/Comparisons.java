package io.tarn.analysis.postgres;

import io.tarn.analysis.rules.TypeRules.Conversion;
import io.tarn.analysis.type.Constants;
import io.tarn.analysis.type.ExactNumbers;
import io.tarn.analysis.type.RowConversions;
import io.tarn.ir.error.ArrayError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.cast.ObjectIds;
import io.tarn.ir.function.cast.SpelledCasts;
import io.tarn.ir.function.collation.CollationKeys;
import io.tarn.ir.function.collation.OrderKeys;
import io.tarn.ir.function.jsonb.JsonTests;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.text.PostgresType;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Collation;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.stream.Stream;

/** Brings values that are compared to one type, and to keys that compare as they do. */
final class Comparisons {
  private final PostgresTypes rules;

  Comparisons(PostgresTypes rules) {
    this.rules = rules;
  }

  Expr compare(Comparison operator, Expr left, Expr right) {
    if (left.type() instanceof Type.Row one
        && right.type() instanceof Type.Row other
        && one.fields().size() != other.fields().size()) {
      throw ArrayError.RECORD_WIDTHS_DIFFER.error();
    }
    List<Expr> values = unify(List.of(left, right), symbol(operator));
    if (ExactNumbers.comparison(operator, values, rules.isProcedural()) instanceof Expr ofNumbers) {
      return ofNumbers;
    }
    if (!isComparable(values.getFirst().type())) {
      throw unmatched(symbol(operator), left, right);
    }
    List<Expr> keys = keysOfUnified(values, operator.needsOrder());
    return new Expr.Compare(operator, keys.getFirst(), keys.getLast());
  }

  List<Expr> keys(List<Expr> values, boolean ordered) {
    List<Expr> unified = unify(values, ordered ? "<" : "=");
    if (!isComparable(unified.getFirst().type())) {
      throw ValueError.NO_SUCH_COMPARISON.error(
          ordered ? "ordering" : "equality", rules.nameOf(unified.getFirst().type()));
    }
    return keysOfUnified(unified, ordered);
  }

  /**
   * Several constants take the type that they have in common with the value, which for a real is
   * not double.
   */
  List<Expr> candidates(Expr value, List<Expr> members) {
    List<Expr> constants = members.stream().filter(Expr.Constant.class::isInstance).toList();
    Type common =
        CommonTypes.find(
            Stream.concat(Stream.of(value), constants.stream()).map(Expr::type).toList());
    if (constants.size() < 2 || common == null || !Coercion.isNumber(common)) {
      return members;
    }
    Type type = TypeIdentity.unmodified(common);
    return members.stream()
        .map(member -> member instanceof Expr.Constant ? rules.implicit(member, type) : member)
        .toList();
  }

  private static boolean isComparable(Type type) {
    return switch (type) {
      case Type.Array(Type element, _) -> isComparable(element);
      case Type.Row row ->
          row.fields().stream().map(Type.Field::type).allMatch(Comparisons::isComparable);
      default ->
          type != Type.Simple.JSON
              && type != Type.Simple.JSON_PATH
              && type != Type.Simple.VOID
              && !type.equals(Type.XML);
    };
  }

  private List<Expr> keysOfUnified(List<Expr> values, boolean ordered) {
    return values.stream().map(value -> Constants.fold(key(value, ordered))).toList();
  }

  private Expr key(Expr value, boolean ordered) {
    return switch (value.type()) {
      case Type.Text text -> textKey(value, text, ordered);
      case Type.Array _ -> Expr.Each.of(value, element -> key(element, ordered));
      case Type.Row _ -> RowConversions.keyOf(value, field -> key(field, ordered));
      case Type.Simple.NUMBER -> ExactNumbers.key(value, ordered);
      case Type.Simple.JSONB -> JsonTests.KEY.call(CollationKeys.KEY, value);
      case Type.Simple.INTERVAL -> OrderKeys.OF_INTERVAL.call(OrderKeys.NUMBER, value);
      case Type.Lexemes _ when ordered ->
          throw GeneralError.UNSUPPORTED.error("ordering values of the type tsvector");
      case Type.Spelled type when !(type instanceof Type.Bits) ->
          SpelledCasts.KEY.call(CollationKeys.KEY, value);
      case Type.Enumeration _ when ordered -> OrderKeys.OF_LABEL.call(Type.Int.INT32, value);
      case Type.TimeWithOffset _ -> OrderKeys.OF_TIME_WITH_OFFSET.call(Type.Int.INT64, value);
      case Type.ObjectId id when id != Type.ObjectId.OID ->
          ObjectIds.OF_NAME.call(Type.ObjectId.OID, value);
      default -> value;
    };
  }

  private static Expr textKey(Expr value, Type.Text type, boolean ordered) {
    Expr text = type.padded() ? CollationKeys.TRIM_BLANKS.call(CollationKeys.KEY, value) : value;
    Collation collation = type.collation();
    if (collation == null) {
      return text;
    }
    return ordered
        ? CollationKeys.orderKey(text, collation, true)
        : CollationKeys.equalityKey(text, collation);
  }

  /** Rows of different types, such as those of two tables, are compared field by field. */
  private static List<Type> asRecords(List<Type> types) {
    boolean differ =
        types.stream().distinct().count() > 1
            && types.stream().allMatch(type -> type instanceof Type.Row row && row.name() != null);
    return differ
        ? types.stream().<Type>map(type -> new Type.Row(((Type.Row) type).fields())).toList()
        : types;
  }

  private List<Expr> unify(List<Expr> given, String symbol) {
    List<Expr> values = given.stream().map(rules::own).toList();
    List<Type> types =
        values.stream().map(Expr::type).filter(type -> !Coercion.isUntyped(type)).toList();
    if (types.size() == values.size()
        && types.stream()
            .allMatch(type -> type.equals(types.getFirst()) && !Numerics.isHeldAsText(type))) {
      return values;
    }
    if (!types.isEmpty() && types.stream().allMatch(Coercion::isNumber)) {
      return numbers(values, types);
    }
    if (types.stream().allMatch(type -> type instanceof Type.Text)) {
      return texts(values, types);
    }
    if (types.size() < values.size()
        && types.stream().distinct().count() == 1
        && types.getFirst() instanceof Type.ObjectId kind) {
      return converted(converted(values, kind), Type.ObjectId.OID);
    }
    Type common =
        types.stream().anyMatch(Type.ObjectId.class::isInstance)
            ? Type.ObjectId.OID
            : CommonTypes.find(asRecords(types));
    if (common == null
        || !types.stream().allMatch(type -> Coercion.IMPLICIT.allows(type, common))) {
      throw unmatched(symbol, given.getFirst(), given.getLast());
    }
    return converted(values, TypeIdentity.unmodified(common));
  }

  /**
   * Exact numbers stay in fixed types where they can, so that files are skipped by their bounds.
   */
  private List<Expr> numbers(List<Expr> given, List<Type> types) {
    Type common = TypeIdentity.unmodified(CommonTypes.of(types));
    if (Numbers.isFloating(common)) {
      return converted(
          given, types.stream().allMatch(common::equals) ? common : Type.Simple.DOUBLE);
    }
    List<Expr> values =
        given.stream()
            .map(value -> Coercion.isUntyped(value.type()) ? rules.implicit(value, common) : value)
            .toList();
    return ExactNumbers.comparable(values) instanceof List<Expr> fixed
        ? fixed
        : converted(values, Type.Simple.NUMBER);
  }

  /**
   * Blanks at the end count unless a character value meets nothing but its like, varchar and
   * literals.
   */
  private List<Expr> texts(List<Expr> values, List<Type> types) {
    boolean padded =
        types.stream().anyMatch(type -> ((Type.Text) type).padded())
            && types.stream()
                .map(PostgresType::of)
                .allMatch(type -> type == PostgresType.BPCHAR || type == PostgresType.VARCHAR);
    if (types.contains(Type.XML)) {
      return converted(values, Type.XML);
    }
    if (types.size() < values.size()
        && !types.isEmpty()
        && types.stream().allMatch(type -> type.equals(Type.NAME) || type.equals(Type.ONE_BYTE))) {
      // A literal is cut to these as it is read.
      return values.stream()
          .map(value ->
              Coercion.isUntyped(value.type()) ? rules.implicit(value, types.getFirst()) : value)
          .toList();
    }
    Collation collation = CommonTypes.collationOf(types);
    Type.Text common = (padded ? Type.BLANK_PADDED : Type.STRING).withCollation(collation);
    return values.stream()
        .map(value ->
            !padded && collation == null && value.type() instanceof Type.Text text && !text.padded()
                ? value
                : rules.convert(value, common, Conversion.CAST))
        .toList();
  }

  private List<Expr> converted(List<Expr> values, Type type) {
    return values.stream().map(value -> rules.implicit(value, type)).toList();
  }

  private static SqlException unmatched(String symbol, Expr left, Expr right) {
    return Overloads.Use.of(symbol, List.of(left.type(), right.type())).unmatched();
  }

  private static String symbol(Comparison operator) {
    return switch (operator) {
      case EQUAL, DISTINCT, NOT_DISTINCT -> "=";
      case NOT_EQUAL -> "<>";
      case LESS -> "<";
      case LESS_OR_EQUAL -> "<=";
      case GREATER -> ">";
      case GREATER_OR_EQUAL -> ">=";
    };
  }
}
