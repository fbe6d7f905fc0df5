package io.tarn.syntax.grammar;

import io.tarn.ir.error.Position;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Trait;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.TypeName;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The names of types. */
final class TypeGrammar {
  private static final Set<String> RESERVED_TYPES = Set.of("double", "national", "cursor");
  private static final Set<String> VARYING = Vocabulary.words("char character nchar binary");
  private static final Set<String> CONTAINERS = Set.of("array", "map", "struct");

  private final Tokens tokens;

  TypeGrammar(Tokens tokens) {
    this.tokens = tokens;
  }

  TypeName type() {
    Position position = tokens.position();
    if (DocumentGrammar.type(tokens, this::type) instanceof TypeName document) {
      return document;
    }
    if (tokens.has(Trait.ANGLE_TYPES) && tokens.atAny(CONTAINERS) && tokens.peek(1).is("<")) {
      return container(position);
    }
    if (!tokens.atName() && !tokens.atAny(RESERVED_TYPES)) {
      throw tokens.unexpected("a data type");
    }
    Name name = tokens.atName() ? tokens.name() : Name.of(tokens.word(), position);
    if (tokens.has(Trait.PERCENT_ATTRIBUTES) && tokens.accept("%")) {
      String attribute = "%" + tokens.expectAny("type", "rowtype");
      return new TypeName(name.parts(), attribute, List.of(), List.of(), position);
    }
    String words = words(name.last().toLowerCase(Locale.ROOT));
    List<String> arguments =
        atArguments(words) ? tokens.parenthesizedList(this::argument) : List.of();
    return new TypeName(name.qualifier(), words, arguments, List.of(), position);
  }

  private String words(String first) {
    if (first.equals("national")) {
      return "national " + words(tokens.expectAny("char", "character", "text"));
    } else if (first.equals("double") && tokens.accept("precision")) {
      return "double precision";
    }
    return VARYING.contains(first) && tokens.accept("varying") ? first + " varying" : first;
  }

  /** A parenthesis after a type may also open the next statement. */
  private boolean atArguments(String type) {
    Token first = tokens.peek(1);
    return tokens.at("(") && (first.isNumber() || first.is("max") || type.equals("xml"));
  }

  private String argument() {
    if (tokens.at(Token.Kind.INTEGER)) {
      String length = Integer.toString(tokens.integer());
      tokens.acceptAny("char", "byte");
      return length;
    }
    tokens.acceptAny("content", "document");
    return tokens.name().toString().toLowerCase(Locale.ROOT);
  }

  private TypeName container(Position position) {
    String name = tokens.word();
    tokens.expect("<");
    List<TypeName.Member> members =
        tokens.nested(() -> tokens.list(() -> member(name.equals("struct"))));
    tokens.expect(">");
    return new TypeName(List.of(), name, List.of(), members, position);
  }

  private TypeName.Member member(boolean named) {
    String name = named ? tokens.identifier() : null;
    if (named) {
      tokens.expect(":");
    }
    return new TypeName.Member(name, type());
  }
}
