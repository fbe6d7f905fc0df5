package io.tarn.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.analysis.rules.BuiltIn;
import io.tarn.analysis.rules.FunctionLibrary;
import io.tarn.ir.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;
import org.junit.jupiter.api.Test;

/** Makes docs/function-list.md from the dialects' libraries. */
class FunctionListTest {
  private static final Path PAGE = Path.of("docs/function-list.md");

  /** The others are operators, and constructs that the grammar turns into calls. */
  private static final Pattern CALLABLE = Pattern.compile("(@@)?[a-z][\\w.]*");

  private static final String INTRODUCTION =
      """
      # List of functions

      The built-in functions of each dialect, as its registry has them. Constructs with a syntax of their own, such as CAST, and
      table functions are on the dialects' pages. A function that is not here is an error, never a guess.

      `./dev test -Dtest=FunctionListTest -Drewrite` writes this page.
      """;

  @Test
  void thePageIsCurrent() throws IOException {
    String page =
        INTRODUCTION
            + Stream.of(Dialect.values())
                .map(FunctionListTest::section)
                .collect(Collectors.joining());
    if (System.getProperty("rewrite") != null) {
      Files.writeString(PAGE, page);
    }
    assertThat(Files.readString(PAGE)).as("add -Drewrite to bring it up to date").isEqualTo(page);
  }

  private static String section(Dialect dialect) {
    FunctionLibrary library = Language.of(dialect).functions();
    Map<BuiltIn.Kind, List<String>> byKind =
        library.names().stream()
            .filter(CALLABLE.asMatchPredicate())
            .sorted()
            .collect(
                Collectors.groupingBy(
                    name -> library.find(name).kind(), TreeMap::new, Collectors.toList()));
    StringBuilder section = new StringBuilder("\n## " + dialect.id() + "\n");
    byKind.forEach((kind, names) -> section.append("\n### " + title(kind) + "\n\n" + lines(names)));
    return section.toString();
  }

  private static String title(BuiltIn.Kind kind) {
    return switch (kind) {
      case SCALAR -> "Scalar";
      case AGGREGATE -> "Aggregate";
      case WINDOW -> "Window";
      case SET -> "Set-returning";
    };
  }

  private static String lines(List<String> names) {
    return "```\n" + WordUtils.wrap(String.join(" ", names), 120, "\n", false) + "\n```\n";
  }
}
