package io.tarn.reliability;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.syntax.Parser;
import io.tarn.syntax.script.Batch;
import io.tarn.syntax.script.Script;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Cuts each input into batches and parses them, in every dialect. */
final class ParserTarget implements FuzzTarget {
  private static final int LONGEST_SEED = 300;
  private static final int MOST_SEEDS = 3000;

  /** Lines of the SQL tests, and their shorter paragraphs. */
  @Override
  public List<byte[]> seeds() throws IOException {
    List<String> pieces = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Path.of("src/test/resources/sql"))) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        Pattern.compile("(?m)^(?:[>!~#.|].*|--.*|)\n")
            .splitAsStream(Files.readString(file))
            .flatMap(paragraph ->
                paragraph.length() <= LONGEST_SEED ? Stream.of(paragraph) : paragraph.lines())
            .filter(piece -> !piece.isBlank() && piece.length() <= LONGEST_SEED)
            .forEach(pieces::add);
      }
    }
    Collections.shuffle(pieces, new Random(1));
    return pieces.stream()
        .limit(MOST_SEEDS)
        .map(piece -> piece.getBytes(StandardCharsets.UTF_8))
        .toList();
  }

  @Override
  public void accept(byte[] input) {
    String text = new String(input, StandardCharsets.UTF_8);
    for (Dialect dialect : Dialect.values()) {
      Script script = Script.of(dialect, new Source("fuzz", text));
      for (int batches = 0; parsesNext(dialect, script); batches++) {
        if (batches > 4 * text.length()) {
          throw new AssertionError("The script never ends in " + dialect);
        }
      }
    }
  }

  /** A refusal must have a text, and a place that can be shown. */
  private static boolean parsesNext(Dialect dialect, Script script) {
    try {
      Optional<Batch> batch = script.next();
      batch.ifPresent(each -> Parser.batch(dialect, each.source(), Set.of("@a", "@b")));
      return batch.isPresent();
    } catch (SqlException refusal) {
      Position place = refusal.position();
      if (place == null
          || place.column() < 1
          || place.lineText() == null
          || refusal.text(dialect).isEmpty()) {
        throw new AssertionError("A refusal has no place in " + dialect, refusal);
      }
      return true;
    }
  }
}
