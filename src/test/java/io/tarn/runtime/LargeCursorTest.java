package io.tarn.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.differential.Answer;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.session.Home;
import io.tarn.session.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeCursorTest {
  @Test
  void scrollsOverMoreRowsThanTheBudgetHolds(@TempDir Path folder) {
    try (Home home = Home.open(folder, List.of())) {
      home.limitRowMemory(1 << 20);
      try (Session session = home.connect(Dialect.POSTGRES, Map.of())) {
        Answer answer = new Answer();
        String script =
            """
            BEGIN;
            DECLARE c SCROLL CURSOR FOR
              SELECT i, 'row ' || i FROM generate_series(1, 60000) i ORDER BY i;
            FETCH LAST FROM c;
            FETCH ABSOLUTE 40960 FROM c;
            FETCH NEXT FROM c;
            FETCH RELATIVE -20000 FROM c;
            FETCH FIRST FROM c;
            """;
        session.run(new Source("test", script), folder, false, answer);
        assertThat(answer.lines())
            .containsExactly(
                "60000|row 60000",
                "40960|row 40960",
                "40961|row 40961",
                "20961|row 20961",
                "1|row 1");
      }
    }
  }
}
