package io.tarn.analysis.ddl.standard;

import io.tarn.analysis.Context;
import io.tarn.analysis.Variables;
import io.tarn.analysis.dml.BoundOrder;
import io.tarn.analysis.dml.PartitionKeys;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.Scope;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.eval.Bindings;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.PartitionBound;
import io.tarn.ir.schema.Table;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Partitioning;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** Works out the bounds that statements give to the partitions of one table. */
final class Bounds {
  static final PartitionBound.Datum LOWEST =
      new PartitionBound.Datum(PartitionBound.Datum.Kind.MINVALUE, "");
  static final PartitionBound.Datum HIGHEST =
      new PartitionBound.Datum(PartitionBound.Datum.Kind.MAXVALUE, "");

  private final Context context;
  private final Facet.Partitioned.Strategy strategy;
  private final List<Type> types;
  private final BoundOrder order;

  Bounds(Context context, Table table) {
    if (!(table.facet(Facet.Partitioned.class) instanceof Facet.Partitioned partitioned)) {
      throw RelationError.INVALID_OBJECT_DEFINITION.error(
          "\"" + table.name() + "\" is not partitioned");
    }
    this.context = context;
    this.strategy = partitioned.strategy();
    this.types = new PartitionKeys(context, table, Plan.Scan.of(table).values()).types();
    this.order = new BoundOrder(context.rules(), types);
  }

  BoundOrder order() {
    return order;
  }

  /** A limit that Greenplum's syntax leaves out is open. */
  PartitionBound declared(Partitioning.Bound written, String partition) {
    PartitionBound bound =
        switch (written) {
          case Partitioning.Rest _ when strategy != Facet.Partitioned.Strategy.HASH ->
              new PartitionBound.Rest();
          case Partitioning.Rest _ ->
              throw RelationError.INVALID_TABLE_DEFINITION.error(
                  "a hash-partitioned table may not have a default partition");
          case Partitioning.Listed(var keys) when strategy == Facet.Partitioned.Strategy.LIST ->
              new PartitionBound.Listed(
                  keys.stream()
                      .map(key ->
                          key(key instanceof Expression.Row row ? row.values() : List.of(key)))
                      .distinct()
                      .toList());
          case Partitioning.Span span when strategy == Facet.Partitioned.Strategy.RANGE ->
              new PartitionBound.Span(
                  limit(span.from(), LOWEST),
                  span.includesFrom(),
                  limit(span.to(), HIGHEST),
                  span.includesTo());
          case Partitioning.Hashed(int modulus, int remainder)
              when strategy == Facet.Partitioned.Strategy.HASH ->
              hashed(modulus, remainder);
          default ->
              throw RelationError.INVALID_TABLE_DEFINITION.error(
                  "invalid bound specification for a "
                      + strategy.name().toLowerCase(Locale.ROOT)
                      + " partition");
        };
    if (bound instanceof PartitionBound.Span span && order.precedes(span, span)) {
      throw RelationError.INVALID_OBJECT_DEFINITION.error(
          "empty range bound specified for partition \"" + partition + "\"");
    }
    return bound;
  }

  private static PartitionBound hashed(int modulus, int remainder) {
    if (modulus == 0 || remainder >= modulus) {
      throw RelationError.INVALID_TABLE_DEFINITION.error(
          modulus == 0
              ? "modulus for hash partition must be an integer value greater than zero"
              : "remainder for hash partition must be less than modulus");
    }
    return new PartitionBound.Hashed(modulus, remainder);
  }

  private List<PartitionBound.Datum> limit(List<Expression> written, PartitionBound.Datum open) {
    List<PartitionBound.Datum> limit =
        written.isEmpty() ? Collections.nCopies(types.size(), open) : key(written);
    for (int i = 0; i < limit.size(); i++) {
      PartitionBound.Datum.Kind before =
          i == 0 ? PartitionBound.Datum.Kind.VALUE : limit.get(i - 1).kind();
      if (limit.get(i).kind() == PartitionBound.Datum.Kind.NULL) {
        throw RelationError.INVALID_OBJECT_DEFINITION.error("cannot specify NULL in range bound");
      } else if (before != PartitionBound.Datum.Kind.VALUE && before != limit.get(i).kind()) {
        throw RelationError.DATATYPE_MISMATCH.error(
            "every bound following " + before + " must also be " + before);
      }
    }
    return limit;
  }

  List<PartitionBound.Datum> key(List<Expression> written) {
    if (written.size() != types.size()) {
      throw RelationError.INVALID_TABLE_DEFINITION.error(
          "a bound must specify exactly one value per partitioning column");
    }
    return IntStream.range(0, types.size())
        .mapToObj(i -> datum(written.get(i), types.get(i)))
        .toList();
  }

  private PartitionBound.Datum datum(Expression written, Type type) {
    if (strategy == Facet.Partitioned.Strategy.RANGE
        && written instanceof Expression.Reference(Name name, _)
        && Set.of("minvalue", "maxvalue").contains(name.toString())) {
      return name.last().equals("minvalue") ? LOWEST : HIGHEST;
    }
    Keys.refuseSubqueries(written, "partition bound");
    return ExpressionBinder.at(written.position(), () -> evaluated(binder().bind(written), type));
  }

  private ExpressionBinder binder() {
    return new ExpressionBinder(context.seeing(Variables.NONE), Scope.EMPTY);
  }

  private PartitionBound.Datum evaluated(Expr value, Type type) {
    Expr converted = context.rules().convert(value, type, TypeRules.Conversion.STORE);
    return PartitionKeys.datum(
        Evaluator.compile(converted, List.of()).evaluate((Bindings) context.uncached()), type);
  }

  /**
   * Cuts a span into steps. Each limit is reckoned from the first, so that months keep their day.
   */
  List<PartitionBound.Span> steps(PartitionBound.Span whole, Expression every, int most) {
    if (types.size() > 1 || whole.from().contains(LOWEST) || whole.to().contains(HIGHEST)) {
      throw RelationError.INVALID_TABLE_DEFINITION.error(
          "EVERY clause requires START and END, and a key of one column");
    }
    TypeRules rules = context.rules();
    Type type = types.getFirst();
    Expr start = PartitionKeys.constant(whole.from().getFirst(), type);
    Expr step = step(every);
    List<PartitionBound.Span> steps = new ArrayList<>();
    for (List<PartitionBound.Datum> from = whole.from();
        order.compareKeys(from, whole.to()) < 0;
        from = steps.getLast().to()) {
      Expr distance =
          rules.apply(TypeRules.Operator.MULTIPLY, step, Expr.integer(steps.size() + 1));
      List<PartitionBound.Datum> to =
          List.of(evaluated(rules.apply(TypeRules.Operator.ADD, start, distance), type));
      if (order.compareKeys(to, from) <= 0) {
        throw RelationError.INVALID_TABLE_DEFINITION.error("EVERY parameter too small");
      } else if (steps.size() == most) {
        throw GeneralError.LIMIT_EXCEEDED.error("the partitions of one table", most);
      }
      boolean isLast = order.compareKeys(to, whole.to()) >= 0;
      steps.add(
          new PartitionBound.Span(
              from,
              !steps.isEmpty() || whole.includesFrom(),
              isLast ? whole.to() : to,
              isLast && whole.includesTo()));
    }
    return steps;
  }

  private Expr step(Expression every) {
    Expr step = binder().bind(every);
    Type type =
        TypeIdentity.category(types.getFirst()) == 'N' ? types.getFirst() : Type.Simple.INTERVAL;
    return step.type() == Type.Simple.UNKNOWN
        ? context.rules().convert(step, type, TypeRules.Conversion.CAST)
        : step;
  }

  String stepText(Expression every) {
    Expr step = step(every);
    return PartitionKeys.literal(evaluated(step, step.type()), step.type());
  }
}
