package io.tarn.reliability;

import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A seeded share of what {@code ./dev fuzz} does, with the inputs that have ever found a fault. */
class FuzzTargetsTest {
  @ParameterizedTest
  @CsvSource({"parsers, 5000", "postgres, 1500", "tds, 1500"})
  void noInputLeadsToAFault(String name, int count) throws IOException {
    try (FuzzTarget target = FuzzTarget.named(name)) {
      for (String line : Files.readAllLines(Path.of("src/test/resources/fuzz/found.txt"))) {
        if (line.startsWith(name + " ")) {
          check(target, HexFormat.of().parseHex(line, name.length() + 1, line.length()));
        }
      }
      List<byte[]> seeds = target.seeds();
      Random random = new Random(14);
      for (int turn = 0; turn < count; turn++) {
        check(
            target,
            mutant(
                seeds.get(random.nextInt(seeds.size())),
                seeds.get(random.nextInt(seeds.size())),
                random));
      }
    }
  }

  private static void check(FuzzTarget target, byte[] input) {
    Assertions.assertThatCode(() -> target.accept(input))
        .as(() -> HexFormat.of().formatHex(input))
        .doesNotThrowAnyException();
  }

  /** A few bytes are changed, or the end is cut off or replaced by another seed's. */
  private static byte[] mutant(byte[] seed, byte[] other, Random random) {
    byte[] start = Arrays.copyOf(seed, random.nextInt(seed.length) + 1);
    return switch (random.nextInt(5)) {
      case 0 -> start;
      case 1 ->
          Bytes.concat(
              start, Arrays.copyOfRange(other, random.nextInt(other.length), other.length));
      default -> {
        byte[] copy = seed.clone();
        for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
          copy[random.nextInt(copy.length)] =
              random.nextBoolean() ? (byte) random.nextInt() : other[random.nextInt(other.length)];
        }
        yield copy;
      }
    };
  }
}
