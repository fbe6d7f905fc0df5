package io.tarn.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.ir.schema.Table;
import io.tarn.ir.type.Type;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest extends SiteTest {
  private static final long LIMIT = 3 << 20;

  private final MemoryBudget budget = new MemoryBudget(LIMIT);

  private Transaction limited() {
    site.warehouse().limitRows(budget);
    return site.connect();
  }

  private static boolean becomesResident(Transaction transaction, Table table) {
    try (var _ = transaction.beginStatement()) {
      return IntStream.range(0, 50)
          .anyMatch(_ -> transaction.resident(table, Long.MAX_VALUE) != null);
    }
  }

  private Table loaded(String name, long rows) {
    Table table = Site.create(first, name, Type.Int.INT64);
    site.load(first, table, Site.numbers(0, rows));
    first.commit();
    return table;
  }

  @Test
  void buffersOfAllConnectionsShareItAndLoseNoRows() {
    Table table = Site.create(first, "t", Type.Int.INT64);
    List<Transaction> writers = List.of(limited(), limited(), limited());
    for (long i = 0; i < 90_000; i++) {
      Site.insert(writers.get((int) (i % 3)), table, i);
      if (i % 1000 == 0) {
        assertThat(budget.spent()).isLessThanOrEqualTo(LIMIT);
      }
    }
    writers.forEach(Transaction::commit);

    assertThat(site.keys(first, table)).hasSize(90_000).endsWith(89_999L);
    assertThat(budget.reserve(LIMIT)).isTrue();
  }

  @Test
  void theCopyThatWasUsedLongestAgoGivesWay() {
    List<Table> tables = List.of(loaded("a", 15_000), loaded("b", 15_000), loaded("c", 15_000));
    site.reopen();
    Transaction reader = limited();

    tables.forEach(table -> assertThat(becomesResident(reader, table)).isTrue());

    assertThat(budget.spent()).isLessThanOrEqualTo(LIMIT);
    try (var _ = reader.beginStatement()) {
      assertThat(reader.resident(tables.get(1), Long.MAX_VALUE)).isNotNull();
      assertThat(reader.resident(tables.getFirst(), Long.MAX_VALUE)).isNull();
    }
  }

  @Test
  void aTableThatDoesNotFitIsLeftToTheEngine() {
    Table numbers = loaded("numbers", 50_000);
    Table texts = Site.create(first, "texts", Type.STRING);
    site.load(first, texts, Collections.nCopies(100, new Object[] {"x".repeat(50_000)}));
    first.commit();
    site.reopen();
    Transaction reader = limited();

    assertThat(becomesResident(reader, numbers)).isFalse();
    assertThat(becomesResident(reader, texts)).isFalse();
    assertThat(budget.spent()).isZero();
  }
}
