package io.tarn.syntax.plsql;

import io.tarn.ir.error.Position;
import io.tarn.ir.schema.Trigger;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.RoutineStatement;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.UnitStatement;
import io.tarn.syntax.tree.UnitStep;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** CREATE TRIGGER, from after the name. */
final class TriggerGrammar {
  private static final Set<String> EVENTS = Vocabulary.words("insert update delete");

  private final Grammar grammar;
  private final Tokens tokens;
  private final BlockGrammar blocks;
  private final Position start;
  private final Set<Trigger.Event> events = EnumSet.noneOf(Trigger.Event.class);
  private final List<UnitStatement.Section> sections = new ArrayList<>();
  private List<String> columns = List.of();
  private List<Procedural.Declaration> shared = List.of();
  private String oldName = "OLD";
  private String newName = "NEW";

  TriggerGrammar(Grammar grammar, BlockGrammar blocks, Position start) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.blocks = blocks;
    this.start = start;
  }

  Statement trigger(Name name, Creation creation) {
    RoutineStatement.Timing timing = tokens.accept("for") ? null : timing();
    if (!tokens.atAny(EVENTS)) {
      return blocks.refuseUnit("triggers on a schema or the database", start);
    }
    do {
      events.add(
          Trigger.Event.valueOf(
              tokens.expectAny("insert", "update", "delete").toUpperCase(Locale.ROOT)));
      columns = tokens.accept("of") ? tokens.list(tokens::identifier) : columns;
    } while (tokens.accept("or"));
    tokens.expect("on");
    if (tokens.at("nested", "table")) {
      return blocks.refuseUnit("triggers on nested tables", start);
    }
    Name table = tokens.name();
    referencing();
    boolean forEachRow =
        tokens.accept("for", "each", "row") || timing == RoutineStatement.Timing.INSTEAD_OF;
    List<Name> follows = tokens.accept("follows") ? tokens.list(tokens::name) : List.of();
    if (tokens.acceptAny("forward", "reverse", "crossedition", "precedes")) {
      return blocks.refuseUnit(tokens.previous().upperCase() + " in a trigger", start);
    }
    boolean enabled = !tokens.acceptAny("enable", "disable") || tokens.previous().is("enable");
    Expression when = tokens.accept("when") ? tokens.parenthesized(grammar::condition) : null;
    if (timing == null) {
      compound();
    } else {
      sections.add(new UnitStatement.Section(timing, forEachRow, code()));
    }
    return new UnitStatement.CreateTrigger(
        name,
        creation,
        events,
        columns,
        table,
        oldName,
        newName,
        follows,
        enabled,
        when,
        shared,
        List.copyOf(sections),
        blocks.endOfUnit(start),
        start);
  }

  private RoutineStatement.Timing timing() {
    return tokens.accept("instead", "of")
        ? RoutineStatement.Timing.INSTEAD_OF
        : RoutineStatement.Timing.valueOf(
            tokens.expectAny("before", "after").toUpperCase(Locale.ROOT));
  }

  private void referencing() {
    if (!tokens.accept("referencing")) {
      return;
    }
    while (tokens.acceptAny("old", "new")) {
      boolean isOld = tokens.previous().is("old");
      tokens.accept("as");
      String name = tokens.identifier();
      oldName = isOld ? name : oldName;
      newName = isOld ? newName : name;
    }
  }

  private Procedural.Block code() {
    Position position = tokens.position();
    return tokens.accept("call")
        ? BlockGrammar.of(new UnitStep.Invoke(blocks.operand(), position))
        : blocks.block(null);
  }

  private void compound() {
    tokens.expect("compound", "trigger");
    shared = blocks.declarations().all();
    do {
      RoutineStatement.Timing timing = timing();
      boolean forEachRow = !tokens.accept("statement");
      if (forEachRow) {
        tokens.expect("each", "row");
      }
      tokens.expect("is");
      sections.add(
          new UnitStatement.Section(
              timing, forEachRow, blocks.body(null, blocks.declarations().all())));
      while (!tokens.accept(";")) {
        tokens.expectAny("of", "statement", "each", "row");
      }
    } while (!tokens.at("end"));
    blocks.end();
  }
}
