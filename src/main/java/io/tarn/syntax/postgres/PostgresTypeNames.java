package io.tarn.syntax.postgres;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.SyntaxError;
import io.tarn.syntax.grammar.DocumentGrammar;
import io.tarn.syntax.grammar.OperandGrammar;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.TypeName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's names of types. {@link TypeName} says what its keywords become. */
final class PostgresTypeNames {
  private static final int BITS_OF_REAL = 24;
  private static final int BITS_OF_DOUBLE = 53;

  private static final Set<String> KEYWORDS =
      Vocabulary.words(
          "int integer smallint bigint real boolean float double decimal dec numeric bit character char nchar national varchar timestamp time interval");

  /** The fields of an interval, with those that may follow each after TO. */
  private static final Map<String, List<String>> FIELDS =
      Map.of(
          "year", List.of("month"),
          "month", List.of(),
          "day", List.of("hour", "minute", "second"),
          "hour", List.of("minute", "second"),
          "minute", List.of("second"),
          "second", List.of());

  private final Tokens tokens;

  PostgresTypeNames(Tokens tokens) {
    this.tokens = tokens;
  }

  TypeName type() {
    TypeName element =
        DocumentGrammar.type(tokens, this::type) instanceof TypeName document
            ? document
            : atKeyword() ? keywordType(true) : named();
    boolean array = tokens.accept("array") || tokens.at("[");
    while (tokens.accept("[")) {
      if (tokens.at(Token.Kind.INTEGER)) {
        tokens.next();
      }
      tokens.expect("]");
    }
    return array
        ? new TypeName(
            List.of(),
            "array",
            List.of(),
            List.of(new TypeName.Member(null, element)),
            element.position())
        : element;
  }

  /** Reads a type's keywords and the string that they introduce, if both come next. */
  @Nullable Expression literal() {
    if (!atKeyword()) {
      return null;
    }
    Tokens.Mark mark = tokens.mark();
    TypeName type = keywordType(false);
    if (!tokens.at(Token.Kind.STRING)) {
      tokens.reset(mark);
      return null;
    }
    Position position = tokens.position();
    Expression text = OperandGrammar.string(tokens.string(), position);
    boolean takesFields = type.name().equals("interval") && type.arguments().isEmpty();
    return PostgresOperands.cast(
        text, takesFields ? fields(type.position()) : type, type.position());
  }

  private boolean atKeyword() {
    return tokens.atAny(KEYWORDS)
        && !tokens.peek(1).is(".")
        && !atAttribute(1)
        && (!tokens.at("double") || tokens.peek(1).is("precision"))
        && (!tokens.at("national") || tokens.peek(1).key().startsWith("char"));
  }

  private boolean atAttribute(int ahead) {
    return tokens.peek(ahead).is("%")
        && (tokens.peek(ahead + 1).is("type") || tokens.peek(ahead + 1).is("rowtype"));
  }

  private TypeName named() {
    Position position = tokens.position();
    if (!tokens.atName()) {
      throw tokens.unexpected("a data type");
    }
    Name name = tokens.name();
    if (atAttribute(0)) {
      tokens.next();
      return new TypeName(name.parts(), "%" + tokens.word(), List.of(), List.of(), position);
    }
    return new TypeName(name.qualifier(), name.last(), arguments(), List.of(), position);
  }

  /** CHAR and BIT with no length hold one unit, except in a literal. */
  private TypeName keywordType(boolean lengthOfOne) {
    Position position = tokens.position();
    tokens.accept("national");
    String word = tokens.word();
    return switch (word) {
      case "int", "integer" -> TypeName.of("int4", position);
      case "smallint" -> TypeName.of("int2", position);
      case "bigint" -> TypeName.of("int8", position);
      case "real" -> TypeName.of("float4", position);
      case "boolean" -> TypeName.of("bool", position);
      case "float" -> floating(position);
      case "double" -> {
        tokens.expect("precision");
        yield TypeName.of("float8", position);
      }
      case "decimal", "dec", "numeric" -> of("numeric", arguments(), position);
      case "varchar" -> of(word, arguments(), position);
      case "timestamp", "time" -> temporal(word, position);
      case "interval" -> tokens.at("(") ? of(word, arguments(), position) : fields(position);
      case "bit" -> string("bit", "varbit", lengthOfOne, position);
      default -> string("bpchar", "varchar", lengthOfOne, position);
    };
  }

  private TypeName string(String fixed, String varying, boolean lengthOfOne, Position position) {
    return tokens.accept("varying")
        ? of(varying, arguments(), position)
        : of(fixed, lengthOfOne && !tokens.at("(") ? List.of("1") : arguments(), position);
  }

  private TypeName floating(Position position) {
    int bits = tokens.at("(") ? tokens.parenthesized(tokens::integer) : BITS_OF_DOUBLE;
    if (bits < 1 || bits > BITS_OF_DOUBLE) {
      throw SyntaxError.FLOAT_PRECISION
          .error(bits < 1 ? "at least 1 bit" : "less than 54 bits")
          .at(position);
    }
    return TypeName.of(bits <= BITS_OF_REAL ? "float4" : "float8", position);
  }

  private TypeName temporal(String word, Position position) {
    List<String> precision = arguments();
    boolean zoned =
        !tokens.accept("without", "time", "zone") && tokens.accept("with", "time", "zone");
    return of(zoned ? word + "tz" : word, precision, position);
  }

  private TypeName fields(Position position) {
    if (!tokens.atAny(FIELDS.keySet())) {
      return TypeName.of("interval", position);
    }
    String name = tokens.word();
    List<String> ends = FIELDS.getOrDefault(name, List.of());
    if (!ends.isEmpty() && tokens.accept("to")) {
      name += " to " + tokens.expectAny(ends.toArray(String[]::new));
    }
    return of("interval " + name, name.endsWith("second") ? arguments() : List.of(), position);
  }

  private List<String> arguments() {
    return tokens.at("(") ? tokens.parenthesizedList(this::argument) : List.of();
  }

  private String argument() {
    return tokens.atName()
        ? tokens.identifier()
        : (tokens.accept("-") ? "-" : "") + tokens.integer();
  }

  private static TypeName of(String name, List<String> arguments, Position position) {
    return new TypeName(List.of(), name, arguments, List.of(), position);
  }
}
