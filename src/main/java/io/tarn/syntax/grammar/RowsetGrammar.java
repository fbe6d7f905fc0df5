package io.tarn.syntax.grammar;

import io.tarn.ir.error.Position;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Trait;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.FromItem.DeclaredColumn;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.TypeName;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The sources of rows that are not tables or queries: functions, OPENROWSET, PIVOT and UNPIVOT. */
final class RowsetGrammar {
  private static final Set<String> UNSUPPORTED =
      Vocabulary.words(
          """
          openrowset openquery opendatasource openxml containstable freetexttable changetable predict
          semantickeyphrasetable semanticsimilaritytable semanticsimilaritydetailstable\
          """);

  private final Grammar grammar;
  private final Tokens tokens;

  RowsetGrammar(Grammar grammar, Tokens tokens) {
    this.grammar = grammar;
    this.tokens = tokens;
  }

  /** Reads a source that has a syntax of its own, if one comes next. */
  @Nullable FromItem keywordSource() {
    Position position = tokens.position();
    if (tokens.accept("openrowset", "(", "bulk")) {
      return files(position);
    } else if (tokens.at(Token.Kind.VARIABLE)) {
      Expression receiver = new Expression.Variable(grammar.variables().scalar(), position);
      tokens.expect(".");
      return method(receiver, tokens.identifier(), position);
    } else if (tokens.atAny(UNSUPPORTED) && tokens.peek(1).is("(")) {
      String word = tokens.next().upperCase();
      return unsupported(word.equals("OPENROWSET") ? "OPENROWSET on a provider" : word, position);
    }
    return null;
  }

  private FromItem method(Expression receiver, String method, Position position) {
    return method.equals("nodes")
        ? new MethodGrammar(grammar, tokens).nodes(receiver, position)
        : unsupported(MethodGrammar.feature(method), position);
  }

  private FromItem unsupported(String feature, Position position) {
    tokens.skipParentheses();
    if (tokens.at(".")) {
      tokens.name();
    }
    if (tokens.at("with", "(") && tokens.accept("with")) {
      tokens.skipParentheses();
    } else if (feature.equals("OPENXML") && tokens.accept("with")) {
      tokens.name();
    }
    grammar.from().alias();
    return new FromItem.Unsupported(feature, position);
  }

  private FromItem files(Position position) {
    if (!tokens.at("(") && !tokens.atString()) {
      throw tokens.unexpected("a path as a string; to compute one, use dynamic SQL");
    }
    List<String> paths =
        tokens.at("(") ? tokens.parenthesizedList(tokens::string) : List.of(tokens.string());
    List<Option> options = tokens.accept(",") ? tokens.list(grammar.options()::option) : List.of();
    tokens.expect(")");
    List<DeclaredColumn> columns = declaredColumns();
    FromItem.Alias alias = grammar.from().alias();
    return new FromItem.Rowset(
        paths, options, columns.isEmpty() ? declaredColumns() : columns, alias, position);
  }

  /** Reads a table function from the parenthesis after its name. */
  FromItem function(Name name) {
    if (MethodGrammar.isXmlMethod(name) && tokens.isString(tokens.peek(1))) {
      return method(MethodGrammar.column(name), name.last(), name.position());
    }
    List<Expression> arguments = tokens.arguments(grammar.calls()::argument);
    List<DeclaredColumn> columns =
        name.toString().equalsIgnoreCase("openjson") ? declaredColumns() : List.of();
    FromItem.Alias alias = grammar.from().alias();
    return new FromItem.TableFunction(name, arguments, columns, alias, name.position());
  }

  private List<DeclaredColumn> declaredColumns() {
    return tokens.at("with", "(") && tokens.accept("with")
        ? tokens.parenthesizedList(this::declaredColumn)
        : List.of();
  }

  private DeclaredColumn declaredColumn() {
    Position position = tokens.position();
    String name = tokens.identifier();
    TypeName type = grammar.type();
    String collation = tokens.accept("collate") ? tokens.identifier() : null;
    Integer ordinal = tokens.at(Token.Kind.INTEGER) ? Integer.valueOf(tokens.integer()) : null;
    String path = tokens.atString() ? tokens.string() : null;
    boolean asJson = tokens.accept("as", "json");
    return new DeclaredColumn(name, type, collation, ordinal, path, asJson, position);
  }

  /** Reads PIVOT or UNPIVOT. */
  FromItem pivot(FromItem input) {
    Position position = tokens.position();
    if (!tokens.has(Trait.TRANSACT_CLAUSES)) {
      return unsupported(tokens.next().upperCase() + " outside T-SQL", position);
    } else if (tokens.accept("pivot", "(")) {
      Expression.Call aggregate = grammar.calls().functionCall(tokens.name());
      tokens.expect("for");
      Name column = tokens.name();
      List<FromItem.Pivot.Heading> headings =
          pivotList(() -> new FromItem.Pivot.Heading(List.of(), tokens.identifier()));
      return new FromItem.Pivot(
          input,
          List.of(new FromItem.Pivot.Measure(aggregate, null)),
          List.of(column),
          headings,
          requiredAlias(),
          position);
    }
    tokens.expect("unpivot", "(");
    String valueColumn = tokens.identifier();
    tokens.expect("for");
    String nameColumn = tokens.identifier();
    List<FromItem.Unpivot.Group> groups =
        pivotList(() -> new FromItem.Unpivot.Group(List.of(tokens.name()), List.of()));
    return new FromItem.Unpivot(
        input, List.of(valueColumn), List.of(nameColumn), groups, false, requiredAlias(), position);
  }

  private <T> List<T> pivotList(Supplier<T> element) {
    tokens.expect("in");
    List<T> elements = tokens.parenthesizedList(element);
    tokens.expect(")");
    return elements;
  }

  private FromItem.Alias requiredAlias() {
    FromItem.Alias alias = grammar.from().alias();
    if (alias == null) {
      throw tokens.unexpected("an alias");
    }
    return alias;
  }
}
