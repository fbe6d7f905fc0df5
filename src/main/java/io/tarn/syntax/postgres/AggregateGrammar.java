package io.tarn.syntax.postgres;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.SignatureError;
import io.tarn.ir.schema.RoutineHeader;
import io.tarn.syntax.grammar.Grammar;
import io.tarn.syntax.token.Tokens;
import io.tarn.syntax.token.Vocabulary;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.RoutineStatement;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The options of CREATE AGGREGATE, in its present form and in the old one that has a BASETYPE. */
final class AggregateGrammar {
  /** These offer a faster way to the same result. */
  private static final Set<String> SHORTCUTS =
      Vocabulary.words(
          """
          sspace combinefunc prefunc serialfunc deserialfunc finalfunc_modify msfunc minvfunc mstype
          msspace mfinalfunc mfinalfunc_extra mfinalfunc_modify minitcond sortop parallel repsafe
          """);

  private final Grammar grammar;
  private final Tokens tokens;
  private final Position position;
  private final List<RoutineStatement.Parameter> parameters = new ArrayList<>();
  private @Nullable Name step;
  private @Nullable TypeName state;
  private @Nullable String initial;
  private @Nullable Name finish;
  private boolean finishTakesInputs;

  AggregateGrammar(Grammar grammar, Position position) {
    this.grammar = grammar;
    this.tokens = grammar.tokens();
    this.position = position;
  }

  Statement create(boolean replaces, Supplier<RoutineStatement.Parameter> parameter) {
    Name name = tokens.name();
    if (!tokens.peek(2).is("=") && !inputs(parameter)) {
      new Fragments(grammar).until(Set.of(")"));
      tokens.expect(")");
      grammar.refuse("a user's aggregate with WITHIN GROUP, or without arguments", position);
    }
    tokens.parenthesizedList(this::option);
    if (step == null || state == null) {
      throw SignatureError.BAD_DEFINITION
          .error("aggregate " + (state == null ? "stype" : "sfunc") + " must be specified")
          .at(position);
    }
    return new RoutineStatement.Create(
        RoutineStatement.Kind.AGGREGATE,
        name,
        replaces,
        List.copyOf(parameters),
        state,
        false,
        new RoutineStatement.Options(RoutineHeader.Volatility.IMMUTABLE, false, false, List.of()),
        new RoutineStatement.Fold(step, initial, finish, finishTakesInputs),
        tokens.excerpt(position, tokens.textFrom(position)),
        position);
  }

  /** False if it has stopped at something other than a plain list. */
  private boolean inputs(Supplier<RoutineStatement.Parameter> parameter) {
    tokens.expect("(");
    if (tokens.at("*") || tokens.at("order")) {
      return false;
    }
    parameters.addAll(tokens.list(parameter));
    return tokens.accept(")");
  }

  private String option() {
    Position start = tokens.position();
    String name = new Fragments(grammar).word();
    boolean hasValue = tokens.accept("=");
    switch (name) {
      case "sfunc" -> step = tokens.name();
      case "finalfunc" -> finish = tokens.name();
      case "stype" -> state = grammar.type();
      case "initcond" -> initial = tokens.atString() ? tokens.string() : value();
      case "finalfunc_extra" ->
          finishTakesInputs = !hasValue || tokens.expectAny("true", "false").equals("true");
      case "basetype" ->
          parameters.add(
              new RoutineStatement.Parameter(
                  "", RoutineHeader.Mode.IN, grammar.type(), null, start));
      default -> {
        value();
        if (!SHORTCUTS.contains(name)) {
          grammar.refuse("the aggregate option " + name, start);
        }
      }
    }
    return name;
  }

  private String value() {
    Fragments fragments = new Fragments(grammar);
    return fragments.textOf(fragments.until(Set.of(",", ")")));
  }
}
