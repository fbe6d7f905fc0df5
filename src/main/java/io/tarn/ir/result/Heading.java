package io.tarn.ir.result;

import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The columns of a result set.
 *
 * @param declared the same columns; one that comes straight from a table is as it was declared
 *     there
 * @param hasScale whether the scale of the column at a place is declared, or follows from some that
 *     are
 */
public record Heading(
    List<Type.Field> fields, Supplier<List<TableColumn>> declared, IntPredicate hasScale) {
  /** Columns of which nothing more is known. */
  public static Heading of(List<Type.Field> fields) {
    return new Heading(
        fields,
        () ->
            IntStream.range(0, fields.size())
                .mapToObj(
                    i -> TableColumn.plain(i + 1, fields.get(i).name(), fields.get(i).type(), ""))
                .toList(),
        place -> fields.get(place).type() != Type.Simple.NUMBER);
  }

  /** For programs, a number with no declared scale loses the zeros that end its fraction. */
  public Rows trimmed(Rows rows) {
    BitSet loose = new BitSet();
    for (int i = 0; i < fields.size(); i++) {
      loose.set(i, fields.get(i).type() == Type.Simple.NUMBER && !hasScale.test(i));
    }
    return loose.isEmpty()
        ? rows
        : rows.changing(loose, number -> ((BigDecimal) number).stripTrailingZeros());
  }
}
