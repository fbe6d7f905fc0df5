package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.Context;
import io.tarn.analysis.routine.Namesakes;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.session.SessionState;
import io.tarn.syntax.tree.Control;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.UnitDeclaration;
import io.tarn.syntax.tree.UnitStep;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a routine's own code may do. A function that is seen to change nothing may be called by an
 * engine, in any order, and by compiled code.
 *
 * @param procedures the names that it calls as statements
 * @param names the other names in it that it does not declare
 * @param members the words that follow a dot in it
 */
record Footprint(boolean acts, List<Name> procedures, List<Name> names, Set<String> members) {
  private static final Set<String> VOLATILE =
      Set.of("SYS_GUID", "INSERTING", "UPDATING", "DELETING");

  static Footprint of(UnitDeclaration.Subprogram routine, UnitScope around) {
    List<Record> nodes = Nodes.within(routine);
    Set<String> own =
        nodes.stream()
            .map(Footprint::nameDeclaredBy)
            .filter(Objects::nonNull)
            .filter(name -> !name.equals(routine.name()) && around.lookUp(List.of(name)) == null)
            .collect(Collectors.toSet());
    Predicate<Name> isOuter =
        name -> name.parts().isEmpty() || !own.contains(name.parts().getFirst());
    return new Footprint(
        nodes.stream()
            .anyMatch(node ->
                acts(node)
                    || changedBy(node).map(place -> Chain.of(place).name()).anyMatch(isOuter)),
        nodes.stream()
            .filter(UnitStep.Invoke.class::isInstance)
            .map(node -> Chain.of(((UnitStep.Invoke) node).call()).name())
            .filter(isOuter)
            .toList(),
        List.copyOf(
            nodes.stream()
                .filter(
                    node -> node instanceof Expression.Reference || node instanceof Expression.Call)
                .map(node -> Chain.of((Expression) node).name())
                .filter(isOuter)
                .filter(name -> !name.parts().isEmpty())
                .collect(Collectors.toMap(Name::parts, name -> name, (first, _) -> first))
                .values()),
        nodes.stream()
            .filter(Expression.class::isInstance)
            .flatMap(node -> Chain.of((Expression) node).links().stream().skip(1))
            .flatMap(
                link -> link instanceof Chain.Word(String word) ? Stream.of(word) : Stream.empty())
            .collect(Collectors.toSet()));
  }

  /**
   * What stands before a dot is not known here, so each method or constructor that has one of its
   * names counts.
   */
  private Stream<Member> methods(Context context) {
    Catalog catalog = context.observeSession(SessionState::catalog);
    return catalog.children(context.names().database().id(), Namespace.SCHEMA).stream()
        .flatMap(schema -> catalog.children(schema.id(), Namespace.TYPE).stream())
        .filter(type -> type.identity().properties().containsKey(ObjectType.BODY))
        .flatMap(type -> OpenPackage.of(ObjectType.packageOf((UserType) type)).members().stream())
        .filter(method ->
            members.contains(method.heading().name())
                || names.stream().anyMatch(name -> name.last().equals(method.heading().name())));
  }

  private static @Nullable String nameDeclaredBy(Record node) {
    return switch (node) {
      case Procedural.Declaration declaration -> declaration.name();
      case ParameterDefinition parameter -> parameter.name();
      case Control.ForRange loop -> loop.variable();
      case UnitStep.ForQuery loop -> loop.record();
      case UnitStep.ForCursor loop -> loop.record();
      default -> null;
    };
  }

  private static boolean acts(Record node) {
    return switch (node) {
      case UnitStep.Sql sql -> !(sql.statement() instanceof Statement.Select);
      case UnitStep.Execute _, Procedural.Dynamic _, Query.Lock _, Expression.NextValue _ -> true;
      case UnitDeclaration.Pragma pragma -> pragma.name().equals(UnitDeclaration.Pragma.AUTONOMOUS);
      default -> false;
    };
  }

  private static Stream<Expression> changedBy(Record node) {
    return switch (node) {
      case UnitStep.Assign assign -> Stream.of(assign.target());
      case UnitStep.Into into -> into.targets().stream();
      case UnitStep.Open open -> Stream.of(open.cursor());
      case UnitStep.Fetch fetch -> Stream.of(fetch.cursor());
      case UnitStep.Close close -> Stream.of(close.cursor());
      case UnitStep.ForCursor loop -> Stream.of(loop.cursor());
      default -> Stream.empty();
    };
  }

  /** Whether a call may change something, or give another value each time. */
  static boolean acts(Context caller, Member function) {
    return caller.observeSession(session -> {
      Context context = Context.outsideStatements(session, Dialect.PLSQL);
      try {
        return context.typing(() -> acts(context, function, new HashSet<>()));
      } catch (SqlException _) {
        return true;
      }
    });
  }

  private static boolean acts(Context outside, Member routine, Set<Member> seen) {
    if (!seen.add(routine)) {
      return false;
    }
    Footprint own = routine.footprint();
    Context context = routine.scope().enteredFrom(outside);
    return own.acts()
        || own.methods(context).anyMatch(method -> acts(outside, method, seen))
        || own.procedures().stream()
            .anyMatch(name ->
                !Symbols.supplied(name).equals("raise_application_error")
                    && !(Symbols.find(context, name) instanceof UnitScope.Found found
                        && found.symbol() instanceof Member))
        || own.names().stream().anyMatch(name -> mayAct(outside, context, name, seen));
  }

  private static boolean mayAct(Context outside, Context context, Name name, Set<Member> seen) {
    if (Symbols.find(context, name) instanceof UnitScope.Found found) {
      return found.symbols().stream()
          .anyMatch(symbol ->
              symbol instanceof Member callee
                  && (callee.heading().hasOutputs() || acts(outside, callee, seen)));
    }
    return VOLATILE.contains(name.last())
        || Symbols.isSupplied(name)
        || (name.parts().size() < 3
            && (context.names().callee(name) instanceof Routine
                || !Namesakes.of(context, name).isEmpty()));
  }
}
