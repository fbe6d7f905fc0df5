package io.tarn.syntax.grammar;

import io.tarn.ir.error.Position;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.TypeName;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The types ANY, {@code MAP(key, value)} and {@code ARRAY(element)}, which are spelled alike in
 * every dialect.
 */
public final class DocumentGrammar {
  private DocumentGrammar() {}

  /** Null if another type comes next. */
  public static @Nullable TypeName type(Tokens tokens, Supplier<TypeName> member) {
    Position position = tokens.position();
    if (tokens.accept("any")) {
      return TypeName.of(TypeName.ANY, position);
    } else if (!(tokens.at("map") || tokens.at("array")) || !tokens.peek(1).is("(")) {
      return null;
    }
    String name = tokens.word().equals("map") ? TypeName.MAP : TypeName.ARRAY;
    List<TypeName.Member> members =
        tokens.parenthesizedList(() -> new TypeName.Member(null, member.get()));
    if (members.size() != (name.equals(TypeName.MAP) ? 2 : 1)) {
      throw tokens.unexpected(position, "MAP(VARCHAR, type) or ARRAY(type)");
    }
    return new TypeName(List.of(), name, List.of(), members, position);
  }

  /** Where brackets quote names, those that touch the value before them hold a subscript. */
  static @Nullable Expression selection(Grammar grammar, Expression operand) {
    Tokens tokens = grammar.tokens();
    Token next = tokens.peek();
    if (tokens.at(".") && !tokens.peek(1).is("*") && isSelection(operand)) {
      tokens.next();
      return new Expression.FieldOf(operand, tokens.next().text(), operand.position());
    }
    String text = tokens.source().text();
    if (!tokens.at(Token.Kind.QUOTED_NAME)
        || text.charAt(next.start()) != '['
        || Character.isWhitespace(text.charAt(next.start() - 1))) {
      return null;
    }
    Grammar inner =
        grammar.over(tokens.excerpt(tokens.source().at(next.start() + 1), tokens.next().text()));
    Expression index = inner.value();
    inner.finish();
    return new Expression.Subscript(
        operand, List.of(new Expression.Subscript.Index(false, null, index)), operand.position());
  }

  private static boolean isSelection(Expression operand) {
    return operand instanceof Expression.Subscript || operand instanceof Expression.FieldOf;
  }
}
