package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.Context;
import io.tarn.analysis.block.Computing;
import io.tarn.analysis.block.Flow;
import io.tarn.analysis.block.Reports;
import io.tarn.analysis.program.CursorTracking;
import io.tarn.analysis.program.Statements;
import io.tarn.analysis.query.ExpressionBinder;
import io.tarn.analysis.query.QueryBinder;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.RoutineError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.UnitError;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.CursorCommand;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.Delivery;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.Query;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.UnitStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compiles OPEN, FETCH and CLOSE, and the loops over rows. */
final class CursorSteps {
  private final UnitCode out;
  private final Flow flow;

  /**
   * The variables in which the loops so far keep their cursors, so that these end with the frame.
   */
  private final List<CursorCommand.Held> ofLoops = new ArrayList<>();

  CursorSteps(UnitCode out, Flow flow) {
    this.out = out;
    this.flow = flow;
  }

  private static Symbol find(Context context, Chain chain) {
    if (!(Symbols.find(context, chain.name()) instanceof UnitScope.Found found)) {
      throw Mistakes.undeclared(chain.name());
    } else if (found.symbol() instanceof Symbol.Variable && found.words() < chain.links().size()) {
      throw GeneralError.UNSUPPORTED.error("a cursor variable inside a record or collection");
    }
    return found.symbol();
  }

  /** The variable of a declared cursor, or a cursor variable. */
  static Symbol.Variable variable(Context context, Chain chain) {
    return switch (find(context, chain)) {
      case DeclaredCursor cursor -> cursor.variable();
      case Symbol.Variable variable
          when variable.type().apply(context).type() == Type.Simple.DYNAMIC ->
          variable;
      default -> throw notCursor(chain);
    };
  }

  private static SqlException notCursor(Chain chain) {
    return Mistakes.of(456, "item '" + chain.name() + "' is not a cursor").at(chain.position());
  }

  static CursorCommand.Held handle(Context context, Symbol.Variable variable) {
    return new CursorCommand.Held("", variable.slot(context).slot());
  }

  private static CursorCommand.Held handle(Context context, Expression cursor) {
    return handle(context, variable(context, Chain.of(cursor)));
  }

  private static Command start(
      CursorCommand.Held cursor, Deferred<Command> query, CursorCommand.Lifetime lifetime) {
    return new CursorCommand.Start(cursor, query, "", CursorCommand.Scrolling.NEVER, lifetime);
  }

  private static Deferred<Command> query(Context context, Statement query) {
    // A check of the unit does not wait for the cursor to open.
    if (context.onlyTellsColumns()) {
      DeclaredTypes.ofQuery(context, "", query);
    }
    return context.defer(later -> Mistakes.compiling(query.position(), () -> rowsOf(later, query)));
  }

  static Command rowsOf(Context context, Statement query) {
    Command rows = Statements.bind(context, query);
    return locks(query) ? CursorTracking.positioned(context, rows) : rows;
  }

  static boolean locks(Statement query) {
    return query instanceof Statement.Select select && !select.query().locks().isEmpty();
  }

  /** CURSOR(query) as an argument. */
  static Expr opened(ExpressionBinder binder, Query query) {
    Plan rows = new QueryBinder(binder.context().procedural(false)).nested(query, binder.scope());
    if (!Contents.of(rows).freeColumns().isEmpty()) {
      throw GeneralError.UNSUPPORTED.error("CURSOR(…) that reads the columns of an outer query");
    }
    Deferred<Command> command = Deferred.of(new Command.Query(rows));
    return Reports.effect(
            "open_cursor", (session, _) -> session.environment().running().open(command, true))
        .call(Type.Simple.DYNAMIC);
  }

  void open(UnitStep.Open open) {
    if (open.query() == null) {
      Chain chain = Chain.of(open.cursor());
      DeclaredCursor cursor = declared(chain);
      out.run(later ->
          start(
              handle(later, cursor.variable()),
              query(cursor.enteredFrom(later), cursor.query()),
              CursorCommand.Lifetime.VARIABLE));
      return;
    }
    out.run(later -> {
      Place.of(later, open.cursor());
      Deferred<Command> rows =
          switch (Objects.requireNonNull(open.query())) {
            case Procedural.Written(Statement query, _) -> query(later, query);
            case Procedural.Dynamic dynamic -> Deferred.of(DynamicSql.query(later, dynamic));
          };
      return start(handle(later, open.cursor()), rows, CursorCommand.Lifetime.VARIABLE);
    });
  }

  /**
   * Compiles what comes before a declared cursor opens: the check that it is closed, and its
   * arguments.
   */
  private DeclaredCursor declared(Chain chain) {
    Context context = out.context();
    if (!(context.typing(() -> find(context, chain)) instanceof DeclaredCursor cursor)) {
      throw notCursor(chain);
    }
    out.when(
        later -> Attributes.isOpen(variable(later, chain).slot(later)),
        () -> out.fail(RoutineError.CURSOR_OPEN::error));
    List<Expression> written = chain.argumentsAt(chain.name().parts().size());
    Heading heading = cursor.heading();
    if (written.size() > cursor.parameters().size()) {
      throw Mistakes.wrongArguments(heading.name());
    }
    for (int i = 0; i < cursor.parameters().size(); i++) {
      int index = i;
      out.run(later -> {
        List<Heading.@Nullable Argument> given =
            heading.match(Heading.Argument.all(ExpressionBinder.procedural(later), written), false);
        if (given == null) {
          throw Mistakes.wrongArguments(heading.name());
        }
        return Place.of(later, cursor.parameters().get(index))
            .store(heading.value(later, index, given.get(index)));
      });
    }
    return cursor;
  }

  void fetch(UnitStep.Fetch fetch) {
    Destination destination = new Destination(out, fetch.into());
    out.run(later ->
        new CursorCommand.Move(
            handle(later, fetch.cursor()),
            CursorCommand.Origin.CURRENT,
            fetch.limit() == null
                ? Expr.bigint(fetch.into().bulk() ? Long.MAX_VALUE : 1)
                : limit(later, fetch.limit()),
            fetch.into().bulk(),
            destination.sink(
                later,
                !(find(later, Chain.of(fetch.cursor())) instanceof DeclaredCursor cursor)
                    || locks(cursor.query()),
                Delivery.Expectation.IF_ANY,
                _ -> UnitError.ROW_TYPE_MISMATCH.error())));
    destination.finish();
  }

  private static Expr limit(Context context, Expression rows) {
    return Fitting.fit(
        context,
        Computing.value(context, rows),
        Objects.requireNonNull(SuppliedTypes.named("positiven")));
  }

  void close(Expression cursor) {
    requireOpen(out, cursor);
    out.run(later -> new CursorCommand.Finish(handle(later, cursor), false));
  }

  private static void requireOpen(UnitCode out, Expression cursor) {
    out.when(
        later -> new Expr.Not(Attributes.isOpen(variable(later, Chain.of(cursor)).slot(later))),
        () -> out.fail(RoutineError.CURSOR_CLOSED::error));
  }

  /** DBMS_SQL.RETURN_RESULT. */
  static void send(UnitCode out, List<Expression> arguments) {
    Map<Integer, Expression> given =
        Mistakes.arranged("return_result", List.of("rc", "to_client"), arguments);
    if (!(given.get(0) instanceof Expression cursor)) {
      throw Mistakes.wrongArguments("RETURN_RESULT");
    }
    if (given.get(1) instanceof Expression toClient) {
      out.when(
          later -> new Expr.Not(Computing.condition(later, toClient)),
          () ->
              out.fail(() ->
                  GeneralError.UNSUPPORTED.error(
                      "RETURN_RESULT to a caller other than the client")));
    }
    requireOpen(out, cursor);
    out.run(later -> new CursorCommand.Send(handle(later, cursor)));
    out.run(later -> new CursorCommand.Finish(handle(later, cursor), false));
  }

  void loop(UnitStep.ForQuery loop) {
    DeclaredType row =
        rowOrFailure(
            loop.position(),
            context -> DeclaredTypes.ofQuery(context, loop.record(), loop.query()));
    if (row != null) {
      CursorCommand.Held cursor = ownCursor();
      out.run(later -> start(cursor, query(later, loop.query()), CursorCommand.Lifetime.FRAME));
      over(cursor, loop.label(), loop.record(), row, loop::query, loop.body());
    }
  }

  void loop(UnitStep.ForCursor loop) {
    DeclaredCursor declared = declared(Chain.of(loop.cursor()));
    DeclaredType row = rowOrFailure(loop.position(), declared::row);
    if (row != null) {
      CursorCommand.Held cursor = ownCursor();
      out.run(later ->
          start(
              cursor,
              query(declared.enteredFrom(later), declared.query()),
              CursorCommand.Lifetime.FRAME));
      out.run(later ->
          Place.of(later, declared.variable())
              .store(new Expr.Variable(cursor.slot(), Type.Simple.DYNAMIC)));
      over(cursor, loop.label(), loop.record(), row, declared::query, loop.body());
    }
  }

  /**
   * A query that cannot be bound fails only if its loop is reached, as any other statement does.
   */
  private @Nullable DeclaredType rowOrFailure(
      Position position, Function<Context, DeclaredType> row) {
    try {
      return out.context().typing(() -> row.apply(out.context()));
    } catch (SqlException e) {
      out.run(later -> {
        var _ = row.apply(later);
        throw GeneralError.UNSUPPORTED
            .error("a loop over a table that its own unit has created")
            .at(position);
      });
      return null;
    }
  }

  private CursorCommand.Held ownCursor() {
    ofLoops.add(new CursorCommand.Held("", out.temporary(Type.Simple.DYNAMIC).slot()));
    return ofLoops.getLast();
  }

  private void over(
      CursorCommand.Held cursor,
      @Nullable String label,
      String name,
      DeclaredType row,
      Supplier<Statement> query,
      List<Statement> body) {
    out.inScope(
        label,
        () -> {
          Symbol.Variable record = out.declare(name, row, false);

          flow.loop(
              label,
              end -> {
                out.run(later ->
                    new CursorCommand.Move(
                        cursor,
                        CursorCommand.Origin.CURRENT,
                        Expr.bigint(1),
                        false,
                        Destination.into(
                            later,
                            List.of(Place.of(later, record)),
                            locks(query.get()),
                            Delivery.Expectation.IF_ANY,
                            _ -> UnitError.ROW_TYPE_MISMATCH.error())));
                out.unless(
                    _ -> Attributes.found(new Expr.Variable(cursor.slot(), Type.Simple.DYNAMIC)),
                    end);
              },
              body,
              () -> out.run(_ -> new CursorCommand.Finish(cursor, false)));
        });
  }

  int loops() {
    return ofLoops.size();
  }

  /**
   * Compiles the closing of the cursors of all loops but the first so many, which an error may have
   * left.
   */
  void leaveLoops(int kept) {
    List.copyOf(ofLoops.subList(kept, ofLoops.size()))
        .forEach(cursor -> out.run(_ -> new CursorCommand.Finish(cursor, false)));
  }
}
