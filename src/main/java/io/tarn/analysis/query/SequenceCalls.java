package io.tarn.analysis.query;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.postgres.Quoting;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.Dialect;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.access.Refusals;
import io.tarn.ir.access.Rights;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.error.Source;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Sequence;
import io.tarn.ir.session.SequenceValues;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.ObjectName;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's nextval, currval, setval and lastval. */
public final class SequenceCalls {
  private static final Set<String> NAMES = Set.of("nextval", "currval", "setval", "lastval");

  private static final SessionFunction NEXT =
      function(
          "nextval",
          List.of(Privilege.USAGE, Privilege.UPDATE),
          (values, sequence, _) -> values.next(sequence));
  private static final SessionFunction CURRENT =
      function(
          "currval",
          List.of(Privilege.USAGE, Privilege.SELECT),
          (values, sequence, _) -> values.current(sequence));
  private static final SessionFunction SET =
      function(
          "setval",
          List.of(Privilege.UPDATE),
          (values, sequence, arguments) ->
              values.set(sequence, (Long) arguments.get(1), (Boolean) arguments.get(2)));
  private static final SessionFunction LAST =
      new SessionFunction("lastval", true, true, (session, _) -> session.sequences().last());

  @FunctionalInterface
  private interface OnSequence {
    long apply(SequenceValues values, Sequence sequence, List<Object> arguments);
  }

  private SequenceCalls() {}

  private static SessionFunction function(String name, List<Privilege> enough, OnSequence body) {
    return new SessionFunction(
        name,
        true,
        true,
        (session, given) -> {
          List<Object> arguments = Arrays.stream(given).filter(Objects::nonNull).toList();
          return arguments.size() < given.length
              ? null
              : body.apply(
                  session.sequences(),
                  permitted(session, find(session, arguments.getFirst()), enough),
                  arguments);
        });
  }

  private static Sequence permitted(
      SessionState session, Sequence sequence, List<Privilege> enough) {
    Rights rights = session.rights();
    if (!rights.isAdministrator() && Collections.disjoint(rights.held(sequence), enough)) {
      throw Refusals.denied(rights, enough.getFirst(), sequence);
    }
    return sequence;
  }

  /** Takes an oid, or a name as text. */
  private static Sequence find(SessionState session, Object written) {
    if (written instanceof String text) {
      return require(
          Context.outsideStatements(session, Dialect.POSTGRES),
          nameIn(text, new Source("name", text).at(0)));
    }
    long oid = written instanceof ObjectName name ? name.oid() : (Long) written;
    return asSequence(session.catalog().byId(TypeIdentity.objectOf(oid)), written);
  }

  private static Sequence require(Context context, Name name) {
    return asSequence(context.names().object(name), name);
  }

  private static Sequence asSequence(@Nullable CatalogObject found, Object written) {
    return switch (found) {
      case Sequence sequence -> sequence;
      case null -> throw RelationError.NO_SUCH_RELATION.error("relation", written);
      default -> throw RelationError.OF_OTHER_KIND.error(found.name(), "a sequence");
    };
  }

  /** Takes a number each time that it is computed. */
  static Expr next(Sequence sequence) {
    return NEXT.call(sequence.type(), oid(sequence));
  }

  /** The number that the connection took last. */
  static Expr current(Sequence sequence) {
    return CURRENT.call(sequence.type(), oid(sequence));
  }

  private static Expr oid(Sequence sequence) {
    return Expr.bigint(TypeIdentity.oidOfObject(sequence.id()));
  }

  static boolean isOne(Expression.Call call) {
    List<String> qualifier = call.name().qualifier();
    return NAMES.contains(call.name().last())
        && (qualifier.isEmpty() || qualifier.equals(List.of("pg_catalog")))
        && switch (call.name().last()) {
          case "lastval" -> call.arguments().isEmpty();
          case "setval" -> call.arguments().size() == 2 || call.arguments().size() == 3;
          default -> call.arguments().size() == 1;
        };
  }

  /** The sequence of one of these calls, if a literal names it. */
  public static @Nullable Name sequenceOf(Expression.Call call) {
    if (!isOne(call) || call.arguments().isEmpty()) {
      return null;
    }
    Expression argument = call.arguments().getFirst();
    // With a cast to text, the name is looked up at each call.
    if (argument instanceof Expression.Cast cast && cast.type().name().equals("regclass")) {
      argument = cast.operand();
    }
    return argument instanceof Expression.Literal(var kind, String text, Position at)
            && kind == Expression.Literal.Kind.STRING
        ? nameIn(text, at)
        : null;
  }

  /** The sequence of an expression that is nothing but nextval of a literal. */
  public static @Nullable Sequence countedBy(Context context, Expression value) {
    return context.has(Language.Trait.SEQUENCE_FUNCTIONS)
            && value instanceof Expression.Call call
            && call.name().last().equals("nextval")
            && sequenceOf(call) instanceof Name name
        ? require(context, name)
        : null;
  }

  /** The rows' numbers in their order, if the value is just nextval of a known sequence. */
  static Expr numbering(Context context, Expr value, RowFunctions rowFunctions) {
    if (!(value instanceof Expr.SessionCall(var function, var arguments, Type type))
        || !function.equals(NEXT)
        || !(arguments.getFirst() instanceof Expr.Constant(Long oid, _))) {
      return value;
    }
    Column number = rowFunctions.another(context.observeSession(session -> find(session, oid)));
    return context.rules().convert(number, type, TypeRules.Conversion.IMPLICIT);
  }

  private static Name nameIn(String text, Position position) {
    return new Name(Quoting.parts(text, true), position);
  }

  static Expr bind(ExpressionBinder binder, Expression.Call call) {
    List<Expression> arguments = call.arguments();
    return switch (call.name().last()) {
      case "lastval" -> LAST.call(Type.Int.INT64);
      case "nextval" -> NEXT.call(Type.Int.INT64, sequence(binder, call));
      case "currval" -> CURRENT.call(Type.Int.INT64, sequence(binder, call));
      default ->
          SET.call(
              Type.Int.INT64,
              sequence(binder, call),
              binder.convert(arguments.get(1), Type.Int.INT64, TypeRules.Conversion.IMPLICIT),
              arguments.size() == 2 ? Expr.TRUE : binder.condition(arguments.get(2)));
    };
  }

  private static Expr sequence(ExpressionBinder binder, Expression.Call call) {
    if (sequenceOf(call) instanceof Name name) {
      return oid(require(binder.context(), name));
    }
    Expr value = binder.bind(call.arguments().getFirst());
    return value.type() instanceof Type.ObjectId || value.type() instanceof Type.Int
        ? value
        : binder.context().rules().convert(value, Type.STRING, TypeRules.Conversion.IMPLICIT);
  }

  /**
   * PostgreSQL takes a select list's nextval after it has sorted and limited the rows. Where that
   * is the only call on a sequence, this does so too, and takes the numbers for all the rows at
   * once.
   */
  public static Plan lastOfAll(Context context, Plan rows) {
    if (!context.has(Language.Trait.SEQUENCE_FUNCTIONS)) {
      return rows;
    }
    List<Expr> calls =
        Contents.of(rows)
            .exprs()
            .filter(part -> part instanceof Expr.SessionCall call && call.function().isVolatile())
            .toList();
    if (calls.size() != 1
        || !(calls.getFirst() instanceof Expr.SessionCall(var function, var arguments, Type type))
        || !function.equals(NEXT)
        || !(arguments.getFirst() instanceof Expr.Constant(Long oid, _))
        || !(context.names().byId(TypeIdentity.objectOf(oid)) instanceof Sequence sequence)) {
      return rows;
    }
    context.permits().require(List.of(Privilege.USAGE, Privilege.UPDATE), sequence, null);
    Column number = Column.fresh("", sequence.type());
    List<Computed> outputs = new ArrayList<>();
    for (Column column : rows.columns()) {
      boolean isNumber = calls.contains(sourceOf(column, rows));
      outputs.add(
          isNumber
              ? Computed.fresh(
                  column.name(), context.rules().convert(number, type, TypeRules.Conversion.CAST))
              : new Computed(column, column));
    }
    if (Computed.columnsOf(outputs).equals(rows.columns())) {
      return rows;
    }
    Plan unnumbered =
        new Rewriter() {
          @Override
          public Expr expr(Expr part) {
            return calls.contains(part) ? Expr.nullOf(type) : super.expr(part);
          }
        }.plan(rows);
    return new Plan.Project(new Plan.Numbered(unnumbered, sequence, number), outputs);
  }

  /** The expression that fills a column, if nothing on the way up does more than pass it on. */
  private static Expr sourceOf(Column column, Plan plan) {
    return switch (plan) {
      case Plan.Limit limit -> sourceOf(column, limit.input());
      case Plan.Sort(Plan input, var keys)
          when keys.stream().noneMatch(key -> reads(key.value(), column)) ->
          sourceOf(column, input);
      case Plan.Project(Plan input, var outputs) when plan.columns().contains(column) -> {
        Expr value = outputs.get(plan.columns().indexOf(column)).value();
        yield value instanceof Column passed
                && outputs.stream().filter(output -> reads(output.value(), passed)).count() == 1
            ? sourceOf(passed, input)
            : value;
      }
      default -> column;
    };
  }

  private static boolean reads(Expr value, Column column) {
    return Contents.of(value).freeColumns().contains(column);
  }
}
