package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One of Oracle's partitions, which is a name for some of a table's rows.
 *
 * @param values a range's upper bound, up to its first MAXVALUE; or a list's values, none for
 *     DEFAULT
 */
public record Slice(String name, List<StoredExpression> values) {
  /** The hint of a table in FROM, whose value is that of a {@link Choice}: a reference or a row. */
  public static final String HINT = "partition";

  /** {@code PARTITION name}, or {@code PARTITION FOR (key)} with an empty name. */
  public record Choice(String name, List<Expression> key, Position position) {
    public Option asHint() {
      Expression value =
          key.isEmpty()
              ? new Expression.Reference(Name.of(name, position), position)
              : new Expression.Row(key, position);
      return new Option(HINT, value, List.of(), position);
    }

    public static Optional<Choice> among(List<Option> hints) {
      return Option.find(hints, HINT)
          .map(hint ->
              hint.value() instanceof Expression.Row(List<Expression> key, Position at)
                  ? new Choice("", key, at)
                  : new Choice(String.valueOf(hint.text()), List.of(), hint.position()));
    }
  }

  /** What ALTER TABLE does to partitions. */
  public sealed interface Change {}

  public record Add(List<Slice> slices) implements Change {}

  /** TRUNCATE, or else DROP. */
  public record Clear(List<Choice> slices, boolean keeps) implements Change {}

  public record Rename(Choice slice, String name) implements Change {}

  /** The first part has the values after AT or VALUES. */
  public record Split(Choice slice, Slice first, String second) implements Change {}

  public record Exchange(Choice slice, Name table) implements Change {}

  /** Makes one partition of several; an empty name is left to be chosen. */
  public record Merge(List<Choice> slices, String name) implements Change {}

  /** ADD VALUES, or else DROP VALUES. */
  public record Relist(Choice slice, List<StoredExpression> values, boolean adds)
      implements Change {}

  public record SetInterval(@Nullable StoredExpression interval) implements Change {}
}
