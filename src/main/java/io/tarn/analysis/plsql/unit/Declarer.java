package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.Context;
import io.tarn.analysis.block.Computing;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.UnitDeclaration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns declarations into the names of a scope. Each sees only those before it. */
final class Declarer {
  private final Storage storage;
  private final List<Start> starts = new ArrayList<>();
  private final List<Member> members = new ArrayList<>();
  private UnitScope scope;

  /** What keeps the variables: a package, or a frame of a block or routine. */
  interface Storage {
    /** Finds a type now, if it must stay as it is while the code runs. */
    Function<Context, DeclaredType> settled(Function<Context, DeclaredType> type);

    Symbol.Home place(Function<Context, DeclaredType> type);

    boolean isPackage();
  }

  /** A variable or cursor, and the declaration that gives it its first value. */
  record Start(Symbol.Variable variable, Procedural.Declaration declaration, UnitScope scope) {}

  Declarer(Storage storage, UnitScope scope) {
    this.storage = storage;
    this.scope = scope;
  }

  UnitScope scope() {
    return scope;
  }

  List<Start> starts() {
    return starts;
  }

  List<Member> members() {
    return members;
  }

  void declare(List<Procedural.Declaration> declarations) {
    for (Procedural.Declaration declaration : declarations) {
      try {
        declare(declaration, declarations);
      } catch (SqlException e) {
        throw e.at(declaration.position());
      }
    }
  }

  private void declare(Procedural.Declaration declaration, List<Procedural.Declaration> all) {
    String name = declaration.name();
    switch (declaration) {
      case Procedural.Variable variable -> add(name, variable(variable));
      case UnitDeclaration.Cursor cursor -> cursor(cursor);
      case UnitDeclaration.Subprogram routine -> routine(routine, all);
      case UnitDeclaration.NamedException _ ->
          add(
              name,
              new Symbol.Failure(
                  (scope.owner() == null ? 0 : scope.owner().id())
                      + "."
                      + name
                      + "."
                      + declaration.position().offset(),
                  _ -> 0));
      case UnitDeclaration.ExceptionNumber pragma -> number(pragma);
      case UnitDeclaration.Pragma _ -> {}
      case UnitDeclaration.Refused _ -> throw GeneralError.UNSUPPORTED.error(name);
      case UnitDeclaration type -> {
        String full = storage.isPackage() ? scope.label() + "." + name : name;
        add(
            name,
            new Symbol.TypeAlias(type(context -> DeclaredTypes.defined(context, full, type))));
      }
      default -> throw new IllegalArgumentException("not of PL/SQL: " + declaration);
    }
  }

  private void add(String name, Symbol symbol) {
    if (scope.declared(name).stream()
        .anyMatch(other -> !(other instanceof Member && symbol instanceof Member))) {
      throw Mistakes.of(371, "at most one declaration for '" + name + "' is permitted");
    }
    scope = scope.with(name, symbol);
  }

  private Function<Context, DeclaredType> type(Function<Context, DeclaredType> finder) {
    UnitScope here = scope;
    return storage.settled(user -> finder.apply(here.enteredFrom(user)));
  }

  private Symbol.Variable stored(
      Function<Context, DeclaredType> finder, boolean constant, @Nullable Expression literal) {
    Function<Context, DeclaredType> type = type(finder);
    UnitScope here = scope;
    return new Symbol.Variable(
        storage.place(type),
        type,
        constant,
        literal == null
            ? null
            : user ->
                Fitting.fit(
                    here.enteredFrom(user),
                    Computing.value(here.enteredFrom(user), literal),
                    type.apply(user)));
  }

  private Symbol.Variable variable(Procedural.Variable declaration) {
    Expression value = declaration.value();
    if (value == null && (declaration.constant() || declaration.notNull())) {
      throw declaration.constant()
          ? Mistakes.of(
              322,
              "declaration of a constant '"
                  + declaration.name()
                  + "' must contain an initialization assignment")
          : Mistakes.of(218, "a variable declared NOT NULL must have an initialization assignment");
    }
    boolean isWrittenOut =
        declaration.constant()
            && (value instanceof Expression.Unary signed ? signed.operand() : value)
                instanceof Expression.Literal;
    Symbol.Variable variable =
        stored(
            context ->
                DeclaredTypes.named(context, declaration.type()).required(declaration.notNull()),
            declaration.constant(),
            isWrittenOut ? value : null);
    starts.add(new Start(variable, declaration, scope));
    return variable;
  }

  private void cursor(UnitDeclaration.Cursor declaration) {
    for (Symbol earlier : scope.declared(declaration.name())) {
      if (earlier instanceof DeclaredCursor cursor && !cursor.isDefined()) {
        cursor.define(declaration, scope);
        return;
      }
    }
    Heading heading = new Heading(declaration.name(), declaration.parameters(), scope);
    List<Symbol.Variable> parameters =
        IntStream.range(0, declaration.parameters().size())
            .mapToObj(i -> stored(context -> heading.type(context, i), true, null))
            .toList();
    Symbol.Variable variable = stored(_ -> DeclaredType.CURSOR, true, null);
    starts.add(new Start(variable, declaration, scope));
    add(declaration.name(), new DeclaredCursor(variable, parameters, declaration, scope));
  }

  /**
   * A definition may spell its types otherwise than its declaration, unless an overload spells them
   * alike.
   */
  private void routine(UnitDeclaration.Subprogram declaration, List<Procedural.Declaration> all) {
    List<Member> waiting =
        scope.declared(declaration.name()).reversed().stream()
            .filter(symbol ->
                declaration.body() != null
                    && symbol instanceof Member earlier
                    && earlier.awaits(declaration))
            .map(Member.class::cast)
            .toList();
    Member member =
        waiting.stream()
            .filter(each -> each.isSpelledLike(declaration))
            .findFirst()
            .or(() ->
                waiting.stream()
                    .filter(each ->
                        all.stream()
                            .noneMatch(other ->
                                other instanceof UnitDeclaration.Subprogram overload
                                    && overload.body() != null
                                    && each.awaits(overload)
                                    && each.isSpelledLike(overload)))
                    .findFirst())
            .orElse(null);
    if (member == null) {
      member = new Member(declaration, scope, !storage.isPackage());
      members.add(member);
      add(declaration.name(), member);
    }
    member.define(declaration, scope);
  }

  private void number(UnitDeclaration.ExceptionNumber pragma) {
    if (!(scope.declared(pragma.name()).stream().findFirst().orElse(null)
        instanceof Symbol.Failure failure)) {
      throw Mistakes.of(
          109, "unknown exception name '" + pragma.name() + "' in PRAGMA EXCEPTION_INIT");
    }
    UnitScope here = scope;
    scope =
        scope.with(
            pragma.name(),
            new Symbol.Failure(
                failure.key(),
                user ->
                    Failures.numberOf(Fitting.constant(here.enteredFrom(user), pragma.number()))));
  }
}
