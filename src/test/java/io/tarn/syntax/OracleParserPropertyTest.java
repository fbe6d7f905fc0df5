package io.tarn.syntax;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.syntax.plsql.PlsqlScript;
import io.tarn.syntax.script.Batch;
import io.tarn.syntax.script.Script;
import io.tarn.syntax.token.Extent;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Statement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OracleParserPropertyTest {
  /** From the loosest to the tightest; each is an operator's spelling and then its node's name. */
  private static final List<List<String>> LEVELS =
      List.of(
          List.of("= EQUAL", "^= NOT_EQUAL", "!= NOT_EQUAL", "<= LESS_OR_EQUAL"),
          List.of("+ ADD", "- SUBTRACT", "|| CONCATENATE"),
          List.of("* MULTIPLY", "/ DIVIDE"));

  private static final List<String> GAPS =
      List.of(" ", "\t", " /* ; / */ ", " /*+ FULL(t) */ ", " -- it's;\n");

  private static final Pattern WORD = Pattern.compile("(?s)\\w+|.");

  /** Some text, the shape of its tree, and the level of its loosest operator. */
  private record Piece(String sql, String shape, int level) {}

  private static <T> T any(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Piece operand(Random random) {
    String text = any(random, List.of("a;b", "it's", "\n/\n", "]", "--", "/*"));
    return any(
        random,
        List.of(
            new Piece("a$b#", "A$B#", LEVELS.size()),
            new Piece("t.\"Mi;xed\"", "T.Mi;xed", LEVELS.size()),
            new Piece(":x", ":X", LEVELS.size()),
            new Piece("1.5e3", "1.5e3", LEVELS.size()),
            new Piece("'" + text.replace("'", "''") + "'", "'" + text + "'", LEVELS.size()),
            new Piece("Q'[" + text + "]'", "'" + text + "'", LEVELS.size()),
            new Piece("q'!" + text + "!'", "'" + text + "'", LEVELS.size())));
  }

  private static Piece expression(Random random, int depth) {
    if (depth == 0 || random.nextInt(4) == 0) {
      return operand(random);
    }
    int level = random.nextInt(LEVELS.size());
    List<String> operator = List.of(any(random, LEVELS.get(level)).split(" ", -1));
    Piece left = expression(random, depth - 1);
    Piece right = expression(random, depth - 1);
    return new Piece(
        within(left, level)
            + any(random, GAPS)
            + operator.getFirst()
            + any(random, GAPS)
            + within(right, level + 1),
        "(" + left.shape() + " " + operator.getLast() + " " + right.shape() + ")",
        level);
  }

  private static String within(Piece piece, int level) {
    return piece.level() < level ? "(" + piece.sql() + ")" : piece.sql();
  }

  @Test
  void generatedExpressionsParseToTheirShape() {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      Piece piece = expression(random, 5);
      Expression parsed = Parser.expression(Dialect.PLSQL, new Source("test", piece.sql()));
      assertEquals(piece.shape(), Shapes.of(parsed), piece.sql());
    }
  }

  @Test
  void aScriptIsCutAtTheEndsOfItsStatements() {
    Random random = new Random(2);
    for (int round = 0; round < 500; round++) {
      StringBuilder script = new StringBuilder();
      List<String> statements = new ArrayList<>();
      for (int count = 1 + random.nextInt(5); count > 0; count--) {
        String value = expression(random, 2).sql();
        String statement =
            any(
                random,
                List.of(
                    "SELECT " + value + " FROM dual;",
                    "UPDATE t SET a = " + value,
                    "BEGIN x := " + value + "; NULL; END;",
                    "CREATE OR REPLACE FUNCTION f RETURN NUMBER IS BEGIN RETURN "
                        + value
                        + "; END;"));
        statements.add(statement);
        script.append(statement).append(statement.startsWith("SELECT") ? "\n" : "\n / \n");
      }
      assertEquals(statements, batches(script.toString()), script.toString());
    }
  }

  private static List<String> batches(String text) {
    Script script = Script.of(Dialect.PLSQL, new Source("test", text));
    return Stream.generate(script::next)
        .takeWhile(Optional::isPresent)
        .map(batch -> batch.map(Batch::source).orElseThrow().text().strip())
        .toList();
  }

  /** The statements of the dialect's own test files, which between them use all its grammar. */
  private static List<String> statements() throws IOException {
    List<String> statements = new ArrayList<>();
    for (String subject : List.of("queries", "changes", "definitions", "transactions", "units")) {
      try (Stream<Path> files = Files.list(Path.of("src/test/resources/sql/plsql", subject))) {
        for (Path file : files.sorted().toList()) {
          String sql =
              Files.readAllLines(file).stream()
                  .filter(line -> !line.isEmpty() && ">!~#.|".indexOf(line.charAt(0)) < 0)
                  .collect(Collectors.joining("\n"));
          Source source = new Source("test", sql);
          for (int at = 0;
              PlsqlScript.nextStatement(source, at).orElse(null) instanceof Extent found;
              at = found.next()) {
            statements.add(sql.substring(found.start(), found.end()));
          }
        }
      }
    }
    return statements;
  }

  @Test
  void mutatedAndTruncatedStatementsGiveOnlySqlErrors() throws IOException {
    Random random = new Random(Long.getLong("seed", 3));
    List<List<String>> statements =
        statements().stream()
            .map(sql -> WORD.matcher(sql).results().map(match -> match.group()).toList())
            .toList();
    List<String> words = statements.stream().flatMap(List::stream).distinct().toList();
    for (int round = Integer.getInteger("cases", 20_000); round > 0; round--) {
      List<String> mutant = new ArrayList<>(any(random, statements));
      for (int edits = random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(mutant.size());
        String word = any(random, words);
        mutant.set(at, any(random, List.of("", word, mutant.get(at) + " " + word + " ")));
      }
      String sql =
          String.join(
              "",
              mutant.subList(0, round % 3 == 0 ? random.nextInt(mutant.size()) : mutant.size()));
      try {
        var _ = parse(sql);
      } catch (SqlException e) {
        assertNotNull(e.position(), sql);
      } catch (RuntimeException e) {
        throw new AssertionError(sql, e);
      }
    }
  }

  @Test
  void deepNestingIsRefused() throws Exception {
    FutureTask<Void> checks =
        new FutureTask<>(
            () -> {
              for (String opening :
                  List.of(
                      "(",
                      "- ",
                      "NOT ",
                      "PRIOR ",
                      "2 ** -",
                      "f(",
                      "f(1)(",
                      "CAST(",
                      "TRIM(",
                      "CASE WHEN ",
                      "MAX(a) KEEP (DENSE_RANK FIRST ORDER BY ",
                      "a AT TIME ZONE (",
                      "1 FROM (SELECT ",
                      "1 FROM t PIVOT (MAX((SELECT ",
                      "1 FROM t AS OF TIMESTAMP (SELECT ")) {
                SqlException error =
                    assertThrows(
                        SqlException.class, () -> parse("SELECT " + opening.repeat(20_000)));
                assertEquals(GeneralError.LIMIT_EXCEEDED, error.condition(), opening);
              }
            },
            null);
    Thread.ofPlatform().stackSize(16 << 20).start(checks);
    checks.get();
  }

  private static List<Statement> parse(String sql) {
    return Parser.batch(Dialect.PLSQL, new Source("test", sql), Set.of());
  }
}
