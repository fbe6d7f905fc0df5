package io.tarn.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.ir.schema.Table;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class CompactorTest extends SiteTest {
  private Table thinned() {
    Table table = Site.create(first, "t", Type.Int.INT64);
    site.load(first, table, Site.numbers(0, 20_000));
    first.commit();
    Site.remove(first, table, 100, 200);
    first.commit();
    assertThat(hasDeleteFiles(table)).isTrue();
    return table;
  }

  private boolean hasDeleteFiles(Table table) {
    return Objects.requireNonNull(site.warehouse().edition().tables().get(table.id()))
        .files()
        .stream()
        .anyMatch(file -> file.file().hasDeletes());
  }

  private boolean rewrite(Table table, long mostBytes) {
    return site.warehouse().compactor().rewrite(site.engine(), table.id(), mostBytes);
  }

  @Test
  void keepsTheRowsAndDropsTheDeleteFiles() {
    Table table = thinned();
    List<Long> before = site.keys(first, table);

    assertThat(rewrite(table, Long.MAX_VALUE)).isTrue();

    assertThat(site.keys(site.reopen(), table)).isEqualTo(before).hasSize(19_900);
    assertThat(hasDeleteFiles(table)).isFalse();
  }

  @Test
  void waitsUntilReadsHavePaidForIt() {
    Table table = thinned();

    assertThat(rewrite(table, 1)).isFalse();
    assertThat(hasDeleteFiles(table)).isTrue();
  }

  @Test
  void givesWayToAWriter() {
    Table table = thinned();
    Site.remove(first, table, 0, 10);

    assertThat(rewrite(table, Long.MAX_VALUE)).isFalse();
    first.commit();

    assertThat(site.keys(first, table)).hasSize(19_890);
  }

  @Test
  void laterChangesApplyToTheNewFiles() {
    Table table = thinned();
    assertThat(rewrite(table, Long.MAX_VALUE)).isTrue();
    Site.insert(first, table, -1L);
    Site.remove(first, table, 0, 10);
    first.commit();

    assertThat(site.keys(first, table)).hasSize(19_891).startsWith(-1L, 10L);
  }
}
