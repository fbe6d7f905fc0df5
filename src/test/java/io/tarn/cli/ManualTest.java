package io.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import io.tarn.ir.Dialect;
import io.tarn.sqlfile.Example;
import io.tarn.sqlfile.SqlFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the README and the pages under docs to the product. */
class ManualTest {
  private static final Pattern LINK = Pattern.compile("\\]\\(([\\w./-]*)(?:#([\\w-]+))?\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

  /** Their examples name servers, which the tests do not have at those addresses. */
  private static final List<Path> ONLY_PARSED =
      List.of(Path.of("docs/engines.md"), Path.of("docs/storage.md"));

  private static final Pattern CLASS_NAME =
      Pattern.compile("`(?:[a-z]+\\.)*([A-Z][a-z]+(?:[A-Z][a-z]+)*)[`.]");

  private static List<Path> files(String folder, String ending) throws IOException {
    try (Stream<Path> all = Files.walk(Path.of(folder))) {
      return all.filter(file -> file.toString().endsWith(ending)).sorted().toList();
    }
  }

  private static List<Path> pages() throws IOException {
    return Stream.concat(Stream.of(Path.of("README.md")), files("docs", ".md").stream()).toList();
  }

  private static List<MatchResult> matches(Pattern pattern, Path page) throws IOException {
    return pattern.matcher(Files.readString(page)).results().toList();
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    assertThat(matches(LINK, Path.of("README.md")).stream().map(link -> Path.of(link.group(1))))
        .containsAll(files("docs", ".md"));
  }

  @Test
  void everyLinkLeadsSomewhere() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Path page : pages()) {
      for (MatchResult link : matches(LINK, page)) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        if (!Files.exists(target)
            || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
          broken.add(page + ": " + link.group());
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  private static List<String> anchors(Path page) throws IOException {
    return matches(HEADING, page).stream()
        .map(heading ->
            heading.group(1).toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  @Test
  void aSqlFileRunsEveryExample() throws IOException {
    List<Example> run = new ArrayList<>();
    for (Path file : files(SqlFile.ROOT + "/manual", ".test")) {
      Files.readAllLines(file).forEach(line -> Example.calledBy(line).ifPresent(run::add));
    }
    assertThat(Example.all())
        .as("the examples that no file in sql/manual runs with a line .example WORDS")
        .filteredOn(example -> !run.contains(example) && !ONLY_PARSED.contains(example.page()))
        .isEmpty();
  }

  /** One that leaves a part out, with an ellipsis, only shows a form. */
  @Test
  void theOtherExamplesAreInSomeDialect(@TempDir Path user) throws Exception {
    for (Example example : Example.all()) {
      if (ONLY_PARSED.contains(example.page()) && !example.sql().contains("…")) {
        Files.writeString(user.resolve("example.sql"), example.sql());
        assertThat(parses(user)).as(example::toString).isTrue();
      }
    }
  }

  private static boolean parses(Path user) throws InterruptedException {
    for (Dialect dialect : Dialect.values()) {
      if (Invocation.of(
                  user,
                  "check",
                  "--syntax-only",
                  "--dialect",
                  dialect.id(),
                  user.resolve("example.sql").toString())
              .status()
          == 0) {
        return true;
      }
    }
    return false;
  }

  @Test
  void theArchitectureNamesClassesThatExist() throws IOException {
    List<String> classes =
        files("src", ".java").stream().map(MoreFiles::getNameWithoutExtension).toList();
    assertThat(
            matches(CLASS_NAME, Path.of("docs/architecture.md")).stream()
                .map(name -> name.group(1)))
        .filteredOn(name -> !classes.contains(name))
        .isEmpty();
  }
}
