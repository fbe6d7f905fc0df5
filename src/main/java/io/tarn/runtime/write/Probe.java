package io.tarn.runtime.write;

import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.plan.Column;
import io.tarn.ir.program.RowTest;
import io.tarn.ir.schema.Table;
import io.tarn.tables.ResidentTable;
import io.tarn.tables.RowBatch;
import io.tarn.tables.RowKey;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers a {@link RowTest} for rows in the JVM, through the tables' hash indexes. */
final class Probe {
  /** With more changed rows than this, it is faster to group a whole table than to narrow it. */
  static final long MOST_NARROWING_ROWS = 100_000;

  /** What a search found. */
  sealed interface Answer {}

  record NoRow() implements Answer {}

  /** The first row that meets the test. */
  @SuppressWarnings("ArrayRecordComponent")
  record Row(@Nullable Object[] values) implements Answer {}

  /** Only the engine can tell. */
  record Unknown() implements Answer {}

  private static final Answer NO_ROW = new NoRow();
  private static final Answer UNKNOWN = new Unknown();

  @SuppressWarnings("ArrayRecordComponent")
  private record Search(Table table, RowKey key, Evaluation[] value, RowTest.Count count) {}

  private final Evaluation condition;
  private final List<Search> searches = new ArrayList<>();

  Probe(RowTest test, List<Column> layout) {
    this.condition = Evaluator.compile(test.condition(), layout);
    for (RowTest.Lookup lookup : test.lookups()) {
      searches.add(
          new Search(
              lookup.table().table(),
              new RowKey(lookup.table().values(), lookup.key()),
              lookup.value().stream()
                  .map(part -> Evaluator.compile(part, layout))
                  .toArray(Evaluation[]::new),
              lookup.count()));
    }
  }

  Answer find(WriteRun run, RowBatch rows) {
    if (!(rows instanceof RowBatch.Listed(var listed))) {
      return UNKNOWN;
    }
    for (int i = 0; i < listed.size(); i++) {
      Answer answer = test(run, listed.get(i));
      if (!(answer instanceof NoRow)) {
        return answer;
      }
    }
    return NO_ROW;
  }

  private Answer test(WriteRun run, @Nullable Object[] row) {
    if (!condition.holds(run.frame(), row)) {
      return NO_ROW;
    }
    for (Search search : searches) {
      int enough = search.count() == RowTest.Count.SEVERAL ? 2 : 1;
      Object value = RowKey.valueOf(search.value(), run.frame(), row);
      ResidentTable table = run.resident(search.table());
      if (table == null) {
        return UNKNOWN;
      }
      if (table.count(search.key(), value, enough)
          != (search.count() == RowTest.Count.NONE ? 0 : enough)) {
        return NO_ROW;
      }
    }
    return new Row(row);
  }
}
