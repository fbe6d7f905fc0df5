package io.tarn.ir.function.collection;

import io.tarn.ir.type.Values;
import org.jspecify.annotations.Nullable;

/** Elements under texts, in the order of their code points, in an AVL tree. */
final class KeyTree extends Keyed {
  static final KeyTree EMPTY = new KeyTree(null, 0);

  private final @Nullable Node root;
  private final int count;

  private record Node(
      Object key, Object held, @Nullable Node left, @Nullable Node right, int height) {
    Node over(@Nullable Node newLeft, @Nullable Node newRight) {
      return new Node(
          key, held, newLeft, newRight, 1 + Math.max(heightOf(newLeft), heightOf(newRight)));
    }
  }

  private KeyTree(@Nullable Node root, int count) {
    this.root = root;
    this.count = count;
  }

  private static int heightOf(@Nullable Node node) {
    return node == null ? 0 : node.height();
  }

  @Override
  public int size() {
    return count;
  }

  @Override
  @Nullable Object find(Object key) {
    for (Node node = root; node != null; ) {
      int order = Values.compare(key, node.key());
      if (order == 0) {
        return node.held();
      }
      node = order < 0 ? node.left() : node.right();
    }
    return null;
  }

  @Override
  @Nullable Object after(@Nullable Object key) {
    return nearest(key, true);
  }

  @Override
  @Nullable Object before(@Nullable Object key) {
    return nearest(key, false);
  }

  private @Nullable Object nearest(@Nullable Object key, boolean upwards) {
    Object best = null;
    for (Node node = root; node != null; ) {
      boolean isBeyond =
          key == null || Integer.signum(Values.compare(node.key(), key)) == (upwards ? 1 : -1);
      best = isBeyond ? node.key() : best;
      node = isBeyond == upwards ? node.left() : node.right();
    }
    return best;
  }

  @Override
  KeyTree with(Object key, @Nullable Object held, @Nullable Object owner) {
    return new KeyTree(
        with(root, key, held), count + (held == null ? 0 : 1) - (find(key) == null ? 0 : 1));
  }

  private static @Nullable Node with(@Nullable Node node, Object key, @Nullable Object held) {
    if (node == null) {
      return held == null ? null : new Node(key, held, null, null, 1);
    }
    int order = Values.compare(key, node.key());
    if (order < 0) {
      return balanced(node, with(node.left(), key, held), node.right());
    } else if (order > 0) {
      return balanced(node, node.left(), with(node.right(), key, held));
    } else if (held != null) {
      return new Node(key, held, node.left(), node.right(), node.height());
    } else if (node.right() == null) {
      return node.left();
    }
    Node next = node.right();
    while (next.left() != null) {
      next = next.left();
    }
    return balanced(next, node.left(), with(node.right(), next.key(), null));
  }

  private static Node balanced(Node top, @Nullable Node left, @Nullable Node right) {
    if (left != null && left.height() > heightOf(right) + 1) {
      return left.right() instanceof Node inner && inner.height() > heightOf(left.left())
          ? inner.over(left.over(left.left(), inner.left()), top.over(inner.right(), right))
          : left.over(left.left(), top.over(left.right(), right));
    } else if (right != null && right.height() > heightOf(left) + 1) {
      return right.left() instanceof Node inner && inner.height() > heightOf(right.right())
          ? inner.over(top.over(left, inner.left()), right.over(inner.right(), right.right()))
          : right.over(top.over(left, right.left()), right.right());
    }
    return top.over(left, right);
  }
}
