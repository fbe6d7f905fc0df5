package io.tarn.analysis.plsql.unit;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.ir.Dialect;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.error.UnitError;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.UnitStatement;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The methods of an object type. They are the routines of a package that no catalog holds, whose
 * body is a property of the type.
 */
final class ObjectType {
  static final String BODY = "type body";

  private static final Cache<UserType, RoutinePackage> PACKAGES =
      CacheBuilder.newBuilder().weakKeys().softValues().build();

  private ObjectType() {}

  static RoutinePackage packageOf(UserType type) {
    return PACKAGES
        .asMap()
        .computeIfAbsent(
            type,
            _ ->
                new RoutinePackage(
                    type.identity(),
                    type.code(),
                    type.identity().properties().get(BODY) instanceof String text
                        ? new Code(Dialect.PLSQL, text)
                        : null));
  }

  /** Those of a name; none if the type is no object type, or has no such method. */
  static List<Symbol> methods(Context context, Type type, String name) {
    if (!(DeclaredType.isObject(type)
            && context.names().byId(Objects.requireNonNull(((Type.Row) type).name()).id())
                instanceof UserType stored
            && stored.code().dialect() == Dialect.PLSQL)
        || !(OpenPackage.of(packageOf(stored)).specification().lookUp(List.of(name))
                instanceof UnitScope.Found found
            && found.symbol() instanceof Member)) {
      return List.of();
    }
    context.permits().require(Privilege.EXECUTE, stored);
    return found.symbols();
  }

  static boolean takesSelf(Symbol symbol) {
    return symbol instanceof Member member
        && member.heading().parameters().stream()
            .limit(1)
            .anyMatch(first -> first.name().equals(UnitStatement.SELF));
  }

  static boolean isConstructor(Member member) {
    return !member.isNested()
        && member.scope().owner() instanceof RoutinePackage owner
        && member.heading().name().equals(owner.name())
        && Definitions.of(owner, owner.specification()) instanceof UnitStatement.CreateType;
  }

  /** A method may leave out SELF before an attribute, or before another method of its object. */
  static Chain completed(Context context, Chain chain) {
    return chain.base() == null
            && !chain.name().parts().isEmpty()
            && Symbols.inScope(context, chain.name().parts()) instanceof UnitScope.Found found
            && found.words() == 1
            && (found.symbol() instanceof Symbol.Attribute
                || found.symbols().stream().allMatch(ObjectType::takesSelf))
            && Symbols.inScope(context, List.of(UnitStatement.SELF)) != null
            && context.module() instanceof CatalogObject owner
            && context.names().byId(owner.id()) instanceof UserType
        ? chain.after(UnitStatement.SELF)
        : chain;
  }

  /**
   * The arguments of a member: its object, which a chain names or computes, and those that are
   * written.
   */
  static List<Heading.Argument> arguments(
      ExpressionBinder binder, Expr object, Chain place, List<Expression> written) {
    Expr self =
        new Expr.Coalesce(
            List.of(object, new Expr.Fail(UnitError.SELF_IS_NULL, List.of(), object.type())),
            object.type());

    Heading.Argument first =
        new Heading.Argument(
            null,
            binder.context().isProcedural() ? self : object,
            () -> Place.of(binder.context(), place).target());
    return Stream.concat(Stream.of(first), Heading.Argument.all(binder, written).stream()).toList();
  }
}
