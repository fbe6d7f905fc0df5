package io.tarn.ir.function;

import org.jspecify.annotations.Nullable;

/**
 * The nodes of the trees whose versions share them. A node has its children, and then the
 * {@linkplain EditingBody owner} that may change it.
 */
public final class OwnedNodes {
  private OwnedNodes() {}

  public static boolean isOwned(@Nullable Object[] node, @Nullable Object owner) {
    return owner != null && owner.equals(node[node.length - 1]);
  }

  /** The node if it is the owner's, and otherwise a copy or a new one that is. */
  public static @Nullable Object[] owned(
      @Nullable Object @Nullable [] node, int width, @Nullable Object owner) {
    if (node != null && isOwned(node, owner)) {
      return node;
    }
    @Nullable Object[] copy = node == null ? new Object[width + 1] : node.clone();
    copy[width] = owner;
    return copy;
  }
}
