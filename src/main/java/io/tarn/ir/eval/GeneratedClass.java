package io.tarn.ir.eval;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A class with one method, made while the program runs. The objects that it uses are constants to
 * the JIT compiler, which can therefore inline their methods.
 */
public final class GeneratedClass {
  private final List<Object> constants = new ArrayList<>();

  private GeneratedClass() {}

  /** Implements an interface, in the package of the look-up. */
  public static <T> T implement(
      MethodHandles.Lookup lookup,
      Class<T> contract,
      String method,
      MethodTypeDesc signature,
      BiConsumer<GeneratedClass, CodeBuilder> body) {
    GeneratedClass generated = new GeneratedClass();
    byte[] bytes =
        ClassFile.of()
            .build(
                ClassDesc.of(contract.getPackageName(), "Hot" + contract.getSimpleName()),
                type ->
                    type.withInterfaceSymbols(describe(contract))
                        .withMethodBody(
                            ConstantDescs.INIT_NAME,
                            ConstantDescs.MTD_void,
                            ClassFile.ACC_PUBLIC,
                            GeneratedClass::constructor)
                        .withMethodBody(
                            method,
                            signature,
                            ClassFile.ACC_PUBLIC,
                            code -> body.accept(generated, code)));
    try {
      return contract.cast(
          lookup
              .defineHiddenClassWithClassData(bytes, List.copyOf(generated.constants), true)
              .lookupClass()
              .getConstructor()
              .newInstance());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("generated code did not load", e);
    }
  }

  private static void constructor(CodeBuilder code) {
    code.aload(0)
        .invokespecial(ConstantDescs.CD_Object, ConstantDescs.INIT_NAME, ConstantDescs.MTD_void)
        .return_();
  }

  public static ClassDesc describe(Class<?> type) {
    return type.describeConstable().orElseThrow();
  }

  /** Emits code that pushes an object. */
  public CodeBuilder load(CodeBuilder code, @Nullable Object constant, ClassDesc type) {
    if (constant == null) {
      return code.aconst_null();
    }
    constants.add(constant);
    return code.ldc(
        DynamicConstantDesc.ofNamed(
            ConstantDescs.BSM_CLASS_DATA_AT,
            ConstantDescs.DEFAULT_NAME,
            type,
            constants.size() - 1));
  }
}
