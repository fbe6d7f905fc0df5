package io.tarn.differential;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.result.Output;
import io.tarn.ir.result.Rows;
import io.tarn.ir.result.ValueText;
import io.tarn.ir.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows and errors of a request, as lines of text. */
public final class Answer implements Output {
  private final List<String> lines = new ArrayList<>();

  /** The systems agree on a decimal's value, but not on its scale. */
  static String cell(@Nullable String text) {
    if (text == null) {
      return "NULL";
    }
    return text.contains(".") ? new BigDecimal(text).stripTrailingZeros().toPlainString() : text;
  }

  public List<String> lines() {
    return lines;
  }

  @Override
  public void resultSet(List<Type.Field> columns, Rows rows) {
    while (rows.next()) {
      List<String> cells = new ArrayList<>();
      for (int i = 0; i < columns.size(); i++) {
        Object value = rows.get(i);
        cells.add(cell(value == null ? null : ValueText.of(value, columns.get(i).type())));
      }
      lines.add(String.join("|", cells));
    }
  }

  @Override
  public void rowCount(long count) {}

  @Override
  public void message(String text) {}

  @Override
  public void error(SqlException error) {
    lines.add("! " + error.text(Dialect.TSQL));
  }
}
