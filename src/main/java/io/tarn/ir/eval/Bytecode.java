package io.tarn.ir.eval;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.List;

/** Turns an expression into a class of its own. */
final class Bytecode {
  private static final ClassDesc BINDINGS = GeneratedClass.describe(Bindings.class);
  private static final ClassDesc EVALUATION = GeneratedClass.describe(Evaluation.class);
  private static final MethodTypeDesc EVALUATE =
      MethodTypeDesc.of(CD_Object, BINDINGS, CD_Object.arrayType());
  private static final int BINDINGS_SLOT = 1;
  private static final int ROW_SLOT = 2;

  private Bytecode() {}

  static Evaluation compile(Expr expr, List<Column> layout) {
    return GeneratedClass.implement(
        MethodHandles.lookup(),
        Evaluation.class,
        "evaluate",
        EVALUATE,
        (generated, code) -> {
          Local result =
              new ExpressionCode(generated, code, part -> read(generated, code, part, layout))
                  .value(expr)
                  .boxed(code);
          code.aload(result.index()).areturn();
        });
  }

  private static Local read(
      GeneratedClass generated, CodeBuilder code, Expr expr, List<Column> layout) {
    switch (expr) {
      case Expr.Variable(int slot, _) ->
          code.aload(BINDINGS_SLOT)
              .loadConstant(slot)
              .invokeinterface(BINDINGS, "variable", MethodTypeDesc.of(CD_Object, CD_int));
      case Column column -> code.aload(ROW_SLOT).loadConstant(layout.indexOf(column)).aaload();
      default ->
          generated
              .load(code, Evaluator.closures(expr, layout), EVALUATION)
              .aload(BINDINGS_SLOT)
              .aload(ROW_SLOT)
              .invokeinterface(EVALUATION, "evaluate", EVALUATE);
    }
    return Local.holding(code);
  }
}
