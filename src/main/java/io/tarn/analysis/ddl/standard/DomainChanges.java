package io.tarn.analysis.ddl.standard;

import io.tarn.analysis.Context;
import io.tarn.analysis.Pins;
import io.tarn.analysis.ddl.Defining;
import io.tarn.analysis.dml.ColumnValues;
import io.tarn.analysis.query.Domains;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.Scope;
import io.tarn.ir.error.Condition;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.DefinitionCommand;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TableColumn;
import io.tarn.ir.schema.TypeShape;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.StoredExpression;
import io.tarn.syntax.tree.TableElement;
import io.tarn.syntax.tree.TypeCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a domain its default and its constraints, and holds the rows that have it to new ones. */
final class DomainChanges {
  private final Context context;
  private final UserType type;
  private final TypeShape.Domain domain;

  DomainChanges(Context context, UserType type) {
    this.context = context;
    this.type = type;
    this.domain = (TypeShape.Domain) Objects.requireNonNull(type.shape());
  }

  /** A domain with no rules of its own. It takes over the default of one on which it is based. */
  static TypeShape base(Context context, TableElement.Column written) {
    TableColumn column = Elements.declared(context, 0, written);
    long parent = Domains.named(context, written.type());
    return new TypeShape.Domain(
        column.type(), parent, true, Domains.fallback(context, parent), List.of());
  }

  static UserType withElements(Context context, UserType bare, List<TableElement> elements) {
    UserType type = bare;
    for (TableElement element : elements) {
      DomainChanges changes = new DomainChanges(context, type);
      type =
          switch (element) {
            case TableElement.Column _ -> type;
            case TableElement.Nullability(_, boolean nullable, _) -> changes.withNullable(nullable);
            case TableElement.Default(_, StoredExpression value, _) -> changes.withDefault(value);
            case TableElement.Check check ->
                changes.with(changes.check(check.name(), check.test()));
            default ->
                throw RelationError.MALFORMED_STATEMENT
                    .error("only NOT NULL and CHECK constraints are possible for domains")
                    .at(element.position());
          };
    }
    return type;
  }

  Command apply(TypeCommand command) {
    if (command instanceof TypeCommand.AddCheck
        || (command instanceof TypeCommand.SetNullable(boolean nullable) && !nullable)) {
      requireNoAttributes();
    }
    return switch (command) {
      case TypeCommand.SetDefault(StoredExpression value) -> Command.Define.put(withDefault(value));
      case TypeCommand.SetNullable(boolean nullable) ->
          nullable
              ? Command.Define.put(withNullable(true))
              : verified(withNullable(false), Expr.IsNull::new, ValueError.DOMAIN_HAS_NULLS);
      case TypeCommand.AddCheck(String name, StoredExpression test, boolean validates) -> {
        TypeShape.Check check = check(name, test);
        yield validates ? verified(with(check), check) : Command.Define.put(with(check));
      }
      case TypeCommand.Validate(String name) ->
          verified(type, find(name).orElseThrow(() -> missing(name)));
      case TypeCommand.RenameCheck rename -> rename(rename);
      default -> throw new IllegalArgumentException("not a change to a domain: " + command);
    };
  }

  /** The values of a composite type are not held to its attributes' domains. */
  private void requireNoAttributes() {
    for (UserType user : new TypeUsers(context).all(UserType.class, Namespace.TYPE).toList()) {
      if (user.shape() instanceof TypeShape.Composite(var fields, var domains)) {
        for (Type.Field field : fields) {
          if (isBaseOf(domains.getOrDefault(field.name(), 0L))) {
            throw GeneralError.UNSUPPORTED
                .error("a new constraint on a domain that an attribute of a composite type has")
                .withDetail("It is attribute " + field.name() + " of type " + user.name() + ".");
          }
        }
      }
    }
  }

  /** Whether an id is that of this domain, or of one that is based on it. */
  private boolean isBaseOf(long id) {
    return Domains.chain(context, id).stream().anyMatch(each -> each.id() == type.id());
  }

  private UserType withNullable(boolean nullable) {
    return type.with(
        new TypeShape.Domain(
            domain.base(), domain.parent(), nullable, domain.fallback(), domain.checks()));
  }

  private UserType withDefault(@Nullable StoredExpression value) {
    Code code = null;
    if (value != null) {
      Keys.refuseSubqueries(value.expression(), "DEFAULT expression");
      Expr bound = new ExpressionBinder(context, Scope.EMPTY).bind(value.expression());
      ColumnValues.fit(
          context,
          bound,
          TableColumn.plain(0, type.name(), domain.base(), ""),
          "default expression");
      code = Pins.withLiterals(context, value.text());
    }
    return type.with(
        new TypeShape.Domain(
            domain.base(), domain.parent(), domain.nullable(), code, domain.checks()));
  }

  private UserType with(TypeShape.Check check) {
    return type.with(
        domain.withChecks(Stream.concat(domain.checks().stream(), Stream.of(check)).toList()));
  }

  private TypeShape.Check check(@Nullable String written, StoredExpression test) {
    Keys.refuseSubqueries(test.expression(), "check constraint");
    String name =
        written == null
            ? Relations.madeUp(type.name(), "", "check", taken -> find(taken).isPresent())
            : free(written);
    TypeShape.Check check = new TypeShape.Check(name, Pins.withLiterals(context, test.text()));
    Domains.broken(context, type, check, Column.fresh("", domain.base()));
    return check;
  }

  private String free(String name) {
    if (find(name).isPresent()) {
      throw RelationError.MEMBER_TAKEN.error(
          "constraint \"" + name + "\" for domain \"" + type.name() + "\"");
    }
    return name;
  }

  private Optional<TypeShape.Check> find(String name) {
    return domain.checks().stream().filter(check -> check.name().equals(name)).findFirst();
  }

  private SqlException missing(String name) {
    return RelationError.NO_SUCH_CONSTRAINT.error(name, "of domain", type.name());
  }

  private Command rename(TypeCommand.RenameCheck rename) {
    if (!(find(rename.check()).orElse(null) instanceof TypeShape.Check check)) {
      return PostgresDefinitions.skipOrFail(rename.ifExists(), missing(rename.check()));
    }
    List<TypeShape.Check> checks = new ArrayList<>(domain.checks());
    checks.remove(check);
    if (rename.newName() != null) {
      checks.add(new TypeShape.Check(free(rename.newName()), check.condition()));
    }
    return Command.Define.put(type.with(domain.withChecks(checks)));
  }

  private Command verified(UserType changed, TypeShape.Check check) {
    return verified(
        changed,
        value -> Domains.broken(context, type, check, value),
        ValueError.DOMAIN_HAS_OFFENDERS);
  }

  /** Each table is put back as it is, which locks it, before its rows are read. */
  private Command verified(UserType changed, UnaryOperator<Expr> offends, Condition error) {
    List<Command> steps = new ArrayList<>(List.of(Command.Define.put(changed)));
    for (Table table :
        new TypeUsers(context)
            .all(Table.class, Namespace.OBJECT)
            .filter(each -> !each.isPartitioned())
            .toList()) {
      Plan.Scan scan = Plan.Scan.of(table);
      for (TableColumn column : table.columns()) {
        if (isBaseOf(column.aliasType())) {
          Plan offenders =
              new Plan.Filter(
                  scan, offends.apply(scan.values().get(table.columns().indexOf(column))));
          steps.add(Command.Define.put(table));
          steps.add(
              new DefinitionCommand.Verify(
                  offenders, () -> error.error(column.name(), table.name())));
        }
      }
    }
    return Defining.together(steps);
  }
}
