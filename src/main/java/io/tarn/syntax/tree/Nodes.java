package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import java.lang.reflect.RecordComponent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/** Finds the nodes of a tree. Every node is a record, so its children are its components. */
public final class Nodes {
  private Nodes() {}

  /** The root and all nodes below it, each before its children. */
  public static List<Record> within(Object root) {
    return within(root, _ -> true);
  }

  /** The nodes of a kind that belong to the root's own level of a query. */
  public static <T> List<T> outsideQueries(Object root, Class<T> kind) {
    return ofKind(within(root, node -> !(node instanceof Query)), kind);
  }

  private static <T> List<T> ofKind(List<Record> nodes, Class<T> kind) {
    return nodes.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  private static List<Record> within(Object root, Predicate<Record> entered) {
    List<Record> found = new ArrayList<>();
    Deque<Object> waiting = new ArrayDeque<>(List.of(root));
    while (!waiting.isEmpty()) {
      switch (waiting.pop()) {
        case Position _, Source _ -> {}
        case List<?> items -> items.reversed().forEach(waiting::push);
        case Record node when entered.test(node) -> {
          found.add(node);
          waiting.push(children(node));
        }
        default -> {}
      }
    }
    return found;
  }

  public static <T> List<T> within(Object root, Class<T> kind) {
    return ofKind(within(root), kind);
  }

  private static List<Object> children(Record node) {
    List<Object> children = new ArrayList<>();
    for (RecordComponent component : node.getClass().getRecordComponents()) {
      try {
        if (component.getAccessor().invoke(node) instanceof Object child) {
          children.add(child);
        }
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException("not a public node: " + node.getClass(), e);
      }
    }
    return children;
  }
}
