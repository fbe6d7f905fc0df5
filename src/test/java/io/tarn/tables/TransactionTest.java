package io.tarn.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.ir.error.DataError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class TransactionTest extends SiteTest {
  private static final Type BIGINT = Type.Int.INT64;

  @Test
  void commitsTablesAndDefinitionsTogether() {
    Table old = Site.create(first, "old", BIGINT);
    Table made = Site.define(first, "made", Table.Kind.STORED, List.of(), BIGINT);
    Transaction second = site.connect();
    first.put(made);
    Site.insert(first, old, 1L);
    Site.insert(first, made, 2L);
    assertThat(site.keys(second, old)).isEmpty();
    assertThat(second.catalog().byId(made.id())).isNull();
    first.commit();
    assertThat(site.keys(second, made)).containsExactly(2L);

    Transaction later = site.reopen();
    assertThat(later.catalog().find(Site.schema(later), Namespace.OBJECT, "MADE")).isEqualTo(made);
    assertThat(site.keys(later, old)).containsExactly(1L);
    later.drop(old);
    later.rollback();
    assertThat(site.keys(later, old)).containsExactly(1L);
  }

  @Test
  void matchesColumnsByIdAcrossChanges() {
    Table table = Site.create(first, "t", BIGINT, Type.STRING);
    Site.insert(first, table, 1L, "committed");
    first.commit();
    Site.insert(first, table, 2L, "buffered");
    first.put(Site.withColumns(table, table.columns().getFirst()));
    TableColumn again = TableColumn.plain(first.newColumnId(table), "c2", Type.STRING, "text");
    Table changed = Site.withColumns(table, table.columns().getFirst(), again);
    first.put(changed);
    Site.insert(first, changed, 3L, "new");
    var expected = List.of(Arrays.asList(1L, null), Arrays.asList(2L, null), List.of(3L, "new"));
    assertThat(site.rows(first, changed)).isEqualTo(expected);
    first.commit();
    assertThat(site.rows(site.reopen(), changed)).isEqualTo(expected);
  }

  @Test
  void anOpenStatementKeepsWhatItRead() {
    Table table = Site.define(first, "#t", Table.Kind.TEMPORARY, List.of(), BIGINT);
    first.put(table);
    site.load(first, table, Site.numbers(0, 5000));
    try (var _ = first.beginStatement()) {
      Plan read = first.read(Plan.Scan.of(table));
      first.commit();
      first.discardScope(table.parent());
      assertThat(site.rows(read)).hasSize(5000);
    }
    assertThat(first.catalog().byId(table.id())).isNull();
  }

  @Test
  void aTableVariableKeepsFinishedStatementsOnly() {
    Table table = Site.define(first, "@t", Table.Kind.VARIABLE, List.of(), BIGINT);
    first.put(table);
    Site.insert(first, table, 1L);
    assertThatThrownBy(() ->
            first.atomically(() -> {
              Site.insert(first, table, 2L);
              throw DataError.DIVIDE_BY_ZERO.error();
            }))
        .isInstanceOf(SqlException.class);
    first.rollback();
    assertThat(site.keys(first, table)).containsExactly(1L);
  }

  @Test
  void travelsInTimeAndRestores() {
    Table table = Site.create(first, "t", BIGINT);
    Site.insert(first, table, 1L);
    first.commit();
    first.truncate(table);
    Site.insert(first, table, 2L);
    first.commit();
    Expr.Constant good = Expr.bigint(first.committed().history(table).getFirst().snapshotId());
    assertThat(site.rows(first, new Plan.Scan(table, Plan.Scan.of(table).values(), null, good)))
        .containsExactly(List.of(1L));

    first.restore(table, good);
    Site.insert(first, table, 3L);
    first.commit();
    Transaction later = site.reopen();
    assertThat(site.keys(later, table)).containsExactly(1L, 3L);
    Expr.Constant longAgo =
        new Expr.Constant(LocalDateTime.of(2001, 1, 1, 0, 0), new Type.Timestamp(6));
    assertThatThrownBy(() -> later.restore(table, longAgo))
        .hasMessageContaining("no kept snapshot");
  }

  @Test
  void theJournalFollowsItsTransaction() {
    List<String> events = new ArrayList<>();
    first.journal().put("a/kept", "1");
    first.afterCommit(() -> events.add("saw " + site.warehouse().journal().entries("a/")));
    Savepoint savepoint = first.savepoint();
    first.journal().put("a/undone", "2");
    first.afterCommit(() -> events.add("never"));
    first.afterRollback(() -> events.add("undone"));
    first.rollbackTo(savepoint);
    first.commit();
    assertThat(events).containsExactly("undone", "saw {a/kept=1}");
  }

  @Test
  void aCopiedHomeUsesItsOwnFiles() throws IOException {
    Table table = Site.create(first, "t", BIGINT);
    site.load(first, table, Site.numbers(0, 10_000));
    first.commit();
    Site.remove(first, table, 0, 10);
    first.commit();
    site.close();
    site = new Site(Files.move(folder.resolve("home"), folder.resolve("moved")));
    Transaction moved = site.connect();
    Site.remove(moved, table, 10, 20);
    moved.commit();
    assertThat(site.keys(site.reopen(), table)).hasSize(9980).startsWith(20L);
    assertThat(folder.resolve("home")).doesNotExist();
  }
}
