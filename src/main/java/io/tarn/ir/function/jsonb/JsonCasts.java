package io.tarn.ir.function.jsonb;

import io.tarn.ir.error.JsonError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;

/** The casts that are not through text. */
public final class JsonCasts {
  public static final ScalarFunction TO_JSONB =
      ScalarFunction.of("json_to_jsonb", a -> JsonOutput.canonical(JsonInput.tree(a[0])));

  /** (document, the name of the type that is wanted): a NUMBER or a BOOLEAN, by the call's type. */
  public static final ScalarFunction TO_SCALAR =
      ScalarFunction.specialised(
          "jsonb_scalar",
          call ->
              a -> {
                Json value = JsonInput.tree(a[0]);
                boolean wantsTruth = call.type() == Type.Simple.BOOLEAN;
                if (!value.kind().equals(wantsTruth ? "boolean" : "number")) {
                  throw JsonError.JSONB_CAST.error(
                      value instanceof Json.Numeric ? "numeric" : value.kind(), a[1]);
                }
                return value instanceof Json.Numeric(BigDecimal number)
                    ? number
                    : (Object) (value == Json.Word.TRUE);
              });

  private JsonCasts() {}
}
