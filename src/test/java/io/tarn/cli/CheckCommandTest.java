package io.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
  @TempDir Path folder;

  @BeforeEach
  void writeScripts() throws IOException {
    Files.writeString(
        folder.resolve("a.sql"), "CREATE PROCEDURE good AS SELECT amount FROM orders");
    Files.writeString(folder.resolve("b.SQL"), "CREATE PROCEDURE bad AS\nSELECT amout FROM orders");
    Files.writeString(folder.resolve("notes.txt"), "not SQL");
    Files.writeString(
        Files.createDirectory(folder.resolve("tables")).resolve("c.sql"),
        "CREATE TABLE orders (amount int)");
  }

  @Test
  void scriptsAreBoundAgainstEachOther() throws Exception {
    Invocation checked = Invocation.of(folder, "check", folder.toString());
    assertThat(checked.status()).isEqualTo(1);
    assertThat(checked.out())
        .startsWith(folder.resolve("b.SQL") + ":2:8: Invalid column name 'amout'.")
        .endsWith("1 of 2 routines ok\n2 of 3 files ok\n");
    assertThat(folder.resolve(".tarn")).doesNotExist();
  }

  @Test
  void aScriptOfAnotherDialectGetsAHint() throws Exception {
    Path script = folder.resolve("other.sql");
    Files.writeString(script, "DO $$ BEGIN PERFORM 1; END $$;");
    assertThat(Invocation.of(folder, "check", script.toString()).out())
        .startsWith(script + ":1:")
        .endsWith("but it parses with --dialect postgres.\n0 of 1 files ok\n")
        .hasLineCount(2);
    assertThat(Invocation.of(folder, "check", "--dialect", "tsql", script.toString()).out())
        .doesNotContain("--dialect");
    Files.writeString(script, "CREATE PROCEDURE p IS n NUMBER := 1; BEGIN NULL; END;\n/\n");
    assertThat(Invocation.of(folder, "check", "--format", "json", script.toString()).out())
        .contains("--dialect plsql");
  }

  @Test
  void aMistakeInAnyDialectGetsNoHint() throws Exception {
    Files.writeString(folder.resolve("typo.sql"), "SELECT 1 FROM WHERE");
    Files.writeString(folder.resolve("word.sql"), "SELCT * FROM orders");
    assertThat(Invocation.of(folder, "check", folder.toString()).out()).doesNotContain("--dialect");
  }

  @Test
  void aProcedureMayBeAlteredFromAStub() throws Exception {
    Path script =
        Files.writeString(
            folder.resolve("stub.sql"),
            "IF OBJECT_ID('p') IS NULL EXEC ('CREATE PROC p AS RETURN')\nGO\nALTER PROC p AS SELECT 1");
    assertThat(Invocation.of(folder, "check", script.toString()).out())
        .contains("1 of 1 routines ok");
  }

  @Test
  void aScriptMayDropWhatItThenCreates() throws Exception {
    Path script =
        Files.writeString(
            folder.resolve("anew.sql"),
            """
            DROP VIEW IF EXISTS v;
            DROP TABLE IF EXISTS child;
            DROP TABLE IF EXISTS parent;
            DROP SCHEMA IF EXISTS s;
            GO
            CREATE SCHEMA s;
            GO
            CREATE TABLE parent (id int PRIMARY KEY);
            CREATE TABLE child (id int REFERENCES parent);
            CREATE TABLE s.t (id int);
            GO
            CREATE VIEW v WITH SCHEMABINDING AS SELECT id FROM dbo.child;
            """);
    assertThat(Invocation.of(folder, "check", script.toString()).out())
        .isEqualTo("1 of 1 files ok\n");
    Files.writeString(
        script,
        Files.readString(script)
            .replace("GO", "")
            .replace("WITH SCHEMABINDING", "")
            .replace("dbo.", ""));
    assertThat(Invocation.of(folder, "check", "--dialect", "postgres", script.toString()).out())
        .isEqualTo("1 of 1 files ok\n");
  }

  @Test
  void aDumpMayStartByCleaning() throws Exception {
    Path script =
        Files.writeString(
            folder.resolve("dump.sql"),
            """
            DROP SEQUENCE IF EXISTS t_id_seq;
            DROP TABLE IF EXISTS t;
            CREATE TABLE t (id int);
            CREATE SEQUENCE t_id_seq;
            ALTER SEQUENCE t_id_seq OWNED BY t.id;
            SELECT setval('t_id_seq', 7);
            """);
    assertThat(Invocation.of(folder, "check", "--dialect", "postgres", script.toString()).out())
        .isEqualTo("1 of 1 files ok\n");
  }

  @Test
  void quotedDefinitionsCount() throws Exception {
    Path script =
        Files.writeString(
            folder.resolve("quoted.sql"),
            """
            IF SCHEMA_ID('s') IS NULL EXEC ('CREATE SCHEMA s')
            GO
            CREATE TABLE s.t (a int)
            IF OBJECT_ID('s.v') IS NULL EXEC dbo.sp_executesql @statement = N'-- Scripted.
            CREATE VIEW s.v AS SELECT a FROM s.t'
            GO
            CREATE PROC s.good AS SELECT a FROM s.v
            GO
            EXEC ('CREATE PROC s.bad AS
            SELECT b FROM s.v')
            """);
    assertThat(Invocation.of(folder, "check", script.toString()).out())
        .startsWith(script + ":10:8: Invalid column name 'b'.")
        .endsWith("1 of 2 routines ok\n0 of 1 files ok\n")
        .hasLineCount(3);
  }

  @Test
  void theBodiesOfPlpgsqlAreBound() throws Exception {
    Path script =
        Files.writeString(
            folder.resolve("bodies.sql"),
            """
            CREATE TABLE t (a int);
            CREATE FUNCTION sound() RETURNS int LANGUAGE plpgsql AS $$
            DECLARE r record;
            BEGIN
              CREATE TEMP TABLE w AS SELECT a FROM t;
              SELECT * INTO r FROM w;
              RETURN r.a;
            END $$;
            CREATE PROCEDURE faulty() LANGUAGE plpgsql AS $$
            DECLARE r record;
            BEGIN
              FOR r IN SELECT * FROM t LOOP PERFORM r.b; END LOOP;
            END $$;
            DO $$ BEGIN PERFORM sound(1); END $$;
            """);
    assertThat(Invocation.of(folder, "check", "--dialect", "postgres", script.toString()).out())
        .contains("bodies.sql:12:41: record \"r\" has no field \"b\"")
        .contains("bodies.sql:14:21: function sound(integer) does not exist")
        .contains("1 of 2 routines ok");
  }

  @Test
  void countsColumnsOnTheFirstLineOfABodyFromTheLineOfTheFile() throws Exception {
    Path script =
        Files.writeString(
            folder.resolve("lines.sql"),
            """
            SELECT 1; CREATE PROCEDURE p() LANGUAGE plpgsql AS $body$BEGIN PERFORM one(); END$body$;
            DO 'BEGIN PERFORM two(); END';
            """);
    assertThat(Invocation.of(folder, "check", "--dialect", "postgres", script.toString()).out())
        .contains("lines.sql:1:72: function one() does not exist")
        .contains("lines.sql:2:19: function two() does not exist");
  }

  @Test
  void bindsTheCodeOfStoredUnitsAndBlocks() throws Exception {
    Path script =
        Files.writeString(
            folder.resolve("units.sql"),
            """
            CREATE PROCEDURE sound IS BEGIN p.q(1); END;
            /
            CREATE TABLE t (id NUMBER PRIMARY KEY);
            CREATE PACKAGE p AS PROCEDURE q(x NUMBER); END;
            /
            CREATE PACKAGE BODY p AS PROCEDURE q(x NUMBER) IS BEGIN
              UPDATE t SET nme = x;
            END; END;
            /
            CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW BEGIN :new.idd := 1; END;
            /
            BEGIN p.q(1, 2); END;
            /
            """);
    assertThat(Invocation.of(folder, "check", "--dialect", "plsql", script.toString()).out())
        .contains("units.sql:7:16: \"NME\": invalid identifier")
        .contains("units.sql:10:56: PLS-00302")
        .contains("units.sql:12:7: PLS-00306")
        .contains("1 of 3 routines ok");
  }

  @Test
  void syntaxOnlyDoesNotBind() throws Exception {
    Invocation checked = Invocation.of(folder, "check", "--syntax-only", folder.toString());
    assertThat(checked.status()).isZero();
    assertThat(checked.out()).endsWith("3 of 3 files ok\n");
  }

  @Test
  void aFileInAnotherEncodingIsOneMoreProblem() throws Exception {
    Files.write(folder.resolve("latin.sql"), new byte[] {'-', '-', (byte) 0xE9, '\n'});
    assertThat(Invocation.of(folder, "check", "--syntax-only", folder.toString()).out())
        .contains("latin.sql:1:3: The script is not valid UTF-8.")
        .endsWith("3 of 4 files ok\n");
  }

  @Test
  void theReportCanBeJson() throws Exception {
    JsonNode report =
        new ObjectMapper()
            .readTree(Invocation.of(folder, "check", "--format", "json", folder.toString()).out());
    assertThat(report.get("filesOk").intValue()).isEqualTo(2);
    assertThat(report.at("/problems/0/line").intValue()).isEqualTo(2);
    assertThat(report.at("/problems/0/code").textValue()).isEqualTo("207");
  }
}
