package io.tarn.analysis.query;

import io.tarn.analysis.Language;
import io.tarn.ir.error.ArrayError;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds both forms of CASE. */
final class CaseBinder {
  private final ExpressionBinder binder;
  private final Expression.Case choice;

  CaseBinder(ExpressionBinder binder, Expression.Case choice) {
    this.binder = binder;
    this.choice = choice;
  }

  Expr bind() {
    Expr operand = choice.operand() == null ? null : binder.bind(choice.operand());
    return operand != null && binder.context().has(Language.Trait.CASE_COMPUTES_ONCE)
        ? Expr.Let.of(operand, this::branches)
        : branches(operand);
  }

  private Expr branches(@Nullable Expr operand) {
    List<Expr> conditions = new ArrayList<>();
    List<Expr> results = new ArrayList<>();
    for (Expression.Case.When branch : choice.branches()) {
      conditions.add(
          operand == null
              ? binder.condition(branch.test(), "CASE/WHEN")
              : new Predicates(binder)
                  .compare(Comparison.EQUAL, operand, binder.bind(branch.test())));
      results.add(binder.bind(branch.result()));
    }
    results.add(
        choice.otherwise() == null
            ? Expr.nullOf(Type.Simple.NULL)
            : binder.bind(choice.otherwise()));
    List<Expr> unified = binder.context().rules().unifyBranches(results);
    List<Expr.When> branches =
        IntStream.range(0, conditions.size())
            .mapToObj(i -> new Expr.When(conditions.get(i), unified.get(i)))
            .toList();
    return binder.withoutSets(
        new Expr.Case(branches, unified.getLast(), unified.getLast().type()),
        ArrayError.MISPLACED_SET,
        "CASE");
  }
}
