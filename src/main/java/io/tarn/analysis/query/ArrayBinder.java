package io.tarn.analysis.query;

import io.tarn.analysis.rules.TypeRules;
import io.tarn.analysis.type.Composites;
import io.tarn.analysis.type.Vectors;
import io.tarn.ir.error.ArrayError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.JsonError;
import io.tarn.ir.error.Position;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.array.Constructors;
import io.tarn.ir.function.array.Elements;
import io.tarn.ir.function.array.Subscripts;
import io.tarn.ir.function.jsonb.JsonEdits;
import io.tarn.ir.function.jsonb.JsonParts;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Dimension;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Operations;
import io.tarn.syntax.tree.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds the expressions that make arrays, subscript them, and test their elements. */
public final class ArrayBinder {
  /** A name is an array of "char", from 0, which the catalog's readers use to test its first. */
  private static final ScalarFunction CHARACTER_OF_NAME =
      ScalarFunction.of(
          "character_of_name",
          a ->
              (Long) a[1] < 0
                  ? null
                  : ((String) a[0])
                      .codePoints()
                      .skip((Long) a[1])
                      .mapToObj(Character::toString)
                      .findFirst()
                      .orElse(""));

  private final ExpressionBinder binder;
  private final TypeRules rules;

  public ArrayBinder(ExpressionBinder binder) {
    this.binder = binder;
    this.rules = binder.context().rules();
  }

  Expr array(Expression.ArrayOf array) {
    if (array.elements().isEmpty()) {
      throw ArrayError.UNTYPED_EMPTY_ARRAY
          .error()
          .withHint("Explicitly cast to the desired type, for example ARRAY[]::integer[].");
    }
    List<Expr> elements = binder.bindAll(array.elements());
    Type common = rules.commonType(elements);
    Type type = common == Type.Simple.NULL || common == Type.Simple.UNKNOWN ? Type.STRING : common;
    return of(
        type,
        elements.stream()
            .map(each -> rules.convert(each, type, TypeRules.Conversion.IMPLICIT))
            .toList());
  }

  /**
   * Under a cast, each element is cast by itself, so there may be none, or some with no common
   * type.
   */
  Expr array(Expression.ArrayOf array, Type.Array target) {
    List<Expr> elements =
        array.elements().stream()
            .map(each ->
                each instanceof Expression.ArrayOf inner ? array(inner, target) : binder.bind(each))
            .toList();
    Type type =
        elements.stream().anyMatch(each -> each.type() instanceof Type.Array)
            ? target
            : target.element();
    return of(
        type,
        elements.stream()
            .map(each -> rules.convert(each, type, TypeRules.Conversion.CAST))
            .toList());
  }

  private static Expr of(Type type, List<Expr> elements) {
    Expr array = Constructors.array(type, elements);
    return type instanceof Type.Array ? Constructors.STACK.call(type, array) : array;
  }

  Expr query(Query query) {
    Expr array = Composites.accumulated(Composites.collected(binder.oneColumn(query)));
    return new Expr.Coalesce(
        List.of(array, Constructors.array(Composites.elementOf(array), List.of())), array.type());
  }

  Expr subscript(Expression.Subscript subscript) {
    Expr container = OpenFields.asMap(Vectors.asArray(binder.bind(subscript.container())));
    if (container.type() instanceof Type.Document) {
      return new OpenFields(binder).subscript(container, subscript.indexes());
    }
    if (container.type() == Type.Simple.JSONB) {
      return member(container, steps(subscript.indexes()));
    }
    if (container.type().equals(Type.NAME)
        && subscript.indexes().size() == 1
        && !isSlice(subscript.indexes())) {
      return CHARACTER_OF_NAME.call(
          Type.ONE_BYTE, container, bounds(subscript.indexes()).getFirst());
    }
    Type element = requireArray(container.type()).element();
    List<Expr> arguments =
        Stream.concat(Stream.of(container), bounds(subscript.indexes()).stream()).toList();
    return isSlice(subscript.indexes())
        ? new Expr.Call(Subscripts.SLICE, arguments, container.type())
        : new Expr.Call(Subscripts.ELEMENT, arguments, element);
  }

  private Expr member(Expr document, List<Expr> steps) {
    List<Expr> path =
        steps.stream()
            .map(step -> rules.convert(step, Type.STRING, TypeRules.Conversion.CAST))
            .toList();
    return JsonParts.PATH.call(document.type(), document, Constructors.array(Type.STRING, path));
  }

  /** The subscripts of a jsonb value, each an integer or text. */
  private List<Expr> steps(List<Expression.Subscript.Index> indexes) {
    if (isSlice(indexes)) {
      throw JsonError.JSON_SLICE.error();
    }
    List<Expr> steps = new ArrayList<>();
    for (Expression.Subscript.Index index : indexes) {
      Expr step = binder.bind(Objects.requireNonNull(index.upper()));
      boolean isIndex = step.type() == Type.Int.INT16 || step.type() == Type.Int.INT32;
      if (!isIndex && !isUntyped(step) && !(step.type() instanceof Type.Text)) {
        throw JsonError.JSON_SUBSCRIPT_TYPE
            .error(rules.nameOf(step.type()))
            .withHint("jsonb subscript must be coercible to either integer or text.");
      }
      steps.add(isIndex ? step : rules.convert(step, Type.STRING, TypeRules.Conversion.IMPLICIT));
    }
    return steps;
  }

  /**
   * The array after an assignment to its subscripts.
   *
   * @param value is given the present element or slice, and returns the new one, of the same type
   */
  public Expr assigned(
      Expr array, List<Expression.Subscript.Index> indexes, UnaryOperator<Expr> value) {
    if (array.type() == Type.Simple.JSONB) {
      List<Expr> steps = steps(indexes);
      Stream<Expr> operands = Stream.of(array, value.apply(member(array, steps)));
      return new Expr.Call(
          JsonEdits.ASSIGN, Stream.concat(operands, steps.stream()).toList(), array.type());
    }
    Type element = requireArray(array.type()).element();
    boolean slice = isSlice(indexes);
    List<Expr> arguments = new ArrayList<>(List.of(array));
    arguments.addAll(bounds(indexes));
    Expr present =
        new Expr.Call(
            slice ? Subscripts.SLICE : Subscripts.ELEMENT,
            List.copyOf(arguments),
            slice ? array.type() : element);
    arguments.add(1, value.apply(present));
    return new Expr.Call(
        slice ? Subscripts.WITH_SLICE : Subscripts.WITH_ELEMENT, arguments, array.type());
  }

  Expr amended(Expression.Amended amended) {
    if (amended.value() instanceof Expression.Default) {
      throw GeneralError.UNSUPPORTED.error("DEFAULT for a part of a column");
    }
    return replaced(
        binder.bind(amended.whole()),
        amended.part(),
        old -> binder.convert(amended.value(), old.type(), TypeRules.Conversion.STORE));
  }

  private Expr replaced(Expr whole, Expression part, UnaryOperator<Expr> change) {
    return switch (part) {
      case Expression.Subscript(var container, var indexes, _) ->
          replaced(whole, container, array -> assigned(array, indexes, change));
      case Expression.FieldOf(var container, String name, _) ->
          replaced(
              whole,
              container,
              row -> {
                int index = Composites.indexOf(row.type(), name);
                return Composites.withField(row, index, change.apply(Composites.field(row, index)));
              });
      default -> change.apply(whole);
    };
  }

  private static Type.Array requireArray(Type type) {
    if (type instanceof Type.Array array) {
      return array;
    }
    throw ArrayError.NOT_SUBSCRIPTABLE.error(TypeIdentity.name(type));
  }

  private static boolean isSlice(List<Expression.Subscript.Index> indexes) {
    return indexes.stream().anyMatch(Expression.Subscript.Index::slice);
  }

  /** If any subscript is a slice, a plain {@code [n]} beside it means {@code [1:n]}. */
  private List<Expr> bounds(List<Expression.Subscript.Index> indexes) {
    if (indexes.size() > Dimension.MOST) {
      throw ArrayError.TOO_MANY_DIMENSIONS.error(indexes.size(), Dimension.MOST);
    }
    List<Expr> bounds = new ArrayList<>();
    for (Expression.Subscript.Index index : indexes) {
      if (isSlice(indexes)) {
        bounds.add(bound(index.lower(), index.slice() ? Subscripts.NO_LOWER : 1));
      }
      bounds.add(bound(index.upper(), Subscripts.NO_UPPER));
    }
    return bounds;
  }

  private Expr bound(@Nullable Expression written, long otherwise) {
    if (written == null) {
      return Expr.bigint(otherwise);
    }
    Expr value = binder.bind(written);
    if ("NX".indexOf(TypeIdentity.category(value.type())) < 0) {
      throw ArrayError.SUBSCRIPT_TYPE.error().at(written.position());
    }
    return rules.convert(value, Type.Int.INT32, TypeRules.Conversion.CAST);
  }

  /** ALL holds if no element fails the test. */
  Expr quantified(Expression.QuantifiedArray test) {
    if (test.array() instanceof Expression.ArrayQuery(Query query, _)
        && Operations.comparison(test.operator()) instanceof Expression.Comparison.Operator operator
        && !(binder.oneColumn(query).columns().getFirst().type() instanceof Type.Array)) {
      // An engine joins with a query's rows, where it would search the array for each value.
      return binder.bind(
          new Expression.Quantified(operator, test.left(), test.all(), query, test.position()));
    }
    Expr value = binder.bind(test.left());
    Expr given = Vectors.asArray(binder.bind(test.array()));
    if (isUntyped(given)) {
      Type element =
          isUntyped(value) || test.operator().contains("~")
              ? Type.STRING
              : TypeIdentity.unmodified(value.type());
      given = rules.convert(given, new Type.Array(element), TypeRules.Conversion.IMPLICIT);
    }
    if (!(given.type() instanceof Type.Array(Type element, _))) {
      throw ArrayError.ANY_NEEDS_ARRAY.error("array on right side");
    }
    Expr left =
        isUntyped(value)
            ? rules.convert(value, TypeIdentity.unmodified(element), TypeRules.Conversion.IMPLICIT)
            : value;
    Expr found =
        test.operator().equals(test.all() ? "<>" : "=")
                && isAmong(left, given) instanceof Expr among
            ? among
            : Elements.IS_AMONG.call(
                Type.Simple.BOOLEAN,
                test.all() ? Expr.FALSE : Expr.TRUE,
                Expr.Each.of(
                    List.of(given, left), both -> apply(test, both.getLast(), both.getFirst())));
    return test.all() ? new Expr.Not(found) : found;
  }

  private static boolean isUntyped(Expr value) {
    return value.type() == Type.Simple.UNKNOWN || value.type() == Type.Simple.NULL;
  }

  /** Null unless equality is that of two keys. */
  private @Nullable Expr isAmong(Expr value, Expr array) {
    Column element = new Expr.Each(List.of(array), Expr.TRUE).parameters().getFirst();
    return rules.compare(Comparison.EQUAL, value, element)
                instanceof Expr.Compare(var operator, Expr key, Expr elementKey)
            && operator == Comparison.EQUAL
        ? Elements.IS_AMONG.call(Type.Simple.BOOLEAN, key, Expr.Each.of(array, _ -> elementKey))
        : null;
  }

  /** Binds the operator as if its operands were columns. */
  private Expr apply(Expression.QuantifiedArray test, Column left, Column right) {
    Position position = test.position();
    Range operands =
        Range.of(
            List.of("any operands"),
            List.of(Column.fresh("left", left.type()), Column.fresh("right", right.type())));
    Function<String, Expression> named =
        name ->
            new Expression.Reference(new Name(List.of("any operands", name), position), position);
    Expr result =
        new ExpressionBinder(binder.context(), Scope.EMPTY.nested(List.of(operands)))
            .bind(
                Operations.of(
                    test.operator(), named.apply("left"), named.apply("right"), position));
    if (result.type() != Type.Simple.BOOLEAN) {
      throw ArrayError.ANY_NEEDS_ARRAY.error("operator to yield boolean");
    }
    return Rewriter.substituting(
            Map.of(
                operands.fields().getFirst().column(),
                left,
                operands.fields().getLast().column(),
                right))
        .expr(result);
  }
}
