package io.tarn.ir.function.collection;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.OracleError;
import io.tarn.ir.error.UnitError;
import io.tarn.ir.function.EditingBody;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.type.Dimension;
import io.tarn.ir.type.Type;
import io.tarn.ir.type.Values;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Entries that read and change collections, which are their first arguments. Any list is a
 * collection with the keys from 1; it becomes {@link Keyed} when it is first changed.
 */
public final class Members {
  /** (collection, key) */
  public static final ScalarFunction ELEMENT =
      reading(
          "collection_element",
          (kind, a) -> {
            Object held = find(checked(kind, a[0], a[1]), a[1]);
            if (held == null) {
              throw UnitError.NO_DATA_FOUND.error();
            }
            return Keyed.element(held);
          });

  /** (collection, key); false for a collection or key that is NULL. */
  public static final ScalarFunction EXISTS =
      reading(
          "collection_exists",
          (_, a) -> a[0] != null && a[1] != null && find((List<?>) a[0], a[1]) != null);

  public static final ScalarFunction COUNT =
      reading("collection_count", (kind, a) -> (long) present(kind, a[0]).size());

  /** (collection) for the first key, or (collection, key) for the next. */
  public static final ScalarFunction AFTER =
      reading("collection_after", (kind, a) -> neighbour(present(kind, a[0]), a, true));

  /** (collection) for the last key, or (collection, key) for the one before. */
  public static final ScalarFunction BEFORE =
      reading("collection_before", (kind, a) -> neighbour(present(kind, a[0]), a, false));

  /** (collection, key, element) */
  public static final ScalarFunction WITH =
      editing(
          "collection_with",
          (kind, owner, a) ->
              keyed(kind, checked(kind, a[0], a[1])).with(a[1], Keyed.held(a[2]), owner));

  /** (collection, how many, element) */
  public static final ScalarFunction EXTENDED = editing("collection_extended", Members::extended);

  /** (collection, how many) */
  public static final ScalarFunction TRIMMED = editing("collection_trimmed", Members::trimmed);

  /** (collection), (collection, key), or (collection, first key, last key) */
  public static final ScalarFunction DELETED = editing("collection_deleted", Members::deleted);

  /** An associative array of the arguments, which are keys and elements in turn. */
  public static final ScalarFunction OF_PAIRS =
      editing(
          "collection_of_pairs",
          (kind, _, a) -> {
            List<?> all = List.of();
            for (int i = 0; i < a.length; i += 2) {
              all = keyed(kind, checked(kind, all, a[i])).with(a[i], Keyed.held(a[i + 1]), null);
            }
            return all;
          });

  /** An array as a value of the call's own collection type. */
  public static final ScalarFunction ADOPTED =
      ScalarFunction.specialised(
              "collection_adopted",
              call -> {
                Type.Collection kind = kindOf(call.type());
                return a -> {
                  requireRoom(kind, ((List<?>) a[0]).size());
                  return a[0];
                };
              })
          .duckDb(call -> kindOf(call.type()).limit() == 0 ? "{0}" : null);

  private static final Type.Collection NESTED_TABLE = new Type.Collection("", null, 0);

  private interface Reading {
    @Nullable Object apply(Type.Collection kind, Object[] arguments);
  }

  private interface Editing {
    List<?> apply(Type.Collection kind, @Nullable Object owner, Object[] arguments);
  }

  private Members() {}

  /** An array that has no collection type is taken for a nested table. */
  public static Type.Collection kindOf(Type type) {
    return type instanceof Type.Array(_, Type.Collection kind) && kind != null
        ? kind
        : NESTED_TABLE;
  }

  /** The elements with one more under an integer. The owner is as for an {@link EditingBody}. */
  public static List<?> with(List<?> elements, long key, Object element, Object owner) {
    return IndexTrie.of(elements).with(key, element, owner);
  }

  /** The keys of a collection whose keys are integers, in order. */
  public static Stream<Long> keys(List<?> elements) {
    return Stream.iterate(
            neighbour(elements, new Object[] {elements}, true),
            Objects::nonNull,
            key -> neighbour(elements, new Object[] {elements, key}, true))
        .map(Long.class::cast);
  }

  private static ScalarFunction reading(String name, Reading body) {
    return ScalarFunction.specialised(
            name,
            call -> {
              Type.Collection kind = kindOf(call.arguments().getFirst().type());
              return a -> body.apply(kind, a);
            })
        .acceptingNulls();
  }

  private static ScalarFunction editing(String name, Editing body) {
    return ScalarFunction.specialised(
            name,
            call -> {
              Type.Collection kind = kindOf(call.type());
              return (EditingBody) (owner, a) -> body.apply(kind, owner, a);
            })
        .acceptingNulls();
  }

  private static List<?> present(Type.Collection kind, @Nullable Object collection) {
    if (collection == null && kind.key() == null) {
      throw UnitError.COLLECTION_IS_NULL.error();
    }
    return collection == null ? List.of() : (List<?>) collection;
  }

  /** The collection, if a key may stand for one of its elements. */
  private static List<?> checked(
      Type.Collection kind, @Nullable Object collection, @Nullable Object key) {
    List<?> elements = present(kind, collection);
    if (key == null) {
      throw OracleError.VALUE_ERROR.error(": NULL index table key value");
    } else if (kind.key() == null) {
      long index = (Long) key;
      if (index < 1 || (kind.limit() > 0 && index > kind.limit())) {
        throw UnitError.SUBSCRIPT_OUTSIDE_LIMIT.error();
      } else if (index > extentOf(elements)) {
        throw UnitError.SUBSCRIPT_BEYOND_COUNT.error();
      }
    }
    return elements;
  }

  private static long extentOf(List<?> elements) {
    return elements instanceof IndexTrie trie ? trie.extent() : elements.size();
  }

  private static Keyed keyed(Type.Collection kind, List<?> elements) {
    return elements instanceof Keyed keyed
        ? keyed
        : kind.key() instanceof Type.Text ? KeyTree.EMPTY : IndexTrie.of(elements);
  }

  private static @Nullable Object find(List<?> elements, Object key) {
    if (elements instanceof Keyed keyed) {
      return keyed.find(key);
    }
    return key instanceof Long index && index >= 1 && index <= elements.size()
        ? Keyed.held(elements.get((int) (index - 1)))
        : null;
  }

  private static @Nullable Object neighbour(List<?> elements, Object[] arguments, boolean upwards) {
    Object key = arguments.length == 1 ? null : arguments[1];
    if (elements.isEmpty() || (key == null && arguments.length > 1)) {
      return null;
    } else if (elements instanceof Keyed keyed) {
      return upwards ? keyed.after(key) : keyed.before(key);
    }
    long last = elements.size();
    long found =
        key == null
            ? (upwards ? 1 : last)
            : upwards ? Math.max((Long) key + 1, 1) : Math.min((Long) key - 1, last);
    return found < 1 || found > last ? null : found;
  }

  private static void requireRoom(Type.Collection kind, long elements) {
    if (kind.limit() > 0 && elements > kind.limit()) {
      throw UnitError.SUBSCRIPT_OUTSIDE_LIMIT.error();
    } else if (elements > Dimension.MOST_ELEMENTS) {
      throw GeneralError.LIMIT_EXCEEDED.error(
          "the elements of a collection", Dimension.MOST_ELEMENTS);
    }
  }

  /** A count that is NULL changes nothing. */
  private static long amount(@Nullable Object count) {
    if (count instanceof Long number && number < 0) {
      throw UnitError.SUBSCRIPT_OUTSIDE_LIMIT.error();
    }
    return count == null ? 0 : (Long) count;
  }

  private static List<?> extended(
      Type.Collection kind, @Nullable Object owner, Object[] arguments) {
    IndexTrie trie = IndexTrie.of(present(kind, arguments[0]));
    long extent = trie.extent() + amount(arguments[1]);
    requireRoom(kind, extent);
    return trie.resized(extent, Keyed.held(arguments[2]), owner);
  }

  private static List<?> trimmed(Type.Collection kind, @Nullable Object owner, Object[] arguments) {
    IndexTrie trie = IndexTrie.of(present(kind, arguments[0]));
    long extent = trie.extent() - amount(arguments[1]);
    if (extent < 0) {
      throw UnitError.SUBSCRIPT_BEYOND_COUNT.error();
    }
    return trie.resized(extent, Keyed.NULL_ELEMENT, owner);
  }

  private static List<?> deleted(Type.Collection kind, @Nullable Object owner, Object[] arguments) {
    List<?> elements = present(kind, arguments[0]);
    Object last = arguments[arguments.length - 1];
    if (arguments.length == 1) {
      return List.of();
    } else if (arguments[1] == null || last == null) {
      return elements;
    }
    Keyed rest = keyed(kind, elements);
    for (Object key = arguments[1];
        key != null && Values.compare(key, last) <= 0;
        key = rest.after(key)) {
      rest = rest.with(key, null, owner);
    }
    return rest;
  }
}
