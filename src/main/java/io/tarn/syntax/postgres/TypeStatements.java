package io.tarn.syntax.postgres;

import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Alteration;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.PostgresDdl;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.StoredExpression;
import io.tarn.syntax.tree.TableElement;
import io.tarn.syntax.tree.TypeCommand;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** CREATE, ALTER, DROP and COMMENT ON of types and domains. */
final class TypeStatements {
  private final Grammar grammar;
  private final Tokens tokens;
  private final Position position;

  TypeStatements(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.position = tokens.position();
  }

  /** Reads one of these statements, or else nothing. */
  @Nullable Statement statement() {
    int at = tokens.at("comment", "on") ? 2 : 1;
    boolean domain = tokens.peek(at).is("domain");
    if (!(domain || tokens.peek(at).is("type"))
        || !(at == 2 || tokens.atAny(Set.of("create", "alter", "drop")))) {
      return null;
    }
    String verb = tokens.word();
    tokens.accept("on");
    tokens.next();
    if (verb.equals("drop")) {
      boolean ifExists = tokens.accept("if", "exists");
      return new PostgresDdl.DropTypes(
          tokens.list(tokens::name), domain, ifExists, tokens.cascade(), position);
    }
    Name name = tokens.name();
    if (verb.equals("create") && !domain && !tokens.at("as", "enum") && !tokens.at("as", "(")) {
      return grammar.unsupported(tokens.at("as", "range") ? "range types" : "base types", position);
    }
    List<TypeCommand> commands =
        switch (verb) {
          case "create" -> List.of(domain ? domain() : type());
          case "alter" ->
              tokens.list(() ->
                  move() instanceof Alteration move
                      ? new TypeCommand.Move(move)
                      : domain ? domainChange() : typeChange());
          default -> List.of(new TypeCommand.Comment(RoutineGrammar.commentText(tokens)));
        };
    return new PostgresDdl.OnType(name, domain, commands, tokens.textFrom(position), position);
  }

  private TypeCommand type() {
    tokens.expect("as");
    return tokens.accept("enum")
        ? new TypeCommand.CreateEnum(tokens.arguments(tokens::string))
        : new TypeCommand.CreateComposite(tokens.arguments(() -> attribute(tokens.identifier())));
  }

  private TypeCommand domain() {
    tokens.accept("as");
    return new TypeCommand.CreateDomain(new TableElements(grammar).domain(position));
  }

  private TableElement.Column attribute(String name) {
    Position start = tokens.position();
    return new TableElement.Column(
        name, grammar.type(), tokens.accept("collate") ? tokens.name().last() : null, start);
  }

  private @Nullable Alteration move() {
    if (tokens.accept("rename", "to")) {
      return new Alteration.Rename(tokens.identifier());
    } else if (tokens.accept("set", "schema")) {
      return new Alteration.SetSchema(tokens.identifier());
    }
    return tokens.accept("owner", "to")
        ? new Alteration.SetOwner(tokens.atName() ? tokens.identifier() : tokens.word())
        : null;
  }

  private TypeCommand typeChange() {
    if (tokens.accept("add", "value")) {
      boolean ifNotExists = tokens.accept("if", "not", "exists");
      String label = tokens.string();
      boolean before = tokens.at("before");
      return new TypeCommand.AddLabel(
          label, ifNotExists, tokens.acceptAny("before", "after") ? tokens.string() : null, before);
    }
    if (tokens.accept("rename", "value")) {
      String label = tokens.string();
      tokens.expect("to");
      return new TypeCommand.RenameLabel(label, tokens.string());
    }
    TypeCommand change = attributeChange(tokens.expectAny("add", "drop", "alter", "rename"));
    tokens.cascade();
    return change;
  }

  private TypeCommand attributeChange(String verb) {
    tokens.expect("attribute");
    boolean ifExists = verb.equals("drop") && tokens.accept("if", "exists");
    String name = tokens.identifier();
    return switch (verb) {
      case "add" -> new TypeCommand.AddAttribute(attribute(name));
      case "alter" -> {
        tokens.accept("set", "data");
        tokens.expect("type");
        yield new TypeCommand.RetypeAttribute(attribute(name));
      }
      default ->
          new TypeCommand.RenameAttribute(name, verb.equals("drop") ? null : newName(), ifExists);
    };
  }

  private String newName() {
    tokens.expect("to");
    return tokens.identifier();
  }

  private TypeCommand domainChange() {
    String verb = tokens.expectAny("set", "drop", "add", "rename", "validate");
    boolean drops = verb.equals("drop");
    if (verb.equals("add")) {
      String name = tokens.accept("constraint") ? tokens.identifier() : null;
      if (tokens.accept("not", "null")) {
        if (name != null) {
          grammar.refuse("ALTER DOMAIN … ADD of a named NOT NULL constraint", position);
        }
        return new TypeCommand.SetNullable(false);
      }
      tokens.expect("check");
      StoredExpression test = tokens.parenthesized(() -> grammar.stored(grammar::condition));
      return new TypeCommand.AddCheck(name, test, !tokens.accept("not", "valid"));
    }
    if (verb.equals("set") || (drops && !tokens.at("constraint"))) {
      if (tokens.accept("not", "null")) {
        return new TypeCommand.SetNullable(drops);
      }
      tokens.expect("default");
      return new TypeCommand.SetDefault(drops ? null : grammar.stored(grammar::value));
    }
    tokens.expect("constraint");
    boolean ifExists = drops && tokens.accept("if", "exists");
    String check = tokens.identifier();
    if (drops) {
      tokens.cascade();
    }
    return verb.equals("validate")
        ? new TypeCommand.Validate(check)
        : new TypeCommand.RenameCheck(check, drops ? null : newName(), ifExists);
  }
}
