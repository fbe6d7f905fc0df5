package io.tarn.runtime;

import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Relation;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Counter;
import io.tarn.ir.schema.Sequence;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Takes the numbers of sequences and identity columns. */
final class Numbering {
  private static final ScalarFunction AT_POSITION =
      ScalarFunction.specialised(
              "number_at_position",
              call ->
                  arguments ->
                      typed(
                          (Long) arguments[0] + (Long) arguments[1] * (Long) arguments[2],
                          call.type()))
          .duckDb(call ->
              call.type() == Type.Int.INT64
                  ? "({0} + {1} * {2})"
                  : call.type() == Type.Int.INT32 ? "CAST({0} + {1} * {2} AS INTEGER)" : null);

  private Numbering() {}

  static Object next(Frame frame, Plan.Numbered numbered) {
    return typed(reserve(frame, numbered, 1), numbered.number().type());
  }

  /** Numbers rows that the engine holds. */
  static Plan number(Frame frame, Plan.Numbered numbered, Relation rows) {
    Column position = Column.fresh("", Type.Int.INT64);
    Counter counter = counterOf(numbered.counter());
    Type type = numbered.number().type();
    Expr number;
    if (counter.cycles()) {
      List<Object> numbers =
          Stream.generate(() -> next(frame, numbered)).limit(rows.rowCount()).toList();
      number =
          ScalarFunction.of(
                  "cycled_number", arguments -> numbers.get(((Long) arguments[0]).intValue()))
              .call(type, position);
    } else {
      long first = rows.rowCount() == 0 ? 0 : reserve(frame, numbered, rows.rowCount());
      number = AT_POSITION.call(type, Expr.bigint(first), position, Expr.bigint(counter.step()));
    }
    List<Column> values = numbered.input().columns();
    return new Plan.Project(
        new Plan.Held(rows, values, position),
        Stream.concat(
                Computed.passing(values).stream(),
                Stream.of(new Computed(numbered.number(), number)))
            .toList());
  }

  private static long reserve(Frame frame, Plan.Numbered numbered, long count) {
    frame.connection().outcome().usedVolatile();
    if (numbered.counter() instanceof Sequence sequence) {
      frame.connection().sequences().requireWritable(sequence);
    }
    long first = frame.connection().tables().reserve(numbered.counter(), count);
    if (numbered.counter() instanceof Table table) {
      frame.madeIdentity(BigDecimal.valueOf(first + (count - 1) * counterOf(table).step()));
    } else {
      frame
          .connection()
          .sequences()
          .note(
              (Sequence) numbered.counter(),
              first + (count - 1) * counterOf(numbered.counter()).step());
    }
    return first;
  }

  private static Counter counterOf(CatalogObject object) {
    return object instanceof Sequence sequence
        ? sequence.counter()
        : ((Table) object)
            .columns().stream()
                .map(TableColumn::identity)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
  }

  private static Object typed(long number, Type type) {
    return type instanceof Type.Int ? (Object) number : BigDecimal.valueOf(number);
  }
}
