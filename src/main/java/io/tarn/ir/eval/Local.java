package io.tarn.ir.eval;

import static java.lang.constant.ConstantDescs.CD_Long;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_long;

import io.tarn.ir.type.Type;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.MethodTypeDesc;

/**
 * Where generated code keeps a value: a reference, or for an integer a long and a flag for NULL.
 * Each method emits code, and starts and ends with an empty stack unless it says otherwise.
 */
public record Local(int index, int nullFlag) {
  private static final int NO_FLAG = -1;

  public static Local reference(CodeBuilder code) {
    return new Local(code.allocateLocal(TypeKind.REFERENCE), NO_FLAG);
  }

  public static Local of(CodeBuilder code, Type type) {
    return type instanceof Type.Int
        ? new Local(code.allocateLocal(TypeKind.LONG), code.allocateLocal(TypeKind.INT))
        : reference(code);
  }

  /** Takes the object on the stack. */
  public static Local holding(CodeBuilder code) {
    Local local = reference(code);
    code.checkcast(CD_Object).astore(local.index);
    return local;
  }

  boolean isInteger() {
    return nullFlag != NO_FLAG;
  }

  public void setNull(CodeBuilder code) {
    if (isInteger()) {
      code.lconst_0().lstore(index).iconst_1().istore(nullFlag);
    } else {
      code.aconst_null().astore(index);
    }
  }

  /** Takes the long on the stack. */
  void setInteger(CodeBuilder code) {
    code.lstore(index).iconst_0().istore(nullFlag);
  }

  public void set(CodeBuilder code, Local value) {
    if (isInteger() == value.isInteger()) {
      copy(code, value);
      return;
    }
    Label end = code.newLabel();
    setNull(code);
    value.ifNull(code, end);
    if (isInteger()) {
      code.aload(value.index)
          .checkcast(CD_Long)
          .invokevirtual(CD_Long, "longValue", MethodTypeDesc.of(CD_long));
      setInteger(code);
    } else {
      code.lload(value.index)
          .invokestatic(CD_Long, "valueOf", MethodTypeDesc.of(CD_Long, CD_long))
          .checkcast(CD_Object)
          .astore(index);
    }
    code.labelBinding(end).nop();
  }

  private void copy(CodeBuilder code, Local value) {
    if (isInteger()) {
      code.lload(value.index).lstore(index).iload(value.nullFlag).istore(nullFlag);
    } else {
      code.aload(value.index).astore(index);
    }
  }

  void ifNull(CodeBuilder code, Label target) {
    if (isInteger()) {
      code.iload(nullFlag).ifne(target);
    } else {
      code.aload(index).ifnull(target);
    }
  }

  public Local boxed(CodeBuilder code) {
    return isInteger() ? movedTo(code, reference(code)) : this;
  }

  Local unboxed(CodeBuilder code) {
    return isInteger() ? this : movedTo(code, of(code, Type.Int.INT64));
  }

  private Local movedTo(CodeBuilder code, Local other) {
    other.set(code, this);
    return other;
  }
}
