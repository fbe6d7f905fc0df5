package io.tarn.syntax.plsql;

import io.tarn.ir.error.Position;
import io.tarn.ir.schema.Trigger;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.grammar.OptionGrammar;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Alteration;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.PostgresDdl;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TableElement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The actions of ALTER TABLE, which ALTER of the other kinds of object shares. */
final class OracleAlterations {
  private static final Set<String> PARTITION_WORDS =
      Set.of("partition", "partitions", "subpartition");

  private final Grammar grammar;
  private final Tokens tokens;
  private final OracleElements elements;
  private final List<Alteration> actions = new ArrayList<>();

  OracleAlterations(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.elements = new OracleElements(grammar);
  }

  /** Reads from after the kind of object. */
  Statement alter(PostgresDdl.Kind kind, Position position) {
    boolean ifExists = tokens.accept("if", "exists");
    Name name = tokens.name();
    if (kind == PostgresDdl.Kind.TABLE
        && new LoaderGrammar(tokens).alter(name, position) instanceof Statement change) {
      return change;
    } else if (kind == PostgresDdl.Kind.SEQUENCE) {
      actions.add(new Alteration.SetOptions(OracleElements.sequenceOptions(grammar), false));
    }
    while (actions.isEmpty() || !OracleStatements.atEnd(tokens)) {
      if (kind == PostgresDdl.Kind.INDEX
          && (tokens.accept("rebuild")
              || (tokens.peek(1).key().endsWith("partition") && tokens.accept("modify")))) {
        if (tokens.acceptAny("partition", "subpartition")) {
          tokens.identifier();
        }
        new OracleStorage(tokens).skip();
        actions.add(new Alteration.Tune(null));
      } else if (kind == PostgresDdl.Kind.TABLE
          && new OraclePartitions(grammar).alteration() instanceof Alteration change) {
        actions.add(change);
      } else if (PARTITION_WORDS.contains(tokens.peek(1).key()) || !action()) {
        if (!tokens.at(Token.Kind.WORD)) {
          throw tokens.unexpected("ADD, MODIFY, DROP or another change");
        }
        String words = tokens.next().text() + " " + tokens.peek().upperCase();
        return grammar.unsupported("ALTER " + kind.words() + " … " + words.strip(), position);
      }
    }
    return new PostgresDdl.Alter(kind, name, ifExists, false, List.copyOf(actions), position);
  }

  /** Returns false if what comes next is no change that Tarn makes. */
  private boolean action() {
    if (new OracleStorage(tokens).skip()
        || tokens.acceptAny("move", "compile", "coalesce")
        || tokens.accept("shrink", "space")
        || tokens.accept("modify", "default", "attributes")
        || tokens.accept("drop", "unused", "columns")
        || tokens.accept("update", "indexes")
        || tokens.accept("update", "global", "indexes")) {
      tokens.acceptAny("cascade", "compact", "usage");
      actions.add(new Alteration.Tune(null));
    } else if (tokens.accept("add")) {
      add();
    } else if (tokens.accept("modify")) {
      modify();
    } else if (tokens.accept("drop") || tokens.accept("set", "unused")) {
      drop();
    } else if (tokens.accept("rename")) {
      actions.add(rename());
    } else if (tokens.at("enable") || tokens.at("disable")) {
      enable();
    } else {
      return false;
    }
    return true;
  }

  /** The columns come first, since a constraint may name one that is added after it. */
  private void add() {
    Supplier<List<TableElement>> element =
        () -> elements.atConstraint() ? List.of(elements.constraint(null)) : typedColumn();
    List<List<TableElement>> added =
        new ArrayList<>(
            tokens.at("(") ? tokens.parenthesizedList(element) : List.of(element.get()));
    while (elements.atConstraint()) {
      added.add(element.get());
    }
    added.sort(Comparator.comparing(each -> !(each.getFirst() instanceof TableElement.Column)));
    added.forEach(each -> actions.add(new Alteration.Add(each, false)));
  }

  private List<TableElement> typedColumn() {
    List<TableElement> column = elements.column();
    if (column.isEmpty() || !(column.getFirst() instanceof TableElement.Column)) {
      throw tokens.unexpected("a column with a type");
    }
    return column;
  }

  private void modify() {
    if (tokens.peek(1).is("drop") && tokens.peek(2).is("identity")) {
      actions.add(new Alteration.DropProperty(tokens.identifier(), "identity", false));
      tokens.expect("drop", "identity");
      return;
    } else if (elements.atConstraint()) {
      String name = constraintName();
      Position state = tokens.position();
      if (tokens.acceptAny("rely", "norely") && OracleStatements.atEnd(tokens)) {
        actions.add(new Alteration.Tune(null));
      } else if (tokens.at("enable") || tokens.at("disable") || tokens.at("validate")) {
        actions.add(switched(name, elements.state()));
      } else if (tokens.at("initially")) {
        actions.add(new Alteration.SetTiming(name, elements.state()));
      } else {
        throw tokens.unexpected(state, "ENABLE or DISABLE");
      }
      return;
    }
    List<List<TableElement>> columns =
        tokens.at("(") ? tokens.parenthesizedList(elements::column) : List.of(elements.column());
    actions.add(new Alteration.Tune(null));
    for (TableElement element : columns.stream().flatMap(List::stream).toList()) {
      actions.add(
          switch (element) {
            case TableElement.Column column -> new Alteration.SetType(column, null);
            case TableElement.Identity identity ->
                new Alteration.SetIdentity(
                    identity.column(), identity.always(), restarting(identity.options()));
            default -> new Alteration.Add(List.of(element), false);
          });
    }
  }

  /** An identity's START WITH takes effect at once. */
  private List<Option> restarting(List<Option> options) {
    return Option.find(options, "start").isEmpty()
        ? options
        : Stream.concat(
                options.stream(), Stream.of(OptionGrammar.flag("restart", tokens.position())))
            .toList();
  }

  private String constraintName() {
    if (tokens.accept("primary", "key")) {
      return Alteration.PRIMARY_KEY;
    } else if (tokens.accept("unique")) {
      grammar.refuse("naming a unique key by its columns", tokens.position());
      tokens.skipParentheses();
      return "";
    }
    tokens.expect("constraint");
    return tokens.identifier();
  }

  private static Alteration switched(String constraint, TableElement.Timing state) {
    return new Alteration.EnableConstraint(constraint, state.enabled(), state.valid());
  }

  private void enable() {
    boolean enable = tokens.at("enable");
    if (tokens.peek(1).is("all")) {
      tokens.next();
      tokens.expect("all", "triggers");
      actions.add(new Alteration.EnableTrigger(null, false, enable, Trigger.Sessions.ORIGIN));
      return;
    }
    TableElement.Timing state = elements.state();
    actions.add(switched(constraintName(), state));
    elements.usedIndex();
    if (tokens.accept("cascade")) {
      grammar.refuse("DISABLE … CASCADE", tokens.position());
    }
    indexFate();
  }

  private void indexFate() {
    if (tokens.peek(1).is("index") && tokens.acceptAny("keep", "drop")) {
      tokens.next();
    }
  }

  private void drop() {
    if (elements.atConstraint()) {
      actions.add(new Alteration.DropConstraint(constraintName(), false, tokens.accept("cascade")));
      indexFate();
      return;
    }
    List<String> columns =
        tokens.accept("column")
            ? List.of(tokens.identifier())
            : tokens.parenthesizedList(tokens::identifier);
    boolean cascade = tokens.accept("cascade", "constraints");
    columns.forEach(column -> actions.add(new Alteration.DropColumn(column, false, cascade)));
  }

  private Alteration rename() {
    if (tokens.accept("to")) {
      return new Alteration.Rename(tokens.identifier());
    }
    boolean constraint = tokens.expectAny("column", "constraint").equals("constraint");
    String name = tokens.identifier();
    tokens.expect("to");
    return constraint
        ? new Alteration.RenameConstraint(name, tokens.identifier())
        : new Alteration.RenameColumn(name, tokens.identifier());
  }
}
