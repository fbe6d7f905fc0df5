package io.tarn.analysis.plsql.unit;

import com.google.common.base.Splitter;
import io.tarn.ir.error.Position;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An expression such as {@code pkg.list(i).name}, whose words and parentheses only its declarations
 * can tell apart.
 *
 * @param base what it starts with, if that is not a name
 */
record Chain(@Nullable Expression base, List<Link> links, Position position) {
  sealed interface Link {}

  record Word(String text) implements Link {}

  record Parentheses(List<Expression> arguments) implements Link {}

  static Chain of(Expression expression) {
    Position position = expression.position();
    return switch (expression) {
      case Expression.Reference(Name name, _) -> of(name);
      case Expression.Variable(String name, _) -> of(Name.of(name, position));
      case Expression.Call call
          when call.over() == null
              && !call.distinct()
              && !call.star()
              && call.withinGroup().isEmpty() ->
          of(call.name()).then(new Parentheses(call.arguments()));
      case Expression.FieldOf(Expression row, String name, _) -> of(row).then(new Word(name));
      case Expression.Subscript(Expression container, var indexes, _) ->
          of(container)
              .then(
                  new Parentheses(
                      indexes.stream()
                          .map(index -> Objects.requireNonNull(index.upper()))
                          .toList()));
      default -> new Chain(expression, List.of(), position);
    };
  }

  static Chain of(Name name) {
    return new Chain(null, name.parts().stream().<Link>map(Word::new).toList(), name.position());
  }

  /** Takes a name that the tree keeps as one text. */
  static Chain dotted(String name, Position position) {
    return of(new Name(Splitter.on('.').splitToList(name), position));
  }

  Chain after(String word) {
    return new Chain(
        base, Stream.concat(Stream.of(new Word(word)), links.stream()).toList(), position);
  }

  private Chain then(Link link) {
    return new Chain(base, Stream.concat(links.stream(), Stream.of(link)).toList(), position);
  }

  /** The words with which it starts; none if it has a base. */
  Name name() {
    return new Name(
        base != null
            ? List.of()
            : links.stream()
                .takeWhile(Word.class::isInstance)
                .map(word -> ((Word) word).text())
                .toList(),
        position);
  }

  /** The arguments in the parentheses at a place; none if something else is there. */
  List<Expression> argumentsAt(int place) {
    return hasParenthesesAt(place) ? ((Parentheses) links.get(place)).arguments() : List.of();
  }

  boolean hasParenthesesAt(int place) {
    return place < links.size() && links.get(place) instanceof Parentheses;
  }

  /** The place after the parentheses at a place, if there are any. */
  int past(int place) {
    return hasParenthesesAt(place) ? place + 1 : place;
  }

  Chain upTo(int place) {
    return new Chain(base, links.subList(0, place), position);
  }
}
