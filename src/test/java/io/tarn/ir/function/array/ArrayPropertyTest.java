package io.tarn.ir.function.array;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.ir.error.ArrayError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.type.Dimension;
import io.tarn.ir.type.ShapedArray;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Seeded properties of arrays' and rows' text, and of the tree that holds growing arrays. */
class ArrayPropertyTest {
  private static final List<String> PIECES =
      List.of(
          "a", "NULL", " ", "\t", ",", "{", "}", "(", ")", "\"", "\\", "[", "]", ":", "=", "1",
          "é😀");

  private final Random random = new Random(Long.getLong("seed", 1));

  private String text(int mostPieces) {
    return random
        .ints(random.nextInt(mostPieces + 1), 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(Collectors.joining());
  }

  private List<?> values(int count) {
    return Stream.generate(() -> random.nextInt(6) == 0 ? null : text(3)).limit(count).toList();
  }

  @Test
  void anArrayReadsBackWithItsShape() {
    for (int i = 0; i < 2000; i++) {
      List<Dimension> shape =
          Stream.generate(() ->
                  new Dimension(
                      random.nextBoolean() ? 1 : random.nextInt(-3, 4), random.nextInt(4)))
              .limit(random.nextInt(1, 4))
              .toList();
      List<?> array = ShapedArray.of(values(Dimension.elementsIn(shape)), shape);
      String text = ArrayText.write(array, String.class::cast);

      assertThat(Values.compare(ArrayText.read(text, each -> each), array)).as(text).isZero();
    }
  }

  @Test
  void aRowReadsBack() {
    for (int i = 0; i < 2000; i++) {
      List<?> row = values(random.nextInt(5));
      Type.Row type =
          new Type.Row(Collections.nCopies(row.size(), new Type.Field("", Type.STRING)));
      String text = RowText.write(row, type, (field, _) -> (String) field);

      assertThat(RowText.read(text, type, (field, _) -> field)).as(text).isEqualTo(row);
    }
  }

  @Test
  void anyTextIsAnArrayOrAnErrorOfArrays() {
    for (int i = 0; i < 20_000; i++) {
      String text = "{" + text(6) + "}";
      try {
        List<?> array = ArrayText.read(text, each -> each);
        assertThat(ArrayText.read(ArrayText.write(array, String.class::cast), each -> each))
            .as(text)
            .isEqualTo(array);
      } catch (SqlException error) {
        assertThat(error.condition()).as(text).isInstanceOf(ArrayError.class);
      }
    }
  }

  @Test
  void settingAnElementLeavesEarlierVersionsAlone() {
    List<List<?>> versions = new ArrayList<>(List.of(values(1500)));
    List<List<@Nullable Object>> expected =
        new ArrayList<>(List.of(new ArrayList<>(versions.getFirst())));
    for (int i = 0; i < 300; i++) {
      int from = random.nextInt(versions.size());
      List<@Nullable Object> model = new ArrayList<>(expected.get(from));
      List<?> version = versions.get(from);
      Object owner = random.nextBoolean() ? new Object() : null;
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        int index = random.nextInt(model.size() * 5 / 4);
        model.addAll(Collections.nCopies(Math.max(0, index + 1 - model.size()), null));
        model.set(index, i);
        version = ElementTree.with(version, index, i, owner);
      }
      versions.add(version);
      expected.add(model);
    }

    assertThat(versions.equals(expected)).isTrue();
  }
}
