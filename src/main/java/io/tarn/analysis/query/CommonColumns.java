package io.tarn.analysis.query;

import io.tarn.analysis.Context;
import io.tarn.analysis.LetterCase;
import io.tarn.analysis.Names;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.ClauseError;
import io.tarn.ir.error.NameError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.syntax.tree.FromItem;
import java.util.ArrayList;
import java.util.List;

/**
 * The columns that USING or NATURAL joins on, each pair of which becomes one column of the join.
 */
final class CommonColumns {
  private final TypeRules rules;
  private final FromItem.Join join;
  private final List<Range.Field> left;
  private final List<Range.Field> right;
  private final List<Pair> pairs = new ArrayList<>();

  private record Pair(Range.Field left, Range.Field right) {}

  CommonColumns(Context context, FromItem.Join join, Input left, Input right) {
    this.rules = context.rules();
    this.join = join;
    this.left = Range.shown(left.ranges());
    this.right = Range.shown(right.ranges());
    for (String name : join.natural() ? sharedNames(context) : join.using()) {
      Pair pair = new Pair(only(this.left, name, "left"), only(this.right, name, "right"));
      if (pairs.contains(pair)) {
        throw ClauseError.USING_REPEATED.error(name);
      }
      pairs.add(pair);
    }
  }

  private List<String> sharedNames(Context context) {
    List<String> shared = new ArrayList<>();
    for (Range.Field field : left) {
      List<Range.Field> matches = Names.matching(right, Range.Field::name, field.name());
      if (!matches.isEmpty()) {
        String other = matches.getFirst().name();
        if (LetterCase.counts(context) && LetterCase.isAllThatDiffers(field.name(), other)) {
          throw NameError.AMBIGUOUS_CASE
              .error(field.name(), other)
              .withHint("Join with ON or USING.")
              .at(join.position());
        }
        shared.add(field.name());
      }
    }
    return shared;
  }

  private static Range.Field only(List<Range.Field> fields, String name, String side) {
    List<Range.Field> matches = Names.matching(fields, Range.Field::name, name);
    if (matches.size() != 1) {
      throw (matches.isEmpty() ? ClauseError.USING_UNKNOWN : ClauseError.USING_AMBIGUOUS)
          .error(name, side);
    }
    return matches.getFirst();
  }

  Expr condition() {
    return Expr.and(
        pairs.stream()
            .map(pair ->
                rules.compare(Comparison.EQUAL, pair.left().column(), pair.right().column()))
            .toList());
  }

  /** Puts the merged columns first, and leaves the two of each pair to their tables' names. */
  Input merge(Input joined) {
    List<Computed> computed = new ArrayList<>();
    List<Range.Field> merged = new ArrayList<>();
    for (Pair pair : pairs) {
      Expr value = value(pair);
      if (!(value instanceof Column)) {
        computed.add(Computed.fresh(pair.left().name(), value));
      }
      merged.add(
          new Range.Field(
              pair.left().name(),
              value instanceof Column own ? own : computed.getLast().column(),
              Range.Visibility.EVERYWHERE));
    }
    List<Range.Field> all = new ArrayList<>(merged);
    left.stream()
        .filter(field -> pairs.stream().noneMatch(pair -> pair.left().equals(field)))
        .forEach(all::add);
    right.stream()
        .filter(field -> pairs.stream().noneMatch(pair -> pair.right().equals(field)))
        .forEach(all::add);
    List<Range> ranges =
        new ArrayList<>(joined.ranges().stream().map(Range::qualifiedOnly).toList());
    ranges.add(new Range(List.of(), all, Range.Methods.NONE));
    Input whole = new Input(Plan.extend(joined.plan(), computed), ranges);
    if (join.usingAlias() == null) {
      return whole;
    }
    Range named = new Range(List.of(join.usingAlias()), merged, Range.Methods.NONE).qualifiedOnly();
    return new Input(
        whole.plan(), FromBinder.together(whole, new Input(whole.plan(), named), join.position()));
  }

  private Expr value(Pair pair) {
    List<Expr> both = rules.unify(List.of(pair.left().column(), pair.right().column()));
    return switch (join.kind()) {
      case FULL -> new Expr.Coalesce(both, both.getFirst().type());
      case RIGHT -> both.getLast();
      case INNER ->
          both.getFirst() instanceof Column || !(both.getLast() instanceof Column)
              ? both.getFirst()
              : both.getLast();
      default -> both.getFirst();
    };
  }
}
