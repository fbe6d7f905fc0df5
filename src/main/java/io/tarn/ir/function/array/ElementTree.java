package io.tarn.ir.function.array;

import static io.tarn.ir.function.OwnedNodes.isOwned;
import static io.tarn.ir.function.OwnedNodes.owned;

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
 * element at a time takes linear time. Only what was made for an {@linkplain EditingBody owner} is
 * ever changed, and only by that owner.
 */
final class ElementTree extends AbstractList<@Nullable Object> implements RandomAccess {
  private static final int BITS = 5;
  private static final int WIDTH = 1 << BITS;

  private @Nullable Object[] root;

  private int shift;
  private int size;

  private ElementTree(@Nullable Object[] root, int shift, int size) {
    this.root = root;
    this.shift = shift;
    this.size = size;
  }

  /** The elements with one set. An index past the end adds NULLs up to it. */
  static List<?> with(List<?> elements, int index, @Nullable Object value, @Nullable Object owner) {
    if (index >= Dimension.MOST_ELEMENTS) {
      throw ArrayError.ARRAY_TOO_LARGE.error(Dimension.MOST_ELEMENTS);
    }
    ElementTree tree = elements instanceof ElementTree already ? already : of(elements);
    if (!isOwned(tree.root, owner)) {
      tree = new ElementTree(tree.root, tree.shift, tree.size);
    }
    tree.put(index, value, owner);
    return tree;
  }

  private void put(int index, @Nullable Object value, @Nullable Object owner) {
    for (; index >> shift >= WIDTH; shift += BITS) {
      root = Arrays.copyOf(new Object[] {root}, WIDTH + 1);
    }
    root = owned(root, WIDTH, owner);
    @Nullable Object[] node = root;
    for (int level = shift; level > 0; level -= BITS) {
      int slot = (index >> level) % WIDTH;
      @Nullable Object[] child = owned((Object[]) node[slot], WIDTH, owner);
      node[slot] = child;
      node = child;
    }
    node[index % WIDTH] = value;
    size = Math.max(size, index + 1);
  }

  private static ElementTree of(List<?> elements) {
    @Nullable Object[] level = elements.toArray();
    int shift = 0;
    for (; level.length > WIDTH; shift += BITS) {
      @Nullable Object[] below = level;
      level = new Object[Math.ceilDiv(below.length, WIDTH)];
      Arrays.setAll(level, i -> node(below, i * WIDTH));
    }
    return new ElementTree(node(level, 0), shift, elements.size());
  }

  private static @Nullable Object[] node(@Nullable Object[] children, int first) {
    @Nullable Object[] node = new Object[WIDTH + 1];
    System.arraycopy(children, first, node, 0, Math.min(WIDTH, children.length - first));
    return node;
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
