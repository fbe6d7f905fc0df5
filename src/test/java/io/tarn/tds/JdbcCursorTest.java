package io.tarn.tds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JdbcCursorTest extends JdbcFixture {
  private static final int ROWS = 23;

  @Test
  void aScrollingResultGoesWhereverItIsSent() throws SQLException {
    try (Statement statement =
        connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY)) {
      statement.setFetchSize(5);
      ResultSet rows =
          statement.executeQuery(
              "SELECT value, 'é' FROM GENERATE_SERIES(1, " + ROWS + ") ORDER BY value");
      assertThat(rows.getMetaData().getColumnCount()).isEqualTo(2);
      Random random = new Random(7);
      for (int step = 0, place = 0; step < 600; step++) {
        place = Math.clamp(move(rows, place, random), 0, ROWS + 1);
        assertThat(rows.getRow()).as("step " + step).isEqualTo(place > ROWS ? 0 : place);
        if (rows.getRow() > 0) {
          assertThat(rows.getInt(1) + rows.getString(2)).as("step " + step).isEqualTo(place + "é");
        }
      }
    }
  }

  /** Moves in some way, and returns where that should lead. */
  private static int move(ResultSet rows, int place, Random random) throws SQLException {
    int distance = random.nextInt(-ROWS - 2, ROWS + 3);
    return switch (random.nextInt(12)) {
      case 0 -> {
        rows.last();
        yield ROWS;
      }
      case 1 -> {
        rows.beforeFirst();
        yield 0;
      }
      case 2 -> {
        rows.absolute(distance);
        yield distance < 0 ? ROWS + 1 + distance : distance;
      }
      case 3 -> {
        int steps = rows.getRow() > 0 ? distance / 3 : 0;
        if (steps != 0) {
          rows.relative(steps);
        }
        yield place + steps;
      }
      case 4, 5, 6, 7 -> {
        rows.previous();
        yield place - 1;
      }
      default -> {
        rows.next();
        yield place + 1;
      }
    };
  }

  @Test
  void aPreparedQueryIsReadInBlocksWhileOthersRun() throws SQLException {
    try (Connection other = connect("selectMethod=cursor");
        PreparedStatement statement =
            other.prepareStatement("SELECT value FROM GENERATE_SERIES(1, ?, 1) ORDER BY value")) {
      for (int count : List.of(20_000, 0, 300)) {
        statement.setInt(1, count);
        ResultSet rows = statement.executeQuery();
        assertThat(query(other, "SELECT 5")).containsExactly("5");
        assertThat(rows(rows))
            .isEqualTo(IntStream.rangeClosed(1, count).mapToObj(Integer::toString).toList());
      }
      assertThatThrownBy(() -> query(other, "SELECT 1 / 0")).hasMessageContaining("Divide by zero");
    }
  }

  @Test
  void aCursorThatWouldChangeRowsIsRefused() throws SQLException {
    try (Statement statement =
        connection.createStatement(ResultSet.TYPE_SCROLL_SENSITIVE, ResultSet.CONCUR_UPDATABLE)) {
      assertThatThrownBy(() -> statement.executeQuery("SELECT 1"))
          .hasMessageContaining("sees or makes changes");
    }
  }
}
