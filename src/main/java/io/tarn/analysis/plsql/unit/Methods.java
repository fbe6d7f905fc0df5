package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.Context;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.type.Composites;
import io.tarn.ir.function.Body;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.function.array.Extents;
import io.tarn.ir.function.collection.Members;
import io.tarn.ir.function.collection.Multisets;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds the elements and methods of collections, and the operators on nested tables. */
final class Methods {
  private static final Set<String> PROCEDURES = Set.of("DELETE", "EXTEND", "TRIM");
  private static final Set<String> OPERATORS =
      Set.of("member of", "is empty", "is a set", "submultiset of", "set", "cardinality");

  private final ExpressionBinder binder;
  private final Expr collection;
  private final Type.Collection kind;

  Methods(ExpressionBinder binder, Expr collection) {
    if (!(collection.type() instanceof Type.Array)) {
      throw Mistakes.of(224, "object must be of type function or array to be used this way");
    }
    this.binder = binder;
    this.collection = collection;
    this.kind = Members.kindOf(collection.type());
  }

  Expr element(List<Expression> keys) {
    return read(Members.ELEMENT, Composites.elementOf(collection), keys, 1);
  }

  Expr function(String name, List<Expression> arguments) {
    return switch (name.toUpperCase(Locale.ROOT)) {
      case "COUNT" -> read(Members.COUNT, Type.Int.INT32, arguments, 0);
      case "EXISTS" -> read(Members.EXISTS, Type.Simple.BOOLEAN, arguments, 1);
      case "FIRST" -> read(Members.AFTER, keyType(), arguments, 0);
      case "LAST" -> read(Members.BEFORE, keyType(), arguments, 0);
      case "NEXT" -> read(Members.AFTER, keyType(), arguments, 1);
      case "PRIOR" -> read(Members.BEFORE, keyType(), arguments, 1);
      case "LIMIT" ->
          new Expr.Constant(
              kind.limit() == 0 ? null : (Object) (long) kind.limit(), Type.Int.INT32);
      default -> throw Mistakes.unknownComponent(name);
    };
  }

  private Type keyType() {
    return kind.key() instanceof Type.Text ? Type.VARCHAR : Type.Int.INT32;
  }

  /** An engine would get a collection without its keys, so in SQL the connection reads it. */
  private Expr read(ScalarFunction function, Type result, List<Expression> keys, int wanted) {
    Expr.Call call =
        new Expr.Call(function, operands(function.name(), keys, wanted, wanted), result);
    if (binder.context().isProcedural()) {
      return call;
    }
    Body body = function.java().bodyFor(call);
    return new Expr.SessionCall(
        SessionFunction.ofOutcome(function.name(), (_, values) -> apply(body, values)),
        call.arguments(),
        result);
  }

  // These bodies accept NULLs, which the type of their array cannot say.
  @SuppressWarnings("NullAway")
  private static @Nullable Object apply(Body body, @Nullable Object[] values) {
    return body.apply(values);
  }

  private List<Expr> operands(String method, List<Expression> keys, int fewest, int most) {
    if (keys.size() < fewest || keys.size() > most) {
      throw Mistakes.wrongArguments(method);
    }
    return Stream.concat(
            Stream.of(collection),
            keys.stream()
                .map(key -> Fitting.convert(binder.context(), binder.bind(key), keyType())))
        .toList();
  }

  static boolean isProcedure(String name) {
    return PROCEDURES.contains(name);
  }

  /** The collection after one of the methods that change it. */
  Expr changed(String name, List<Expression> arguments, DeclaredType element) {
    Type type = collection.type();
    if (name.equals("DELETE")) {
      return new Expr.Call(
          Members.DELETED, operands(name, arguments, 0, kind.limit() == 0 ? 2 : 0), type);
    } else if (kind.key() != null) {
      throw Mistakes.wrongArguments(name);
    }
    List<Expr> given = operands(name, arguments, 0, name.equals("TRIM") ? 1 : 2);
    Expr count = given.size() > 1 ? given.get(1) : Expr.integer(1);
    return name.equals("TRIM")
        ? Members.TRIMMED.call(type, collection, count)
        : Members.EXTENDED.call(
            type,
            collection,
            count,
            given.size() > 2
                ? Members.ELEMENT.call(element.type(), collection, given.get(2))
                : element.initial(binder.context()));
  }

  static boolean isOperator(String name) {
    return OPERATORS.contains(name) || name.startsWith("multiset ");
  }

  static Expr operator(ExpressionBinder binder, String name, List<Expression> written) {
    List<Expr> operands = binder.bindAll(written);
    if (operands.isEmpty()
        || !(operands.getLast().type() instanceof Type.Array type)
        || Members.kindOf(type).key() != null) {
      throw Mistakes.wrongArguments(name.toUpperCase(Locale.ROOT));
    }
    Context context = binder.context();
    Expr right = operands.getLast();
    Supplier<Expr> left = () -> Fitting.convert(context, operands.getFirst(), type);
    return switch (name) {
      case "member of" -> {
        Type element = DeclaredType.unconstrained(type.element());
        yield Multisets.HOLDS.call(
            Type.Simple.BOOLEAN, right, Fitting.convert(context, operands.getFirst(), element));
      }
      case "is empty" -> new Expr.Compare(Comparison.EQUAL, size(right), Expr.integer(0));
      case "is a set" ->
          Expr.Let.of(
              right,
              whole ->
                  new Expr.Compare(
                      Comparison.EQUAL, size(whole), size(Multisets.DISTINCT.call(type, whole))));
      case "submultiset of" -> Multisets.WITHIN.call(Type.Simple.BOOLEAN, left.get(), right);
      case "set" -> Multisets.DISTINCT.call(type, right);
      case "cardinality" -> size(right);
      default -> combined(name, left.get(), right);
    };
  }

  private static Expr size(Expr collection) {
    return Extents.CARDINALITY.call(Type.Int.INT32, collection);
  }

  private static Expr combined(String name, Expr left, Expr right) {
    UnaryOperator<Expr> wanted =
        each -> name.endsWith(" distinct") ? Multisets.DISTINCT.call(each.type(), each) : each;
    return name.contains("union")
        ? wanted.apply(Multisets.UNION.call(right.type(), left, right))
        : (name.contains("except") ? Multisets.EXCEPT : Multisets.INTERSECT)
            .call(right.type(), wanted.apply(left), right);
  }

  /** Nested tables are equal if they have the same elements, in any order. */
  static Expr equal(Context context, Expr left, Expr right) {
    return Multisets.SAME.call(
        Type.Simple.BOOLEAN, left, Fitting.convert(context, right, left.type()));
  }
}
