package io.tarn.syntax;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.QueryBody;
import io.tarn.syntax.tree.SelectItem;
import io.tarn.syntax.tree.Statement;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class ParserTest {
  @TestFactory
  Stream<DynamicTest> examplesGiveTheirTreesOrErrors() {
    return Examples.all().stream()
        .map(example ->
            dynamicTest(
                example.sql(),
                () ->
                    assertEquals(
                        example.expected(), Examples.outcome(example.dialect(), example.sql()))));
  }

  @Test
  void definitionsKeepTextThatParsesToTheSameTree() {
    String batch = "-- why\nCREATE PROC p AS SELECT 1\n";
    Ddl.CreateProcedure tsql = (Ddl.CreateProcedure) parse(Dialect.TSQL, batch).getFirst();
    assertEquals(batch, tsql.text().text());

    String definition = "CREATE PROCEDURE p()\nBEGIN PRINT 1; END; PRINT 2; END;";
    Ddl.CreateProcedure lpsql =
        (Ddl.CreateProcedure) parse(Dialect.LPSQL, "PRINT 0;\n" + definition + " PRINT 3;").get(1);
    assertEquals(new Source("test", definition, 2), lpsql.text());
    assertEquals(Shapes.of(lpsql), Shapes.batch(Dialect.LPSQL, definition));
  }

  @Test
  void embeddedProgramKeepsItsStringsAndComments() {
    String program = "-- it's \"so\"\nPRINT 'a \"b\" \\t' || \"\"c\"\" || \\\"d\\\";";
    for (Dialect dialect : List.of(Dialect.TSQL, Dialect.LPSQL)) {
      Control.Embedded embedded =
          (Control.Embedded) parse(dialect, "\nLPSQL \"" + program + "\";").getFirst();
      assertEquals(
          new Source("test", "-- it's \"so\"\nPRINT 'a \"b\" \\t' || \"c\" || \"d\";", 2, 8),
          embedded.text());
    }
  }

  @Test
  void selectItemKeepsItsText() {
    Statement.Select select =
        (Statement.Select) parse(Dialect.LPSQL, "SELECT (a +  1) * 2 AS x").getFirst();
    SelectItem item = ((QueryBody.Select) select.query().body()).items().getFirst();
    assertEquals("(a +  1) * 2", ((SelectItem.Value) item).text());
  }

  @Test
  void namesGivenAsStringsNeedNoQuotes() {
    assertEquals(List.of("tempdb", "", "#t"), Parser.name(Dialect.TSQL, "tempdb..#t").parts());
    assertEquals(
        List.of("a.b", "Order Details"), Parser.name(Dialect.TSQL, "[a.b].Order Details").parts());
    assertEquals(List.of("dbo", "user"), Parser.name(Dialect.TSQL, "\"dbo\".user").parts());
    assertThrows(SqlException.class, () -> Parser.name(Dialect.TSQL, "[open"));
    assertThrows(SqlException.class, () -> Parser.name(Dialect.TSQL, ""));
  }

  @Test
  void piecesParseAlone() {
    assertEquals(
        "[ParameterDefinition(@n int INOUT), ParameterDefinition(@s TypeName(varchar [max]) IN 'x')]",
        Shapes.of(Parser.parameters(Dialect.TSQL, source("@n int OUTPUT, @s varchar(MAX) = 'x'"))));
    assertEquals(List.of(), Parser.parameters(Dialect.TSQL, source(" ")));
    assertEquals("(a GREATER 0)", Shapes.of(Parser.condition(Dialect.TSQL, source("((a) > 0)"))));
    assertEquals(
        "Call(getdate)", Shapes.of(Parser.expression(Dialect.TSQL, source("(getdate())"))));
    assertEquals(
        "national char varying",
        Parser.type(Dialect.TSQL, source("NATIONAL CHAR VARYING(3)")).name());
    assertThrows(SqlException.class, () -> Parser.expression(Dialect.TSQL, source("1 2")));
  }

  @Test
  void doubleQuotesMakeStringsWhenIdentifiersAreNotQuoted() {
    assertEquals(
        "[Print('a')]",
        Shapes.of(Parser.batchWithDoubleQuotedStrings(source("PRINT \"a\""), Set.of())));
  }

  private static List<Statement> parse(Dialect dialect, String sql) {
    return Parser.batch(dialect, source(sql), Set.of());
  }

  private static Source source(String text) {
    return new Source("test", text);
  }
}
