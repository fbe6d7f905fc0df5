package io.tarn.tds;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.pgwire.Clients;
import io.tarn.pgwire.PostgresDoor;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DocumentsOnTheWireTest extends JdbcFixture {
  private static final String QUERY =
      "SELECT _map, name, price, CAST(tags AS ARRAY(ANY)), missing FROM things";
  private static final String ROW =
      "{\"name\":\"é\",\"price\":1.50,\"tags\":[1,\"a\"]}|\"é\"|1.50|[1,\"a\"]|null";

  @Test
  void bothProtocolsCarryJson() throws SQLException, IOException {
    run(
        "CREATE TABLE things (_map MAP(VARCHAR, ANY))",
        "INSERT things VALUES (N'" + ROW.substring(0, ROW.indexOf('|')) + "')");
    assertThat(query(QUERY)).containsExactly(ROW);

    Clients postgres = new Clients(server.listen(new PostgresDoor()));
    for (String transfer :
        List.of("binaryTransfer=false", "prepareThreshold=-1&binaryTransferEnable=114")) {
      try (Connection other = postgres.jdbc(transfer);
          PreparedStatement statement = other.prepareStatement(QUERY + " WHERE name = ?")) {
        statement.setString(1, "é");
        ResultSet result = statement.executeQuery();
        assertThat(IntStream.rangeClosed(1, 5))
            .allSatisfy(
                i -> assertThat(result.getMetaData().getColumnTypeName(i)).isEqualTo("json"));
        assertThat(result.next()).isTrue();
        List<String> values = new ArrayList<>();
        for (int i = 1; i <= 5; i++) {
          values.add(
              result.getBytes(i) instanceof byte[] bytes
                  ? new String(bytes, StandardCharsets.UTF_8)
                  : null);
        }
        assertThat(String.join("|", values)).isEqualTo(ROW);
      }
    }
  }
}
