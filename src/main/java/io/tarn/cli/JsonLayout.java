package io.tarn.cli;

import io.tarn.ir.result.JsonRows;
import io.tarn.ir.result.Rows;
import io.tarn.ir.type.Type;
import java.util.List;

/** One line, {@code {"columns":[…],"rows":[[…]]}}, in which numbers keep their digits. */
final class JsonLayout implements Format.Layout {
  private final List<Type.Field> columns;
  private final StringBuilder text;
  private final JsonRows json;
  private boolean first = true;

  JsonLayout(List<Type.Field> columns, StringBuilder text) {
    this.columns = columns;
    this.text = text;
    this.json = new JsonRows(text);
    text.append("{\"columns\":");
    json.strings(columns.stream().map(Type.Field::name).toList());
    text.append(",\"rows\":[");
  }

  @Override
  public void add(Rows row) {
    if (!first) {
      text.append(',');
    }
    first = false;
    json.row(columns, row);
  }

  @Override
  public void finish() {
    text.append("]}\n");
  }
}
