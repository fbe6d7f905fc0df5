package io.tarn.analysis.type;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import io.tarn.ir.error.ArrayError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.ShapedArray;
import io.tarn.ir.type.Type;

/**
 * The catalog's int2vector and oidvector. They are held as their text, and act as arrays whose
 * subscripts start at 0.
 */
public final class Vectors {
  private static final ScalarFunction ELEMENTS =
      ScalarFunction.of(
          "vector_elements",
          a ->
              ShapedArray.from(
                  0,
                  Splitter.on(' ')
                      .omitEmptyStrings()
                      .splitToStream((String) a[0])
                      .map(Vectors::number)
                      .toList()));

  private Vectors() {}

  /** A vector as an array; any other value as it is. */
  public static Expr asArray(Expr value) {
    Type array = asArray(value.type());
    return array.equals(value.type()) ? value : ELEMENTS.call(array, value);
  }

  public static Type asArray(Type type) {
    return type.equals(Type.SMALLINT_VECTOR)
        ? new Type.Array(Type.Int.INT16)
        : type.equals(Type.OID_VECTOR) ? new Type.Array(Type.ObjectId.OID) : type;
  }

  private static Long number(String text) {
    if (Longs.tryParse(text) instanceof Long number) {
      return number;
    }
    throw ArrayError.MALFORMED_ARRAY.error(text);
  }
}
