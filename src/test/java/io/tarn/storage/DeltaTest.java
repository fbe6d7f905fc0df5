package io.tarn.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.delta.kernel.Table;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import io.tarn.lake.Storage;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

/** The logs are written here as the protocol describes them, with backticks for JSON's quotes. */
class DeltaTest extends WorkbenchTest {
  private static final String TABLE =
      "OPENROWSET(BULK 't', DATA_SOURCE = 'lake', FORMAT = 'DELTA') AS t";
  private static final String PLAIN = "{`protocol`:{`minReaderVersion`:1,`minWriterVersion`:2}}";
  private static final String ID = field("id", "`long`");

  private int version;

  @Test
  void readsTheFilesThatTheLogListsNowOrEarlier() throws Exception {
    commit(PLAIN, metadata("", "", ID), add("a", "SELECT 1 AS id", ""));
    commit(add("b c%", "SELECT 2 AS id", ""));
    commit(remove("a"));
    tarn.parquet("t/stray.parquet", "SELECT 3 AS id", "");
    String past =
        "SELECT id FROM OPENROWSET(BULK 't/', DATA_SOURCE = 'lake', FORMAT = 'DELTA', %s) AS t ORDER BY id";
    assertThat(tarn.run("SELECT id, t.filename() FROM " + TABLE)).containsExactly("2|b c%");
    assertThat(tarn.run(past, "VERSION_AS_OF = 1")).containsExactly("1", "2");
    assertThat(tarn.run(past, "TIMESTAMP_AS_OF = '2024-01-01 12:00:00'")).containsExactly("1");
    assertThat(tarn.run(past, "TIMESTAMP_AS_OF = '2030-01-01'")).containsExactly("2");
    assertThat(tarn.error(past, "VERSION_AS_OF = 3"))
        .contains("16513", "version 3")
        .doesNotContain("tarn:");
    assertThat(tarn.error(past, "TIMESTAMP_AS_OF = 'soon'")).contains("46504");
  }

  @Test
  void startsFromACheckpoint() throws Exception {
    commit(PLAIN, metadata("", "", ID), add("a", "SELECT 1 AS id", ""));
    commit(add("b", "SELECT 2 AS id", ""));
    Engine kernel = DefaultEngine.create(new Configuration());
    Table.forPath(kernel, tarn.lake.resolve("t").toString()).checkpoint(kernel, 1);
    commit(remove("b"), add("c", "SELECT 3 AS id", ""));
    Files.delete(commitFile(0));
    assertThat(tarn.run("SELECT id FROM %s ORDER BY id", TABLE)).containsExactly("1", "3");
  }

  @Test
  void partitionsAreColumnsAndPrune() throws Exception {
    commit(
        PLAIN,
        metadata("`day`,`town`", "", ID, field("day", "`date`"), field("town", "`string`")),
        add("a", "SELECT 1 AS id", "`day`:`2024-01-01`,`town`:`Keswick`"),
        add("b", "SELECT 2 AS id", "`day`:`2024-02-01`,`town`:null"),
        add("c", "SELECT 3 AS id", "`day`:`2025-01-01`,`town`:`Ambleside`"));
    tarn.run(
        """
        CREATE EXTERNAL FILE FORMAT delta WITH (FORMAT_TYPE = DELTA)
        CREATE EXTERNAL TABLE visits (id int, day date, town varchar(20)) WITH (LOCATION = 't', DATA_SOURCE = lake, FILE_FORMAT = delta)
        """);
    assertThat(tarn.run("SELECT * FROM visits ORDER BY id"))
        .containsExactly("1|2024-01-01|Keswick", "2|2024-02-01|NULL", "3|2025-01-01|Ambleside");
    Files.delete(tarn.lake.resolve("t/c"));
    assertThat(tarn.run("SELECT id FROM %s WHERE YEAR(day) = 2024 ORDER BY id", TABLE))
        .containsExactly("1", "2");
    assertThat(
            tarn.run("SELECT id FROM visits WHERE town = 'KESWICK ' OR town IS NULL ORDER BY id"))
        .containsExactly("1", "2");
    assertThat(tarn.run("SELECT id FROM visits WHERE town = 'Kendal'")).isEmpty();
    assertThat(tarn.error("SELECT id FROM visits")).contains("13822", "t/c");
    assertThat(
            tarn.error(
                "CREATE EXTERNAL TABLE copy WITH (LOCATION = 'u', DATA_SOURCE = lake, FILE_FORMAT = delta) AS SELECT 1 AS id"))
        .contains("DELTA");
  }

  @Test
  void aPartitionsInstantNeedsAZone() throws Exception {
    commit(
        PLAIN,
        metadata("`at`", "", ID, field("at", "`timestamp`")),
        add("a", "SELECT 1 AS id", "`at`:`2024-07-01 12:00:00.5`"),
        add("b", "SELECT 2 AS id", "`at`:`2024-07-01T12:00:00.000000Z`"));
    assertThat(tarn.error("SELECT * FROM %s", TABLE)).contains("names no time zone");
    assertThat(
            tarn.run(
                "SELECT * FROM %s ORDER BY id",
                TABLE.replace(")", ", PARTITION_TIME_ZONE = 'Europe/London')")))
        .containsExactly("1|2024-07-01 11:00:00.5", "2|2024-07-01 12:00:00");
  }

  @Test
  void aMappingCountsOnlyUnderItsFeature() throws Exception {
    commit(
        PLAIN,
        metadata("", "`delta.columnMapping.mode`:`name`", mapped("id", "`long`", 1)),
        add("a", "SELECT 7::BIGINT AS id", ""));
    assertThat(tarn.run("SELECT * FROM " + TABLE)).containsExactly("7");
  }

  @Test
  void aFileWithoutIdsIsRefusedUnderIds() throws Exception {
    commit(
        features("columnMapping"),
        metadata(
            "`day`",
            "`delta.columnMapping.mode`:`id`",
            mapped("id", "`long`", 1),
            mapped("day", "`integer`", 2)),
        add("a", "SELECT 7::BIGINT AS col1", "`col2`:`3`"));
    assertThat(tarn.run("SELECT day FROM " + TABLE)).containsExactly("3");
    assertThat(tarn.error("SELECT id FROM " + TABLE)).contains("no field ids");
  }

  @Test
  void aWidenedPartitionKeepsItsDates() throws Exception {
    commit(
        features("timestampNtz"),
        metadata("`at`", "", ID, field("at", "`timestamp_ntz`")),
        add("a", "SELECT 1 AS id", "`at`:`2024-07-01`"));
    assertThat(tarn.run("SELECT * FROM " + TABLE)).containsExactly("1|2024-07-01 00:00:00");
  }

  @Test
  void aMaterializedViewFollowsTheLog() throws Exception {
    commit(
        PLAIN,
        metadata("`day`", "", ID, field("day", "`integer`")),
        add("a", "SELECT 1 AS id", "`day`:`1`"),
        add("b", "SELECT 2 AS id", "`day`:`2`"));
    tarn.run(
        "CREATE MATERIALIZED VIEW days AS SELECT day, SUM(id) AS total FROM %s GROUP BY day",
        TABLE);
    commit(remove("a"), add("c", "SELECT 4 AS id", "`day`:`2`"));
    assertThat(
            tarn.run(
                "SELECT * FROM days SELECT TOP 1 method, files_read FROM tarn.refreshes ORDER BY finished_at DESC"))
        .containsExactly("2|6", "incremental|1");
  }

  @ParameterizedTest
  @EnumSource
  void readsATableOnAnObjectStore(ObjectServer server) throws Exception {
    commit(PLAIN, metadata("", "", ID), add("a b", "SELECT range AS id FROM range(100000)", ""));
    Engine kernel = DefaultEngine.create(new Configuration());
    Table.forPath(kernel, tarn.lake.resolve("t").toString()).checkpoint(kernel, 0);
    commit(add("c=d/e", "SELECT 7 AS id", ""));
    tarn.run("%s", server.dataSource(server.newBucket(), server.port(), ""));
    Storage store = tarn.storage("store");
    Workbench.filesIn(tarn.lake)
        .forEach(file -> store.copyIn(file, tarn.lake.relativize(file).toString()));
    assertThat(tarn.run("SELECT COUNT(*), SUM(id) FROM " + TABLE.replace("lake", "store")))
        .containsExactly("100001|4999950007");
  }

  @ParameterizedTest
  @ValueSource(strings = {"name", "id"})
  void mappedColumnsHaveTheTablesNames(String mode) throws Exception {
    String point =
        "{`type`:`struct`,`fields`:["
            + mapped("added", "`integer`", 5)
            + ","
            + mapped("x", "`integer`", 3)
            + "]}";
    String prefix = mode.equals("id") ? "other" : "col";
    tarn.parquet(
        "t/a",
        "SELECT {'P3': 7} AS P2, 1::INT AS P1, 'dropped' AS P4".replace("P", prefix),
        ", FIELD_IDS {P2: {__duckdb_field_id: 2, P3: 3}, P1: 1, P4: 4}".replace("P", prefix));
    commit(
        "{`protocol`:{`minReaderVersion`:2,`minWriterVersion`:5}}",
        metadata(
            "",
            "`delta.columnMapping.mode`:`" + mode + "`",
            mapped("id", "`long`", 1),
            mapped("point", point, 2),
            mapped("col4", "`string`", 6)),
        listed("a", "", ""));
    assertThat(tarn.run("SELECT * FROM " + TABLE))
        .containsExactly("1|{\"added\":null,\"x\":7}|NULL");
    assertThat(
            tarn.run(
                "SELECT * FROM %s",
                TABLE.replace(" AS t", " WITH (x int '$.point.x', ID bigint) AS t")))
        .containsExactly("7|1");
  }

  @Test
  void deletionVectorsTakeRowsOut() throws Exception {
    tarn.parquet("t/a", "SELECT range AS id FROM range(5)", "");
    RoaringBitmap rows = RoaringBitmap.bitmapOf(0, 3);
    ByteBuffer bytes =
        ByteBuffer.allocate(16 + rows.serializedSizeInBytes())
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(1681511377)
            .putLong(1)
            .putInt(0);
    rows.serialize(bytes);
    commit(
        features("deletionVectors"),
        metadata("", "", ID),
        add("b", "SELECT 10::BIGINT AS id", ""),
        listed(
            "a",
            "",
            ",`deletionVector`:{`storageType`:`i`,`pathOrInlineDv`:`%s`,`sizeInBytes`:%d,`cardinality`:2}"
                .formatted(Base85Codec.encodeBytes(bytes.array()), bytes.capacity())));
    assertThat(tarn.run("SELECT id FROM %s ORDER BY id", TABLE))
        .containsExactly("1", "2", "4", "10");
    assertThat(tarn.run("SELECT COUNT(*) FROM " + TABLE)).containsExactly("4");
  }

  @Test
  void whatCannotBeReadIsNamed() throws Exception {
    assertThat(tarn.error("SELECT * FROM " + TABLE)).contains("13807", "_delta_log");
    commit(
        features("variantType"),
        metadata("", "", ID, field("v", "`variant`")),
        add("a", "SELECT 'text' AS id", ""));
    assertThat(tarn.error("SELECT * FROM " + TABLE)).contains("15815", "variant");
    assertThat(tarn.error("SELECT * FROM %s", TABLE.replace(" AS t", " WITH (id bigint) AS t")))
        .contains("15814", "t/a");
    commit(features("futureFeature"));
    assertThat(tarn.error("SELECT * FROM " + TABLE)).contains("Delta table feature futureFeature");
  }

  @ParameterizedTest
  @ValueSource(strings = {"../../outside", "%s", "file://%s"})
  void theLogCannotLeadOutOfTheDataSource(String path) throws Exception {
    Path outside = tarn.parquet("../outside", "SELECT 1 AS id", "").normalize();
    commit(PLAIN, metadata("", "", ID), listed(path.formatted(outside), "", ""));
    assertThat(tarn.error("SELECT * FROM " + TABLE)).contains("15860");
  }

  private void commit(String... actions) throws IOException {
    Files.createDirectories(commitFile(version).getParent());
    Files.writeString(commitFile(version), String.join("\n", actions).replace('`', '"'));
    Files.setLastModifiedTime(
        commitFile(version),
        FileTime.from(Instant.parse("2024-01-01T00:00:00Z").plus(Duration.ofDays(version))));
    version++;
  }

  private Path commitFile(int number) {
    return tarn.lake.resolve("t/_delta_log/%020d.json".formatted(number));
  }

  private String add(String name, String rows, String partition) throws Exception {
    tarn.parquet("t/" + name, rows, "");
    return listed(new URI(null, null, name, null).getRawPath(), partition, "");
  }

  private static String listed(String path, String partition, String more) {
    return "{`add`:{`path`:`%s`,`partitionValues`:{%s},`size`:1,`modificationTime`:0,`dataChange`:true%s}}"
        .formatted(path, partition, more);
  }

  private static String remove(String name) {
    return "{`remove`:{`path`:`" + name + "`,`dataChange`:true}}";
  }

  private static String features(String name) {
    return "{`protocol`:{`minReaderVersion`:3,`minWriterVersion`:7,`readerFeatures`:[`%s`],`writerFeatures`:[`%s`]}}"
        .formatted(name, name);
  }

  private static String metadata(String partitions, String settings, String... fields) {
    String schema = "{`type`:`struct`,`fields`:[" + String.join(",", fields) + "]}";
    return "{`metaData`:{`id`:`t`,`format`:{`provider`:`parquet`,`options`:{}},`schemaString`:`%s`,`partitionColumns`:[%s],`configuration`:{%s}}}"
        .formatted(schema.replace("`", "\\`"), partitions, settings);
  }

  private static String field(String name, String type) {
    return "{`name`:`%s`,`type`:%s,`nullable`:true,`metadata`:{}}".formatted(name, type);
  }

  private static String mapped(String name, String type, int id) {
    return "{`name`:`%s`,`type`:%s,`nullable`:true,`metadata`:{`delta.columnMapping.id`:%d,`delta.columnMapping.physicalName`:`col%d`}}"
        .formatted(name, type, id, id);
  }
}
