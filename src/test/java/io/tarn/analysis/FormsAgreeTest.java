package io.tarn.analysis;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.tarn.engine.Engine;
import io.tarn.engine.EngineConnection;
import io.tarn.engine.duckdb.DuckDbEngine;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.cast.Cast;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the Java body and the DuckDB SQL of every entry to the same values and the same errors. */
class FormsAgreeTest {
  private static final int ROWS = 120;
  private static final Random RANDOM = new Random(Long.getLong("seed", 1));
  private static final EntryCalls CALLS = new EntryCalls(RANDOM, FormsAgreeTest::variant);

  @Test
  void everyEntryWithSqlIsTried() throws IllegalAccessException {
    Set<String> untried = new TreeSet<>();
    for (JavaClass holder : new ClassFileImporter().importPackages("io.tarn.ir.function")) {
      for (Field field : holder.reflect().getFields()) {
        Object value =
            Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()
                ? field.get(null)
                : null;
        if (value instanceof Cast cast && CALLS.covered().contains(cast.orNull())) {
          continue;
        }
        if ((value instanceof Cast cast ? cast.failing() : value) instanceof ScalarFunction entry
            && !entry.duckDbForm().equals(ScalarFunction.SqlForm.NONE)
            && !entry.isVolatile()
            && !CALLS.covered().contains(entry)) {
          untried.add(holder.getSimpleName() + "." + field.getName());
        }
      }
    }
    assertEquals(Set.of(), untried, "GeneratedCalls makes no call for which these have SQL");
  }

  @Test
  void bothFormsGiveTheSame(@TempDir Path folder) {
    List<String> differences = new ArrayList<>();
    try (Engine engine = DuckDbEngine.start(folder);
        EngineConnection connection = engine.connect()) {
      for (Expr expr : CALLS.expressions()) {
        new Trial(connection, expr).difference(RANDOM, ROWS).ifPresent(differences::add);
      }
    }
    assertEquals("", String.join("\n", differences));
  }

  private static @Nullable String variant(Expr.Call call) {
    return call.function().duckDbForm().templateFor(call) instanceof String sql
        ? sql + call.arguments().stream().limit(2).map(FormsAgreeTest::kind).toList()
        : null;
  }

  private static String kind(Expr argument) {
    return argument instanceof Expr.Constant
        ? "constant"
        : argument.type() instanceof Type.Text ? "text" : argument.type().toString();
  }
}
