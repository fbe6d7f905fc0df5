package io.tarn.ir.function.cast;

import io.tarn.ir.error.ValueError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.type.ObjectName;
import io.tarn.ir.type.Type;

/** Conversions between oids and integers. An integer and an oid that have the same bits are one. */
public final class ObjectIds {
  public static final ScalarFunction OF_INTEGER =
      ScalarFunction.specialised(
              "to_oid",
              call -> a -> oid((Long) a[0], Templates.argumentType(call, 0) != Type.Int.INT64))
          .duckDb(Templates.when("{0} BETWEEN 0 AND 2147483647", "CAST({0} AS BIGINT)"));

  public static final ScalarFunction TO_INTEGER =
      ScalarFunction.specialised(
          "oid_to_integer", call -> a -> Numbers.wrap((Long) a[0], (Type.Int) call.type()));

  /** The oid of a regclass or its kin. */
  public static final ScalarFunction OF_NAME =
      ScalarFunction.of("oid_of_name", a -> ((ObjectName) a[0]).oid());

  private ObjectIds() {}

  private static long oid(long number, boolean wraps) {
    long oid = Integer.toUnsignedLong((int) number);
    if (oid != number && !wraps) {
      throw ValueError.TYPE_RANGE.error("OID");
    }
    return oid;
  }
}
