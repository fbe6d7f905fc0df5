package io.tarn.analysis.plsql.unit;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.Language;
import io.tarn.analysis.Variables;
import io.tarn.ir.Dialect;
import io.tarn.ir.access.RunsAs;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.UnitError;
import io.tarn.ir.program.Program;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutineHeader;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.UnitDeclaration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A procedure or function: a stored one, or one that a package, a routine or a block declares. */
final class Member implements Symbol {
  private static final Cache<Routine, Member> STANDALONE =
      CacheBuilder.newBuilder().weakKeys().softValues().build();

  private final UnitDeclaration.Subprogram declaration;
  private final Heading heading;
  private final boolean isNested;
  private final Map<Variant, Routine> routines = new ConcurrentHashMap<>();
  private UnitDeclaration.Subprogram definition;
  private UnitScope scope;
  private volatile @Nullable Footprint footprint;

  /** How a function hands over its result. */
  enum Ending {
    PLAIN,
    /** In a row, before the values of its output parameters. */
    WITH_OUTPUTS,
    /** To SQL, which takes NO_DATA_FOUND for NULL. */
    FOR_SQL
  }

  private record Variant(boolean acts, Ending ending) {}

  Member(UnitDeclaration.Subprogram declaration, UnitScope scope, boolean isNested) {
    this.declaration = declaration;
    this.heading = new Heading(declaration.name(), declaration.parameters(), scope);
    this.isNested = isNested;
    this.definition = declaration;
    this.scope = scope;
  }

  /**
   * The same object for each version of a stored routine, which is how a connection finds its
   * program.
   */
  static Member of(Routine stored) {
    return STANDALONE
        .asMap()
        .computeIfAbsent(
            stored, _ -> new Member(definitionOf(stored), UnitScope.of(stored), false));
  }

  private static UnitDeclaration.Subprogram definitionOf(Routine stored) {
    Statement tree = Definitions.of(stored, stored.code());
    if (tree instanceof Ddl.CreateFunction function) {
      return new UnitDeclaration.Subprogram(
          stored.name(),
          function.parameters(),
          ((Ddl.Returns.Scalar) function.returns()).type(),
          Option.find(function.options(), "pipelined").isPresent(),
          (Procedural.Block) function.body().getFirst(),
          tree.position());
    }
    Ddl.CreateProcedure procedure = (Ddl.CreateProcedure) tree;
    return new UnitDeclaration.Subprogram(
        stored.name(),
        procedure.parameters(),
        null,
        false,
        (Procedural.Block) procedure.body().getFirst(),
        tree.position());
  }

  /**
   * Whether this is still to be defined, and a definition has its kind and its parameters' names.
   */
  boolean awaits(UnitDeclaration.Subprogram other) {
    return definition.body() == null
        && isFunction() == (other.result() != null)
        && namesIn(declaration).equals(namesIn(other));
  }

  /** Whether a definition spells its types as this does. */
  boolean isSpelledLike(UnitDeclaration.Subprogram other) {
    return typesIn(declaration).equals(typesIn(other));
  }

  private static List<String> namesIn(UnitDeclaration.Subprogram routine) {
    return routine.parameters().stream()
        .map(parameter -> parameter.name() + " " + parameter.mode())
        .toList();
  }

  private static List<String> typesIn(UnitDeclaration.Subprogram routine) {
    return Stream.concat(
            routine.parameters().stream().map(ParameterDefinition::type),
            Stream.ofNullable(routine.result()))
        .map(type -> Objects.requireNonNull(type).qualifier() + type.name())
        .toList();
  }

  void define(UnitDeclaration.Subprogram body, UnitScope where) {
    definition = body;
    scope = where;
  }

  Heading heading() {
    return heading;
  }

  UnitDeclaration.Subprogram definition() {
    return definition;
  }

  /** What its code sees before its own parameters. */
  UnitScope scope() {
    return scope.withNesting(isNested ? scope.nesting() + 1 : 0);
  }

  boolean isNested() {
    return isNested;
  }

  boolean isFunction() {
    return declaration.result() != null;
  }

  DeclaredType result(Context user) {
    return DeclaredTypes.named(
            heading.scope().enteredFrom(user), Objects.requireNonNull(declaration.result()))
        .unconstrained();
  }

  Footprint footprint() {
    Footprint known = footprint;
    if (known == null) {
      known = Footprint.of(definition, scope);
      footprint = known;
    }
    return known;
  }

  /** What a call runs. */
  Routine routine(boolean acts, Ending ending) {
    CatalogObject owner = scope.owner();
    if (definition.body() == null) {
      throw owner instanceof RoutinePackage stored && stored.body() == null
          ? UnitError.MISSING_BODY.error(stored.name())
          : undefined();
    }
    String name =
        owner == null || (owner instanceof Routine && !isNested)
            ? declaration.name()
            : owner.name() + "." + declaration.name();
    return routines.computeIfAbsent(
        new Variant(acts, ending),
        _ ->
            routine(
                owner,
                name,
                isFunction() ? Routine.Kind.SCALAR_FUNCTION : Routine.Kind.PROCEDURE,
                acts,
                !isNested,
                context -> RoutineCompiler.compile(context, this, ending)));
  }

  SqlException undefined() {
    return Mistakes.of(
            323, "subprogram '" + declaration.name() + "' is declared, and must be defined")
        .at(declaration.position());
  }

  /** A routine that is a part of a unit. */
  static Routine routine(
      @Nullable CatalogObject owner,
      String name,
      Routine.Kind kind,
      boolean acts,
      boolean entersUnit,
      Function<Context, Program> compiler) {
    RoutineHeader.Behaviour behaviour =
        new RoutineHeader.Behaviour(
            acts ? RoutineHeader.Volatility.VOLATILE : RoutineHeader.Volatility.STABLE,
            false,
            entersUnit && owner != null && RunsAs.isDeclared(owner),
            Map.of());
    return new Routine(
        owner == null ? Identity.of(-1, -1, name) : Identity.of(owner.id(), owner.parent(), name),
        kind,
        new Code(Dialect.PLSQL, ""),
        new RoutineHeader(List.of(), Type.Simple.VOID, Dialect.PLSQL.id(), behaviour),
        Context.defer(Language.of(Dialect.PLSQL), Variables.NONE, owner, compiler));
  }
}
