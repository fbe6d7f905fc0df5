package io.tarn.engine.duckdb;

import io.tarn.ir.eval.Bindings;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.array.Constructors;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.type.ShapedArray;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps in Java the arrays that DuckDB cannot hold, from where they are made to where they are
 * used, and the constant ones that it would only hand back for each row.
 */
final class JavaArrays extends Rewriter {
  private static final ScalarFunction FLAT =
      ScalarFunction.of("flat", a -> ShapedArray.elementsOf((List<?>) a[0]));

  private final List<Expr> inputs = new ArrayList<>();
  private final List<Column> parameters = new ArrayList<>();

  private JavaArrays() {}

  /** An array's elements, whatever its shape. */
  static Expr flat(Expr array) {
    return mayBeShaped(array) ? FLAT.call(array.type(), array) : array;
  }

  /**
   * A call or an {@link Expr.Each} as it is, or as one Java function of the operands that DuckDB
   * must compute.
   */
  static Expr fused(Expr expr) {
    List<Expr> operands = operandsOf(expr);
    boolean wouldHandBack =
        expr instanceof Expr.Call call
            && operands.stream().anyMatch(operand -> operand instanceof Expr.Constant(List<?> _, _))
            && call.function().duckDbForm().templateFor(call) == null;
    return wouldHandBack || operands.stream().anyMatch(JavaArrays::mayBeShaped)
        ? new JavaArrays().fuse(expr)
        : expr;
  }

  private static List<Expr> operandsOf(Expr expr) {
    return switch (expr) {
      case Expr.Call call -> call.arguments();
      case Expr.Each each -> each.operands();
      case Expr.Coalesce coalesce
          when coalesce.operands().getLast() instanceof Expr.Constant
              && coalesce.operands().size() == 2 ->
          coalesce.operands();
      default -> List.of();
    };
  }

  static boolean mayBeShaped(Expr expr) {
    return Constructors.mayBeShaped(expr)
        || (expr.type() instanceof Type.Array
            && operandsOf(expr).stream().anyMatch(JavaArrays::mayBeShaped));
  }

  private Expr fuse(Expr whole) {
    Expr body = super.expr(whole);
    Evaluation evaluation = Evaluator.compile(body, parameters);
    ScalarFunction function =
        ScalarFunction.of("on_arrays", row -> evaluation.evaluate(Bindings.NONE, row))
            .acceptingNulls();
    return new Expr.Call(
        Contents.of(body).isVolatile() ? function.asVolatile() : function, inputs, whole.type());
  }

  @Override
  public Expr expr(Expr operand) {
    if (operand instanceof Expr.Constant || mayBeShaped(operand)) {
      return super.expr(operand);
    }
    inputs.add(operand);
    parameters.add(Column.fresh("", operand.type()));
    return parameters.getLast();
  }
}
