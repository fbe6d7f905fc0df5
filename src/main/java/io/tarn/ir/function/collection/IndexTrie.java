package io.tarn.ir.function.collection;

import static io.tarn.ir.function.OwnedNodes.isOwned;
import static io.tarn.ir.function.OwnedNodes.owned;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Elements under integers. A negative one is placed as the unsigned number of its bits is. */
final class IndexTrie extends Keyed {
  private static final int BITS = 4;
  private static final int WIDTH = 1 << BITS;
  private static final long NONE = -1;
  private static final long FIRST_NEGATIVE = 1L << 31;
  private static final long LAST_PLACE = (1L << 32) - 1;

  /** A node has its children, and then its owner. Only the root may be empty. */
  private @Nullable Object[] root;

  private int shift;
  private int count;
  private long extent;

  private IndexTrie(@Nullable Object[] root) {
    this.root = root;
  }

  /** The elements of a list under the keys from 1, unless they have keys already. */
  static IndexTrie of(List<?> elements) {
    if (elements instanceof IndexTrie trie) {
      return trie;
    }
    IndexTrie trie = new IndexTrie(new Object[WIDTH + 1]);
    Object builder = new Object();
    for (Object element : elements) {
      trie.put(++trie.extent, held(element), builder);
    }
    return trie;
  }

  /** How many places a nested table has, counting those of its deleted elements. */
  long extent() {
    return extent;
  }

  /** The same with places added or cut off at its end. New ones hold copies of an element. */
  IndexTrie resized(long newExtent, Object held, @Nullable Object owner) {
    Object editor = owner == null && Math.abs(newExtent - extent) > 1 ? new Object() : owner;
    IndexTrie trie = changeable(editor);
    for (; trie.extent < newExtent; trie.extent++) {
      trie.put(trie.extent + 1, held, editor);
    }
    for (; trie.extent > newExtent; trie.extent--) {
      trie.remove(trie.extent, editor);
    }
    return trie;
  }

  @Override
  public int size() {
    return count;
  }

  private static long placeOf(Object key) {
    return (Long) key & LAST_PLACE;
  }

  @Override
  @Nullable Object find(Object key) {
    return at(placeOf(key));
  }

  private @Nullable Object at(long place) {
    Object node = place >> shift < WIDTH ? root : null;
    for (int level = shift; level >= 0 && node != null; level -= BITS) {
      node = ((Object[]) node)[slot(place, level)];
    }
    return node;
  }

  private static int slot(long place, int level) {
    return (int) (place >> level) & (WIDTH - 1);
  }

  @Override
  @Nullable Object after(@Nullable Object key) {
    long from = key == null ? Integer.MIN_VALUE : (Long) key + 1;
    long found = from < 0 ? nearest(from & LAST_PLACE, 1) : NONE;
    if (found != NONE) {
      return (long) (int) found;
    }
    found = nearest(Math.max(from, 0), 1);
    return found == NONE || found >= FIRST_NEGATIVE ? null : found;
  }

  @Override
  @Nullable Object before(@Nullable Object key) {
    long from = key == null ? Integer.MAX_VALUE : (Long) key - 1;
    long found = from >= 0 ? nearest(from, -1) : NONE;
    if (found != NONE) {
      return found;
    }
    found = nearest(Math.min(from, -1) & LAST_PLACE, -1);
    return found < FIRST_NEGATIVE ? null : (long) (int) found;
  }

  /** The first place that has an element, going from one in a direction. */
  private long nearest(long from, int step) {
    long last = ((long) WIDTH << shift) - 1;
    return from > last && step > 0 ? NONE : nearest(root, shift, Math.min(from, last), step);
  }

  private static long nearest(@Nullable Object[] node, int level, long from, int step) {
    long within = (1L << level) - 1;
    for (int slot = slot(from, level); slot >= 0 && slot < WIDTH; slot += step) {
      if (node[slot] instanceof Object child) {
        long start = slot == slot(from, level) ? from & within : step > 0 ? 0 : within;
        long found = level == 0 ? 0 : nearest((Object[]) child, level - BITS, start, step);
        if (found != NONE) {
          return (long) slot << level | found;
        }
      }
    }
    return NONE;
  }

  @Override
  IndexTrie with(Object key, @Nullable Object held, @Nullable Object owner) {
    IndexTrie trie = changeable(owner);
    if (held == null) {
      trie.remove(placeOf(key), owner);
    } else {
      trie.put(placeOf(key), held, owner);
    }
    return trie;
  }

  private IndexTrie changeable(@Nullable Object owner) {
    if (isOwned(root, owner)) {
      forgetList();
      return this;
    }
    IndexTrie copy = new IndexTrie(root);
    copy.shift = shift;
    copy.count = count;
    copy.extent = extent;
    return copy;
  }

  private void put(long place, Object held, @Nullable Object owner) {
    for (; place >> shift >= WIDTH; shift += BITS) {
      root = Arrays.copyOf(new Object[] {count == 0 ? null : root}, WIDTH + 1);
    }
    if (!isOwned(root, owner)) {
      root = owned(root, WIDTH, owner);
    }
    @Nullable Object[] node = root;
    for (int level = shift; level > 0; level -= BITS) {
      @Nullable Object[] child = (Object[]) node[slot(place, level)];
      if (child == null || !isOwned(child, owner)) {
        child = owned(child, WIDTH, owner);
        node[slot(place, level)] = child;
      }
      node = child;
    }
    count += node[slot(place, 0)] == null ? 1 : 0;
    node[slot(place, 0)] = held;
  }

  private void remove(long place, @Nullable Object owner) {
    if (at(place) != null) {
      root = without(root, shift, place, owner);
      count--;
    }
  }

  private static @Nullable Object[] without(
      @Nullable Object[] node, int level, long place, @Nullable Object owner) {
    @Nullable Object[] changed = owned(node, WIDTH, owner);
    int slot = slot(place, level);
    @Nullable Object[] rest =
        level == 0
            ? null
            : without((Object[]) Objects.requireNonNull(node[slot]), level - BITS, place, owner);
    changed[slot] = rest == null || nearest(rest, 0, 0, 1) == NONE ? null : rest;
    return changed;
  }
}
