package io.tarn.analysis.rules;

import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Collation;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A dialect's types, conversions and operators, under one database's collation and one connection's
 * settings. Each method returns IR in which that meaning is written out, or throws SqlException;
 * the caller adds the position.
 */
public interface TypeRules {
  /** Where a type is named; T-SQL's default lengths differ. */
  enum TypeUse {
    DECLARATION,
    CAST
  }

  /** Why a value changes type. */
  enum Conversion {
    /** An operand or argument meets another type. */
    IMPLICIT,
    /** A value goes into a variable or parameter. */
    ASSIGN,
    /** A value goes into a table's column. */
    STORE,
    CAST,
    /** A cast that gives NULL for a bad value. */
    TRY_CAST
  }

  /** The operators that are not comparisons or logic. */
  enum Operator {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    INTEGER_DIVIDE,
    REMAINDER,
    CONCATENATE,
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    SHIFT_LEFT,
    SHIFT_RIGHT
  }

  /** The kinds of pattern. */
  enum Match {
    LIKE,
    LIKE_WITHOUT_CASE,
    REGULAR_EXPRESSION,
    REGULAR_EXPRESSION_WITHOUT_CASE
  }

  /**
   * Returns the built-in type of this lower-case name, or null if there is none.
   *
   * @param arguments the numbers in its parentheses, with {@link Type#UNLIMITED} for MAX
   */
  @Nullable Type type(String name, List<Integer> arguments, TypeUse use);

  /** The name by which the dialect's messages know a type, without its length: {@code varchar}. */
  String nameOf(Type type);

  /** The type as it would be declared: {@code varchar(10)}. */
  String declarationOf(Type type);

  /** A numeric literal as written, with no sign; T-SQL's money literals keep their symbol. */
  Expr number(String literal);

  Expr text(String value, boolean national);

  Expr binary(byte[] value);

  /** The result has exactly the target type. */
  Expr convert(Expr value, Type target, Conversion conversion);

  /**
   * A cast to a type whose name, as written, may say more than the type does: {@code interval day}.
   */
  default Expr cast(
      Expr value, Type target, String name, List<String> arguments, Conversion conversion) {
    return convert(value, target, conversion);
  }

  /** Converts a value for a column, which some dialects name when it does not fit. */
  default Expr store(Expr value, Type target, String column) {
    return convert(value, target, Conversion.STORE);
  }

  /** A cast with T-SQL's style number, or with Oracle's format model. */
  Expr convert(Expr value, Type target, Conversion conversion, Expr style);

  /** The type of a CASE, COALESCE or UNION of these values; NULL if they are all bare NULLs. */
  Type commonType(List<Expr> values);

  /**
   * A value as the dialect's functions can take it, if its type is one that only another dialect
   * has.
   */
  default Expr seen(Expr value) {
    return value;
  }

  /** The type that a bare NULL takes in a result or a table. */
  Type typeOfNull();

  Expr apply(Operator operator, Expr left, Expr right);

  Expr negate(Expr operand);

  Expr bitNot(Expr operand);

  /** Adds a number of units, such as {@code day}, to a date or time. */
  Expr addInterval(Expr value, Expr amount, String unit);

  /**
   * Converts values that are compared with each other, and returns their keys, which compare as the
   * values do.
   *
   * @param ordered false if only equality is asked, which may allow a cheaper key
   */
  List<Expr> comparisonKeys(List<Expr> values, boolean ordered);

  Expr match(Match kind, Expr value, Expr pattern, @Nullable Expr escape);

  /** Returns the collation of this name. */
  Collation collation(String name);

  Expr collate(Expr value, String collation);

  /** Whether NULL comes first in ascending order. */
  boolean nullsSortLow();

  /** The text by which messages show a value. */
  default Expr output(Expr value) {
    return convert(value, Type.STRING, Conversion.CAST);
  }

  default Expr compare(Comparison operator, Expr left, Expr right) {
    List<Expr> keys = comparisonKeys(List.of(left, right), operator.needsOrder());
    return new Expr.Compare(operator, keys.getFirst(), keys.getLast());
  }

  /**
   * The same value written so that one of these parts shows in it, if the rules took that part
   * apart.
   */
  default Expr showing(Expr value, Set<Expr> parts) {
    return value;
  }

  /** The key by which values are grouped and joined; the value itself if it needs none. */
  default Expr equalityKey(Expr value) {
    return comparisonKeys(List.of(value), false).getFirst();
  }

  default Expr orderKey(Expr value) {
    return comparisonKeys(List.of(value), true).getFirst();
  }

  /** Converts the results of a CASE, of which the last is that of ELSE, to their common type. */
  default List<Expr> unifyBranches(List<Expr> results) {
    return unify(results);
  }

  /** The members of the list after IN, as the value is compared with them. */
  default List<Expr> candidates(Expr value, List<Expr> members) {
    return members;
  }

  /** Converts the values to their common type. */
  default List<Expr> unify(List<Expr> values) {
    Type type = commonType(values);
    return values.stream().map(value -> convert(value, type, Conversion.IMPLICIT)).toList();
  }
}
