package io.tarn.ir.function.collection;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Elements under keys that may have gaps between them. As a list it is its elements, in the order
 * of their keys. Versions share their nodes, so an assignment copies nothing.
 */
abstract sealed class Keyed extends AbstractList<@Nullable Object> permits IndexTrie, KeyTree {
  /** Stands for an element that is NULL, since null stands for no element. */
  static final Object NULL_ELEMENT = new Object();

  private volatile @Nullable List<@Nullable Object> elements;

  /** The element as it is held; null if there is none. */
  abstract @Nullable Object find(Object key);

  /** The nearest key above another, or with none the first. */
  abstract @Nullable Object after(@Nullable Object key);

  /** The nearest key below another, or with none the last. */
  abstract @Nullable Object before(@Nullable Object key);

  /** With a null element, the key is removed. The owner is as for an {@link EditingBody}. */
  abstract Keyed with(Object key, @Nullable Object held, @Nullable Object owner);

  static Object held(@Nullable Object element) {
    return element == null ? NULL_ELEMENT : element;
  }

  @SuppressWarnings("ReferenceEquality")
  static @Nullable Object element(@Nullable Object held) {
    return held == NULL_ELEMENT ? null : held;
  }

  /** Must be called before a change in place. */
  void forgetList() {
    if (elements != null) {
      elements = null;
    }
  }

  @Override
  public @Nullable Object get(int index) {
    List<@Nullable Object> all = elements;
    if (all == null) {
      all = new ArrayList<>(size());
      for (Object key = after(null); key != null; key = after(key)) {
        all.add(element(find(key)));
      }
      elements = all;
    }
    return all.get(index);
  }
}
