package io.tarn.syntax.script;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.Statement;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * T-SQL wants a schema, view or routine to be created in a batch of its own. So a script that
 * creates one under an IF quotes the definition, and gives it to EXEC or sp_executesql.
 */
public final class QuotedDefinitions {
  private static final Pattern START =
      Pattern.compile("(?i)(?:\\s++|--.*+|/\\*(?s:.*?)\\*/)*+create\\s");

  private QuotedDefinitions() {}

  /** The texts that are run just as they are written, and start with CREATE. */
  public static List<Source> within(List<Statement> batch) {
    return Nodes.within(batch, Control.class).stream()
        .flatMap(QuotedDefinitions::executed)
        .filter(Expression.Literal.class::isInstance)
        .map(Expression.Literal.class::cast)
        .filter(text -> START.matcher(text.text()).lookingAt())
        .map(QuotedDefinitions::source)
        .toList();
  }

  private static Stream<Expression> executed(Control statement) {
    return switch (statement) {
      case Control.Execute execute -> Stream.of(execute.text());
      case Control.Call(Expression.Reference procedure, var arguments, _, _)
          when procedure.name().last().equalsIgnoreCase("sp_executesql") && arguments.size() == 1 ->
          Stream.of(arguments.getFirst().value());
      default -> Stream.empty();
    };
  }

  private static Source source(Expression.Literal text) {
    Position quote = text.position();
    int opening = text.kind() == Expression.Literal.Kind.NATIONAL_STRING ? 2 : 1;
    return new Source(
        quote.source().name(), text.text(), quote.fileLine(), quote.column() + opening);
  }
}
