package io.tarn.ir.function.collection;

import static org.assertj.core.api.Assertions.assertThat;

import io.tarn.ir.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Collections agree with a sorted map, and no change shows in an earlier version. */
class KeyedPropertyTest {
  private static final int STEPS = 3000;

  @Test
  void integersOfAnySignAndSpread() {
    long[] centres = {0, 300, -70_000, Integer.MIN_VALUE + 20L, Integer.MAX_VALUE - 20L};
    for (int seed = 0; seed < 12; seed++) {
      int spread = 1 + seed % centres.length;
      agree(
          IndexTrie.of(List.of()),
          new Random(seed),
          random -> centres[random.nextInt(spread)] + random.nextInt(41) - 20);
    }
  }

  @Test
  void texts() {
    for (int seed = 0; seed < 4; seed++) {
      agree(
          KeyTree.EMPTY,
          new Random(seed),
          random -> Integer.toString(random.nextInt(400), Character.MAX_RADIX));
    }
  }

  /** An owner may change in place only what it has made since the last copy was taken. */
  private static void agree(Keyed empty, Random random, Function<Random, Object> keys) {
    NavigableMap<Object, Object> model = new TreeMap<>(Values::compare);
    IdentityHashMap<Keyed, List<Object>> copies = new IdentityHashMap<>();
    Keyed actual = empty;
    Object owner = null;
    for (int step = 0; step < STEPS; step++) {
      Object key = keys.apply(random);
      Object element = random.nextInt(STEPS) < step ? null : step;
      model.compute(key, (_, _) -> element);
      actual = actual.with(key, element, owner);
      Object probe = keys.apply(random);
      assertThat(
              Arrays.asList(
                  actual.size(), actual.find(probe), actual.after(probe), actual.before(probe)))
          .isEqualTo(
              Arrays.asList(
                  model.size(), model.get(probe), model.higherKey(probe), model.lowerKey(probe)));
      assertThat(actual.before(null)).isEqualTo(model.isEmpty() ? null : model.lastKey());
      if (random.nextInt(50) == 0) {
        copies.put(actual, List.copyOf(model.values()));
        owner = random.nextBoolean() ? new Object() : null;
      }
    }
    copies.forEach((copy, elements) -> assertThat(new ArrayList<>(copy)).isEqualTo(elements));
  }
}
