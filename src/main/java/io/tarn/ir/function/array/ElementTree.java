package io.tarn.ir.function.array;

import io.tarn.ir.error.ArrayError;
import io.tarn.ir.type.Dimension;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * Elements in a tree whose versions share their nodes, so that a loop which sets or appends one
 * element at a time takes linear time, though no value is ever changed.
 */
final class ElementTree extends AbstractList<@Nullable Object> implements RandomAccess {
  private static final int BITS = 5;
  private static final int WIDTH = 1 << BITS;

  private final @Nullable Object[] root;
  private final int shift;
  private final int size;

  private ElementTree(@Nullable Object[] root, int shift, int size) {
    this.root = root;
    this.shift = shift;
    this.size = size;
  }

  /** The elements with one set. An index past the end adds NULLs up to it. */
  static List<?> with(List<?> elements, int index, @Nullable Object value) {
    if (index >= Dimension.MOST_ELEMENTS) {
      throw ArrayError.ARRAY_TOO_LARGE.error(Dimension.MOST_ELEMENTS);
    }
    ElementTree tree = elements instanceof ElementTree already ? already : of(elements);
    @Nullable Object[] top = tree.root;
    int height = tree.shift;
    for (; index >> height >= WIDTH; height += BITS) {
      top = Arrays.copyOf(new Object[] {top}, WIDTH);
    }
    return new ElementTree(set(top, height, index, value), height, Math.max(tree.size, index + 1));
  }

  private static ElementTree of(List<?> elements) {
    @Nullable Object[] level = elements.toArray();
    int shift = 0;
    for (; level.length > WIDTH; shift += BITS) {
      @Nullable Object[] below = level;
      level = new Object[Math.ceilDiv(below.length, WIDTH)];
      Arrays.setAll(level, i -> Arrays.copyOfRange(below, i * WIDTH, (i + 1) * WIDTH));
    }
    return new ElementTree(Arrays.copyOf(level, WIDTH), shift, elements.size());
  }

  private static @Nullable Object[] set(
      @Nullable Object node, int shift, int index, @Nullable Object value) {
    @Nullable Object[] copy =
        node instanceof Object[] children ? children.clone() : new Object[WIDTH];
    int slot = (index >> shift) % WIDTH;
    copy[slot] = shift == 0 ? value : set(copy[slot], shift - BITS, index, value);
    return copy;
  }

  @Override
  public @Nullable Object get(int index) {
    Objects.checkIndex(index, size);
    Object node = root;
    for (int level = shift; level >= 0 && node != null; level -= BITS) {
      node = ((Object[]) node)[(index >> level) % WIDTH];
    }
    return node;
  }

  @Override
  public int size() {
    return size;
  }
}
