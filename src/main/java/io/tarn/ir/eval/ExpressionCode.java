package io.tarn.ir.eval;

import static java.lang.constant.ConstantDescs.CD_Boolean;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_long;

import io.tarn.ir.function.Body;
import io.tarn.ir.function.IntegerBody;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Emits the bytecode of expressions. It calls the same bodies as the closures do, in the same
 * order, and keeps integers out of boxes.
 */
public final class ExpressionCode {
  /** HotSpot does not compile a method of more than 8,000 bytes. */
  public static final int MOST_NODES = 120;

  private static final ClassDesc BODY = GeneratedClass.describe(Body.class);
  private static final ClassDesc INTEGER_BODY = GeneratedClass.describe(IntegerBody.class);

  private final GeneratedClass generated;
  private final CodeBuilder code;
  private final Function<Expr, Local> surroundings;

  /** The surroundings emit each node for which {@link #emits} is false. */
  public ExpressionCode(
      GeneratedClass generated, CodeBuilder code, Function<Expr, Local> surroundings) {
    this.generated = generated;
    this.code = code;
    this.surroundings = surroundings;
  }

  /** Whether a node's value follows from those of its operands. */
  public static boolean emits(Expr expr) {
    return expr instanceof Expr.Constant
        || expr instanceof Expr.Call
        || expr instanceof Expr.Field
        || expr instanceof Expr.Case
        || expr instanceof Expr.Coalesce
        || (expr instanceof Expr.Test
            && !(expr instanceof Expr.Exists || expr instanceof Expr.AnyRow));
  }

  /** Emits code that leaves the value in a local, which the caller must not change. */
  public Local value(Expr expr) {
    return switch (expr) {
      case Expr.Constant(Long number, Type.Int type) -> {
        Local result = Local.of(code, type);
        code.loadConstant((long) number);
        result.setInteger(code);
        yield result;
      }
      case Expr.Constant(Object constant, _) -> {
        generated.load(code, constant, CD_Object);
        yield Local.holding(code);
      }
      case Expr.Call call -> call(call);
      case Expr.Field(Expr row, int index, _) ->
          apply(parts -> ((List<?>) parts[0]).get(index), false, List.of(value(row)));
      case Expr.Compare(var operator, Expr left, Expr right) ->
          compare(operator, value(left), value(right));
      case Expr.Case choice -> choice(choice);
      case Expr.Coalesce(var operands, Type type) -> coalesce(operands, type);
      case Expr.And(var operands) -> connective(lazily(operands), false);
      case Expr.Or(var operands) -> connective(lazily(operands), true);
      case Expr.Not(Expr operand) ->
          apply(parts -> !(Boolean) parts[0], false, List.of(value(operand)));
      case Expr.IsNull(Expr operand) -> isNull(value(operand));
      case Expr.InList(Expr needle, var candidates) -> inList(value(needle), candidates);
      default -> surroundings.apply(expr);
    };
  }

  /** Emits a jump that is taken unless the condition is true. */
  public void unless(Expr condition, Label otherwise) {
    unlessIs(value(condition), true, otherwise);
  }

  /** Emits code that makes an array of the values, and returns its local. */
  public Local array(List<Expr> values) {
    return arrayOf(values.stream().map(this::value).toList());
  }

  private Local arrayOf(List<Local> values) {
    List<Local> boxed = values.stream().map(value -> value.boxed(code)).toList();
    code.loadConstant(boxed.size()).anewarray(CD_Object);
    for (int i = 0; i < boxed.size(); i++) {
      code.dup().loadConstant(i).aload(boxed.get(i).index()).aastore();
    }
    Local array = Local.reference(code);
    code.astore(array.index());
    return array;
  }

  private Local call(Expr.Call call) {
    Body body = call.function().java().bodyFor(call);
    List<Local> values = call.arguments().stream().map(this::value).toList();
    if (!(body instanceof IntegerBody) || call.function().acceptsNulls()) {
      return apply(body, call.function().acceptsNulls(), values);
    }
    List<Local> numbers = values.stream().map(value -> value.unboxed(code)).toList();
    Local result = Local.of(code, Type.Int.INT64);
    return unlessNull(
        numbers,
        result,
        () -> {
          generated.load(code, body, INTEGER_BODY);
          numbers.forEach(number -> code.lload(number.index()));
          if (numbers.size() == 1) {
            code.lconst_0();
          }
          code.invokeinterface(INTEGER_BODY, "apply", MethodTypeDesc.of(CD_long, CD_long, CD_long));
          result.setInteger(code);
        });
  }

  private Local apply(Body body, boolean acceptsNulls, List<Local> values) {
    Local result = Local.reference(code);
    return unlessNull(
        acceptsNulls ? List.of() : values,
        result,
        () -> {
          Local arguments = arrayOf(values);
          generated
              .load(code, body, BODY)
              .aload(arguments.index())
              .invokeinterface(BODY, "apply", MethodTypeDesc.of(CD_Object, CD_Object.arrayType()))
              .astore(result.index());
        });
  }

  private Local unlessNull(List<Local> operands, Local result, Runnable computation) {
    Label end = code.newLabel();
    result.setNull(code);
    operands.forEach(operand -> operand.ifNull(code, end));
    computation.run();
    code.labelBinding(end).nop();
    return result;
  }

  private Local compare(Comparison operator, Local left, Local right) {
    if (!left.isInteger()
        || !right.isInteger()
        || operator == Comparison.DISTINCT
        || operator == Comparison.NOT_DISTINCT) {
      return apply(Evaluator.comparing(operator), true, List.of(left, right));
    }
    Local result = Local.reference(code);
    return unlessNull(
        List.of(left, right),
        result,
        () -> {
          Label end = code.newLabel();
          setTruth(result, true);
          code.lload(left.index()).lload(right.index()).lcmp();
          jumpIfHolds(operator, end);
          setTruth(result, false);
          code.labelBinding(end);
        });
  }

  private void jumpIfHolds(Comparison operator, Label target) {
    switch (operator) {
      case EQUAL, NOT_DISTINCT -> code.ifeq(target);
      case NOT_EQUAL, DISTINCT -> code.ifne(target);
      case LESS -> code.iflt(target);
      case LESS_OR_EQUAL -> code.ifle(target);
      case GREATER -> code.ifgt(target);
      case GREATER_OR_EQUAL -> code.ifge(target);
    }
  }

  private Local isNull(Local operand) {
    Local result = Local.reference(code);
    Label end = code.newLabel();
    setTruth(result, true);
    operand.ifNull(code, end);
    setTruth(result, false);
    code.labelBinding(end).nop();
    return result;
  }

  private Local inList(Local needle, List<Expr> candidates) {
    Local result = Local.reference(code);
    List<Supplier<Local>> tests =
        candidates.stream()
            .<Supplier<Local>>map(other -> () -> compare(Comparison.EQUAL, needle, value(other)))
            .toList();
    return unlessNull(List.of(needle), result, () -> result.set(code, connective(tests, true)));
  }

  private Local choice(Expr.Case choice) {
    Local result = Local.of(code, choice.type());
    Label end = code.newLabel();
    for (Expr.When branch : choice.branches()) {
      Label next = code.newLabel();
      unless(branch.condition(), next);
      result.set(code, value(branch.result()));
      code.goto_(end).labelBinding(next);
    }
    result.set(code, value(choice.otherwise()));
    code.labelBinding(end).nop();
    return result;
  }

  private Local coalesce(List<Expr> operands, Type type) {
    Local result = Local.of(code, type);
    Label end = code.newLabel();
    for (Expr operand : operands) {
      Label next = code.newLabel();
      result.set(code, value(operand));
      result.ifNull(code, next);
      code.goto_(end).labelBinding(next);
    }
    code.labelBinding(end).nop();
    return result;
  }

  private List<Supplier<Local>> lazily(List<Expr> operands) {
    return operands.stream().<Supplier<Local>>map(operand -> () -> value(operand)).toList();
  }

  /** An operand that is unknown, or that decides, becomes the result; one that decides ends it. */
  private Local connective(List<Supplier<Local>> operands, boolean deciding) {
    Local result = Local.reference(code);
    Label end = code.newLabel();
    setTruth(result, !deciding);
    for (Supplier<Local> operand : operands) {
      Label next = code.newLabel();
      Local value = operand.get();
      truth(!deciding).aload(value.index()).if_acmpeq(next);
      result.set(code, value);
      value.ifNull(code, next);
      code.goto_(end).labelBinding(next);
    }
    code.labelBinding(end).nop();
    return result;
  }

  private void unlessIs(Local value, boolean truth, Label otherwise) {
    truth(truth).aload(value.index()).if_acmpne(otherwise);
  }

  private void setTruth(Local result, boolean truth) {
    truth(truth).checkcast(CD_Object).astore(result.index());
  }

  private CodeBuilder truth(boolean truth) {
    return code.getstatic(CD_Boolean, truth ? "TRUE" : "FALSE", CD_Boolean);
  }
}
