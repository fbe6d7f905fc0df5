package io.tarn.engine.duckdb;

import io.tarn.engine.sql.Select;
import io.tarn.ir.lake.PlainText;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Who reads the text files of one statement. DuckDB's reader is many times faster than rows
 * supplied from Java, but is trusted only in its strict mode. Where that gives up, the statement is
 * run again on supplied rows, which either read the file or name its fault.
 */
final class TextReading {
  private static final Pattern GIVING_UP =
      Pattern.compile(
          "CSV Error|CSV Parser|CSV Reader|when sniffing file|Invalid unicode",
          Pattern.CASE_INSENSITIVE);

  private final boolean mayReadDirectly;
  private boolean readsDirectly;

  /** DuckDB's reader has given up. */
  static final class Irregular extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private TextReading(boolean mayReadDirectly) {
    this.mayReadDirectly = mayReadDirectly;
  }

  static TextReading direct() {
    return new TextReading(true);
  }

  static TextReading supplied() {
    return new TextReading(false);
  }

  boolean readsDirectly() {
    return readsDirectly;
  }

  boolean gaveUp(Exception failure) {
    return readsDirectly && GIVING_UP.matcher(String.valueOf(failure.getMessage())).find();
  }

  /** Null if the rows must be supplied. */
  @Nullable Select directly(Plan.TextFiles files, String alias) {
    PlainText plain = files.plain();
    if (plain == null || !mayReadDirectly) {
      return null;
    }
    readsDirectly = true;
    Select select = new Select();
    select.from = "read_csv(" + Sql.files(plain.files()) + ", " + options(plain) + ") AS " + alias;
    for (int i = 0; i < files.values().size(); i++) {
      int field = plain.fields().get(i);
      select.compute(
          files.values().get(i), field < 0 ? Sql.literal(null, Type.STRING) : alias + ".f" + field);
    }
    select.compute(files.file(), Sql.cast(alias + ".file_index", Type.Int.INT64));
    if (plain.width() == 1) {
      select.conditions.add(alias + ".f0 IS NOT NULL");
      select.last = Select.Clause.WHERE;
    }
    return select;
  }

  /** Strict mode is the default. Asking for it by name makes DuckDB misread CRLF. */
  private static String options(PlainText plain) {
    String columns =
        IntStream.range(0, plain.width())
            .mapToObj(i -> "f" + i + ": 'VARCHAR'")
            .collect(Collectors.joining(", "));
    return "auto_detect = false, header = false, hive_partitioning = false, compression = 'none'"
        + ", delim = "
        + Sql.text(plain.separator())
        + ", quote = "
        + Sql.text(plain.quote())
        + ", escape = "
        + Sql.text(plain.quote())
        + ", new_line = "
        + (plain.lineEnd().length() == 1 ? "'\\n'" : "'\\r\\n'")
        + ", skip = "
        + plain.skipped()
        + ", allow_quoted_nulls = "
        + !plain.keepsQuotedEmpty()
        + ", columns = {"
        + columns
        + "}";
  }
}
