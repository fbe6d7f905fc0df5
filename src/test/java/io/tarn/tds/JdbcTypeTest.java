package io.tarn.tds;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.sqlserver.jdbc.SQLServerBulkCopy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class JdbcTypeTest extends JdbcFixture {
  private static final String NINES = "9".repeat(38);

  /** A type, and its extreme values as the driver shows them. */
  static Stream<Arguments> extremes() {
    return Stream.of(
        type("bit", "0", "1"),
        type("tinyint", "0", "255"),
        type("smallint", "-32768", "32767"),
        type("int", "-2147483648", "2147483647"),
        type("bigint", "-9223372036854775808", "9223372036854775807"),
        type("real", "-3.4028235E38", "1.1754944E-38"),
        type("float", "-1.7976931348623157E308", "2.2250738585072014E-308"),
        type("smallmoney", "-214748.3648", "214748.3647"),
        type("money", "-922337203685477.5808", "922337203685477.5807"),
        type("decimal(9,2)", "-9999999.99", "0.00", "9999999.99"),
        type("decimal(19,0)", "-" + "9".repeat(19), "9".repeat(19)),
        type("numeric(28,10)", "9".repeat(18) + "." + "9".repeat(10), "-1.0000000001"),
        type("decimal(38,0)", "-" + NINES, NINES),
        type("decimal(38,38)", "-0." + NINES, "0." + NINES),
        type("date", "0001-01-01", "9999-12-31"),
        type("time(0)", "00:00:00", "23:59:59"),
        type("time(4)", "00:00:00.0001", "23:59:59.9999"),
        type("time", "00:00:00.0000000", "23:59:59.9999990"),
        type("smalldatetime", "1900-01-01 00:00:00.0", "2079-06-06 23:59:00.0"),
        type("datetime", "1753-01-01 00:00:00.003", "9999-12-31 23:59:59.997"),
        type("datetime2(2)", "0001-01-01 00:00:00.01", "9999-12-31 23:59:59.99"),
        type("datetime2", "0001-01-01 00:00:00.0000000", "9999-12-31 23:59:59.9999990"),
        type(
            "datetimeoffset",
            "0001-01-01 00:00:00.0000000 -14:00",
            "9999-12-31 23:59:59.9999990 +14:00"),
        type(
            "uniqueidentifier",
            "00112233-4455-6677-8899-AABBCCDDEEFF",
            "FFFFFFFF-FFFF-FFFF-FFFF-FFFFFFFFFFFF"),
        type("char(3)", "é  ", "abc"),
        type("varchar(8000)", "", "x".repeat(8000)),
        type("varchar(4)", "日本語€", "éééé"),
        type("varchar(max)", "", "é日".repeat(5000)),
        type("nchar(2)", "日 ", "😀"),
        type("nvarchar(4000)", "", "日".repeat(4000)),
        type("nvarchar(max)", "", "😀".repeat(5000)),
        type("text", "", "é".repeat(9000)),
        type("ntext", "", "日".repeat(9000)),
        type("xml", "<a b=\"日\"/>", "<b/>"),
        type("binary(2)", "0000", "FF00"),
        type("varbinary(8000)", "", "AB".repeat(8000)),
        type("varbinary(max)", "", "CD".repeat(9000)),
        type("image", "", "EF".repeat(9000)));
  }

  private static Arguments type(String name, String... values) {
    return Arguments.of(
        name,
        Named.of(
            "its extremes", Stream.concat(Stream.of(values), Stream.of((String) null)).toList()));
  }

  /**
   * Values go in as text, come out in their type, and go in again as arguments and as bulk rows.
   */
  @ParameterizedTest
  @MethodSource("extremes")
  void aTypeMakesTheRoundTrip(String type, List<String> values) throws SQLException {
    String table = "[" + type + "]";
    run("CREATE TABLE %s (id int, v %s)".formatted(table, type));
    for (int i = 0; i < values.size(); i++) {
      run("INSERT %s VALUES (%d, %s)".formatted(table, i, literal(type, values.get(i))));
    }
    String all = "SELECT * FROM " + table + " ORDER BY id";
    for (String each : List.of("#passed", "#loaded", "#many")) {
      run("SELECT TOP 0 * INTO " + each + " FROM " + table);
    }
    try (Connection reader = connect("");
        PreparedStatement source = reader.prepareStatement(all);
        PreparedStatement insert = connection.prepareStatement("INSERT #passed VALUES (?, ?)");
        SQLServerBulkCopy copy = new SQLServerBulkCopy(connection)) {
      for (ResultSet row = source.executeQuery(); row.next(); ) {
        insert.setInt(1, row.getInt(1));
        pass(row, type, insert);
        insert.executeUpdate();
      }
      copy.setDestinationTableName("#loaded");
      copy.writeToServer(source.executeQuery());
      copy.setDestinationTableName("#many");
      copy.writeToServer(
          reader
              .createStatement()
              .executeQuery("SELECT t.* FROM " + table + " t CROSS JOIN GENERATE_SERIES(1, 170)"));
    }
    assertThat(Set.copyOf(query("SELECT v FROM #many")))
        .isEqualTo(Set.copyOf(query("SELECT v FROM " + table)));
    for (String each : List.of(table, "#passed", "#loaded")) {
      assertThat(query("SELECT v FROM " + each + " ORDER BY id"))
          .as(each)
          .isEqualTo(values.stream().map(String::valueOf).toList());
    }
  }

  private static boolean isBinary(String type) {
    return type.contains("binary") || type.equals("image");
  }

  private static String literal(String type, String value) {
    return value == null ? "NULL" : isBinary(type) ? "0x" + value : "N'" + value + "'";
  }

  /** java.sql.Time has only milliseconds, and the driver's dates before 1582 are Julian. */
  private static void pass(ResultSet row, String type, PreparedStatement insert)
      throws SQLException {
    if (isBinary(type)) {
      insert.setBytes(2, row.getBytes(2));
    } else if (row.getObject(2) == null || type.startsWith("time") || type.startsWith("date")) {
      insert.setString(2, row.getString(2));
    } else {
      insert.setObject(2, row.getObject(2));
    }
  }

  @Test
  void temporalArgumentsKeepTheirDigits() throws SQLException {
    try (PreparedStatement echo = connection.prepareStatement("SELECT ?, ?, ?")) {
      echo.setObject(1, LocalDate.of(9999, 12, 31));
      echo.setObject(2, LocalDateTime.parse("2024-02-29T13:05:00.123456"));
      echo.setObject(3, OffsetDateTime.parse("2024-02-29T00:05:00.5+05:30"));
      assertThat(rows(echo.executeQuery()))
          .containsExactly(
              "9999-12-31|2024-02-29 13:05:00.1234560|2024-02-29 00:05:00.5000000 +05:30");
    }
  }

  @Test
  void aVariantBringsItsOwnType() throws SQLException {
    assertThat(
            query(
                """
                SELECT CAST(1 AS sql_variant), CAST(-1.50 AS sql_variant), CAST('é' AS sql_variant), CAST(N'日' AS sql_variant),
                   CAST(CAST('2024-02-29' AS date) AS sql_variant), CAST($1.5 AS sql_variant),
                  CAST(CAST(2.5 AS float) AS sql_variant), CAST(NULL AS sql_variant)\
                """))
        .containsExactly("1|-1.50|é|日|2024-02-29|1.5000|2.5|null");
  }

  @Test
  void varcharIsUnspoiledFarIntoALongResult() throws SQLException {
    assertThat(
            query(
                "SELECT CAST(IIF(value = 5000, N'日本語', N'abc') AS varchar(3)) FROM GENERATE_SERIES(1, 5000) ORDER BY value"))
        .endsWith("abc", "日本語");
  }

  @Test
  void varcharArgumentsAreUnspoiled() throws SQLException {
    try (Connection other = connect("sendStringParametersAsUnicode=false");
        PreparedStatement echo = other.prepareStatement("SELECT ?")) {
      echo.setString(1, "żółć 日本");
      assertThat(rows(echo.executeQuery())).containsExactly("żółć 日本");
    }
  }
}
