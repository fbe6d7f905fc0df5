package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.Context;
import io.tarn.analysis.TypeNames;
import io.tarn.analysis.block.Computing;
import io.tarn.analysis.program.Statements;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.FromBinder;
import io.tarn.analysis.query.Input;
import io.tarn.analysis.query.Range;
import io.tarn.analysis.query.Scope;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.plan.Column;
import io.tarn.ir.program.Command;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TypeName;
import io.tarn.syntax.tree.UnitDeclaration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the types that PL/SQL's declarations name or define. */
final class DeclaredTypes {
  private DeclaredTypes() {}

  /** Null if Tarn lacks the type, which then matters only to the statements that use it. */
  static @Nullable DeclaredType unlessRefused(
      Context context, Function<Context, DeclaredType> type) {
    try {
      return context.typing(() -> type.apply(context));
    } catch (SqlException e) {
      if (e.condition() != GeneralError.UNSUPPORTED) {
        throw e;
      }
      return null;
    }
  }

  static DeclaredType named(Context context, TypeName name) {
    return ExpressionBinder.at(
        name.position(),
        () ->
            switch (name.name()) {
              case "%type" -> anchored(context, new Name(name.qualifier(), name.position()));
              case "%rowtype" -> rowOf(context, new Name(name.qualifier(), name.position()));
              default -> plain(context, name);
            });
  }

  private static DeclaredType plain(Context context, TypeName name) {
    List<String> words = Stream.concat(name.qualifier().stream(), Stream.of(name.name())).toList();
    Name whole = new Name(words, name.position());
    boolean isBuiltIn =
        words.size() == 1 && Symbols.inScope(context, words) == null && isScalar(context, name);
    if (!isBuiltIn
        && Symbols.findType(context, whole) instanceof UnitScope.Found found
        && found.words() == words.size()
        && found.symbol() instanceof Symbol.TypeAlias alias) {
      DeclaredType type = alias.type().apply(context);
      String base = context.rules().nameOf(type.type()).toLowerCase(Locale.ROOT);
      return name.arguments().isEmpty()
          ? type
          : plain(
                  context,
                  new TypeName(List.of(), base, name.arguments(), List.of(), name.position()))
              .required(type.notNull());
    }
    Symbols.refuseSupplied(whole);
    return DeclaredType.of(TypeNames.resolve(context, name, TypeRules.TypeUse.DECLARATION));
  }

  private static boolean isScalar(Context context, TypeName name) {
    return SuppliedTypes.named(name.name()) == null
        && context.rules().type(name.name(), List.of(), TypeRules.TypeUse.DECLARATION) != null;
  }

  private static DeclaredType anchored(Context context, Name written) {
    Name name = ObjectType.completed(context, Chain.of(written)).name();
    UnitScope.Found found = Symbols.find(context, name);
    DeclaredType type =
        found == null
            ? null
            : switch (found.symbol()) {
              case Symbol.Variable variable -> variable.type().apply(context);
              case Symbol.TypeAlias alias -> alias.type().apply(context);
              case DeclaredCursor cursor -> cursor.row(context);
              case Symbol.Failure _, Symbol.Attribute _, Member _ -> null;
            };
    if (found != null
        && type != null
        && (found.words() == name.parts().size() || type.type() instanceof Type.Row)) {
      return field(type, name.parts().subList(found.words(), name.parts().size()));
    } else if (name.qualifier().isEmpty()) {
      throw Mistakes.undeclared(name);
    }
    return field(
        ofRelation(context, new Name(name.qualifier(), name.position())), List.of(name.last()));
  }

  private static DeclaredType field(DeclaredType whole, List<String> names) {
    DeclaredType type = whole;
    for (String name : names) {
      type = type.parts().get(Mistakes.indexOf(type.type(), name));
    }
    return type.defaulting(null);
  }

  private static DeclaredType rowOf(Context context, Name name) {
    return switch (Symbols.find(context, name) instanceof UnitScope.Found found
        ? found.symbol()
        : null) {
      case DeclaredCursor cursor -> cursor.row(context);
      case Symbol.Variable variable
          when variable.type().apply(context) instanceof DeclaredType cursor
              && cursor.type() == Type.Simple.DYNAMIC
              && !cursor.parts().isEmpty() ->
          cursor.parts().getFirst();
      case null, default -> ofRelation(context, name);
    };
  }

  static DeclaredType ofRelation(Context context, Name name) {
    Input rows =
        context.typing(() ->
            new FromBinder(context.procedural(false))
                .bind(
                    new FromItem.Named(name, null, null, List.of(), name.position()), Scope.EMPTY));
    return DeclaredType.of(
        DeclaredType.record(
            name.last(),
            rows.ranges().getFirst().fields().stream()
                .filter(field -> field.visibility() == Range.Visibility.EVERYWHERE)
                .map(field -> new Type.Field(field.name(), field.column().type()))
                .toList()));
  }

  /** The record type of a query's rows. */
  static DeclaredType ofQuery(Context context, String name, Statement query) {
    Command.Query bound =
        (Command.Query) context.typing(() -> Statements.bind(context.procedural(false), query));
    return DeclaredType.of(DeclaredType.record(name, Column.fields(bound.plan().columns())));
  }

  /** The type that a declaration defines under a name, in the context of that declaration. */
  static DeclaredType defined(Context context, String name, UnitDeclaration declaration) {
    return switch (declaration) {
      case UnitDeclaration.RecordType type -> recordOf(context, name, type);
      case UnitDeclaration.CollectionType type -> {
        DeclaredType element = named(context, type.element()).required(type.notNull());
        Type key = type.key() == null ? null : named(context, type.key()).type();
        if (key != null && key != Type.Int.INT32 && !(key instanceof Type.Text)) {
          throw Mistakes.of(315, "Implementation restriction: unsupported table index type");
        }
        yield DeclaredType.composed(
            new Type.Array(element.type(), new Type.Collection(name, key, type.limit())),
            List.of(element));
      }
      case UnitDeclaration.CursorType(_, TypeName row, _) ->
          row == null
              ? DeclaredType.CURSOR
              : DeclaredType.composed(Type.Simple.DYNAMIC, List.of(named(context, row)));
      case UnitDeclaration.Subtype type -> {
        DeclaredType base = named(context, type.base()).required(type.notNull());
        yield type.range().isEmpty()
            ? base
            : base.within(
                Fitting.constant(context, type.range().getFirst()),
                Fitting.constant(context, type.range().getLast()));
      }
      default -> throw new IllegalArgumentException("not a type: " + declaration);
    };
  }

  private static DeclaredType recordOf(
      Context context, String name, UnitDeclaration.RecordType type) {
    List<DeclaredType> parts = new ArrayList<>();
    List<Type.Field> fields = new ArrayList<>();
    for (Procedural.Variable field : type.fields()) {
      DeclaredType part = named(context, field.type()).required(field.notNull());
      parts.add(
          field.value() instanceof Expression value
                  && context.variables() instanceof UnitScope scope
              ? part.defaulting(user -> Computing.value(scope.enteredFrom(user), value))
              : part);
      fields.add(new Type.Field(field.name(), part.type()));
    }
    return DeclaredType.composed(
        DeclaredType.record(name, List.copyOf(fields)), List.copyOf(parts));
  }
}
