package io.tarn.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.lake.Network;
import io.tarn.ir.result.Output;
import io.tarn.ir.result.Rows;
import io.tarn.ir.type.Type;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What SQL files cannot show of open tables: the bytes of their files, the cache, and suggestions.
 */
class RecordFilesTest {
  @TempDir Path folder;
  private Path lake;
  private Home home;
  private Session session;

  @BeforeEach
  void create() throws IOException {
    lake = Files.createDirectory(folder.resolve("lake"));
    open(Map.of());
    run(
        """
        CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = 'https://lake.dfs.core.windows.net/files');
        CREATE EXTERNAL TABLE events (_extra VARCHAR) WITH (LOCATION = '*.json*', DATA_SOURCE = lake, FORMAT = 'JSON')
        """);
  }

  private void open(Map<String, String> environment) {
    home =
        Home.open(
            folder.resolve("home"),
            List.of("https://lake.dfs.core.windows.net/files=" + lake),
            Network.LOOPBACK,
            environment,
            () -> {});
    session = home.connect(Dialect.POSTGRES, Map.of());
  }

  @AfterEach
  void close() {
    session.close();
    home.close();
  }

  /** The values of all rows, and the texts of errors. */
  private List<String> run(String sql) {
    List<String> found = new ArrayList<>();
    session.run(
        new Source("test", sql),
        folder,
        false,
        new Output() {
          @Override
          public void resultSet(List<Type.Field> columns, Rows rows) {
            while (rows.next()) {
              Arrays.stream(rows.row(columns.size())).map(String::valueOf).forEach(found::add);
            }
          }

          @Override
          public void rowCount(long count) {}

          @Override
          public void message(String text) {}

          @Override
          public void error(SqlException error) {
            found.add(error.getMessage());
          }
        });
    return found;
  }

  private List<String> suggested(String text) {
    return session.completions(text.replace("|", ""), text.indexOf('|'));
  }

  @Test
  void compressedAndMarkedFilesAreRead() throws IOException {
    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(lake.resolve("a.json.gz")))) {
      out.write("{\"a\":\"é\"}\r\n".getBytes(StandardCharsets.UTF_8));
    }
    Files.writeString(lake.resolve("b.json"), "\uFEFF[{\"a\":\"ü\"}]", StandardCharsets.UTF_16LE);
    Files.writeString(lake.resolve("c.json"), "\uFEFF{\"a\":\"😀\"}");
    assertThat(run("SELECT a FROM events")).containsExactly("é", "ü", "😀");

    Files.writeString(lake.resolve("d.json"), "{}\n{\"b\":\"é\"}", StandardCharsets.ISO_8859_1);
    assertThat(run("SELECT a FROM events").getLast()).contains("line 2", "d.json", "UTF-8");
  }

  @Test
  void aLargeFileIsReadWhereverItsLinesEnd() throws IOException {
    String padding = "x".repeat(400);
    for (String gap : List.of("", "\n")) {
      String records =
          IntStream.rangeClosed(1, 25_000)
              .mapToObj(n ->
                  "{\"pad\":\""
                      + padding
                      + "\","
                      + gap
                      + "\"n\":"
                      + n
                      + ",\"odd\":\""
                      + (n % 2 == 1)
                      + "\"}\n")
              .collect(Collectors.joining());
      Files.writeString(lake.resolve("a.json"), records);
      assertThat(
              run(
                  "SELECT count(*), count(DISTINCT n), sum(n::int), count(*) FILTER (WHERE odd = 'true') FROM events"))
          .containsExactly("25000", "25000", "312512500", "12500");

      Files.writeString(lake.resolve("a.json"), records + "{oops}");
      assertThat(run("SELECT count(*) FROM events").getLast())
          .contains("line " + (25_000 * (1 + gap.length()) + 1) + " ");
    }
  }

  @Test
  void onlyNewFilesAreRead() throws IOException {
    String questions = "SELECT sum(a::int) FROM events; SELECT records FROM fields('events')";
    Path old = Files.writeString(lake.resolve("a.json"), "{\"a\":1}");
    assertThat(run(questions)).containsExactly("1", "1");

    FileTime written = Files.getLastModifiedTime(old);
    Files.setLastModifiedTime(Files.writeString(old, "damaged"), written);
    Files.writeString(lake.resolve("b.json"), "{\"a\":2}");
    close();
    open(Map.of());
    assertThat(run(questions)).containsExactly("3", "2");
  }

  @Test
  void theCacheKeepsToItsBudget() throws IOException {
    close();
    open(Map.of("TARN_CACHE_MB", "0"));
    Files.writeString(lake.resolve("a.json"), "{\"a\":1}");
    assertThat(
            run("SELECT a FROM events; SELECT a FROM events; SELECT field FROM fields('events')"))
        .containsExactly("1", "1", "a");
    assertThat(folder.resolve("home/cache/objects")).isEmptyDirectory();
  }

  @Test
  void fieldsAreRankedByRecordsHistoryAndTheQuery() throws IOException {
    Files.writeString(
        lake.resolve("a.json"),
        "{\"kind\":\"view\",\"c_page\":1}\n".repeat(6)
            + "{\"kind\":\"buy\",\"c_price\":1,\"shop\":{\"Town\":\"York\"}}\n".repeat(3)
            + "{\"level\":\"warn\",\"c_cause\":1}\n");
    assertThat(suggested("SELECT c_| FROM events")).containsExactly("c_page", "c_price", "c_cause");
    assertThat(suggested("SELECT c_| FROM events WHERE kind = 'buy'")).startsWith("c_price");
    assertThat(suggested("SELECT level, e.c_| FROM events AS e")).startsWith("c_cause");
    assertThat(suggested("SELECT e.shop.t| FROM events e")).containsExactly("\"Town\"");

    run("SELECT c_cause FROM events; SELECT c_page FROM events WHERE c_page = 'none'");
    assertThat(suggested("SELECT c_| FROM events")).containsExactly("c_cause", "c_price", "c_page");
  }

  @Test
  void fieldsAreSuggestedOnlyToThoseWhoMayRead() throws IOException {
    Files.writeString(lake.resolve("a.json"), "{\"c_secret\":1}");
    assertThat(suggested("SELECT c_| FROM events")).containsExactly("c_secret");
    assertThat(run("CREATE ROLE ann; GRANT INSERT ON events TO ann; SET ROLE ann")).isEmpty();
    assertThat(suggested("SELECT c_| FROM events")).isEmpty();
  }
}
