package io.tarn.analysis.query;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.analysis.LetterCase;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.QueryError;
import io.tarn.ir.error.SyntaxError;
import io.tarn.ir.function.arithmetic.Arithmetic;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Rewriter;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.FromItem;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Option;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.QueryBody;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds the entries of WITH, recursive ones too. */
public final class CommonTables {
  private final Context context;
  private final CommonTable.Written table;
  private final Query.CommonTable definition;
  private final List<Plan> anchors = new ArrayList<>();
  private final List<Plan> steps = new ArrayList<>();
  private final Column depth = Column.fresh("depth", Type.Int.INT64);
  private @Nullable Plan anchor;
  private @Nullable Ancestry ancestry;
  private Plan.@Nullable PreviousRows previous;

  private CommonTables(Context context, CommonTable.Written table) {
    this.context = context;
    this.table = table;
    this.definition = table.definition();
  }

  /** Returns the scope in which a statement sees its WITH entries. */
  public static Scope declare(
      Context context, List<Query.CommonTable> with, List<Option> options, Scope outer) {
    Option.find(options, "maxrecursion")
        .map(Option::text)
        .map(Long::parseLong)
        .ifPresent(context::limitRecursion);
    Set<String> names =
        new TreeSet<>(LetterCase.counts(context) ? null : String.CASE_INSENSITIVE_ORDER);
    Scope scope = outer;
    for (Query.CommonTable entry : with) {
      if (!names.add(entry.name())) {
        throw QueryError.REPEATED_COMMON_TABLE.error(entry.name()).at(entry.position());
      }
    }
    for (Query.CommonTable entry :
        with.size() > 1 && with.getFirst().recursive() ? Recursion.inOrderOfUse(with) : with) {
      scope =
          scope.with(
              context, entry.name(), new CommonTable.Written(new CommonTable.Uses(), entry, scope));
    }
    return scope;
  }

  static Input bind(Context context, CommonTable table) {
    return switch (table) {
      case CommonTable.Itself(var previousRows) -> previousRows.get();
      case CommonTable.Written written -> new CommonTables(context, written).bind();
    };
  }

  private Plan standardRows() {

    boolean recurses =
        definition.recursive() && !Recursion.uses(definition.query(), definition.name()).isEmpty();
    if (!recurses && (definition.search() != null || definition.cycle() != null)) {
      throw SyntaxError.MALFORMED.error("WITH query is not recursive").at(definition.position());
    }
    Plan rows =
        recurses
            ? new Recursion(context, definition, table.scope(), this::range).bind()
            : new QueryBinder(context).nested(definition.query(), table.scope());
    Contents contents = Contents.of(rows);
    boolean once = Objects.equals(definition.materialized(), true) || mayDiffer(contents);
    return once && standsAlone(rows) ? new Plan.Shared(table.identity(), rows) : shared(rows);
  }

  /** Null for rows that cannot be shared, or that are as cheap to read again. */
  private Plan.@Nullable Shared forLaterUses(Plan rows) {
    if (rows instanceof Plan.Shared shared) {
      return shared;
    }
    boolean isPlain =
        Contents.of(rows)
                .plans()
                .filter(part -> !(part instanceof Plan.Project || part instanceof Plan.Filter))
                .count()
            == 1;
    return isPlain || Objects.equals(definition.materialized(), false) || !standsAlone(rows)
        ? null
        : new Plan.Shared(new Object(), rows);
  }

  /** Whether rows can be held apart from the query around them. */
  static boolean standsAlone(Plan rows) {
    Contents contents = Contents.of(rows);
    Set<Long> loops =
        contents
            .plans()
            .flatMap(
                part -> part instanceof Plan.Recursive loop ? Stream.of(loop.id()) : Stream.empty())
            .collect(Collectors.toSet());
    return !rows.columns().isEmpty()
        && contents.freeColumns().isEmpty()
        && contents
            .plans()
            .noneMatch(part ->
                part instanceof Plan.PreviousRows previous && !loops.contains(previous.id()));
  }

  /** Whether computing the rows again could give others. */
  private static boolean mayDiffer(Contents contents) {
    return contents.mayHaveEffects()
        || contents
            .plans()
            .anyMatch(part ->
                part instanceof Plan.Limit
                    || part instanceof Plan.Window
                    || part instanceof Plan.Numbered
                    || part instanceof Plan.RoutineScan);
  }

  private Input bind() {
    if (context.has(Language.Trait.STANDARD_WITH)) {
      return named(table.identity().next(this::standardRows, this::forLaterUses));
    }
    Query query = definition.query();
    QueryBinder queries = new QueryBinder(context);
    boolean mayRecurse =
        query.body() instanceof QueryBody.SetOperation union
            && union.operator() == QueryBody.SetOperation.Operator.UNION
            && union.all()
            && query.with().isEmpty()
            && query.orderBy().isEmpty()
            && query.fetch() == null
            && query.offset() == null;
    if (!mayRecurse) {
      return named(
          shared(
              queries.nested(
                  query,
                  scopeWithItself(() -> {
                    throw QueryError.RECURSION_WITHOUT_UNION.error(definition.name());
                  }))));
    }
    Scope scope = scopeWithItself(this::previousRows);
    for (QueryBody member : SetOperations.operands((QueryBody.SetOperation) query.body())) {
      previous = null;
      add(queries.body(member, scope), member.position());
    }
    if (steps.isEmpty() && (definition.search() != null || definition.cycle() != null)) {
      throw SyntaxError.MALFORMED.error("WITH query is not recursive").at(definition.position());
    }
    return steps.isEmpty() ? named(anchor()) : recursion();
  }

  /**
   * Where a WITH entry need not say RECURSIVE, its name still means a table of that name if there
   * is one.
   */
  private Scope scopeWithItself(Supplier<Input> previousRows) {
    Name name = Name.of(definition.name(), definition.position());
    boolean hidesNothing =
        context.has(Language.Trait.COMMON_TABLES_SEE_THEMSELVES)
            || (context.has(Language.Trait.RECURSION_FINDS_CYCLES)
                && !definition.columns().isEmpty())
            || (table.scope().commonTable(context, name) == null
                && context.names().object(name) == null);
    return hidesNothing
        ? table.scope().with(context, definition.name(), new CommonTable.Itself(previousRows))
        : table.scope();
  }

  /**
   * A grouping is worth computing once for all uses, unless a condition outside it could spare
   * whole files.
   */
  private Plan shared(Plan plan) {
    if (context.has(Language.Trait.WITH_DRAWS_ONCE)
        && Contents.of(plan).isVolatile()
        && standsAlone(plan)) {
      return new Plan.Shared(table.identity(), plan);
    }
    return switch (plan) {
      case Plan.Project(var input, var outputs) -> new Plan.Project(shared(input), outputs);
      case Plan.Filter(var input, var condition) -> new Plan.Filter(shared(input), condition);
      case Plan.Aggregate groups
          when !groups.keys().isEmpty() && isSelfContained(Contents.of(groups)) ->
          new Plan.Shared(table.identity(), groups);
      default -> plan;
    };
  }

  private static boolean isSelfContained(Contents contents) {
    return contents.freeColumns().isEmpty()
        && !contents.isVolatile()
        && contents
            .plans()
            .noneMatch(part ->
                part instanceof Plan.PreviousRows
                    || (part instanceof Plan.FileScan scan && !scan.wildcards().isEmpty()));
  }

  private void add(Plan member, Position position) {
    if (previous != null) {
      steps.add(step(member, previous, position));
    } else if (steps.isEmpty()) {
      anchors.add(member);
    } else {
      throw QueryError.ANCHOR_AFTER_RECURSION.error(definition.name()).at(position);
    }
  }

  private Plan anchor() {
    if (anchors.isEmpty()) {
      throw QueryError.RECURSION_WITHOUT_ANCHOR.error(definition.name());
    }
    if (anchor == null) {
      anchor =
          new QueryBinder(context)
              .typeNulls(new SetOperations(context).unionAll(anchors, definition.position()));
    }
    return anchor;
  }

  private Input previousRows() {
    if (previous != null) {
      throw QueryError.RECURSION_REPEATED.error(definition.name());
    }
    if (ancestry == null && context.has(Language.Trait.RECURSION_FINDS_CYCLES)) {
      anchor = new Plan.Project(anchor(), anchor().columns().stream().map(this::widened).toList());
      ancestry = new Ancestry(context, definition, this::range, anchor.columns().size());
    }
    List<Column> columns = firstRows().columns().stream().map(Column::copy).toList();
    previous = new Plan.PreviousRows(depth.id(), withLast(columns, depth.copy()));
    return new Input(previous, range(columns.subList(0, anchor().columns().size())));
  }

  private Computed widened(Column column) {
    return Computed.fresh(
        column.name(),
        context
            .rules()
            .convert(column, Ancestry.widened(column.type()), TypeRules.Conversion.IMPLICIT));
  }

  private Plan firstRows() {
    return ancestry == null ? anchor() : ancestry.first(anchor());
  }

  /** Gives a recursive member the anchor's types, and a last column that counts the turns. */
  private Plan step(Plan member, Plan.PreviousRows source, Position position) {
    List<Column> wanted = anchor().columns();
    if (member.columns().size() != wanted.size()) {
      throw QueryError.SET_WIDTHS_DIFFER.error().at(position);
    }
    Column turns = source.columns().getLast();
    Plan carried = new Carrier(source).plan(member);
    if (!carried.columns().contains(turns)) {
      throw QueryError.RECURSION_NOT_PLAIN.error(definition.name()).at(position);
    }
    List<Computed> outputs = new ArrayList<>();
    for (Column target : wanted) {
      outputs.add(
          Computed.fresh(
              target.name(), fit(member.columns().get(outputs.size()), target, position)));
    }
    if (ancestry != null) {
      outputs.addAll(Computed.passing(source.columns()));
      carried = ancestry.next(new Plan.Project(carried, outputs), source.columns());
      List<Column> kept = new ArrayList<>(carried.columns());
      kept.removeAll(source.columns());
      outputs = new ArrayList<>(Computed.passing(kept));
    }
    outputs.add(Computed.fresh(depth.name(), nextTurn(turns)));
    return new Plan.Project(carried, outputs);
  }

  private Expr fit(Column value, Column target, Position position) {
    Type type = value.type();
    boolean sameKind =
        type instanceof Record
            ? type.getClass() == target.type().getClass()
            : type.equals(target.type());
    if (!sameKind
        && type != Type.Simple.NULL
        && context.has(Language.Trait.COMMON_TABLES_SEE_THEMSELVES)) {
      throw QueryError.RECURSION_TYPES_DIFFER
          .error(target.name(), definition.name())
          .withHint("Cast both parts to one type.")
          .at(position);
    }
    // STORE fails where another conversion would cut the value.
    return context
        .rules()
        .convert(
            value,
            target.type(),
            type instanceof Type.Int ? TypeRules.Conversion.CAST : TypeRules.Conversion.STORE);
  }

  private Expr nextTurn(Column turns) {
    Expr next = Arithmetic.ADD.call(Type.Int.INT64, turns, Expr.bigint(1));
    long deepest = context.deepestRecursion();
    if (deepest == 0 || ancestry != null) {
      return next;
    }
    Expr exhausted =
        new Expr.Fail(
            QueryError.RECURSION_EXHAUSTED,
            List.of(Expr.string(Long.toString(deepest))),
            next.type());
    return Expr.choose(
        new Expr.Compare(Comparison.LESS, turns, Expr.bigint(deepest)), next, exhausted);
  }

  private Input recursion() {
    Plan start = firstRows();
    List<Column> values = start.columns().stream().map(Column::copy).toList();
    List<Column> columns = withLast(values, depth);
    Plan first = Plan.extend(start, List.of(Computed.fresh(depth.name(), Expr.bigint(0))));
    Plan step =
        steps.size() == 1
            ? steps.getFirst()
            : new Plan.UnionAll(columns.stream().map(Column::copy).toList(), steps);
    Plan loop = new Plan.Recursive(depth.id(), columns, first, step, false, List.of());
    return ancestry == null ? named(Plan.select(loop, values)) : ancestry.result(loop);
  }

  private Input named(Plan plan) {
    return new Input(plan, range(plan.columns()));
  }

  private Range range(List<Column> columns) {
    Position position = definition.position();
    return Sources.ofQuery(
        context,
        columns,
        new FromItem.Alias(definition.name(), definition.columns(), position),
        position);
  }

  private static List<Column> withLast(List<Column> columns, Column last) {
    return Stream.concat(columns.stream(), Stream.of(last)).toList();
  }

  /** Passes the columns of the previous turn up through the projections of a recursive member. */
  private static final class Carrier extends Rewriter {
    private final List<Column> carried;

    Carrier(Plan.PreviousRows source) {
      carried = source.columns();
    }

    @Override
    public Plan plan(Plan original) {
      Plan plan = super.plan(original);
      return switch (plan) {
        case Plan.Project(var input, var outputs) when carries(input) ->
            new Plan.Project(
                input,
                Stream.concat(outputs.stream(), Computed.passing(carried).stream())
                    .distinct()
                    .toList());
        // SQL Server runs a recursive member for one previous row at a time, so a window sees only
        // that row's part.
        case Plan.Window(var input, var functions) when carries(input) ->
            new Plan.Window(input, functions.stream().map(this::perPreviousRow).toList());
        case Plan.Limit limit when carries(limit.input()) -> Plan.select(limit, original.columns());
        case Plan.Join join
            when join.kind() != Plan.JoinKind.INNER
                && !(join.kind() == Plan.JoinKind.LEFT && carries(join.left())) ->
            Plan.select(
                join,
                join.columns().stream()
                    .filter(column -> !column.equals(carried.getLast()))
                    .toList());
        default -> plan;
      };
    }

    private boolean carries(Plan plan) {
      return plan.columns().contains(carried.getLast());
    }

    private Computed perPreviousRow(Computed function) {
      Expr.Window window = (Expr.Window) function.value();
      List<Expr> partition = Stream.concat(carried.stream(), window.partition().stream()).toList();
      return new Computed(
          function.column(),
          new Expr.Window(window.call(), partition, window.order(), window.frame()));
    }
  }
}
