package io.tarn.syntax;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.syntax.script.Batch;
import io.tarn.syntax.script.Script;
import io.tarn.syntax.tree.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ParserPropertyTest {
  @Test
  void generatedQueriesParseToTheirShape() {
    for (int seed = 0; seed < 3000; seed++) {
      GeneratedSql.Piece query = new GeneratedSql(seed).query(5);
      assertEquals(query.shape(), Shapes.batch(Dialect.TSQL, query.sql()), query.sql());
    }
  }

  @Test
  void generatedConditionsParseToTheirShape() {
    for (int seed = 0; seed < 3000; seed++) {
      GeneratedSql.Piece test = new GeneratedSql(seed).condition(5);
      Expression parsed = Parser.condition(Dialect.TSQL, new Source("test", test.sql()));
      assertEquals(test.shape(), Shapes.of(parsed), test.sql());
    }
  }

  @Test
  void truncatedTextGivesOnlySqlErrors() {
    for (Examples.Example example : Examples.all()) {
      for (int end = 0; end < example.sql().length(); end++) {
        parseOrFailCleanly(example.dialect(), example.sql().substring(0, end));
      }
    }
  }

  @Test
  void mutatedTextGivesOnlySqlErrors() {
    Random random = new Random(7);
    List<Dialect> dialects = List.of(Dialect.values());
    List<Examples.Example> examples = Examples.all();
    List<String> words =
        examples.stream().flatMap(example -> words(example).stream()).distinct().toList();
    for (int round = 0; round < 30_000; round++) {
      List<String> mutant = words(examples.get(random.nextInt(examples.size())));
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(mutant.size());
        String word = words.get(random.nextInt(words.size()));
        mutant.set(at, List.of("", word, mutant.get(at) + " " + word + " ").get(random.nextInt(3)));
      }
      parseOrFailCleanly(dialects.get(random.nextInt(dialects.size())), String.join("", mutant));
    }
  }

  private static List<String> words(Examples.Example example) {
    return Pattern.compile("(?s)\\w+|.")
        .matcher(example.sql())
        .results()
        .map(match -> match.group())
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static void parseOrFailCleanly(Dialect dialect, String sql) {
    Script script = Script.of(dialect, new Source("test", sql));
    for (int batches = 0; ; batches++) {
      assertTrue(batches <= sql.length(), sql);
      try {
        Optional<Batch> batch = script.next();
        if (batch.isEmpty()) {
          return;
        }
        Parser.batch(dialect, batch.get().source(), Set.of("@a", "@b"));
      } catch (SqlException e) {
        assertNotNull(e.position(), sql);
        assertTrue(e.position().column() >= 1, sql);
      } catch (RuntimeException e) {
        throw new AssertionError(dialect + ": " + sql, e);
      }
    }
  }
}
