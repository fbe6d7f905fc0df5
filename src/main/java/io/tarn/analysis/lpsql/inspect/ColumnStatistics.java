package io.tarn.analysis.lpsql.inspect;

import io.tarn.analysis.dictionary.Described;
import io.tarn.analysis.dictionary.Tabulation;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Table;
import io.tarn.ir.session.TableFacts;
import io.tarn.ir.type.Type;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** SHOW COLUMN STATS. What has not been computed is -1. */
final class ColumnStatistics {
  private static final long UNKNOWN = -1;

  private record Entry(Described.Field field, Optional<TableFacts.ColumnStatistics> known) {
    long count(ToLongFunction<TableFacts.ColumnStatistics> count) {
      return known.map(count::applyAsLong).orElse(UNKNOWN);
    }

    long truths(ToLongFunction<TableFacts.ColumnStatistics> count) {
      return field.type().equals("BOOLEAN") ? count(count) : UNKNOWN;
    }

    /** The bytes that Impala takes for each value of the type, where that is fixed. */
    Optional<Long> width() {
      return Optional.ofNullable(
          switch (field.column().type()) {
            case Type.Int.INT8, Type.Simple.BOOLEAN, Type.Simple.BIT -> 1L;
            case Type.Int.INT16, Type.Int.UINT8 -> 2L;
            case Type.Int.INT32, Type.Simple.REAL, Type.Simple.DATE -> 4L;
            case Type.Int.INT64, Type.Simple.DOUBLE -> 8L;
            case Type.Decimal(int precision, _) -> precision <= 9 ? 4L : precision <= 18 ? 8L : 16L;
            case Type.Text text when text.padded() -> (long) text.length();
            case Type.Text _, Type.Binary _ -> null;
            default -> 16L;
          });
    }
  }

  private ColumnStatistics() {}

  static Plan of(Described object) {
    return new Tabulation<Entry>()
        .text("Column", entry -> entry.field.column().name().toLowerCase(Locale.ROOT))
        .text("Type", entry -> entry.field.type())
        .number("#Distinct Values", entry -> entry.count(TableFacts.ColumnStatistics::distinct))
        .number("#Nulls", entry -> entry.count(TableFacts.ColumnStatistics::nulls))
        .number(
            "Max Size",
            entry -> entry.width().orElse(entry.count(TableFacts.ColumnStatistics::largest)))
        .fraction(
            "Avg Size",
            entry ->
                entry
                    .width()
                    .map(Long::doubleValue)
                    .or(() -> entry.known.map(TableFacts.ColumnStatistics::averageSize))
                    .orElse((double) UNKNOWN))
        .number("#Trues", entry -> entry.truths(TableFacts.ColumnStatistics::trues))
        .number("#Falses", entry -> entry.truths(TableFacts.ColumnStatistics::falses))
        .scan(session -> {
          Optional<TableFacts.Statistics> known =
              Optional.ofNullable(
                  object.object() instanceof Table table
                      ? session.facts().statistics(table)
                      : null);
          return object.fields().stream()
              .map(field ->
                  new Entry(field, known.flatMap(statistics -> statistics.of(field.column()))));
        });
  }
}
