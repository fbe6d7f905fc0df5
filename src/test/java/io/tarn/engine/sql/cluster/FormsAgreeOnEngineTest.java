package io.tarn.engine.sql.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.analysis.EntryCalls;
import io.tarn.engine.RealEngine;
import io.tarn.engine.spark.SparkWriter;
import io.tarn.engine.sql.Scope;
import io.tarn.engine.sql.form.Forms;
import io.tarn.engine.trino.TrinoWriter;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.schema.RemoteEngine;
import io.tarn.ir.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Holds each entry's SQL for Trino or Spark to its Java body. {@code -Dforms=REGEX} picks the
 * entries by their names.
 */
@Tag("engines")
class FormsAgreeOnEngineTest {
  /** Each query takes the engine a while, so it holds this much SQL. */
  private static final int BATCH_CHARACTERS = 30_000;

  private final Random random = new Random(Long.getLong("seed", 1));
  private final Pattern chosen = Pattern.compile(System.getProperty("forms", ""));
  private final ClusterWriter writer =
      RealEngine.chosenKind() == RemoteEngine.Kind.TRINO ? new TrinoWriter() : new SparkWriter();
  private final Forms forms = new Forms(writer.grammar());

  @Test
  void bothFormsGiveTheSame() throws SQLException, IOException {
    EntryCalls calls = new EntryCalls(random, this::variant);
    RareCalls.all().forEach(calls::keepIfNew);
    List<Expr> expressions = calls.expressions();
    Map<List<Type>, List<Expr>> byInputs =
        expressions.stream()
            .filter(this::isChosen)
            .collect(
                Collectors.groupingBy(
                    FormBatch::inputsOf, LinkedHashMap::new, Collectors.toList()));
    FormBatch.Tally tally = new FormBatch.Tally();
    Path report =
        Files.createDirectories(Path.of("target/engines"))
            .resolve(writer.grammar().engine() + "-functions.txt");
    try (Connection connection = RealEngine.shared().connect();
        Statement statement = connection.createStatement()) {
      for (String setting : writer.settings()) {
        statement.execute(setting);
      }
      for (List<Expr> batch : batches(byInputs.values().stream().flatMap(List::stream).toList())) {
        new FormBatch(statement, writer.grammar(), forms, batch, random, tally).run();
        Files.writeString(report, tally + "\n" + String.join("\n", tally.differences));
      }
    }
    System.out.println(writer.grammar().engine() + ": " + tally);
    assertThat(tally.differences).isEmpty();
    assertThat(
            forms.entries().stream()
                .filter(entry -> !entry.isVolatile() && !calls.covered().contains(entry))
                .map(ScalarFunction::name)
                .filter(name -> !name.startsWith("try_"))
                .sorted())
        .as("the entries with forms that no call tries")
        .isEmpty();
    assertThat(tally.agreed).isGreaterThan(4 * tally.refused);
  }

  /**
   * Calls whose SQL differs only in its numbers, such as decimals' digits, count as one unless they
   * are picked.
   */
  private @Nullable String variant(Expr.Call call) {
    try {
      return forms.template(call) instanceof String sql
          ? call.function() + (chosen.pattern().isEmpty() ? sql.replaceAll("[0-9]+", "9") : sql)
          : null;
    } catch (SqlException _) {
      return null;
    }
  }

  private boolean isChosen(Expr expr) {
    return Contents.of(expr)
            .exprs()
            .anyMatch(part ->
                part instanceof Expr.Call call && chosen.matcher(call.function().name()).find())
        && length(expr) > 0;
  }

  /** That of its SQL; 0 if it is refused. */
  private int length(Expr expr) {
    Map<Column, String> names = new HashMap<>();
    Contents.of(expr).freeColumns().forEach(column -> names.put(column, "t_1.c123456"));
    try {
      return new ClusterBlocks(writer.grammar(), forms, new Deferrals(writer.grammar()))
          .terms()
          .write(expr, Scope.NONE.with(names))
          .length();
    } catch (SqlException refusal) {
      assertThat(refusal.condition()).isEqualTo(GeneralError.INEXPRESSIBLE);
      return 0;
    }
  }

  private List<List<Expr>> batches(List<Expr> expressions) {
    List<List<Expr>> batches = new ArrayList<>();
    Set<Type> inputs = new HashSet<>();
    int length = BATCH_CHARACTERS;
    for (Expr expr : expressions) {
      inputs.addAll(FormBatch.inputsOf(expr));
      if (length >= BATCH_CHARACTERS || inputs.size() > 8) {
        batches.add(new ArrayList<>());
        inputs.retainAll(FormBatch.inputsOf(expr));
        length = 0;
      }
      batches.getLast().add(expr);
      length += length(expr) + 200;
    }
    return batches;
  }
}
