package io.tarn.analysis.dml;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.tarn.analysis.Context;
import io.tarn.analysis.Variables;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.Scope;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.StatementError;
import io.tarn.ir.error.ViolationError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.SortKey;
import io.tarn.ir.program.RowRule;
import io.tarn.ir.program.RowTest;
import io.tarn.ir.result.ValueText;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.Table;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Slice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says which rows of a table lie in each of Oracle's partitions. The rows are not kept apart. */
public final class SlicedRows {
  private static final ScalarFunction HASH =
      ScalarFunction.specialised(
              "slice_hash",
              call ->
                  key -> {
                    Hasher hasher = Hashing.murmur3_32_fixed().newHasher();
                    for (int i = 0; i < key.length; i++) {
                      hasher.putUnencodedChars(
                          key[i] == null
                              ? ""
                              : key[i] instanceof Number number
                                  ? ImpliedSlices.literal(number, Type.Simple.NUMBER)
                                  : ValueText.of(key[i], call.arguments().get(i).type())
                                      .stripTrailing());
                    }
                    return hasher.hash().padToLong();
                  })
          .acceptingNulls();

  private final Table table;
  private final Facet.Sliced scheme;
  private final TableCode code;
  private final TypeRules rules;
  private final Context context;
  private final Position nowhere;

  public SlicedRows(Context context, Table table) {
    if (!(table.facet(Facet.Sliced.class) instanceof Facet.Sliced found)) {
      throw StatementError.NOT_PARTITIONED
          .error(table.name())
          .withHint("Only the partitions of RANGE, LIST and HASH have names in Tarn.");
    }
    this.context = context;
    this.table = table;
    this.scheme = found;
    this.code = new TableCode(context, table);
    this.rules = code.authored(scheme.dialect()).rules();
    this.nowhere = new Source(table.name(), "").at(0);
  }

  public Facet.Sliced scheme() {
    return scheme;
  }

  /** The rows of a table's scan that lie in a partition. */
  public Plan chosen(Plan rows, Slice.Choice choice) {
    return new Plan.Filter(rows, test(choice, rows.columns()));
  }

  public int indexOf(Slice.Choice choice) {
    int index =
        scheme.slices().stream().map(Facet.Sliced.Part::name).toList().indexOf(choice.name());
    if (index < 0) {
      throw StatementError.UNKNOWN_PARTITION.error(choice.name()).at(choice.position());
    }
    return index;
  }

  /** Whether a row of the table lies in a partition. It is never NULL. */
  public Expr test(Slice.Choice choice, List<Column> row) {
    List<Expr> key = List.copyOf(TableCode.pick(table, scheme.columns(), row));
    return isDefined(choice) ? holds(indexOf(choice), key) : besides(keyOf(choice), key);
  }

  /** Whether it gives the name of a partition that a statement has defined, rather than a key. */
  public boolean isDefined(Slice.Choice choice) {
    return choice.key().isEmpty() && impliedKey(choice.name()) == null;
  }

  private @Nullable Expr impliedKey(String name) {
    return (scheme.interval() != null || scheme.automatic())
            && scheme.slices().stream().noneMatch(part -> part.name().equals(name))
        ? ImpliedSlices.keyNamed(name, keyType())
        : null;
  }

  private Type keyType() {
    return ImpliedSlices.keyType(table.column(scheme.columns().getFirst()).type());
  }

  /** For each implied partition that has rows, in order: its least key, and its bound or value. */
  Plan implied() {
    Plan.Scan rows = Plan.Scan.of(table);
    List<Expr> key = List.copyOf(TableCode.pick(table, scheme.columns(), rows.values()));
    Expr isDefined =
        scheme.ranges()
            ? isBelow(key, bound(scheme.slices().getLast()))
            : isListed(key, scheme.slices());
    Plan found =
        distinct(
            new Plan.Filter(rows, new Expr.Not(isDefined)),
            rules.convert(key.getFirst(), keyType(), TypeRules.Conversion.CAST));
    if (scheme.ranges()) {
      found = distinct(found, intervalOf(found.columns().getFirst()));
    }
    Column own = found.columns().getFirst();
    List<Expr> values =
        scheme.ranges()
            ? List.of(
                boundAfter(own),
                boundAfter(rules.apply(TypeRules.Operator.ADD, own, Expr.integer(1))))
            : List.of(own, own);
    return new Plan.Project(
        new Plan.Sort(found, List.of(new SortKey(rules.orderKey(own), false, false))),
        values.stream().map(value -> Computed.fresh("", value)).toList());
  }

  private static Plan distinct(Plan rows, Expr value) {
    Computed only = Computed.fresh("", value);
    return new Plan.Aggregate(
        new Plan.Project(rows, List.of(only)), List.of(only.column()), List.of(), List.of());
  }

  /** The bound that lies so many intervals after the last that is defined. */
  private Expr boundAfter(Expr intervals) {
    Expr last =
        rules.convert(
            bound(scheme.slices().getLast()).getFirst(), keyType(), TypeRules.Conversion.CAST);
    Expr width = code.value(Objects.requireNonNull(scheme.interval()), List.of());
    return rules.apply(
        TypeRules.Operator.ADD, last, rules.apply(TypeRules.Operator.MULTIPLY, width, intervals));
  }

  /** The values after PARTITION FOR, or those that an implied partition's name spells. */
  public List<Expr> keyOf(Slice.Choice choice) {
    if (impliedKey(choice.name()) instanceof Expr key) {
      return typed(List.of(key));
    } else if (choice.key().size() != scheme.columns().size()) {
      throw StatementError.PARTITION_VALUES.error().at(choice.position());
    }
    return typed(new ExpressionBinder(context, Scope.EMPTY).bindAll(choice.key()));
  }

  /** Whether two keys lie in one partition. */
  private Expr besides(List<Expr> chosen, List<Expr> key) {
    List<Expr.When> branches = new ArrayList<>();
    for (int i = 0; i < scheme.slices().size(); i++) {
      branches.add(new Expr.When(holds(i, chosen), holds(i, key)));
    }
    Expr beyond;
    if (scheme.interval() != null) {
      beyond =
          rules.compare(
              Comparison.NOT_DISTINCT, intervalOf(chosen.getFirst()), intervalOf(key.getFirst()));
    } else if (scheme.automatic()) {
      beyond = rules.compare(Comparison.NOT_DISTINCT, chosen.getFirst(), key.getFirst());
    } else {
      beyond =
          new Expr.Fail(
              StatementError.UNKNOWN_PARTITION,
              List.of(Expr.string("FOR (…)")),
              Type.Simple.BOOLEAN);
    }
    return new Expr.Case(branches, beyond, Type.Simple.BOOLEAN);
  }

  /** How many whole intervals lie between the last bound and a value. */
  private Expr intervalOf(Expr value) {
    Code interval = Objects.requireNonNull(scheme.interval());
    Expr last = bound(scheme.slices().getLast()).getFirst();
    boolean isNumber = Numbers.isNumber(value.type());
    Expr from = isNumber ? last : asDate(last);
    Expr next = rules.apply(TypeRules.Operator.ADD, from, code.value(interval, List.of()));
    String text = interval.text().toUpperCase(Locale.ROOT);
    BinaryOperator<Expr> distance =
        !isNumber && (text.contains("MONTH") || text.contains("YEAR"))
            ? (later, earlier) -> call("months_between", later, earlier)
            : (later, earlier) -> rules.apply(TypeRules.Operator.SUBTRACT, later, earlier);
    Expr own = isNumber ? value : asDate(value);
    return call(
        "floor",
        rules.apply(
            TypeRules.Operator.DIVIDE, distance.apply(own, from), distance.apply(next, from)));
  }

  /** Calls one of the dialect's functions on values that are bound already. */
  private Expr call(String function, Expr... arguments) {
    Map<String, Variables.Variable> values = new LinkedHashMap<>();
    Stream.of(arguments)
        .forEach(value -> values.put(":" + values.size(), new Variables.Inlined(value)));
    List<Expression> written =
        values.keySet().stream()
            .<Expression>map(name -> new Expression.Variable(name, nowhere))
            .toList();
    return new ExpressionBinder(context.inside(table, scheme.dialect(), values::get), Scope.EMPTY)
        .bind(Expression.Call.of(Name.of(function, nowhere), written));
  }

  private Expr asDate(Expr moment) {
    return rules.convert(moment, Type.DATE_WITH_TIME, TypeRules.Conversion.CAST);
  }

  /** Whether a key lies in the partition at an index. */
  public Expr holds(int index, List<Expr> key) {
    List<Facet.Sliced.Part> parts = scheme.slices();
    Facet.Sliced.Part part = parts.get(index);
    if (scheme.hashed()) {
      return rules.compare(
          Comparison.EQUAL,
          call("mod", hashOf(key), Expr.integer(parts.size())),
          Expr.integer(index));
    } else if (scheme.ranges()) {
      return index == 0
          ? isBelow(key, bound(part))
          : Expr.and(
              List.of(
                  isBelow(key, bound(part)),
                  new Expr.Not(isBelow(key, bound(parts.get(index - 1))))));
    }
    return part.values().isEmpty()
        ? new Expr.Not(isListed(key, parts))
        : isListed(key, List.of(part));
  }

  /** It is not Oracle's hash, and no setting changes it. */
  private static Expr hashOf(List<Expr> key) {
    return new Expr.Call(HASH, key, Type.Int.INT64);
  }

  /** Whether a row's key is in a list. */
  public Expr hasValueOf(Facet.Sliced.Part list, List<Column> row) {
    return isListed(List.copyOf(TableCode.pick(table, scheme.columns(), row)), List.of(list));
  }

  private Expr isListed(List<Expr> key, List<Facet.Sliced.Part> parts) {
    return Expr.or(
        parts.stream()
            .flatMap(part -> bound(part).stream())
            .map(value -> rules.compare(Comparison.NOT_DISTINCT, key.getFirst(), value))
            .toList());
  }

  /** NULL sorts after every value but MAXVALUE, which is where a short bound goes on. */
  public Expr isBelow(List<Expr> key, List<Expr> bound) {
    Expr below = bound.size() < key.size() ? Expr.TRUE : Expr.FALSE;
    for (int i = bound.size() - 1; i >= 0; i--) {
      Expr ties =
          Expr.and(List.of(rules.compare(Comparison.EQUAL, key.get(i), bound.get(i)), below));
      Expr less = rules.compare(Comparison.LESS, key.get(i), bound.get(i));
      below =
          Expr.and(
              List.of(
                  new Expr.Not(new Expr.IsNull(key.get(i))),
                  below.equals(Expr.FALSE) ? less : Expr.or(List.of(less, ties))));
    }
    return below;
  }

  public List<Expr> bound(Facet.Sliced.Part part) {
    return typed(part.values().stream().map(value -> code.value(value, List.of())).toList());
  }

  /** Converts values to the key's types, without their limits of size. */
  private List<Expr> typed(List<Expr> values) {
    List<Expr> typed = new ArrayList<>();
    for (Expr value : values) {
      Type type =
          table
              .column(scheme.columns().get(scheme.ranges() || scheme.hashed() ? typed.size() : 0))
              .type();
      typed.add(
          type instanceof Type.Text || Numbers.isNumber(value.type())
              ? value
              : rules.convert(
                  value,
                  Numbers.isNumber(type) ? Type.Simple.NUMBER : type,
                  TypeRules.Conversion.CAST));
    }
    return typed;
  }

  /** That a row has a partition. INTERVAL and AUTOMATIC make one when it is needed. */
  RowRule rule(List<Column> row) {
    List<Expr> key = List.copyOf(TableCode.pick(table, scheme.columns(), row));
    Expr lacks;
    if (scheme.interval() != null) {
      lacks = new Expr.IsNull(key.getFirst());
    } else if (scheme.ranges()) {
      lacks = new Expr.Not(isBelow(key, bound(scheme.slices().getLast())));
    } else {
      boolean takesAll =
          scheme.automatic() || scheme.slices().stream().anyMatch(part -> part.values().isEmpty());
      lacks = takesAll ? Expr.FALSE : new Expr.Not(isListed(key, scheme.slices()));
    }
    return new RowRule(
        new RowTest(lacks, List.of()),
        new Violations(context, table)
            .ofRow(ViolationError.NO_PARTITION_FOR_ROW, Expr.string(""), row));
  }
}
