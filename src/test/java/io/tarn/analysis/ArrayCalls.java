package io.tarn.analysis;

import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.array.Constructors;
import io.tarn.ir.function.array.Elements;
import io.tarn.ir.function.array.Extents;
import io.tarn.ir.function.array.Subscripts;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Calls of the entries for arrays and rows, on columns. */
final class ArrayCalls {
  private static final Type INT = Type.Int.INT32;
  private static final Type BOOLEAN = Type.Simple.BOOLEAN;

  private ArrayCalls() {}

  static List<Expr> all(List<Type> types) {
    Type row = new Type.Row(types.stream().map(type -> new Type.Field("", type)).toList());
    Type texts = new Type.Array(Type.STRING);
    List<Expr> calls = new ArrayList<>();
    Stream.of(INT, Type.STRING, Type.Simple.DOUBLE, row)
        .forEach(element -> calls.addAll(on(element)));
    calls.add(call(Constructors.ROW, row, types.toArray(Type[]::new)));
    calls.add(call(Elements.POSITION, INT, new Type.Array(BOOLEAN)));
    calls.add(Elements.JOIN.call(Type.STRING, Column.fresh("", texts), Expr.string(", ")));
    Column array = Column.fresh("", texts);
    calls.add(Elements.KEEP.call(texts, array, Expr.Each.of(array, Expr.IsNull::new)));
    return calls;
  }

  private static List<Expr> on(Type element) {
    Type array = new Type.Array(element);
    return List.of(
        call(Constructors.ARRAY, array, element, element),
        call(Constructors.CONCATENATE, array, array, array),
        call(Constructors.APPEND, array, array, element),
        call(Constructors.PREPEND, array, element, array),
        call(Subscripts.ELEMENT, element, array, INT),
        call(Subscripts.SLICE, array, array, INT, INT),
        call(Extents.CARDINALITY, INT, array),
        call(Extents.DIMENSION_COUNT, INT, array),
        call(Extents.LENGTH, INT, array, INT),
        call(Extents.LOWER, INT, array, INT),
        call(Extents.UPPER, INT, array, INT),
        call(Extents.SUBSCRIPTS, new Type.Array(INT), array, INT, BOOLEAN),
        call(Elements.IS_AMONG, BOOLEAN, element, array),
        call(Elements.CONTAINS, BOOLEAN, array, array),
        call(Elements.OVERLAPS, BOOLEAN, array, array));
  }

  private static Expr call(ScalarFunction entry, Type result, Type... arguments) {
    return entry.call(
        result, Arrays.stream(arguments).map(type -> Column.fresh("", type)).toArray(Expr[]::new));
  }
}
