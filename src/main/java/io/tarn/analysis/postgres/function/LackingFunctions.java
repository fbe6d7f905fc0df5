package io.tarn.analysis.postgres.function;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * The functions that PostgreSQL and Greenplum have and Tarn may lack. In the file, a star ends a
 * family of names.
 */
final class LackingFunctions {
  private static final List<String> NAMES = load();

  private LackingFunctions() {}

  static boolean include(String name) {
    return NAMES.stream()
        .anyMatch(known ->
            known.endsWith("*")
                ? name.startsWith(known.substring(0, known.length() - 1))
                : known.equals(name));
  }

  private static List<String> load() {
    try (InputStream file = LackingFunctions.class.getResourceAsStream("lacking.txt")) {
      return Splitter.on(CharMatcher.whitespace())
          .omitEmptyStrings()
          .splitToList(new String(file.readAllBytes(), StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
