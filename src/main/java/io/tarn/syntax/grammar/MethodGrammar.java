package io.tarn.syntax.grammar;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.QueryBody;
import io.tarn.syntax.tree.SelectItem;
import io.tarn.syntax.tree.TypeName;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Methods of T-SQL's values. Those that read XML become calls of functions that no script can name.
 */
final class MethodGrammar {
  private static final Set<String> XML_METHODS = Vocabulary.words("value query exist nodes modify");
  private static final Set<String> WHOLE_TEXT = Vocabulary.words(". .[1] (.)[1] / (/)[1]");
  private static final Set<String> FIRST_TEXT =
      Vocabulary.words("text()[1] ./text()[1] (text())[1] (./text())[1] (/text())[1] /text()[1]");

  private final Grammar grammar;
  private final Tokens tokens;

  MethodGrammar(Grammar grammar, Tokens tokens) {
    this.grammar = grammar;
    this.tokens = tokens;
  }

  /** Whether a name before a parenthesis is a column and one of its XML methods. */
  static boolean isXmlMethod(Name name) {
    return name.parts().size() > 1
        && XML_METHODS.contains(name.last())
        && !name.qualifier().getLast().equalsIgnoreCase("dbo");
  }

  static String feature(String method) {
    return (XML_METHODS.contains(method) ? "the xml method " : "the method ") + method + "()";
  }

  /** Reads from the dot after a value. */
  Expression method(Expression receiver) {
    tokens.expect(".");
    Position position = tokens.position();
    String method = tokens.identifier();
    if (method.equals("value") && receiver instanceof Expression.Subquery xml && atTwoStrings()) {
      String path = tokens.peek(1).text().replace(" ", "");
      boolean first = FIRST_TEXT.contains(path) && hasNoElements(xml.query());
      if (isXml(xml.query()) && (first || WHOLE_TEXT.contains(path))) {
        TypeName type = type(tokens.peek(3));
        tokens.skipParentheses();
        return new Expression.XmlText(xml.query(), type, first, position);
      }
    }
    return call(receiver, method, position);
  }

  /** Reads from the parenthesis after a column and its method. */
  Expression method(Name name) {
    return call(column(name), name.last(), name.position());
  }

  static Expression column(Name method) {
    return new Expression.Reference(
        new Name(method.qualifier(), method.position()), method.position());
  }

  /** Reads the parenthesis after {@code nodes}, and the alias. */
  FromItem nodes(Expression receiver, Position position) {
    List<Expression> arguments = List.of(receiver, path());
    tokens.expect(")");
    return new FromItem.TableFunction(
        Name.of("xml nodes", position), arguments, List.of(), grammar.from().alias(), position);
  }

  private Expression path() {
    tokens.expect("(");
    if (!tokens.atString()) {
      throw tokens.unexpected("a path as a string");
    }
    return grammar.value();
  }

  private Expression call(Expression receiver, String method, Position position) {
    boolean typed =
        method.equals("value")
            && atTwoStrings()
            && !tokens.peek(3).text().toLowerCase(Locale.ROOT).contains("binary");
    if (typed || method.equals("exist") || method.equals("query")) {
      Expression call =
          Expression.Call.of(Name.of("xml " + method, position), List.of(receiver, path()));
      if (typed) {
        tokens.expect(",");
        call =
            new Expression.Cast(
                Expression.Cast.Kind.CAST, false, call, type(tokens.next()), null, position);
      }
      tokens.expect(")");
      return call;
    }
    tokens.skipParentheses();
    return receiver instanceof Expression.Unsupported
        ? receiver
        : new Expression.Unsupported(feature(method), position);
  }

  private boolean atTwoStrings() {
    return tokens.at("(")
        && tokens.isString(tokens.peek(1))
        && tokens.peek(2).is(",")
        && tokens.isString(tokens.peek(3))
        && tokens.peek(4).is(")");
  }

  private TypeName type(Token string) {
    Source text = tokens.excerpt(tokens.source().at(string.start() + 1), string.text());
    Grammar inner = grammar.over(text);
    TypeName type = inner.type();
    inner.finish();
    return type;
  }

  private static boolean isXml(Query query) {
    Query.Format format = query.format();
    return format != null
        && format.kind() == Query.Format.Kind.XML
        && Option.find(format.options(), "type").isPresent();
  }

  private static boolean hasNoElements(Query query) {
    Query.Format format = query.format();
    return format != null
        && "".equals(format.element())
        && Option.find(format.options(), "root").isEmpty()
        && query.body() instanceof QueryBody.Select select
        && select.items().stream().allMatch(MethodGrammar::isText);
  }

  private static boolean isText(SelectItem item) {
    return item instanceof SelectItem.Value value
        && (value.alias() == null
            ? !(value.expression() instanceof Expression.Reference)
            : Set.of("text()", "*", "data()").contains(value.alias()));
  }
}
