package io.tarn.runtime;

import com.google.common.base.Suppliers;
import io.tarn.analysis.ddl.ResultColumns;
import io.tarn.ir.error.RoutineError;
import io.tarn.ir.eval.Evaluation;
import io.tarn.ir.eval.Evaluator;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.CursorCommand;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.DefinitionCommand;
import io.tarn.ir.program.Delivery;
import io.tarn.ir.program.Explanation;
import io.tarn.ir.program.JointWrites;
import io.tarn.ir.program.LakeCommand;
import io.tarn.ir.program.NamedLock;
import io.tarn.ir.program.SessionCommand;
import io.tarn.ir.program.ShapedCall;
import io.tarn.ir.program.TrackedQuery;
import io.tarn.ir.program.Write;
import io.tarn.ir.result.Heading;
import io.tarn.ir.result.RowCount;
import io.tarn.ir.result.Rows;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.session.Setting;
import io.tarn.ir.type.Type;
import io.tarn.runtime.lake.FileWrites;
import io.tarn.runtime.lake.NamedFields;
import io.tarn.runtime.write.Writes;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes bound statements ready to run. */
public final class Actions {

  private Actions() {}

  static Site<Command, Action> site(Deferred<Command> command) {
    return new Site<>(command, Actions::of);
  }

  /** Runs a command as a part of the running statement. */
  public static void perform(Command command, Frame frame) {
    Action.perform(site(Deferred.of(command)), frame);
  }

  /** Makes a command ready to run as a part of other statements, any number of times. */
  public static Consumer<Frame> prepare(Deferred<Command> command) {
    Site<Command, Action> site = site(command);
    return frame -> Action.perform(site, frame);
  }

  /** Binds something when it is first needed, and again only if what it assumed has changed. */
  public static <T, R> Function<Frame, R> cached(Deferred<T> deferred, Function<T, R> preparation) {
    return new Site<>(deferred, preparation)::resolve;
  }

  static Evaluation compile(Expr expr) {
    return Evaluator.compile(expr, List.of());
  }

  /** A test that no statement has written, and so leaves the row count and the last error alone. */
  static Action hiddenCondition(Expr test) {
    Evaluation evaluation = compile(test);
    return new Action(kindOf(test), frame -> evaluation.holds(frame, Evaluation.NO_ROW));
  }

  static Action condition(Expr test) {
    Evaluation evaluation = compile(test);
    return new Action(
        kindOf(test),
        frame -> {
          boolean holds = evaluation.holds(frame, Evaluation.NO_ROW);
          frame.connection().outcome().tested();
          return holds;
        });
  }

  private static Action of(Command command) {
    return switch (command) {
      case Command.Query(Plan plan) -> query(plan, plan);
      case Command.Describe(Plan plan) -> query(new Plan.Values(plan.columns(), List.of()), plan);
      case Command.Assign assign -> assign(assign);
      case Command.QueryInto into -> queryInto(into);
      case Command.Print(Expr text) ->
          evaluating(
              text, (frame, value) -> frame.connection().print(frame, Objects.toString(value, "")));
      case Command.Evaluate(Expr expression) -> evaluating(expression, (_, _) -> {});
      case Command.Call call -> new Action(Action.Kind.STEERS, new CallSite(call)::run);
      case Command.Late late ->
          new Action(
              Action.Kind.STEERS, frame -> Action.perform(site(resolve(late, frame)), frame));
      case Command.Steps(var steps) -> steps(steps.stream().map(Actions::site).toList());
      case Command.Define define ->
          Action.of(Action.Kind.WRITES, frame -> new CatalogChange(frame, define).checkAndMake());
      case Command.DeclareTable declare ->
          new Action(Action.Kind.WRITES, frame -> declareTable(frame, declare));
      case Write write -> Writes.write(write);
      case JointWrites joint -> Writes.jointly(joint);
      case Command.Restore restore -> Writes.restore(restore);
      case Command.Truncate truncate -> Writes.truncate(truncate);
      case Command.Transact transact -> transact(transact);
      case Command.Configure(var settings) ->
          stepping(frame ->
              settings.forEach((setting, value) ->
                  frame
                      .connection()
                      .configure(frame.connection().settings().with(setting, value))));
      case Command.Use(Schema schema) -> stepping(frame -> frame.connection().use(schema));
      case Command.Pause(Expr milliseconds) ->
          evaluating(
              milliseconds,
              (frame, value) ->
                  frame.connection().pause(value instanceof Long length ? length : 0));
      case Delivery delivery -> Recipient.action(delivery);
      case Command.Mark(int slot) ->
          Action.of(
              Action.Kind.COMPUTES,
              frame -> frame.set(slot, frame.connection().blocks().mark(), Type.Simple.DYNAMIC));
      case Command.Undo(int slot) ->
          Action.of(
              Action.Kind.COMPUTES,
              frame ->
                  frame
                      .connection()
                      .blocks()
                      .undoTo((Blocks.Mark) Objects.requireNonNull(frame.variable(slot))));
      case ShapedCall shaped -> Reshaping.action(shaped);
      case SessionCommand session -> SessionActions.of(session);
      case Explanation explanation -> Explaining.of(explanation);
      case NamedLock lock -> NamedLocks.of(lock);
      case DefinitionCommand definition -> DefinitionActions.of(definition);
      case LakeCommand lake -> FileWrites.of(lake);
      case TrackedQuery _ -> throw new IllegalArgumentException("only a cursor runs this");
      case CursorCommand cursor -> CursorActions.of(cursor);
    };
  }

  static Deferred<Command> resolve(Command.Late late, Frame frame) {
    return late.binder()
        .apply(
            late.inputs().stream()
                .map(input -> new Expr.Constant(compile(input).evaluate(frame), input.type()))
                .toList());
  }

  private static Action.Kind kindOf(Expr expr) {
    Contents contents = Contents.of(expr);
    boolean computes =
        contents.plans().findAny().isEmpty()
            && contents
                .exprs()
                .noneMatch(part ->
                    (part instanceof Expr.SessionCall call && call.function().readsCatalog())
                        || part instanceof Expr.RoutineCall);
    return computes ? Action.Kind.COMPUTES : Action.Kind.STEERS;
  }

  private static Action stepping(Consumer<Frame> work) {
    return Action.of(
        Action.Kind.STEERS,
        frame -> {
          work.accept(frame);
          frame.connection().outcome().stepped(0);
        });
  }

  private static Action evaluating(Expr expr, BiConsumer<Frame, @Nullable Object> use) {
    Evaluation evaluation = compile(expr);
    return stepping(frame -> use.accept(frame, evaluation.evaluate(frame)));
  }

  private static Action assign(Command.Assign assign) {
    Evaluation value = compile(assign.value());
    int slot = assign.slot();
    Type type = assign.value().type();
    boolean counts = assign.counts();
    return new Action(
        kindOf(assign.value()),
        frame -> {
          frame.set(slot, value.evaluate(frame), type);
          if (counts) {
            frame.connection().outcome().assignedOneRow();
          } else {
            frame.connection().outcome().succeeded();
          }
          return true;
        });
  }

  private static Action query(Plan plan, Plan source) {
    Queries query = new Queries(plan);
    NamedFields fields = new NamedFields(plan);
    Heading heading =
        new Heading(
            Column.fields(plan.columns()),
            Suppliers.memoize(() -> ResultColumns.of(source)),
            place -> new DeclaredScales(plan).decide(plan.columns().get(place)));
    return Action.of(
        Action.Kind.READS,
        frame -> {
          Connection connection = frame.connection();
          fields.check(frame);
          try (Rows rows = query.open(frame)) {
            long count =
                connection
                    .results()
                    .resultSet(
                        plan.columns(),
                        heading,
                        rows,
                        connection.settings().number(Setting.ROW_LIMIT));
            connection.outcome().counted(count);
            connection.results().rowCount(RowCount.Kind.SELECT, count, true, connection.settings());
          }
        });
  }

  private static Action queryInto(Command.QueryInto into) {
    List<Column> columns = into.plan().columns();
    Queries query =
        new Queries(
            into.oneRow() ? new Plan.Limit(into.plan(), null, Expr.bigint(2)) : into.plan());
    List<Evaluation> values =
        into.assignments().stream()
            .map(assign -> Evaluator.compile(assign.value(), columns))
            .toList();
    return Action.of(
        Action.Kind.READS,
        frame -> {
          long limit = frame.connection().settings().number(Setting.ROW_LIMIT);
          long count = 0;
          try (Rows rows = query.open(frame)) {
            for (; (limit == 0 || count < limit) && rows.next(); count++) {
              if (count == 1 && into.oneRow()) {
                throw RoutineError.TOO_MANY_ROWS.error();
              }
              @Nullable Object[] row = rows.row(columns.size());
              for (int i = 0; i < values.size(); i++) {
                Command.Assign assign = into.assignments().get(i);
                frame.set(assign.slot(), values.get(i).evaluate(frame, row), assign.value().type());
              }
            }
          }
          frame.connection().outcome().counted(count);
          if (count == 0 && into.oneRow()) {
            frame.connection().outcome().found(false);
            throw RoutineError.NO_DATA.error();
          }
        });
  }

  private static Action steps(List<Site<Command, Action>> steps) {
    return Action.of(
        Action.Kind.WRITES,
        frame -> {
          if (steps.isEmpty()) {
            frame.connection().outcome().counted(0);
          }
          steps.forEach(step -> Action.perform(step, frame));
        });
  }

  /** A table that was passed as an argument is already there. */
  private static boolean declareTable(Frame frame, Command.DeclareTable declare) {
    if (frame.tableIn(declare.slot()) == null) {
      CatalogObject table = frame.connection().recycling().same(declare.table());
      frame.connection().tables().put(table);
      frame.set(declare.slot(), table, Type.Simple.DYNAMIC);
    }
    return true;
  }

  private static Action transact(Command.Transact command) {
    return evaluating(
        command.name(),
        (frame, value) -> {
          Transactions transactions = frame.connection().transactions();
          String name =
              value instanceof String text && !text.isBlank() ? text.stripTrailing() : null;
          switch (command.action()) {
            case BEGIN -> transactions.begin(name);
            case COMMIT -> transactions.commit(command.needsBegin());
            case ROLLBACK -> transactions.rollback(name, command.needsBegin());
            case SAVE -> transactions.save(name);
          }
          if (transactions.depth() == 0
              && frame.connection().settings().isOn(Setting.CLOSES_CURSORS)) {
            CursorActions.closeAll(frame);
          }
        });
  }
}
