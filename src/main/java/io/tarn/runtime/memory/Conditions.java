package io.tarn.runtime.memory;

import io.tarn.analysis.type.ExactNumbers;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.numeric.Numerics;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a condition, all of which must hold.
 *
 * @param movable those that may be tested anywhere, and any number of times
 */
record Conditions(List<Expr> movable, List<Expr> fixed) {
  /**
   * It leaves out no integer on either side of a number. NULL, which is no limit, if it is huge.
   */
  private static final ScalarFunction WHOLE_PART =
      ScalarFunction.of(
          "whole_part",
          a -> {
            BigInteger whole = ((BigDecimal) a[0]).toBigInteger();
            return whole.bitLength() < Long.SIZE ? whole.longValue() : null;
          });

  /** Conditions that do not read certain columns, and the others. */
  record Split(List<Expr> chosen, List<Expr> others) {}

  /** An equality between something of a source's own and something from outside it. */
  record Key(Expr own, Expr given) {}

  /** One end of a range in which something must lie; the end itself may be left out. */
  record Limit(Expr own, Expr given, boolean isLower) {}

  /** The ways in which a condition can be read as a limit. */
  static Stream<Limit> limits(Expr condition) {
    // A comparison of rows, which their first fields decide unless those are equal.
    if (condition instanceof Expr.Case(var branches, _, _)
        && !branches.isEmpty()
        && branches.getFirst() instanceof Expr.When(Expr differ, Expr decided)) {
      return limits(decided)
          .filter(limit ->
              differ.equals(
                  new Expr.Compare(
                      Comparison.DISTINCT,
                      new Expr.Compare(Comparison.EQUAL, limit.own, limit.given),
                      Expr.TRUE)));
    }
    if (condition instanceof Expr.Or(var alternatives) && !alternatives.isEmpty()) {
      // The next page after a key of several parts: a > x OR (a = x AND b > y).
      return alternatives.stream()
          .flatMap(Conditions::conjuncts)
          .flatMap(Conditions::limits)
          .distinct()
          .filter(limit -> alternatives.stream().allMatch(each -> implies(each, limit)));
    }
    if (!(condition instanceof Expr.Compare(Comparison operator, Expr left, Expr right))
        || !operator.needsOrder()) {
      return Stream.empty();
    }
    boolean greater = operator.holds(1);
    if (left instanceof Expr.Call(var function, var numbers, _)
        && function.equals(Numerics.COMPARE)
        && right.equals(Expr.integer(0))) {
      return Stream.of(
          ofNumbers(numbers.getFirst(), numbers.getLast(), greater),
          ofNumbers(numbers.getLast(), numbers.getFirst(), !greater));
    }
    return Stream.of(new Limit(left, right, greater), new Limit(right, left, !greater));
  }

  private static boolean implies(Expr condition, Limit limit) {
    return conjuncts(condition)
        .anyMatch(part ->
            part.equals(new Expr.Compare(Comparison.EQUAL, limit.own, limit.given))
                || limits(part).anyMatch(limit::equals));
  }

  /**
   * A limit in the terms in which the NUMBER is sorted. Decimals and NUMBERs have one Java class.
   */
  private static Limit ofNumbers(Expr own, Expr given, boolean isLower) {
    Expr narrow = ExactNumbers.narrowed(own);
    return switch (narrow.type()) {
      case Type.Decimal _ -> new Limit(narrow, given, isLower);
      case Type.Int type -> new Limit(narrow, WHOLE_PART.call(type, given), isLower);
      default -> new Limit(ExactNumbers.key(own, true), ExactNumbers.key(given, true), isLower);
    };
  }

  static Conditions of(Expr condition) {
    Map<Boolean, List<Expr>> parts =
        conjuncts(condition).collect(Collectors.partitioningBy(Conditions::isFixed));
    return new Conditions(
        parts.getOrDefault(false, List.of()), parts.getOrDefault(true, List.of()));
  }

  private static boolean isFixed(Expr condition) {
    return switch (condition) {
      // Such a subquery runs once, wherever it stands.
      case Expr.AnyRow(_, Expr value, Plan rows) when Contents.of(rows).freeColumns().isEmpty() ->
          isFixed(value);
      case Expr.Compare(_, Expr left, Expr right)
          when isSought(left, right) || isSought(right, left) ->
          false;
      default -> Contents.of(condition).mayHaveEffects();
    };
  }

  /** Whether something of a row is compared with a value that is the same in each call. */
  private static boolean isSought(Expr own, Expr given) {
    Contents sought = Contents.of(given);
    Contents compared = Contents.of(own);
    return sought.freeColumns().isEmpty()
        && !sought.isVolatile()
        && !compared.freeColumns().isEmpty()
        && compared.isRepeatable();
  }

  static Stream<Expr> conjuncts(Expr condition) {
    return switch (condition) {
      case Expr.And(var operands) -> operands.stream().flatMap(Conditions::conjuncts);
      case Expr.InList(var value, var candidates) when candidates.size() == 1 ->
          Stream.of(new Expr.Compare(Comparison.EQUAL, value, candidates.getFirst()));
      case Expr.Or(var operands) when operands.size() == 1 -> conjuncts(operands.getFirst());
      default -> condition.equals(Expr.TRUE) ? Stream.empty() : Stream.of(condition);
    };
  }

  static List<Expr> both(List<Expr> first, List<Expr> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  static Split avoiding(List<Expr> conditions, Collection<Column> columns) {
    Map<Boolean, List<Expr>> parts =
        conditions.stream()
            .collect(Collectors.partitioningBy(condition -> reads(condition, columns)));
    return new Split(parts.getOrDefault(false, List.of()), parts.getOrDefault(true, List.of()));
  }

  static boolean reads(Expr expr, Collection<Column> columns) {
    return !Collections.disjoint(columns, Contents.of(expr).freeColumns());
  }

  static boolean readsOnly(Expr expr, Collection<Column> columns) {
    return columns.containsAll(Contents.of(expr).freeColumns());
  }

  /** The condition as a key of a source with these columns, if it is one. */
  static @Nullable Key key(Expr condition, List<Column> columns) {
    if (!(condition instanceof Expr.Compare(var operator, var left, var right))
        || operator != Comparison.EQUAL) {
      return null;
    }
    Key key = reads(left, columns) ? new Key(left, right) : new Key(right, left);
    return reads(key.own, columns) && readsOnly(key.own, columns) && !reads(key.given, columns)
        ? key
        : null;
  }
}
