package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.Context;
import io.tarn.ir.error.UnitError;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TypeName;
import io.tarn.syntax.tree.UnitDeclaration;
import java.util.List;

/** A cursor that is bound to its query. Its parameters are variables beside its own. */
final class DeclaredCursor implements Symbol {
  private final Symbol.Variable variable;
  private final List<Symbol.Variable> parameters;
  private UnitDeclaration.Cursor declaration;
  private UnitScope scope;

  DeclaredCursor(
      Symbol.Variable variable,
      List<Symbol.Variable> parameters,
      UnitDeclaration.Cursor declaration,
      UnitScope scope) {
    this.variable = variable;
    this.parameters = parameters;
    this.declaration = declaration;
    this.scope = scope;
  }

  boolean isDefined() {
    return declaration.query() != null;
  }

  /** Gives it the query that its first declaration left out. */
  void define(UnitDeclaration.Cursor definition, UnitScope where) {
    if (definition.parameters().size() != parameters.size()) {
      throw Mistakes.of(
          323, "cursor '" + definition.name() + "' must be defined as it was declared");
    }
    declaration = definition;
    scope = where;
  }

  Symbol.Variable variable() {
    return variable;
  }

  List<Symbol.Variable> parameters() {
    return parameters;
  }

  Heading heading() {
    return new Heading(declaration.name(), declaration.parameters(), scope);
  }

  Statement query() {
    if (declaration.query() instanceof Statement query) {
      return query;
    }
    throw UnitError.MISSING_BODY.error(
        scope.owner() == null ? declaration.name() : scope.owner().name());
  }

  /** The context of its query. */
  Context enteredFrom(Context user) {
    UnitScope inner = scope.inner(declaration.name());
    for (int i = 0; i < parameters.size(); i++) {
      inner = inner.with(declaration.parameters().get(i).name(), parameters.get(i));
    }
    return inner.enteredFrom(user);
  }

  DeclaredType row(Context user) {
    return declaration.row() instanceof TypeName row
        ? DeclaredTypes.named(scope.enteredFrom(user), row)
        : DeclaredTypes.ofQuery(enteredFrom(user), declaration.name(), query());
  }
}
