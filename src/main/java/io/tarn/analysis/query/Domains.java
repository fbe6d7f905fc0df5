package io.tarn.analysis.query;

import com.google.common.collect.Streams;
import io.tarn.analysis.Context;
import io.tarn.analysis.ddl.UserTypes;
import io.tarn.analysis.type.Composites;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TypeShape;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.type.Type;
import io.tarn.syntax.Parser;
import io.tarn.syntax.tree.TypeName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Holds values to the rules of PostgreSQL's domains. A value that passes has the base type. */
public final class Domains {
  private Domains() {}

  /** The id of the domain that a declaration names; 0 if it names another kind of type. */
  public static long named(Context context, TypeName name) {
    return !name.name().startsWith("%")
            && name.members().isEmpty()
            && UserTypes.aliasNamed(context, name) instanceof UserType type
            && type.shape() instanceof TypeShape.Domain
        ? type.id()
        : 0;
  }

  /** Passes on a value of a domain's base type, or raises an error. Any other id checks nothing. */
  public static Expr checked(Context context, long id, Expr value) {
    List<UserType> chain = chain(context, id);
    if (!isConstrained(chain)) {
      return value;
    }
    String name = chain.getLast().name();
    return Composites.once(
        List.of(value),
        only -> {
          Expr held = only.getFirst();
          List<Expr.When> failures = new ArrayList<>();
          if (chain.stream().anyMatch(each -> !shapeOf(each).nullable())) {
            failures.add(
                new Expr.When(
                    new Expr.IsNull(held),
                    new Expr.Fail(
                        ValueError.DOMAIN_NULL, List.of(Expr.string(name)), held.type())));
          }
          for (UserType domain : chain) {
            for (TypeShape.Check check :
                shapeOf(domain).checks().stream()
                    .sorted(Comparator.comparing(TypeShape.Check::name))
                    .toList()) {
              List<Expr> names = List.of(Expr.string(name), Expr.string(check.name()));
              failures.add(
                  new Expr.When(
                      broken(context, domain, check, held),
                      new Expr.Fail(ValueError.DOMAIN_CHECK, names, held.type())));
            }
          }
          return new Expr.Case(failures, held, held.type());
        });
  }

  /** Holds the fields of a table's row to their columns' domains, and passes on any other value. */
  public static Expr withCheckedFields(Context context, Expr value) {
    if (!(value.type() instanceof Type.Row type
        && type.name() instanceof Type.Named name
        && context.names().byId(name.id()) instanceof Table table
        && table.columns().stream()
            .anyMatch(column -> isConstrained(context, column.aliasType())))) {
      return value;
    }
    return Composites.once(
        List.of(value),
        only -> {
          Expr row = only.getFirst();
          List<Expr> fields =
              Streams.zip(
                      table.columns().stream(),
                      Composites.fields(row).stream(),
                      (column, field) -> checked(context, column.aliasType(), field))
                  .toList();
          return Expr.choose(new Expr.IsNull(row), Expr.nullOf(type), Composites.row(type, fields));
        });
  }

  /** Whether a domain refuses any value of its base type. */
  public static boolean isConstrained(Context context, long id) {
    return isConstrained(chain(context, id));
  }

  /**
   * The default of a domain's columns and variables; null if it has none, or the id is of no
   * domain.
   */
  public static @Nullable Code fallback(Context context, long id) {
    List<UserType> chain = chain(context, id);
    return chain.isEmpty() ? null : shapeOf(chain.getLast()).fallback();
  }

  /** The condition under which a value breaks a check. */
  public static Expr broken(Context context, UserType domain, TypeShape.Check check, Expr value) {
    Column named = Column.fresh("value", value.type());
    Range range =
        new Range(
            List.of(),
            List.of(new Range.Field("value", named, Range.Visibility.EVERYWHERE)),
            Range.Methods.NONE);
    Code code = check.condition();
    Expr condition =
        new ExpressionBinder(context.inside(domain, code), Scope.EMPTY.nested(List.of(range)))
            .condition(Parser.condition(code.dialect(), new Source(domain.name(), code.text())));
    return new Expr.Not(Rewriter.substituting(Map.of(named, value)).expr(condition));
  }

  /** A domain, after those on which it is based. */
  public static List<UserType> chain(Context context, long id) {
    List<UserType> chain = new ArrayList<>();
    for (long next = id;
        next != 0
            && context.names().byId(next) instanceof UserType type
            && type.shape() instanceof TypeShape.Domain domain;
        next = domain.parent()) {
      chain.addFirst(type);
    }
    return chain;
  }

  private static boolean isConstrained(List<UserType> chain) {
    return chain.stream()
        .map(Domains::shapeOf)
        .anyMatch(domain -> !domain.nullable() || !domain.checks().isEmpty());
  }

  private static TypeShape.Domain shapeOf(UserType domain) {
    return (TypeShape.Domain) Objects.requireNonNull(domain.shape());
  }
}
