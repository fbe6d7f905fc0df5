package io.tarn.analysis.postgres.function;

import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.text.PostgresType;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Objects;

/** The functions of enums, and the casts that are written as calls. */
final class TypeFunctions {
  private TypeFunctions() {}

  static void define(Signatures all) {
    all.define("enum_first(anyenum) anyenum", call -> end(call, true));
    all.define("enum_last(anyenum) anyenum", call -> end(call, false));
    all.define(
        "enum_range(anyenum) anyarray", call -> new Expr.Constant(labels(call), call.result()));
    all.define("enum_range(anyenum, anyenum) anyarray", call -> call.to(between(labels(call))));
    for (String name :
        "int2 int4 int8 float4 float8 numeric bool text name bpchar varchar oid uuid inet cidr money date regclass regtype"
            .split(" ", -1)) {
      Type type = Objects.requireNonNull(PostgresType.named(name)).type();
      all.special(
          name, 1, 1, call -> call.rules().convert(call.get(0), type, TypeRules.Conversion.CAST));
    }
  }

  private static List<String> labels(Applied call) {
    return ((Type.Enumeration) call.get(0).type()).labels();
  }

  private static Expr end(Applied call, boolean first) {
    List<String> labels = labels(call);
    if (labels.isEmpty()) {
      throw RelationError.NOT_IN_PREREQUISITE_STATE.error(
          "enum " + TypeIdentity.name(call.result()) + " contains no values");
    }
    return new Expr.Constant(first ? labels.getFirst() : labels.getLast(), call.result());
  }

  /** A bound that is NULL is the end of the enum. */
  private static ScalarFunction between(List<String> labels) {
    return ScalarFunction.of(
            "enum_range",
            a -> {
              int from = a[0] instanceof String label ? labels.indexOf(label) : 0;
              int to = a[1] instanceof String label ? labels.indexOf(label) + 1 : labels.size();
              return labels.subList(Math.min(from, to), to);
            })
        .acceptingNulls();
  }
}
