package io.tarn.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Table;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Connections take random turns at changing tables, and must always see what a simple model does.
 */
class TransactionModelTest extends SiteTest {
  private static final int STEPS = 350;

  private final Map<Table, List<Long>> committed = new LinkedHashMap<>();
  private long nextKey;

  /** In the model, a transaction is the list of its changes, replayed on what is committed. */
  private record Change(Table table, Consumer<List<Long>> effect) {}

  private record Mark(Savepoint savepoint, int changes) {}

  private final class Client {
    final Transaction transaction = site.connect();
    final Table temporary =
        Site.define(transaction, "#t", Table.Kind.TEMPORARY, List.of(), Type.Int.INT64);
    final List<Change> changes = new ArrayList<>();
    final List<Mark> marks = new ArrayList<>();

    /** The changes of ended transactions, which other connections do not see yet. */
    final List<Change> waiting = new ArrayList<>();

    Client() {
      transaction.put(temporary);
      transaction.commit();
      committed.put(temporary, new ArrayList<>());
    }

    List<Long> expected(Table table) {
      List<Long> keys = new ArrayList<>(committed.get(table));
      Stream.concat(waiting.stream(), changes.stream())
          .filter(change -> change.table().equals(table))
          .forEach(change -> change.effect().accept(keys));
      Collections.sort(keys);
      return keys;
    }

    void step(Table table, Random random) {
      int choice = random.nextInt(26);
      if (choice < 8) {
        insert(table, random);
      } else if (choice < 13) {
        remove(table, random);
      } else if (choice < 15) {
        marks.add(new Mark(transaction.savepoint(), changes.size()));
      } else if (choice < 17 && !marks.isEmpty()) {
        marks.subList(random.nextInt(marks.size()) + 1, marks.size()).clear();
        transaction.rollbackTo(marks.getLast().savepoint());
        changes.subList(marks.getLast().changes(), changes.size()).clear();
      } else if (choice < 19) {
        end(random.nextInt(4) > 0);
      } else if (choice < 23) {
        endWithoutCommit();
      } else if (transaction.hasWaitingRows()) {
        transaction.commitWaitingRows();
        apply(waiting);
      }
    }

    void endWithoutCommit() {
      if (transaction.commitLater()) {
        waiting.addAll(changes);
        changes.clear();
        marks.clear();
      } else {
        end(true);
      }
    }

    void apply(List<Change> done) {
      done.forEach(
          change -> change.effect().accept(Objects.requireNonNull(committed.get(change.table()))));
      done.clear();
    }

    void insert(Table table, Random random) {
      if (!transaction.tryLockForWrite(table, true)) {
        return;
      }
      long from = nextKey;
      nextKey += List.of(1, 1, 5, 20, 700, 2100, 6000).get(random.nextInt(7));
      List<@Nullable Object[]> rows = Site.numbers(from, nextKey);
      if (random.nextBoolean() && rows.size() < 1000) {
        transaction.insert(table, rows);
      } else {
        site.load(transaction, table, rows);
      }
      changes.add(new Change(table, keys -> rows.forEach(row -> keys.add((Long) row[0]))));
    }

    void remove(Table table, Random random) {
      if (!transaction.tryLockForWrite(table, false)) {
        return;
      }
      List<Long> before = expected(table);
      if (before.isEmpty() || random.nextInt(8) == 0) {
        transaction.truncate(table);
        changes.add(new Change(table, List::clear));
        return;
      }
      long from = before.get(random.nextInt(before.size()));
      long to = from + List.of(1, 1, 30, 600, 5000).get(random.nextInt(5));
      List<StoredRow> found = find(table, from);
      if (to == from + 1 && found != null) {
        transaction.remove(table, found.getFirst().id());
      } else {
        assertThat(Site.remove(transaction, table, from, to))
            .isEqualTo(before.stream().filter(key -> key >= from && key < to).count());
      }
      changes.add(new Change(table, keys -> keys.removeIf(key -> key >= from && key < to)));
    }

    @Nullable List<StoredRow> find(Table table, long key) {
      List<Column> row = Plan.Scan.of(table).values();
      ResidentTable resident = transaction.resident(table, Long.MAX_VALUE);
      if (resident == null) {
        return null;
      }
      List<StoredRow> found = new ArrayList<>();
      resident.find(
          new RowKey(row, List.copyOf(row)),
          key,
          (id, values) -> found.add(new StoredRow(id, values)));
      return found;
    }

    void end(boolean commits) {
      if (commits) {
        transaction.commit();
        apply(waiting);
        apply(changes);
      } else if (transaction.hasWaitingRows()) {
        transaction.rollbackTo(Savepoint.START);
      } else {
        transaction.rollback();
      }
      changes.clear();
      marks.clear();
    }

    void check(Table table, Random random) {
      List<Long> expected = expected(table);
      assertThat(site.keys(transaction, table)).isEqualTo(expected);
      ResidentTable resident = transaction.resident(table, Long.MAX_VALUE);
      List<StoredRow> listed = resident == null ? null : resident.list();
      if (listed != null) {
        assertThat(listed.stream().map(row -> (Long) row.values()[0]).sorted().toList())
            .isEqualTo(expected);
      }
      for (int i = 0; i < 20; i++) {
        long key = random.nextLong(nextKey + 1);
        List<StoredRow> found = find(table, key);
        if (found != null) {
          assertThat(found).hasSize(Collections.binarySearch(expected, key) >= 0 ? 1 : 0);
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void agreesWithTheModel(long seed) {
    Random random = new Random(seed + Long.getLong("seed", 0));
    List<Table> stored =
        List.of(Site.create(first, "a", Type.Int.INT64), Site.create(first, "b", Type.Int.INT64));
    stored.forEach(table -> committed.put(table, new ArrayList<>()));
    List<Client> clients = List.of(new Client(), new Client());
    for (int step = 0; step < STEPS; step++) {
      Client client = clients.get(random.nextInt(4) / 3);
      Table table = random.nextInt(4) == 0 ? client.temporary : stored.get(random.nextInt(2));
      client.step(table, random);
      client.check(table, random);
    }
    Transaction later = site.reopen();
    for (Table table : stored) {
      assertThat(site.keys(later, table))
          .isEqualTo(committed.get(table).stream().sorted().toList());
    }
  }
}
