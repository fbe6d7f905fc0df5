package io.tarn.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.function.AggregateFunction;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlanWriterTest extends EngineFixture {
  @Test
  void orderSurvivesWhatIsAboveIt() {
    Plan numbers = range(300_000);
    Plan doubled = compute(sorted(numbers, true), sql("{0} * 2", BIGINT, first(numbers)));
    Plan top = new Plan.Limit(doubled, Expr.bigint(1), Expr.bigint(4));
    Plan kept = new Plan.Filter(top, compare(first(top), Comparison.NOT_EQUAL, 599_994));
    assertThat(text(new Plan.Limit(kept, null, Expr.bigint(2)))).isEqualTo("[[599996], [599992]]");
  }

  @Test
  void aPlanCanStandTwice() {
    Plan numbers = range(2);
    Plan join =
        new Plan.Join(
            Plan.JoinKind.INNER,
            compute(numbers, first(numbers)),
            compute(numbers, first(numbers)),
            Expr.TRUE,
            false);
    assertThat(text(sorted(join, false))).isEqualTo("[[0, 0], [0, 1], [1, 0], [1, 1]]");
  }

  @Test
  void aConstantOnTheMissingSideOfAJoinIsNull() {
    Plan left = range(2);
    Plan right = compute(Plan.ONE_ROW, Expr.integer(9));
    Plan join =
        new Plan.Join(
            Plan.JoinKind.FULL, left, right, compare(first(left), Comparison.GREATER, 0), false);
    assertThat(text(sorted(join, false))).isEqualTo("[[0, null], [1, 9]]");
  }

  @Test
  void aLateralLimitCanDependOnTheOuterRow() {
    Plan left = range(3);
    Plan top = new Plan.Limit(sorted(range(9), true), null, first(left));
    Plan join = new Plan.Join(Plan.JoinKind.LEFT, left, top, Expr.TRUE, true);
    assertThat(text(sorted(join, false))).isEqualTo("[[0, null], [1, 8], [2, 7], [2, 8]]");
  }

  @Test
  void anAggregateOfAnOuterColumnStaysInItsQuery() {
    Plan outer = range(3);
    Expr sum =
        new Expr.Subquery(total(range(2), AggregateFunction.SUM, BIGINT, first(outer)), BIGINT);
    assertThat(text(sorted(compute(outer, sum), false))).isEqualTo("[[0], [2], [4]]");
  }

  @Test
  void anAggregateThatIsNotSelectedStillGivesOneRow() {
    assertThat(text(compute(total(range(5), AggregateFunction.COUNT_ROWS, INT), Expr.integer(1))))
        .isEqualTo("[[1]]");
  }

  @Test
  void aSecondRowFailsOnlyWhereTheValueIsUsed() {
    Plan outer = range(3);
    Plan inner = range(3);
    Expr below =
        new Expr.Subquery(
            new Plan.Filter(inner, new Expr.Compare(Comparison.LESS, first(inner), first(outer))),
            BIGINT);
    assertThat(failure(compute(outer, below)).condition()).isEqualTo(QueryError.MANY_ROWS);
    Expr guarded = Expr.choose(compare(first(outer), Comparison.LESS, 2), below, Expr.bigint(9));
    assertThat(text(sorted(compute(outer, guarded), false))).isEqualTo("[[null], [0], [9]]");
  }

  @Test
  void recursion() {
    Column previous = Column.fresh("", BIGINT);
    Plan step =
        new Plan.Filter(
            new Plan.PreviousRows(1, List.of(previous)), compare(previous, Comparison.LESS, 3));
    Plan all =
        new Plan.Recursive(
            1,
            List.of(previous.copy()),
            range(1),
            compute(step, sql("{0} + 1", BIGINT, previous)),
            false,
            List.of());
    assertThat(text(sorted(all, false))).isEqualTo("[[0], [1], [2], [3]]");
  }

  @Test
  void longChains() {
    Plan numbers = range(3);
    List<Expr> terms =
        IntStream.range(2, 5002)
            .mapToObj(i -> compare(first(numbers), Comparison.EQUAL, i))
            .toList();
    assertThat(text(new Plan.Filter(numbers, Expr.or(terms)))).isEqualTo("[[2]]");
    assertThat(
            rows(
                new Plan.UnionAll(
                    List.of(first(numbers).copy()), Collections.nCopies(1200, numbers))))
        .hasSize(3600);
  }

  @Test
  void aRepeatedArgumentIsWrittenOnce() {
    Plan numbers = range(2);
    Expr nested = sql("nullif({0}, 0)", BIGINT, first(numbers));
    for (int i = 0; i < 40; i++) {
      nested =
          sql("CASE WHEN {0} IS NULL THEN {1} ELSE {0} + {0} END", BIGINT, nested, first(numbers));
    }
    assertThat(text(compute(numbers, nested))).isEqualTo("[[0], [" + (1L << 40) + "]]");
    Expr random =
        ScalarFunction.of("random", _ -> null)
            .duckDb("random()")
            .asVolatile()
            .call(Type.Simple.DOUBLE);
    assertThat(rows(compute(range(50), sql("{0} - {0}", Type.Simple.DOUBLE, random))))
        .containsOnly(List.of(0.0));
  }

  @Test
  void bracesInATemplatesTextStayText() {
    assertThat(value(sql("'{0}''{1}' || {0}", Type.STRING, Expr.string("{0}"))))
        .isEqualTo("{0}'{1}{0}");
  }

  @Test
  void nestingPastTheLimitIsRefused() {
    Plan numbers = range(1);
    Expr nested = first(numbers);
    for (int i = 0; i < 1100; i++) {
      nested = sql("{0} + 1", BIGINT, nested);
    }
    assertThat(failure(compute(numbers, nested)).condition())
        .isEqualTo(GeneralError.LIMIT_EXCEEDED);
  }
}
