package io.tarn.syntax.postgres;

import io.tarn.ir.error.Position;
import io.tarn.ir.schema.Trigger;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.GrantGrammar;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Alteration;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.PostgresDdl;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TableElement;
import io.tarn.syntax.tree.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The actions of ALTER TABLE, which ALTER of the other kinds of object shares. */
final class Alterations {
  private final Grammar grammar;
  private final Tokens tokens;
  private final TableElements elements;
  private final StorageClauses storage;

  Alterations(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.elements = new TableElements(grammar);
    this.storage = new StorageClauses(grammar);
  }

  /** Reads from after the kind of object. */
  Statement alter(PostgresDdl.Kind kind, Position position) {
    boolean ifExists = tokens.accept("if", "exists");
    boolean only = tokens.accept("only");
    Name name = tokens.name();
    tokens.accept("*");
    if (kind == PostgresDdl.Kind.EXTENSION
        || (kind == PostgresDdl.Kind.DATABASE && !tokens.at("rename") && !tokens.at("owner"))) {
      return grammar.unsupported(
          "ALTER " + kind.words() + " … " + tokens.peek().upperCase(), position);
    }
    List<Option> options =
        kind == PostgresDdl.Kind.SEQUENCE ? new SequenceOptions(grammar).all() : List.of();
    List<Alteration> actions;
    if (!options.isEmpty()) {
      actions = List.of(new Alteration.SetOptions(options, false));
    } else if (kind == PostgresDdl.Kind.INDEX && tokens.accept("attach", "partition")) {
      tokens.name();
      actions = List.of(new Alteration.Tune(null));
    } else {
      actions = tokens.list(this::action);
    }
    return new PostgresDdl.Alter(kind, name, ifExists, only, actions, position);
  }

  private Alteration action() {
    if (new PartitionClauses(grammar).alteration(this::action) instanceof Alteration onPartitions) {
      return onPartitions;
    }
    if (tokens.accept("owner", "to")) {
      return new Alteration.SetOwner(GrantGrammar.principal(tokens));
    } else if (tokens.accept("validate", "constraint")) {
      return new Alteration.Validate(tokens.identifier());
    } else if (tokens.accept("reset")) {
      return new Alteration.SetOptions(storage.parameters(), true);
    } else if (tokens.at("enable") || tokens.at("disable")) {
      return enabling();
    } else if (tokens.accept("cluster", "on")
        || tokens.accept("replica", "identity", "using", "index")) {
      tokens.identifier();
      return new Alteration.Tune(null);
    } else if (tokens.accept("replica", "identity") || tokens.accept("expand")) {
      tokens.word();
      return new Alteration.Tune(null);
    } else if (tokens.accept("inherit")) {
      return new Alteration.Inherit(tokens.name(), true);
    } else if (tokens.accept("no", "inherit")) {
      return new Alteration.Inherit(tokens.name(), false);
    } else if (tokens.acceptAny("no", "force", "of", "not")) {
      return refused(tokens.previous().upperCase());
    }
    return switch (tokens.expectAny("add", "drop", "alter", "rename", "set")) {
      case "add" -> add();
      case "drop" -> drop();
      case "alter" ->
          tokens.accept("constraint")
              ? new Alteration.SetTiming(tokens.identifier(), elements.newTiming())
              : alterColumn();
      case "rename" -> rename();
      default -> set();
    };
  }

  private Alteration refused(String words) {
    Position position = tokens.position();
    while (tokens.at(Token.Kind.WORD) && !tokens.peek(1).is(".") && words.length() < 24) {
      words += " " + tokens.next().upperCase();
    }
    grammar.refuse("ALTER TABLE … " + words, position);
    grammar.unsupported(words, position);
    return new Alteration.Tune(null);
  }

  private Alteration enabling() {
    String verb = tokens.word();
    if (verb.equals("disable") && tokens.accept("row", "level", "security")) {
      return new Alteration.Tune(null);
    }
    Trigger.Sessions sessions =
        tokens.accept("always", "trigger")
            ? Trigger.Sessions.ALWAYS
            : tokens.accept("replica", "trigger")
                ? Trigger.Sessions.REPLICA
                : tokens.accept("trigger") ? Trigger.Sessions.ORIGIN : null;
    if (sessions == null) {
      return refused(verb.toUpperCase(Locale.ROOT));
    }
    boolean all = tokens.accept("all");
    return new Alteration.EnableTrigger(
        all || tokens.accept("user") ? null : tokens.identifier(),
        all,
        verb.equals("enable"),
        sessions);
  }

  private Alteration add() {
    if (elements.atConstraint()) {
      return new Alteration.Add(List.of(elements.constraint()), false);
    }
    tokens.accept("column");
    boolean ifNotExists = tokens.accept("if", "not", "exists");
    return new Alteration.Add(elements.column(), ifNotExists);
  }

  private Alteration drop() {
    boolean constraint = !tokens.accept("column") && tokens.accept("constraint");
    boolean ifExists = tokens.accept("if", "exists");
    String name = tokens.identifier();
    boolean cascade = tokens.cascade();
    return constraint
        ? new Alteration.DropConstraint(name, ifExists, cascade)
        : new Alteration.DropColumn(name, ifExists, cascade);
  }

  private Alteration rename() {
    if (tokens.accept("to")) {
      return new Alteration.Rename(tokens.identifier());
    }
    boolean constraint = !tokens.accept("column") && tokens.accept("constraint");
    String name = tokens.identifier();
    tokens.expect("to");
    return constraint
        ? new Alteration.RenameConstraint(name, tokens.identifier())
        : new Alteration.RenameColumn(name, tokens.identifier());
  }

  private Alteration set() {
    if (tokens.accept("schema")) {
      return new Alteration.SetSchema(tokens.identifier());
    } else if (tokens.at("(")) {
      return new Alteration.SetOptions(storage.parameters(), false);
    } else if (tokens.at("with", "(") || tokens.at("distributed")) {
      storage.with();
      return tokens.at("distributed")
          ? new Alteration.SetDistribution(storage.distribution())
          : new Alteration.Tune(null);
    } else if (tokens.accept("without")) {
      tokens.expectAny("cluster", "oids");
    } else if (tokens.accept("access", "method")) {
      tokens.identifier();
      storage.with();
    } else if (!storage.tablespace()) {
      tokens.expectAny("logged", "unlogged");
    }
    return new Alteration.Tune(null);
  }

  private Alteration alterColumn() {
    tokens.accept("column");
    Position position = tokens.position();
    String column = tokens.identifier();
    if (tokens.accept("type") || tokens.accept("set", "data", "type")) {
      TypeName type = grammar.type();
      String collation = tokens.accept("collate") ? tokens.name().last() : null;
      return new Alteration.SetType(
          new TableElement.Column(column, type, collation, position),
          tokens.accept("using") ? grammar.value() : null);
    } else if (tokens.accept("set", "default")) {
      return adding(new TableElement.Default(column, grammar.stored(grammar::value), position));
    } else if (tokens.accept("set", "expression", "as")) {
      grammar.refuse("ALTER COLUMN … SET EXPRESSION", position);
      tokens.skipParentheses();
      return new Alteration.Tune(column);
    } else if (tokens.accept("set", "not", "null")) {
      return adding(new TableElement.Nullability(column, false, position));
    } else if (tokens.accept("drop", "not", "null")) {
      return adding(new TableElement.Nullability(column, true, position));
    } else if (tokens.accept("drop")) {
      return new Alteration.DropProperty(
          column,
          tokens.expectAny("default", "identity", "expression"),
          tokens.accept("if", "exists"));
    } else if (tokens.accept("add")) {
      return adding(elements.generated(column));
    }
    return columnTuning() ? new Alteration.Tune(column) : setIdentity(column);
  }

  private static Alteration adding(TableElement element) {
    return new Alteration.Add(List.of(element), false);
  }

  private boolean columnTuning() {
    if (tokens.accept("set", "statistics")
        || tokens.accept("set", "storage")
        || tokens.accept("set", "compression")) {
      storage.value();
      return true;
    }
    boolean listed =
        tokens.accept("set", "encoding")
            || (tokens.peek(1).is("(") && tokens.acceptAny("set", "reset"));
    if (listed) {
      storage.parameters();
    }
    return listed;
  }

  private Alteration setIdentity(String column) {
    Boolean always = null;
    List<Option> options = new ArrayList<>();
    do {
      if (!tokens.at("restart")) {
        tokens.expect("set");
      }
      if (tokens.accept("generated", "always") || tokens.accept("generated", "by", "default")) {
        always = tokens.previous().is("always");
      } else if (new SequenceOptions(grammar).next() instanceof Option option) {
        options.add(option);
      } else {
        throw tokens.unexpected("DEFAULT, NOT NULL, DATA TYPE or an option of an identity");
      }
    } while (tokens.at("set") || tokens.at("restart"));
    return new Alteration.SetIdentity(column, always, List.copyOf(options));
  }
}
