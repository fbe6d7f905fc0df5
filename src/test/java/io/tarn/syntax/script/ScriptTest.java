package io.tarn.syntax.script;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.syntax.Parser;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ScriptTest {
  private static final Map<String, String> FILES =
      Map.of("one.sql", "SELECT $(n)\nGO\nSELECT 'tail'", "self.sql", ":r self.sql\n");

  @Test
  void goEndsABatchOnlyOnALineOfItsOwn() {
    assertEquals(
        List.of(
            "main:1 SELECT 'a\nGO\n' /*\nGO\n*/ AS go",
            "main:7 x3 SELECT 2",
            "main:10 SELECT [\ngo\n]"),
        tsql(
            "SELECT 'a\nGO\n' /*\nGO\n*/ AS go\n go -- end\nSELECT 2\r\nGO 3\r\nGO\nSELECT [\ngo\n]"));
  }

  @Test
  void variablesAreReplacedOnlyInScriptsThatHaveSome() {
    assertEquals(List.of("main:1 PRINT '$(x)'"), tsql("PRINT '$(x)'"));
    assertEquals(
        List.of("main:1 PRINT 'a \"b\" $1'"), tsql(":setvar X \"a \"\"b\"\" $1\"\nPRINT '$(x)'"));
    Script given =
        Script.of(
            Dialect.TSQL, new Source("main", "USE $(db)"), Map.of("DB", "sales"), Includes.NONE);
    assertEquals(List.of("main:1 USE sales"), batches(given));
  }

  @Test
  void anUndefinedVariableFailsItsWholeBatchAndNoOther() {
    assertEquals(
        List.of("error main:3:7 'y' scripting variable not defined.", "main:7 PRINT 1"),
        tsql(":setvar x 1\nDELETE t\nWHERE $(y) = 1\n:setvar z 2\nPRINT 0\nGO\nPRINT $(x)"));
  }

  @Test
  void includedFilesNameThemselvesAndShareBatches() {
    assertEquals(
        List.of("one.sql:1 SELECT 5", "one.sql:3 SELECT 'tail'\nSELECT 6"),
        tsql(":setvar n 5\n:r \"one.sql\"\nSELECT 6"));
    assertEquals(
        List.of("error self.sql:1:1 The limit on files within files through :r is 32."),
        tsql(":r self.sql"));
  }

  @Test
  void commandsAreObeyedOrRefused() {
    Script script =
        Script.of(Dialect.TSQL, new Source("main", "PRINT 1\nGO\n:on error ignore\nPRINT 2"));
    assertEquals(Batch.OnError.UNSTATED, script.next().orElseThrow().onError());
    assertEquals(Batch.OnError.IGNORE, script.next().orElseThrow().onError());
    assertEquals(
        List.of(
            "error main:1:1 Tarn does not support the sqlcmd command :connect.", "main:2 PRINT 1"),
        tsql(":connect other\nPRINT 1"));
  }

  @Test
  void lpsqlSplitsAfterEachTopLevelStatement() {
    assertEquals(
        List.of(
            "main:1 PRINT ';';",
            "main:1 BEGIN PRINT 1; END;",
            "main:2 CREATE PROC p BEGIN NULL; END; PRINT 2; END;",
            "main:4 CALL p"),
        lpsql(
            "PRINT ';'; BEGIN PRINT 1; END;\nCREATE PROC p BEGIN NULL; END; PRINT 2; END;\n/\nCALL p"));
  }

  @Test
  void aBrokenRoutineStaysInOnePiece() {
    String broken =
        "CREATE PROC p() DECLARE n INT; BEGIN IF 1 = THEN DROP TABLE a; END IF; END; DROP TABLE b; END;";
    assertEquals(
        List.of("main:1 PRINT 1;", "main:2 " + broken, "main:3 SELECT FROM;", "main:4 PRINT 'open"),
        lpsql("PRINT 1;\n" + broken + "\nSELECT FROM;\nPRINT 'open"));
  }

  @Test
  void postgresSplitsAtSemicolonsOutsideQuotesAndAtomicBlocks() {
    String routine =
        "CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; END;";
    String script =
        "BEGIN;; DO $a$ $$; $a$; \\restrict 9aZ\n"
            + routine
            + "\n\\set x 1\nSELECT E'\\';' /* /* ; */ ; */, (;); END";
    assertEquals(
        List.of(
            "main:1 BEGIN;",
            "main:1 DO $a$ $$; $a$;",
            "main:2 " + routine,
            "main:3 \\set x 1",
            "main:4 SELECT E'\\';' /* /* ; */ ; */, (;);",
            "main:4 END"),
        batches(Script.of(Dialect.POSTGRES, new Source("main", script))));
    assertTrue(Typing.isComplete(Dialect.POSTGRES, "BEGIN; -- done"));
    for (String text :
        List.of(
            "SELECT 1; SELECT 2", "DO $$ BEGIN NULL;", "SELECT (1;", "BEGIN ATOMIC SELECT 1;")) {
      assertFalse(Typing.isComplete(Dialect.POSTGRES, text), text);
    }
  }

  @Test
  void aStatementKeepsItsColumn() {
    Script script = Script.of(Dialect.LPSQL, new Source("main", "\nPRINT 1; PRINT 2;"));
    assertTrue(script.next().isPresent());
    Source second = script.next().orElseThrow().source();
    assertEquals(
        "main:2:10",
        Parser.batch(Dialect.LPSQL, second, Set.of()).getFirst().position().toString());
  }

  @Test
  void typedTextIsCompleteAtASemicolonOutsideBlocks() {
    for (String text :
        List.of(
            "",
            "SELECT 1;",
            "SELECT 1\nGO",
            "SELECT FROM;",
            "CREATE PROC p AS BEGIN PRINT 1; END;")) {
      assertTrue(Typing.isComplete(Dialect.TSQL, text), text);
    }
    for (String text :
        List.of("SELECT 1", "SELECT ';", "/* ;", "BEGIN PRINT 1;", "CREATE PROC p AS PRINT 1;")) {
      assertFalse(Typing.isComplete(Dialect.TSQL, text), text);
    }
    assertFalse(Typing.isComplete(Dialect.LPSQL, "CREATE PROCEDURE p() DECLARE n INT;"));
    assertTrue(Typing.isComplete(Dialect.LPSQL, "LOOP LEAVE; END LOOP;"));
    assertTrue(Typing.keywords(Dialect.TSQL).contains("RAISERROR"));
  }

  private static List<String> tsql(String text) {
    Includes files = (path, from) -> new Source(path, FILES.get(path));
    return batches(Script.of(Dialect.TSQL, new Source("main", text), Map.of(), files));
  }

  private static List<String> lpsql(String text) {
    return batches(Script.of(Dialect.LPSQL, new Source("main", text)));
  }

  private static List<String> batches(Script script) {
    List<String> batches = new ArrayList<>();
    while (true) {
      try {
        Optional<Batch> batch = script.next();
        if (batch.isEmpty()) {
          return batches;
        }
        Source source = batch.get().source();
        String repeat = batch.get().repeat() == 1 ? "" : "x" + batch.get().repeat() + " ";
        batches.add(
            source.name() + ":" + source.firstLine() + " " + repeat + source.text().strip());
      } catch (SqlException e) {
        batches.add("error " + e.position() + " " + e.getMessage());
      }
    }
  }
}
