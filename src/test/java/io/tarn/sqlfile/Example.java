package io.tarn.sqlfile;

import com.google.common.base.Suppliers;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * A block of SQL on a page of the manual. A SQL file runs it with a line {@code .example WORDS}.
 */
public record Example(Path page, String sql) {
  private static final String CALL = ".example ";
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```sql\\n(.*?)\\n```$");

  /** Its own test follows it from the first line to the last. */
  private static final Path GUIDE = Path.of("docs/lake-guide.md");

  private static final Supplier<List<Example>> ALL = Suppliers.memoize(Example::read);

  public static List<Example> all() {
    return ALL.get();
  }

  private static List<Example> read() {
    List<Example> examples = new ArrayList<>();
    try {
      for (Path page : MoreFiles.listFiles(Path.of("docs"))) {
        if (page.toString().endsWith(".md") && !page.equals(GUIDE)) {
          BLOCK
              .matcher(Files.readString(page))
              .results()
              .forEach(block -> examples.add(new Example(page, block.group(1))));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return examples;
  }

  /** The example that a line of a SQL file calls for, if it is such a line. */
  public static Optional<Example> calledBy(String line) {
    if (!line.startsWith(CALL)) {
      return Optional.empty();
    }
    String words = line.substring(CALL.length());
    List<Example> found = all().stream().filter(each -> each.sql().contains(words)).toList();
    if (found.size() != 1) {
      throw new IllegalArgumentException(found.size() + " examples hold the words: " + words);
    }
    return Optional.of(found.getFirst());
  }
}
