package io.tarn.syntax.plsql;

import io.tarn.ir.error.Position;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Token;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TypeName;
import io.tarn.syntax.tree.UnitDeclaration;
import io.tarn.syntax.tree.UnitStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** CREATE TYPE and CREATE TYPE BODY, from after the name. */
final class TypeGrammar {
  private static final Set<String> KINDS = Vocabulary.words("member static constructor");

  private final Grammar grammar;
  private final Tokens tokens;
  private final BlockGrammar blocks;
  private final Position start;
  private final Name name;
  private final List<UnitDeclaration.Subprogram> methods = new ArrayList<>();

  TypeGrammar(Grammar grammar, BlockGrammar blocks, Position start, Name name) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.blocks = blocks;
    this.start = start;
    this.name = name;
  }

  Statement type(Creation creation) {
    tokens.accept("force");
    if (tokens.accept("oid")) {
      tokens.string();
    }
    List<Procedural.Declaration> properties = blocks.declarations().properties();
    if (!tokens.acceptAny("is", "as")) {
      return blocks.refuseUnit(
          tokens.at("under") ? "subtypes of object types" : "incomplete types", start);
    }
    UnitDeclaration definition =
        tokens.accept("object")
            ? attributes()
            : blocks.declarations().collection(name.last(), start);
    while (tokens.acceptAny("not", "final", "instantiable", "persistable")) {
      // With no subtypes, these change nothing.
    }
    if (!methods.isEmpty() && !properties.isEmpty()) {
      grammar.refuse("AUTHID CURRENT_USER or ACCESSIBLE BY for a type with methods", start);
    }
    return new UnitStatement.CreateType(
        name, creation, definition, List.copyOf(methods), blocks.endOfUnit(start), start);
  }

  Statement body(Creation creation) {
    tokens.expectAny("is", "as");
    do {
      method();
      tokens.expect(";");
    } while (!tokens.at("end"));
    blocks.end();
    return new UnitStatement.CreateTypeBody(
        name, creation, List.copyOf(methods), blocks.endOfUnit(start), start);
  }

  private UnitDeclaration attributes() {
    List<Procedural.Variable> fields = new ArrayList<>();
    tokens.expect("(");
    do {
      if (tokens.accept("pragma")) {
        var _ = blocks.declarations().pragma(tokens.position());
      } else if (atMethod()) {
        method();
      } else {
        fields.add(blocks.declarations().variable());
      }
    } while (tokens.accept(","));
    tokens.expect(")");
    if (fields.isEmpty()) {
      throw tokens.unexpected(start, "an attribute");
    }
    return new UnitDeclaration.RecordType(name.last(), List.copyOf(fields), start);
  }

  private boolean atMethod() {
    for (int ahead = 0; tokens.peek(ahead).is(Token.Kind.WORD); ahead++) {
      if (KINDS.contains(tokens.peek(ahead).key())
          && (tokens.peek(ahead + 1).is("function") || tokens.peek(ahead + 1).is("procedure"))) {
        return true;
      }
    }
    return false;
  }

  private void method() {
    Position position = tokens.position();
    while (tokens.acceptAny("not", "final", "instantiable", "overriding")) {
      // These too are about subtypes.
    }
    if (tokens.acceptAny("map", "order")) {
      grammar.refuse("MAP and ORDER methods", position);
    }
    String kind = tokens.expectAny("member", "static", "constructor");
    boolean isFunction = tokens.expectAny("function", "procedure").equals("function");
    UnitDeclaration.Subprogram written =
        blocks.declarations().subprogram(tokens.identifier(), isFunction, position);
    List<ParameterDefinition> parameters = new ArrayList<>(written.parameters());
    boolean statesSelf =
        !parameters.isEmpty() && parameters.getFirst().name().equals(UnitStatement.SELF);
    if (kind.equals("constructor") && statesSelf) {
      parameters.removeFirst();
    } else if (kind.equals("member") && !statesSelf) {
      TypeName own =
          new TypeName(
              name.qualifier(),
              name.last().toLowerCase(Locale.ROOT),
              List.of(),
              List.of(),
              position);
      parameters.addFirst(
          new ParameterDefinition(
              UnitStatement.SELF,
              own,
              isFunction ? ParameterDefinition.Mode.IN : ParameterDefinition.Mode.INOUT,
              null,
              false,
              position));
    }
    methods.add(
        new UnitDeclaration.Subprogram(
            written.name(),
            List.copyOf(parameters),
            written.result(),
            written.pipelined(),
            written.body(),
            position));
  }
}
