package io.tarn.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.ir.error.Secrets;
import io.tarn.ir.lake.Network;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest extends WorkbenchTest {
  @Test
  void noFileOfTheHomeHoldsASecret() throws IOException {
    tarn.run(
        """
        CREATE MASTER KEY ENCRYPTION BY PASSWORD = 'hush-1'
        CREATE DATABASE SCOPED CREDENTIAL c WITH IDENTITY = 'S3 Access Key', SECRET = 'id:hush-2'
        EXEC ('CREATE CREDENTIAL [s3://b] WITH IDENTITY = ''S3 Access Key'', SECRET = ''id:hush-3''')
        CREATE EXTERNAL DATA SOURCE s WITH (LOCATION = 's3://b', ENDPOINT = 'http://127.0.0.1:1', CREDENTIAL = c)
        """);
    tarn.reopen();
    for (Path file : Workbench.filesIn(tarn.folder)) {
      assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)).doesNotContain("hush");
    }
    Path key = tarn.folder.resolve("master.key");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(key)))
        .isEqualTo("rw-------");
    Files.write(key, new byte[32]);
    assertThat(
            tarn.error(
                "SELECT * FROM OPENROWSET(BULK 'a', DATA_SOURCE = 's', FORMAT = 'PARQUET') AS a"))
        .contains("15466", "master.key");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE DATABASE SCOPED CREDENTIAL c WITH IDENTITY = 'a', SECRET = 'hush'",
        "CREATE DATABASE SCOPED CREDENTIAL c WITH IDENTITY = 'a', secret /* key */ =N'it''s hush'",
        "CREATE CREDENTIAL c WITH SECRET =\n'hush', COLOUR = 'red', IDENTITY = 'a'",
        "CREATE CREDENTIAL c WITH IDENTITY = 'a', SECRET 'hush'",
        "CREATE CREDENTIAL c WITH IDENTITY = 'a' SECRET = 'hush'",
        "CREATE CREDENTIAL c WITH IDENTITY = 'a', SECRET = 'hush",
        "CREATE CREDENTIAL c WITH IDENTITY = 'a, SECRET = 'hush'",
        "CREATE CREDENTIAL c WITH IDENTITY = 'a', SECRET = 1hush",
        "CREATE DATABASE SCOPED CREDENTIAL c WITH IDENTITY = 'a', SECRET = \"hush\"",
        "EXEC ('CREATE DATABASE SCOPED CREDENTIAL c WITH IDENTITY = ''a'', SECRET = ''hush''') SELECT 1 / 0",
        "PRINT 1 / 0 EXEC ('CREATE CREDENTIAL c WITH IDENTITY = ''a'', SECRET = ''hush''')",
        "CREATE MASTER KEY ENCRYPTION BY PASSWORD = 'hush' SELECT 1 / 0",
        "ALTER USER u IDENTIFIED BY hush REPLACE \"a hush\"",
        "CREATE EXTERNAL DATA SOURCE s WITH (LOCATION = 'https://a.blob.invalid/c?sv=1&sig=hush')",
        "SELECT * FROM OPENROWSET(BULK 'https://a.blob.invalid/c/f?sv=1&sig=hush', FORMAT = 'PARQUET') AS f"
      })
  void noErrorShowsASecret(String sql) {
    assertThat(String.join("\n", tarn.attempt("%s", sql))).contains("! ").doesNotContain("hush");
  }

  @Test
  void theLogOfQueriesShowsNoSecret() {
    tarn.run("SELECT MAX(value), 'WITH SECRET = ''hush''' FROM GENERATE_SERIES(1, 100000)");
    assertThat(tarn.run("SELECT query_text FROM tarn.queries"))
        .singleElement()
        .asString()
        .contains("SECRET = ''****''");
  }

  @Test
  void aLongSecretIsMaskedAndNothingElse() {
    assertThat(Secrets.masked("SECRET = '" + "ab''".repeat(100_000) + "', x = 'y'"))
        .isEqualTo("SECRET = '" + "****".repeat(100_000) + "', x = 'y'");
    assertThat(
            Secrets.masked(
                "SELECT secret FROM t WHERE secret = @wanted OR password = '' OR a = 'b'"))
        .doesNotContain("*");
  }

  @Test
  void onlyLoopbackAddressesAreLoopback() {
    assertThat(
            Stream.of("http://127.0.0.1:9000", "http://LOCALHOST", "http://[::1]:1")
                .map(URI::create))
        .allMatch(Network.LOOPBACK::allows)
        .noneMatch(Network.NONE::allows);
    assertThat(
            Stream.of("http://127.0.0.1.invalid", "http://192.0.2.1", "http://localhost@a.invalid")
                .map(URI::create))
        .noneMatch(Network.LOOPBACK::allows);
  }
}
