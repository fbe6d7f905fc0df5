package io.tarn.syntax.postgres;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.SignatureError;
import io.tarn.ir.schema.Trigger;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.RoutineStatement;
import io.tarn.syntax.tree.Statement;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** CREATE, ALTER and DROP TRIGGER. */
final class TriggerGrammar {
  private final Grammar grammar;
  private final Tokens tokens;
  private final Position position;
  private final Set<Trigger.Event> events = EnumSet.noneOf(Trigger.Event.class);
  private List<String> columns = List.of();
  private final Map<String, String> tables = new HashMap<>();

  TriggerGrammar(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.position = tokens.position();
  }

  /** Null, having read nothing, if the next statement is of another subject. */
  @Nullable Statement statement() {
    if (tokens.accept("create", "trigger")) {
      return create(false, false);
    } else if (tokens.accept("create", "constraint", "trigger")) {
      return create(false, true);
    } else if (tokens.accept("create", "or", "replace", "trigger")) {
      return create(true, false);
    } else if (tokens.accept("alter", "trigger")) {
      String name = tokens.identifier();
      Name table = table();
      tokens.expect("rename", "to");
      return new RoutineStatement.AlterTrigger(name, table, tokens.identifier(), position);
    } else if (tokens.accept("comment", "on", "trigger")) {
      return new RoutineStatement.TriggerComment(
          tokens.identifier(), table(), RoutineGrammar.commentText(tokens), position);
    } else if (!tokens.accept("drop", "trigger")) {
      return null;
    }
    boolean ifExists = tokens.accept("if", "exists");
    Statement drop =
        new RoutineStatement.DropTrigger(tokens.identifier(), table(), ifExists, position);
    tokens.acceptAny("cascade", "restrict");
    return drop;
  }

  private Name table() {
    tokens.expect("on");
    return tokens.name();
  }

  private Statement create(boolean replaces, boolean isConstraint) {
    String name = tokens.identifier();
    RoutineStatement.Timing timing =
        tokens.accept("instead", "of")
            ? RoutineStatement.Timing.INSTEAD_OF
            : RoutineStatement.Timing.valueOf(
                tokens.expectAny("before", "after").toUpperCase(Locale.ROOT));
    do {
      event();
    } while (tokens.accept("or"));
    Name table = table();
    Trigger.Standing standing = isConstraint ? constraintClauses() : Trigger.Standing.ORDINARY;
    transitionTables();
    boolean forEachRow = false;
    if (tokens.accept("for")) {
      tokens.accept("each");
      forEachRow = tokens.expectAny("row", "statement").equals("row");
    }
    if (isConstraint
        && (timing != RoutineStatement.Timing.AFTER || !forEachRow || !tables.isEmpty())) {
      throw tokens.unexpected(
          position,
          "a constraint trigger that is AFTER and FOR EACH ROW, with no transition tables");
    }
    Expression when = tokens.accept("when") ? tokens.parenthesized(grammar::condition) : null;
    tokens.expect("execute");
    tokens.expectAny("function", "procedure");
    Name function = tokens.name();
    List<String> arguments = tokens.arguments(this::argument);
    return new RoutineStatement.CreateTrigger(
        name,
        replaces,
        standing,
        timing,
        Set.copyOf(events),
        columns,
        table,
        tables.get("old"),
        tables.get("new"),
        forEachRow,
        when,
        function,
        arguments,
        tokens.excerpt(position, tokens.textFrom(position)),
        position);
  }

  private void event() {
    Position start = tokens.position();
    String word = tokens.expectAny("insert", "update", "delete", "truncate");
    if (!events.add(Trigger.Event.valueOf(word.toUpperCase(Locale.ROOT)))) {
      throw tokens.unexpected(start, "an event that is not named already");
    }
    if (word.equals("update") && tokens.accept("of")) {
      columns = tokens.list(tokens::identifier);
    }
  }

  private Trigger.Standing constraintClauses() {
    if (tokens.accept("from")) {
      tokens.name();
    }
    boolean fixed = tokens.accept("not", "deferrable");
    boolean deferrable = !fixed && tokens.accept("deferrable");
    if (!fixed && tokens.accept("initially", "deferred")) {
      return Trigger.Standing.INITIALLY_DEFERRED;
    }
    tokens.accept("initially", "immediate");
    return deferrable ? Trigger.Standing.INITIALLY_IMMEDIATE : Trigger.Standing.NOT_DEFERRABLE;
  }

  private void transitionTables() {
    if (tokens.accept("referencing")) {
      do {
        Position start = tokens.position();
        String which = tokens.expectAny("old", "new");
        tokens.expect("table");
        tokens.accept("as");
        if (tables.put(which, tokens.identifier()) != null) {
          throw SignatureError.BAD_TRIGGER
              .error(which.toUpperCase(Locale.ROOT) + " TABLE cannot be specified multiple times")
              .at(start);
        }
      } while (tokens.at("old") || tokens.at("new"));
    }
  }

  private String argument() {
    return tokens.atString() || tokens.peek().isNumber()
        ? tokens.next().text()
        : new Fragments(grammar).word();
  }
}
