package io.tarn.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Table;
import io.tarn.ir.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class CollectorTest extends SiteTest {
  /** One pass notes the unused files, and the next deletes them. */
  private void collect(Duration grace) throws IOException {
    site.warehouse().collector().collect(grace);
    site.warehouse().collector().collect(grace);
  }

  @Test
  void manySmallCommitsLeaveFewFiles() throws IOException {
    Table table = Site.create(first, "t", Type.Int.INT64);
    for (long i = 0; i < 200; i++) {
      Site.insert(first, table, i);
      first.commit();
    }
    collect(Duration.ZERO);
    assertThat(first.committed().history(table)).hasSizeBetween(80, 100);
    assertThat(site.files(".json")).hasSizeLessThan(25);
    assertThat(site.files(".parquet")).hasSizeLessThan(115);
    Expr.Constant oldest = Expr.bigint(first.committed().history(table).getFirst().snapshotId());
    Transaction later = site.reopen();
    assertThat(site.keys(later, table)).hasSize(200);
    assertThat(site.rows(later, new Plan.Scan(table, Plan.Scan.of(table).values(), null, oldest)))
        .hasSizeBetween(100, 120);
  }

  @Test
  void sparesReadersTheGracePeriodAndOthersFiles() throws IOException {
    Table table = Site.create(first, "t", Type.Int.INT64);
    Site.insert(first, table, 1L);
    first.commit();
    Path foreign = site.files(".parquet").getFirst().getParent().resolveSibling("theirs.parquet");
    Files.createFile(foreign);
    Transaction reader = site.connect();
    try (var _ = reader.beginStatement()) {
      Plan read = reader.read(Plan.Scan.of(table));
      first.drop(table);
      first.commit();
      collect(Duration.ZERO);
      assertThat(site.rows(read)).hasSize(1);
    }
    collect(Duration.ofHours(1));
    assertThat(site.files(".parquet")).hasSize(2);
    collect(Duration.ZERO);
    assertThat(site.files("")).containsExactly(foreign);
  }

  @Test
  void takesAnOpenTransactionsFilesOnlyAfterItsRollback() throws IOException {
    Table table = Site.create(first, "t", Type.Int.INT64);
    site.load(first, table, Site.numbers(0, 150_000));
    collect(Duration.ZERO);
    assertThat(site.files(".parquet")).isNotEmpty();
    first.rollback();
    collect(Duration.ZERO);
    assertThat(site.files(".parquet")).isEmpty();
  }
}
