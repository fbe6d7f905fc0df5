package io.tarn.cli;

import io.tarn.ir.result.CsvCells;
import io.tarn.ir.result.Rows;
import io.tarn.ir.result.ValueText;
import io.tarn.ir.type.Type;
import java.util.List;

/** A line of names, and a line for each row. */
final class CsvLayout implements Format.Layout {
  private final Type[] types;
  private final StringBuilder text;

  CsvLayout(List<Type.Field> columns, StringBuilder text) {
    this.text = text;
    types = new Type[columns.size()];
    for (int i = 0; i < types.length; i++) {
      types[i] = columns.get(i).type();
      CsvCells.append(i, columns.get(i).name(), text);
    }
    text.append('\n');
  }

  @Override
  public void add(Rows row) {
    for (int i = 0; i < types.length; i++) {
      Object value = row.get(i);
      CsvCells.append(i, value == null ? null : ValueText.of(value, types[i]), text);
    }
    text.append('\n');
  }
}
