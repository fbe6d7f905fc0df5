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

/** More rows than the memory budget holds. */
class SpillingTest {
  @TempDir Path folder;

  private List<String> lines(Dialect dialect, String script) {
    try (Home home = Home.open(folder, List.of())) {
      home.limitRowMemory(1 << 20);
      try (Session session = home.connect(dialect, Map.of())) {
        Answer answer = new Answer();
        session.run(new Source("test", script), folder, false, answer);
        return answer.lines();
      }
    }
  }

  @Test
  void aCursorScrollsOverThem() {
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
    assertThat(lines(Dialect.POSTGRES, script))
        .containsExactly(
            "60000|row 60000", "40960|row 40960", "40961|row 40961", "20961|row 20961", "1|row 1");
  }

  @Test
  void aFunctionReturnsThem() {
    String script =
        """
        CREATE FUNCTION many() RETURNS TABLE (n int, label text) LANGUAGE plpgsql AS $$
        BEGIN
          FOR i IN 1..15000 LOOP n := i; label := 'row ' || i; RETURN NEXT; END LOOP;
          RETURN QUERY SELECT i, 'row ' || i FROM generate_series(15001, 30000) i;
        END $$;
        CREATE TABLE kept AS SELECT * FROM many();
        SELECT count(*), sum(n) FROM many();
        SELECT count(*) FROM kept JOIN many() m USING (n, label);
        DO $$ DECLARE r record; last int := 0; BEGIN
          FOR r IN SELECT * FROM many() LOOP ASSERT r.n = last + 1; last := r.n; END LOOP;
          DELETE FROM kept WHERE n < last;
        END $$;
        SELECT * FROM kept;
        """;
    assertThat(lines(Dialect.POSTGRES, script))
        .containsSubsequence("30000|450015000", "30000", "30000|row 30000");
  }
}
