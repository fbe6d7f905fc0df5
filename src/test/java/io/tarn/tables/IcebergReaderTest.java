package io.tarn.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.catalog.Metastores;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.type.Interval;
import io.tarn.ir.type.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Iceberg's own JDBC catalog and Parquet reader, on what Tarn wrote. */
class IcebergReaderTest extends SiteTest {
  private final JdbcCatalog catalog = new JdbcCatalog();

  @BeforeEach
  void openCatalog() {
    catalog.setConf(new Configuration());
    catalog.initialize(
        "main",
        Map.of(
            CatalogProperties.URI,
            Metastores.urlOf(folder.resolve("home")),
            CatalogProperties.WAREHOUSE_LOCATION,
            folder.toString(),
            "jdbc.schema-version",
            "V1"));
  }

  @AfterEach
  void closeCatalog() {
    catalog.close();
  }

  private org.apache.iceberg.Table outside() {
    return catalog.loadTable(TableIdentifier.of("dbo", "t"));
  }

  private List<List<Object>> read(Expression filter) throws IOException {
    List<List<Object>> rows = new ArrayList<>();
    org.apache.iceberg.Table table = outside();
    try (CloseableIterable<Record> records = IcebergGenerics.read(table).where(filter).build()) {
      for (Record record : records) {
        rows.add(
            IntStream.range(0, table.schema().columns().size()).mapToObj(record::get).toList());
      }
    }
    return rows;
  }

  @Test
  void readsEveryType() throws IOException {
    LocalDateTime last = LocalDateTime.of(9999, 12, 31, 23, 59, 59, 999_999_000);
    OffsetDateTime india = OffsetDateTime.parse("1969-02-03T04:05:06.5+05:30");
    UUID id = UUID.fromString("f0e1d2c3-0000-4000-8000-0123456789ab");
    BigDecimal wide = new BigDecimal("-1234567890123456789012345678.0123456789");
    Table table =
        Site.create(
            first,
            "t",
            Type.Int.UINT8,
            Type.Simple.BIT,
            Type.Money.MONEY,
            new Type.Decimal(38, 10),
            new Type.Decimal(4, 1),
            Type.STRING,
            Type.Simple.DATE,
            new Type.Time(6),
            new Type.Timestamp(6),
            Type.Simple.UUID,
            Type.Simple.REAL,
            new Type.TimestampWithOffset(6),
            new Type.Binary(2, true));
    List<Object> same =
        List.of(
            true,
            new BigDecimal("1.5000"),
            wide,
            new BigDecimal("-0.5"),
            "naïve 🌊",
            LocalDate.of(1, 1, 1),
            LocalTime.NOON,
            last,
            id,
            0.25f);
    List<Object> row = new ArrayList<>(List.of(255L));
    row.addAll(same);
    row.addAll(List.of(india, new byte[] {0, -1}));
    Site.insert(first, table, row.toArray());
    Site.insert(first, table, new Object[row.size()]);
    first.commit();

    List<Object> expected = new ArrayList<>(List.of(255));
    expected.addAll(same);
    expected.addAll(
        List.of(
            india.withOffsetSameInstant(ZoneOffset.UTC), 330, ByteBuffer.wrap(new byte[] {0, -1})));
    assertThat(read(Expressions.equal("c1", 255))).containsExactly(expected);
    assertThat(read(Expressions.isNull("c6"))).hasSize(1);
    assertThat(site.rows(site.reopen(), table).getFirst().toArray()).isEqualTo(row.toArray());
  }

  @Test
  void readsListsStructsAndTheTypesThatAreText() throws IOException {
    Instant instant = Instant.parse("1969-02-03T04:05:06.5Z");
    Type pair =
        new Type.Row(
            List.of(
                new Type.Field("at", new Type.Instant(6)),
                new Type.Field("codes", new Type.Array(Type.Int.INT16))));
    Table table =
        Site.create(first, "t", Type.Simple.NUMBER, Type.Simple.INTERVAL, new Type.Array(pair));
    Object[] row = {
      new BigDecimal("1.50"),
      new Interval(14, -3, 1),
      List.of(List.of(instant, Arrays.asList(7L, null)))
    };
    Site.insert(first, table, row);
    first.commit();

    List<Object> seen = read(Expressions.alwaysTrue()).getFirst();
    assertThat(seen.subList(0, 2))
        .containsExactly("1.50", "1 year 2 months -3 days 00:00:00.000001");
    Record element = (Record) ((List<?>) seen.getLast()).getFirst();
    assertThat(element.getField("at")).isEqualTo(instant.atOffset(ZoneOffset.UTC));
    assertThat(element.getField("codes")).isEqualTo(Arrays.asList(7, null));
    assertThat(site.rows(site.reopen(), table).getFirst().toArray()).isEqualTo(row);
  }

  @Test
  void readsDeletesThatLieInSeveralFiles() throws IOException {
    Table table = Site.create(first, "t", Type.Int.INT64);
    site.load(first, table, Site.numbers(0, 30_000));
    first.commit();
    List<String> counts = new ArrayList<>();
    for (long round = 0; round < 8; round++) {
      Site.remove(first, table, 0, 5000 + round);
      first.commit();
      counts.add(outside().currentSnapshot().summary().get("total-delete-files"));
      assertThat(read(Expressions.lessThan("c1", 5010L))).hasSize(10 - (int) round);
    }

    assertThat(counts).containsExactly("1", "2", "3", "4", "5", "6", "1", "2");
    assertThat(site.keys(site.reopen(), table)).hasSize(24_993).startsWith(5007L);
  }

  @Test
  void readsPartitionsAndPositionDeletes() throws IOException {
    List<Table.Partition> partitioning =
        List.of(
            new Table.Partition(2, "month"),
            new Table.Partition(3, "identity"),
            new Table.Partition(1, "bucket[2]"));
    Table table =
        Site.define(
            first,
            "t",
            Table.Kind.STORED,
            partitioning,
            Type.Int.INT64,
            Type.Simple.DATE,
            Type.STRING);
    first.put(table);
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (long i = 0; i < 48_000; i++) {
      rows.add(
          new @Nullable Object[] {
            i, LocalDate.of(1969, 12, 31).plusDays(i % 2), i % 4 < 2 ? "a/b" : null
          });
    }
    site.load(first, table, rows);
    first.commit();
    for (long round = 0; round < 2; round++) {
      Site.remove(first, table, round * 100, round * 100 + 100);
      first.commit();
    }

    assertThat(outside().currentSnapshot().summary())
        .containsEntry("total-data-files", "8")
        .containsEntry("total-delete-files", "8");
    assertThat(read(Expressions.alwaysTrue())).hasSize(47_800);
    assertThat(
            read(Expressions.and(Expressions.equal("c2", "1970-01-01"), Expressions.isNull("c3"))))
        .hasSize(11_950);
    assertThat(read(Expressions.in("c1", 199L, 200L)))
        .containsExactly(List.of(200L, LocalDate.of(1969, 12, 31), "a/b"));
    assertThat(site.keys(site.reopen(), table)).hasSize(47_800).startsWith(200L);
  }

  @Test
  void takesInATableThatIcebergMadeAndKeepsItsSpelling() {
    TableIdentifier name = TableIdentifier.of("dbo", "Theirs");
    var columns = new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));
    catalog.createTable(name, columns, PartitionSpec.builderFor(columns).bucket("id", 2).build());
    Transaction later = site.reopen();
    Table table =
        (Table)
            Objects.requireNonNull(
                later.catalog().find(Site.schema(later), Namespace.OBJECT, "theirs"));
    site.load(later, table, Site.numbers(0, 10));
    later.commit();
    assertThat(catalog.loadTable(name).currentSnapshot().summary())
        .containsEntry("total-records", "10")
        .containsEntry("total-data-files", "2");

    catalog.dropTable(name, false);
    assertThat(site.reopen().catalog().byId(table.id())).isNull();
  }

  @Test
  void aRenamedTableOfIcebergsKeepsTheFilesThatTarnWrote() throws IOException {
    var columns = new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));
    catalog.createTable(TableIdentifier.of("dbo", "t"), columns);
    Site.insert(first, Objects.requireNonNull(found("t")), 1L);
    first.commit();
    catalog.renameTable(TableIdentifier.of("dbo", "t"), TableIdentifier.of("dbo", "u"));
    assertThat(found("t")).isNull();
    Table renamed = Objects.requireNonNull(found("u"));
    Site.insert(first, renamed, 2L);
    first.commit();
    collectAll();
    assertThat(site.keys(site.reopen(), renamed)).containsExactly(1L, 2L);
  }

  @Test
  void aSecondNameForOneOfTarnsTablesIsNotTakenIn() throws IOException {
    Table table = Site.create(first, "t", Type.Int.INT64);
    Site.insert(first, table, 1L);
    first.commit();
    catalog.renameTable(TableIdentifier.of("dbo", "t"), TableIdentifier.of("dbo", "u"));
    assertThat(found("u")).isNull();
    collectAll();
    catalog.renameTable(TableIdentifier.of("dbo", "u"), TableIdentifier.of("dbo", "t"));
    assertThat(site.keys(site.reopen(), table)).containsExactly(1L);
  }

  @Test
  void aTableWhoseMetadataIsMovedKeepsItsFiles() throws IOException {
    Table table = Site.create(first, "t", Type.Int.INT64);
    Site.insert(first, table, 1L);
    first.commit();
    outside()
        .updateProperties()
        .set("write.metadata.path", "file://" + folder.resolve("elsewhere"))
        .commit();
    collectAll();
    assertThat(site.keys(site.reopen(), table)).containsExactly(1L);
  }

  @Test
  void aRenameDoesNotCostATableWhatTarnAddedToIt() {
    var columns = new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
    catalog.createTable(TableIdentifier.of("dbo", "t"), columns);
    Table plain = Objects.requireNonNull(found("t"));
    Table table =
        Site.withColumns(
            plain,
            plain.columns().getFirst(),
            TableColumn.plain(2, "c2", Type.Int.INT16, "smallint"));
    first.put(table);
    first.commit();
    catalog.renameTable(TableIdentifier.of("dbo", "t"), TableIdentifier.of("dbo", "u"));
    assertThat(found("u")).isNull();
    catalog.renameTable(TableIdentifier.of("dbo", "u"), TableIdentifier.of("dbo", "t"));
    assertThat(found("t")).isEqualTo(table);
  }

  private @Nullable Table found(String name) {
    site.warehouse().publisher().refresh();
    first.refresh();
    return (Table) first.catalog().find(Site.schema(first), Namespace.OBJECT, name);
  }

  private void collectAll() throws IOException {
    site.warehouse().collector().collect(Duration.ZERO);
    site.warehouse().collector().collect(Duration.ZERO);
  }

  @Test
  void manifestsHaveBoundsThatSkipFiles() {
    Table table = Site.create(first, "t", Type.Int.INT64);
    for (long start : List.of(0L, 100L)) {
      site.load(first, table, Site.numbers(start, start + 10));
      first.commit();
    }
    assertThat(outside().newScan().filter(Expressions.greaterThan("c1", 9L)).planFiles())
        .hasSize(1);
  }

  @Test
  void refusesWhatAnOutsideChangeOfColumnsWouldSpoil() {
    Table table = Site.create(first, "t", Type.Int.INT64, Type.Int.INT64);
    Site.insert(first, table, 1L, 1L);
    first.commit();

    Site.insert(first, table, 2L, 2L);
    outside().updateSchema().addColumn("extra", Types.StringType.get()).commit();
    assertThatThrownBy(first::commit).hasMessageContaining("changed column 'extra' of table 't'");
    assertThatThrownBy(() -> Site.insert(first, table, 2L, 2L)).hasMessageContaining("'extra'");
    first.rollback();
    assertThat(site.keys(first, table)).containsExactly(1L);

    outside().updateSchema().deleteColumn("extra").commit();
    Site.insert(first, table, 3L, 3L);
    first.commit();
    assertThat(site.keys(first, table)).containsExactly(1L, 3L);

    outside().updateSchema().deleteColumn("c2").commit();
    first.refresh();
    assertThatThrownBy(() -> site.keys(first, table)).hasMessageContaining("column 'c2'");
  }

  @Test
  void refusesWhatItCouldNotReadOrWriteByTheSpecification() {
    Table table = Site.create(first, "t", Type.Int.INT64);
    Site.insert(first, table, 1L);
    first.commit();
    outside().updateProperties().set("format-version", "3").commit();
    first.refresh();
    assertThat(site.keys(first, table)).containsExactly(1L);
    assertThatThrownBy(() -> Site.insert(first, table, 2L)).hasMessageContaining("format 3");
    first.rollback();

    outside().updateProperties().set("schema.name-mapping.default", "[]").commit();
    first.refresh();
    assertThatThrownBy(() -> site.keys(first, table)).hasMessageContaining("imported files");
  }

  @Test
  void keepsTheSnapshotsThatABranchAsksFor() {
    Table table = Site.create(first, "t", Type.Int.INT64);
    for (long key = 1; key <= 6; key++) {
      if (key == 4) {
        outside()
            .manageSnapshots()
            .createBranch("audit")
            .setMinSnapshotsToKeep("audit", 2)
            .commit();
        outside().updateProperties().set("history.expire.max-snapshot-age-ms", "-1000").commit();
        first.refresh();
      }
      Site.insert(first, table, key);
      first.commit();
    }
    assertThat(outside().snapshots())
        .extracting(snapshot -> snapshot.sequenceNumber())
        .containsExactly(2L, 3L, 6L);
  }

  @Test
  void onlyAnAppendSurvivesAnOutsideCommit() {
    Table table = Site.create(first, "t", Type.Int.INT64);
    Site.insert(first, table, 1L);
    first.commit();
    Site.insert(first, table, 2L);
    outside().newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    first.commit();
    assertThat(site.keys(first, table)).containsExactly(2L);

    Site.remove(first, table, 2, 3);
    outside().updateProperties().set("touched", "yes").commit();
    assertThatThrownBy(first::commit)
        .hasMessageContaining("Another program changed table 'main.dbo.t'");
    assertThat(site.keys(first, table)).containsExactly(2L);

    outside().newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    first.refresh();
    assertThat(site.keys(first, table)).isEmpty();
  }
}
