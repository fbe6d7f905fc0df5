package io.tarn.pgwire;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CopyTest extends WithServer {
  @Test
  void psqlCopiesBothWays() throws IOException {
    Path in = Files.writeString(server.lake().resolve("in.csv"), "id,name\n1,\"a,\nb\"\n2,\n");
    Path out = server.lake().resolve("out.bin");
    String script =
        """
        CREATE TABLE towns (id int, name text);
        \\copy towns FROM '%s' (FORMAT csv, HEADER)
        COPY towns FROM STDIN;
        3\té
        \\.
        \\copy towns TO '%s' (FORMAT binary)
        TRUNCATE towns;
        \\copy towns FROM '%2$s' (FORMAT binary)
        \\copy (SELECT * FROM towns ORDER BY id) TO STDOUT
        """
            .formatted(in, out);

    assertThat(clients.psql(script, "-v", "ON_ERROR_STOP=1").succeeded())
        .isEqualTo(
            "CREATE TABLE\nCOPY 2\nCOPY 1\nCOPY 3\nTRUNCATE TABLE\nCOPY 3\n1\ta,\\nb\n2\t\\N\n3\té\n");
  }

  @Test
  void aCopyThatFailsLoadsNothingAndTheConnectionGoesOn() throws IOException {
    try (RawClient client = loggedIn()) {
      client.query("CREATE TABLE numbers (n int)");
      assertThat(copy(client, "1\n", 'f', "changed my mind")).isEqualTo("G, E:57014, Z:I");
      assertThat(copy(client, "1\n\\.\n", 'f', "too late?")).isEqualTo("G, E:57014, Z:I");
      assertThat(copy(client, "1\nx\n2\n", 'c')).isEqualTo("G, E:22P02, Z:I");
      assertThat(copy(client, "1\n", 'Q', "SELECT 1")).isEqualTo("G, E:08P01, end");
    }
    try (RawClient client = loggedIn()) {
      assertThat(client.query("COPY numbers TO STDOUT")).isEqualTo("H, c, C:COPY 0, Z:I");
    }
  }

  private static String copy(RawClient client, String data, char last, Object... body)
      throws IOException {
    client.send('Q', "COPY numbers FROM STDIN");
    client.send('d', RawClient.bytes(data));
    client.send(last, body);
    return client.untilReady();
  }

  @Test
  void aPortalCanCopyWithRowsCutAnywhere() throws IOException {
    try (RawClient client = loggedIn()) {
      client.query("CREATE TABLE pieces (n int)");
      client.open("", "COPY pieces FROM STDIN");
      client.send('D', 'P', "");
      client.send('E', "", 0);
      client.send('S');
      client.send('d', RawClient.bytes("1"));
      client.send('d', RawClient.bytes("2\n3"));
      client.send('c');

      assertThat(client.sync()).isEqualTo("1, 2, n, G, C:COPY 2, Z:I");
      assertThat(client.query("SELECT sum(n) FROM pieces")).contains("D:15");
    }
  }
}
