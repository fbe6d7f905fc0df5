package io.tarn.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.AccessError;
import io.tarn.ir.error.Source;
import io.tarn.ir.schema.Login;
import io.tarn.pgwire.PostgresDoor;
import io.tarn.syntax.Parser;
import io.tarn.syntax.tree.AccessStatement;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.CursorStatement;
import io.tarn.syntax.tree.Inspect;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.PostgresDdl;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.SessionStatement;
import io.tarn.syntax.tree.Statement;
import io.tarn.tds.TdsDoor;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Permissions as the real drivers meet them, T-SQL through SQL Server's door and the rest through
 * PostgreSQL's.
 */
@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PermissionsTest {
  /**
   * The kinds of statement that need no grant, apart from those that only steer a program or a
   * connection.
   */
  private static final Set<Class<?>> HARMLESS =
      Set.of(
          Statement.Unsupported.class,
          Inspect.ShowObjects.class,
          Inspect.Refresh.class,
          PostgresDdl.Maintain.class,
          PostgresDdl.SetConstraints.class,
          AccessStatement.Revert.class,
          AccessStatement.Kill.class);

  private static final Set<Integer> REFUSALS =
      Arrays.stream(AccessError.values())
          .filter(each -> each.wording().sqlState().equals("42501"))
          .map(each -> each.wording().number())
          .collect(Collectors.toSet());

  private TestServer server;
  private int tdsPort;

  private record Request(Dialect dialect, String sql) {}

  @BeforeEach
  void start() throws IOException {
    server = new TestServer(new PostgresDoor());
    tdsPort = server.listen(new TdsDoor());
    Files.writeString(Files.createDirectory(server.lake().resolve("in")).resolve("a.csv"), "1,a\n");
  }

  @AfterEach
  void stop() throws IOException {
    server.close();
  }

  @Test
  void aLoginWithNoGrantIsRefusedEveryKindOfStatement() throws Exception {
    assertThat(failures(Login.ADMIN, requests("setup.sql"))).isEmpty();
    List<Request> matrix = requests("refused.sql");
    Map<Request, SQLException> refused = failures("nobody", matrix);
    assertThat(
            matrix.stream()
                .filter(request -> !isRefusal(request, refused.get(request)))
                .map(request -> request.sql() + ": " + refused.get(request)))
        .isEmpty();
    assertThat(failures(Login.ADMIN, matrix)).isEmpty();
  }

  @Test
  void theMatrixHasEveryKindOfStatement() throws IOException {
    Set<Class<?>> tried = new HashSet<>(HARMLESS);
    for (Request request : requests("refused.sql")) {
      Nodes.within(
              Parser.batch(request.dialect(), new Source("matrix", request.sql()), Set.of()),
              Statement.class)
          .forEach(statement -> tried.add(statement.getClass()));
    }
    assertThat(kinds(Statement.class).filter(kind -> !tried.contains(kind))).isEmpty();
  }

  @Test
  void aGrantThroughOneDoorHoldsAtTheOtherAndARevokeReachesPreparedStatements()
      throws SQLException {
    try (Connection admin = connect(Dialect.TSQL, Login.ADMIN)) {
      run(
          admin,
          "CREATE TABLE pay (amount int) INSERT pay VALUES (7) CREATE LOGIN ann WITH PASSWORD = '"
              + TestServer.PASSWORD
              + "'");
      run(admin, "CREATE PROCEDURE total @sum int OUTPUT AS SELECT @sum = sum(amount) FROM pay");
      for (Dialect door : List.of(Dialect.TSQL, Dialect.POSTGRES)) {
        try (Connection ann = connect(door, "ann");
            PreparedStatement query =
                ann.prepareStatement("SELECT amount FROM pay WHERE amount > ?")) {
          query.setInt(1, 0);
          run(admin, "GRANT SELECT ON pay TO ann");
          for (int turn = 0; turn < 8; turn++) {
            assertThat(first(query.executeQuery())).isEqualTo("7");
          }
          assertThat(first(ann.getMetaData().getTables(null, null, "pay", null))).isNotNull();
          run(admin, "REVOKE SELECT ON pay FROM ann");
          assertThatThrownBy(query::executeQuery)
              .hasMessageContaining("permission")
              .hasMessageContaining("pay");
          assertThat(first(ann.getMetaData().getTables(null, null, "pay", null))).isNull();
        }
      }
      try (Connection ann = connect(Dialect.TSQL, "ann");
          CallableStatement call = ann.prepareCall("{call total(?)}")) {
        call.registerOutParameter(1, Types.INTEGER);
        assertThatThrownBy(call::execute).hasMessageContaining("EXECUTE permission");
        run(admin, "GRANT EXECUTE ON total TO ann");
        call.execute();
        assertThat(call.getInt(1)).isEqualTo(7);
      }
    }
  }

  @Test
  void aDatabaseWithoutConnectIsClosedAtBothDoors() throws SQLException {
    try (Connection admin = connect(Dialect.POSTGRES, Login.ADMIN)) {
      run(
          admin,
          "CREATE USER ann PASSWORD '"
              + TestServer.PASSWORD
              + "'; REVOKE CONNECT ON DATABASE main FROM PUBLIC");
    }
    assertThatThrownBy(() -> connect(Dialect.POSTGRES, "ann"))
        .hasMessageContaining("permission denied for database");
    assertThatThrownBy(() -> connect(Dialect.TSQL, "ann")).isInstanceOf(SQLException.class);
  }

  @Test
  void othersSessionsAndRoutinesCodeAreNotShown() throws SQLException {
    try (Connection admin = connect(Dialect.POSTGRES, Login.ADMIN)) {
      run(admin, "CREATE USER ann PASSWORD '" + TestServer.PASSWORD + "'");
      run(
          admin,
          "CREATE FUNCTION fails() RETURNS void LANGUAGE plpgsql AS $$ BEGIN PERFORM 'hidden', 1 / 0; END $$");
      assertThatThrownBy(() -> run(admin, "SELECT fails()")).hasMessageContaining("hidden");
      try (Connection ann = connect(Dialect.POSTGRES, "ann")) {
        assertThatThrownBy(() -> run(ann, "SELECT fails()"))
            .hasMessageContaining("function fails()")
            .hasMessageNotContaining("hidden");
        assertThat(value(ann, "SELECT string_agg(usename, ',') FROM pg_stat_activity"))
            .isEqualTo("ann");
        String other = value(admin, "SELECT pg_backend_pid()");
        assertThatThrownBy(() -> run(ann, "SELECT pg_terminate_backend(" + other + ")"))
            .hasMessageContaining("permission denied");
        assertThatThrownBy(() -> run(ann, "KILL " + other))
            .hasMessageContaining("permission denied");
      }
    }
  }

  @Test
  void noLinkLeadsOutOfAGrantedFolderAndNoGrantOpensTheHome() throws Exception {
    Path open = Files.createDirectory(server.lake().resolve("open"));
    Files.writeString(open.resolve("own.csv"), "own");
    Files.createSymbolicLink(open.resolve("sideways"), server.lake().resolve("in"));
    Files.createSymbolicLink(open.resolve("home"), server.homeFolder());
    try (Connection admin = connect(Dialect.TSQL, Login.ADMIN)) {
      run(
          admin,
          "CREATE LOGIN ann WITH PASSWORD = '"
              + TestServer.PASSWORD
              + "' GRANT READ ON MOUNT '"
              + TestServer.LAKE_URL
              + "/open' TO ann");
      run(
          admin,
          "CREATE EXTERNAL DATA SOURCE wide WITH (LOCATION = '"
              + server.homeFolder().getParent()
              + "') GRANT READ ON DATA SOURCE wide TO ann");
    }
    try (Connection ann = connect(Dialect.TSQL, "ann")) {
      String read =
          "SELECT * FROM OPENROWSET(BULK '" + TestServer.LAKE_URL + "/open/%s', SINGLE_CLOB) AS r";
      assertThat(value(ann, read.formatted("own.csv"))).isEqualTo("own");
      for (String path : List.of("sideways/a.csv", "*/a.csv", "home/decoy.key")) {
        assertThatThrownBy(() -> value(ann, read.formatted(path)))
            .as(path)
            .hasMessageContaining("outside");
      }
      assertThatThrownBy(() ->
              value(
                  ann,
                  "SELECT * FROM OPENROWSET(BULK 'home/decoy.key', DATA_SOURCE = 'wide', SINGLE_CLOB) AS r"))
          .hasMessageContaining("holds the home");
    }
  }

  private static Stream<Class<?>> kinds(Class<?> type) {
    if (Set.of(Control.class, Procedural.class, SessionStatement.class, CursorStatement.class)
        .contains(type)) {
      return Stream.empty();
    }
    return type.isSealed()
        ? Arrays.stream(type.getPermittedSubclasses()).flatMap(PermissionsTest::kinds)
        : Stream.of(type);
  }

  private static boolean isRefusal(Request request, @Nullable SQLException error) {
    return error != null
        && (request.dialect() == Dialect.TSQL
            ? REFUSALS.contains(error.getErrorCode())
            : "42501".equals(error.getSQLState()));
  }

  private static List<Request> requests(String file) throws IOException {
    List<Request> requests = new ArrayList<>();
    Dialect dialect = Dialect.TSQL;
    for (String line :
        Resources.readLines(Resources.getResource("access/" + file), StandardCharsets.UTF_8)) {
      if (line.startsWith("[")) {
        dialect = Dialect.withId(line.substring(1, line.length() - 1)).orElseThrow();
      } else if (!line.startsWith("--")) {
        requests.add(new Request(dialect, line));
      }
    }
    return requests;
  }

  private Map<Request, SQLException> failures(String login, List<Request> requests)
      throws SQLException {
    Map<Request, SQLException> failures = new LinkedHashMap<>();
    for (Dialect dialect : requests.stream().map(Request::dialect).distinct().toList()) {
      try (Connection connection = connect(dialect, login)) {
        for (Request request :
            requests.stream().filter(each -> each.dialect() == dialect).toList()) {
          try {
            run(connection, request.sql());
          } catch (SQLException e) {
            failures.put(request, e);
          }
        }
      }
    }
    return failures;
  }

  private Connection connect(Dialect dialect, String login) throws SQLException {
    Connection connection =
        DriverManager.getConnection(
            dialect == Dialect.TSQL
                ? "jdbc:sqlserver://%s:%d;trustServerCertificate=true"
                    .formatted(TestServer.HOST, tdsPort)
                : "jdbc:postgresql://%s:%d/main%s"
                    .formatted(
                        TestServer.HOST,
                        server.port(),
                        dialect != Dialect.POSTGRES ? "?preferQueryMode=simple" : ""),
            login,
            TestServer.PASSWORD);
    if (dialect == Dialect.LPSQL || dialect == Dialect.PLSQL) {
      run(connection, "SET dialect = '" + dialect.id() + "'");
    }
    return connection;
  }

  /** SQL Server's driver raises an error only when it has read as far as that. */
  private static void run(Connection connection, String sql) throws SQLException {
    try (java.sql.Statement statement = connection.createStatement()) {
      boolean isRows = statement.execute(sql);
      while (isRows || statement.getUpdateCount() >= 0) {
        if (isRows) {
          var _ = first(statement.getResultSet());
        }
        isRows = statement.getMoreResults();
      }
    }
  }

  private static @Nullable String value(Connection connection, String sql) throws SQLException {
    try (java.sql.Statement statement = connection.createStatement()) {
      return first(statement.executeQuery(sql));
    }
  }

  /** The first value of the first row; null if there is no row. */
  private static @Nullable String first(ResultSet rows) throws SQLException {
    try (rows) {
      return rows.next() ? Objects.toString(rows.getString(1), "NULL") : null;
    }
  }
}
