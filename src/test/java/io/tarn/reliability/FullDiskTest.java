package io.tarn.reliability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tarn.server.TestServer;
import io.tarn.web.ApiClient;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A server whose home and lake lie on a small disk of their own, which needs Linux's user
 * namespaces.
 */
@Tag("full-disk")
class FullDiskTest {
  private static final List<Integer> FREE_KILOBYTES =
      List.of(0, 4, 8, 12, 16, 24, 32, 48, 64, 128, 512);
  private static final String MOUNT =
      "mount -t tmpfs -o size=32m tmpfs \"$0\" && mkdir \"$0/lake\" && exec \"$@\"";
  private static final String SET_UP =
      """
      CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = 'https://lake.dfs.core.windows.net/files');
      CREATE EXTERNAL FILE FORMAT parquet WITH (FORMAT_TYPE = PARQUET);
      CREATE TABLE one (n int, note varchar(40)); CREATE TABLE two (n int); INSERT one VALUES (0, ''); INSERT two VALUES (0);
      """;
  private static final String MANY =
      "SELECT value AS n, CAST(NEWID() AS varchar(40)) AS note FROM GENERATE_SERIES(1, 9000)";

  /** A write, and a test of whether it has happened; {@code $} stands for a new number. */
  private static final String[][] WRITES = {
    {
      "BEGIN TRAN; INSERT one VALUES ($, ''); INSERT two VALUES ($); COMMIT",
      "EXISTS (SELECT * FROM one WHERE n = $)"
    },
    {"INSERT one SELECT $, note FROM (" + MANY + ") m", "EXISTS (SELECT * FROM one WHERE n = $)"},
    {
      "UPDATE one SET note = '$' WHERE n = 0",
      "EXISTS (SELECT * FROM one WHERE n = 0 AND note = '$')"
    },
    {"SELECT 1 AS n INTO made$", "OBJECT_ID('made$') IS NOT NULL"},
    {"CREATE PROCEDURE code$ AS PRINT 1", "OBJECT_ID('code$') IS NOT NULL"},
    {
      "CREATE EXTERNAL TABLE files$ WITH (LOCATION = 'out$/', DATA_SOURCE = lake, FILE_FORMAT = parquet) AS "
          + MANY,
      "OBJECT_ID('files$') IS NOT NULL"
    },
    {"CREATE SEQUENCE next$; SELECT NEXT VALUE FOR next$", null},
  };

  @Test
  void aWriteFailsClearlyOrLastsAndTheServerGoesOn(@TempDir Path disk) throws IOException {
    List<String> command =
        List.of("unshare", "--map-root-user", "--mount", "sh", "-c", MOUNT, disk.toString());
    try (ServerProcess server =
        new ServerProcess(
            disk.resolve("home"),
            command,
            "--mount",
            TestServer.LAKE_URL + "=" + disk.resolve("lake"))) {
      Path ballast = Path.of("/proc/" + server.pid() + "/root" + disk, "ballast");
      ApiClient api = server.api();
      api.sql(SET_UP).rows();
      int number = 0;
      List<String> failures = new ArrayList<>();
      for (int free : FREE_KILOBYTES) {
        for (String[] write : WRITES) {
          fill(ballast, free);
          String id = Integer.toString(++number);
          ApiClient client = number % 5 == 0 ? api.with("Idempotency-Key", id) : api;
          ApiClient.Received answer = client.sql(write[0].replace("$", id));
          boolean hasSucceeded =
              answer.status() == 200 || answer.refusal().equals("410 results_dropped");
          if (!hasSucceeded) {
            failures.add(answer.at("/error/message"));
          }
          assertThat(api.sql("SELECT MIN(n) FROM one").rows()).isEqualTo("[[0]]");
          Files.delete(ballast);
          if (write[1] != null) {
            assertThat(api.sql("SELECT IIF(%s, 1, 0)".formatted(write[1].replace("$", id))).rows())
                .as(write[0] + answer.text())
                .isEqualTo(hasSucceeded ? "[[1]]" : "[[0]]");
          }
        }
      }
      System.out.println(failures.size() + " of " + number + " writes met the full disk");
      assertThat(failures)
          .hasSizeBetween(WRITES.length, number - WRITES.length)
          .allMatch(text -> text.matches("(?si).*(no space left|disk is full).*"))
          .noneMatch(text -> text.contains("exception_type"));
      assertThat(
              api.sql("SELECT n FROM two EXCEPT SELECT n FROM one; INSERT two VALUES (0)").rows())
          .isEqualTo("[]");
    }
  }

  private static void fill(Path ballast, int freeKilobytes) throws IOException {
    try (OutputStream out = Files.newOutputStream(ballast)) {
      assertThatThrownBy(() -> out.write(new byte[64 << 20])).hasMessageContaining("No space left");
    }
    try (RandomAccessFile file = new RandomAccessFile(ballast.toFile(), "rw")) {
      file.setLength(file.length() - freeKilobytes * 1024L);
    }
  }
}
