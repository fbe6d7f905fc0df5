package io.tarn.syntax.plsql;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.UnitDeclaration;
import io.tarn.syntax.tree.UnitStatement;
import io.tarn.syntax.tree.UnitStep;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The statements that run PL/SQL, and those that create, alter and drop its stored units. */
final class UnitGrammar {
  private static final Set<String> KINDS =
      Vocabulary.words("procedure function package trigger type");
  private static final Set<String> MODIFIERS =
      Vocabulary.words("or replace editionable noneditionable");

  private final Grammar grammar;
  private final Tokens tokens;
  private final BlockGrammar blocks;
  private final Position start;

  private UnitGrammar(Grammar grammar) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.blocks = new BlockGrammar(grammar);
    this.start = tokens.position();
  }

  /** Reads such a statement; null if another kind comes next. */
  static @Nullable Statement statement(Grammar grammar) {
    return switch (grammar.tokens().peek().key()) {
      case "declare", "begin", "<<" -> new UnitGrammar(grammar).anonymous();
      case "call" -> new UnitGrammar(grammar).call();
      case "insert", "update", "delete" ->
          returnsInto(grammar.tokens()) ? new UnitGrammar(grammar).blocks.sql() : null;
      case "create", "alter", "drop" ->
          isOfUnit(grammar.tokens()) ? new UnitGrammar(grammar).definition() : null;
      default -> null;
    };
  }

  private static boolean returnsInto(Tokens tokens) {
    boolean returns = false;
    for (int ahead = 0; !tokens.peek(ahead).isLast() && !tokens.peek(ahead).is(";"); ahead++) {
      returns |= tokens.peek(ahead).is("returning") || tokens.peek(ahead).is("return");
      if (returns && tokens.peek(ahead).is("into")) {
        return tokens.peek(ahead + 1).is(Token.Kind.VARIABLE);
      }
    }
    return false;
  }

  private static boolean isOfUnit(Tokens tokens) {
    int ahead = 1;
    while (MODIFIERS.contains(tokens.peek(ahead).key())) {
      ahead++;
    }
    return KINDS.contains(tokens.peek(ahead).key());
  }

  private Statement anonymous() {
    Directives.decide(grammar, blocks::atEndOfUnit);
    List<String> labels = blocks.labels();
    return new UnitStatement.Anonymous(
        blocks.block(labels.isEmpty() ? null : labels.getLast()), start);
  }

  private Statement call() {
    tokens.expect("call");
    Expression call = blocks.operand();
    Statement step =
        tokens.accept("into")
            ? new UnitStep.Assign(blocks.operand(), call, start)
            : new UnitStep.Invoke(call, start);
    return new UnitStatement.Anonymous(BlockGrammar.of(step), start);
  }

  private Statement definition() {
    Directives.decide(grammar, blocks::atEndOfUnit);
    String verb = tokens.word();
    Creation creation = tokens.accept("or", "replace") ? Creation.OR_REPLACE : Creation.CREATE;
    tokens.acceptAny("editionable", "noneditionable");
    if (!tokens.atAny(KINDS)) {
      throw tokens.unexpected("a kind of object");
    }
    UnitStatement.Kind kind =
        tokens.accept("package", "body")
            ? UnitStatement.Kind.PACKAGE_BODY
            : tokens.accept("type", "body")
                ? UnitStatement.Kind.TYPE_BODY
                : UnitStatement.Kind.valueOf(tokens.next().upperCase());
    boolean ifExists = tokens.accept("if", "exists");
    creation = tokens.accept("if", "not", "exists") ? Creation.IF_NOT_EXISTS : creation;
    Name name = tokens.name();
    return switch (verb) {
      case "create" -> create(kind, name, creation);
      case "alter" -> alter(kind, name);
      default -> {
        boolean force = tokens.accept("force");
        tokens.accept("validate");
        yield new UnitStatement.Drop(kind, name, ifExists, force, start);
      }
    };
  }

  private Statement create(UnitStatement.Kind kind, Name name, Creation creation) {
    if (tokens.at("wrapped")) {
      return blocks.refuseUnit("wrapped code", start);
    }
    return switch (kind) {
      case PROCEDURE, FUNCTION -> routine(name, creation, kind == UnitStatement.Kind.FUNCTION);
      case PACKAGE, PACKAGE_BODY -> pack(name, creation, kind == UnitStatement.Kind.PACKAGE_BODY);
      case TRIGGER -> new TriggerGrammar(grammar, blocks, start).trigger(name, creation);
      case TYPE -> new TypeGrammar(grammar, blocks, start, name).type(creation);
      case TYPE_BODY -> new TypeGrammar(grammar, blocks, start, name).body(creation);
    };
  }

  private Statement routine(Name name, Creation creation, boolean isFunction) {
    UnitDeclaration.Subprogram routine =
        blocks.declarations().subprogram(name.last(), isFunction, start);
    if (!(routine.body() instanceof Procedural.Block body)) {
      throw tokens.unexpected("IS or AS");
    }
    Source text = blocks.endOfUnit(start);
    if (routine.result() == null) {
      return new Ddl.CreateProcedure(
          name, creation, routine.parameters(), List.of(), List.of(body), text, start);
    }
    List<Option> options =
        routine.pipelined() ? List.of(new Option("pipelined", null, List.of(), start)) : List.of();
    return new Ddl.CreateFunction(
        name,
        creation,
        routine.parameters(),
        new Ddl.Returns.Scalar(routine.result()),
        options,
        List.of(body),
        text,
        start);
  }

  private Statement pack(Name name, Creation creation, boolean isBody) {
    List<Procedural.Declaration> declarations = blocks.declarations().properties();
    tokens.expectAny("is", "as");
    declarations.addAll(blocks.declarations().all());
    Procedural.Block contents;
    if (isBody && tokens.at("begin")) {
      contents = blocks.body(name.last(), declarations);
    } else {
      blocks.end();
      contents =
          new Procedural.Block(name.last(), List.copyOf(declarations), List.of(), List.of(), start);
    }
    return new Ddl.CreatePackage(
        name, creation, isBody, List.of(contents), blocks.endOfUnit(start), start);
  }

  private Statement alter(UnitStatement.Kind kind, Name name) {
    if (kind == UnitStatement.Kind.TRIGGER && tokens.acceptAny("enable", "disable")) {
      return new UnitStatement.Alter(kind, name, tokens.previous().is("enable"), null, start);
    } else if (kind == UnitStatement.Kind.TRIGGER && tokens.accept("rename", "to")) {
      return new UnitStatement.Alter(kind, name, null, tokens.identifier(), start);
    } else if (!tokens.acceptAny("compile", "editionable", "noneditionable")) {
      return blocks.refuseUnit("this ALTER " + kind, start);
    }
    while (!tokens.at(";") && !blocks.atEndOfUnit()) {
      if (tokens.at("nls_length_semantics")
          || (tokens.at("plsql_ccflags") && !tokens.peek(2).text().isBlank())) {
        grammar.refuse(tokens.peek().text() + " in COMPILE", tokens.position());
      }
      tokens.next();
    }
    return new UnitStatement.Alter(kind, name, null, null, start);
  }
}
