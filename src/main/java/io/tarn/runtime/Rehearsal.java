package io.tarn.runtime;

import io.tarn.analysis.program.Programs;
import io.tarn.analysis.routine.Validation;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.NameError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.CursorCommand;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.DefinitionCommand;
import io.tarn.ir.program.Instruction;
import io.tarn.ir.program.Program;
import io.tarn.ir.program.SessionCommand;
import io.tarn.ir.program.ShapedCall;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.RoutineStatement;
import io.tarn.syntax.tree.Statement;
import io.tarn.tables.StatementScope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds a program's statements in their written order, and runs none of them but the definitions,
 * which leave their tables empty. So later statements, and other programs, can be bound against
 * them.
 */
public final class Rehearsal {
  private final Connection connection;
  private final Set<Position> defined = new HashSet<>();
  private final Map<String, CatalogObject> doomed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<Long, Position> makers = new HashMap<>();
  private final Schema firstSchema;

  private final boolean mayDefine;
  private boolean hasStopped;

  public Rehearsal(Connection connection) {
    this(connection, true);
  }

  /** One that finds nothing more once it meets a definition that would outlast its connection. */
  public static Rehearsal leavingNoTrace(Connection connection) {
    return new Rehearsal(connection, false);
  }

  private Rehearsal(Connection connection, boolean mayDefine) {
    this.mayDefine = mayDefine;
    this.connection = connection;
    this.firstSchema = connection.schema();
  }

  /** Starts another script, which knows nothing of the last one's USE and temporary tables. */
  public void startScript() {
    connection.use(firstSchema);
    connection.tables().discardScope(TemporaryTables.OUTERMOST_SCOPE);
    doomed.clear();
  }

  /** How many lasting definitions have been made. */
  public int progress() {
    return defined.size();
  }

  public List<SqlException> problemsOfBatch(Deferred<Program> code) {
    return hasStopped ? List.of() : problems(code, null);
  }

  /**
   * Returns the errors in the code of a statement that has been rehearsed.
   *
   * @param name that of the routine, package or trigger that it defines, if it does
   */
  public List<SqlException> problemsOfCode(
      Dialect dialect, @Nullable Name name, Statement definition) {
    if (Programs.mistakes(dialect, definition).bind(connection.frame()).value().orElse(null)
        instanceof List<SqlException> mistakes) {
      return mistakes;
    } else if (name == null) {
      return List.of();
    } else if (definition instanceof RoutineStatement.Create create) {
      return problemsOfOverload(dialect, create);
    }
    CatalogObject module =
        Programs.find(dialect, name, definition).bind(connection.frame()).value().orElse(null);
    return module == null
        ? List.of()
        : problems(Programs.definition(dialect, module, definition), module);
  }

  /** A routine whose types only a call can tell is left alone. */
  private List<SqlException> problemsOfOverload(Dialect dialect, RoutineStatement.Create create) {
    Routine routine =
        Validation.madeBy(dialect, create).bind(connection.frame()).value().orElse(null);
    if (routine == null) {
      return List.of();
    }
    Supplier<List<SqlException>> binding =
        () -> problems(Validation.program(routine, create), routine);
    List<Table> temporary = connection.temporaryTables();
    List<SqlException> problems =
        RoutineSettings.of(routine) instanceof RoutineSettings settings
            ? settings.around(connection.frame(), binding)
            : binding.get();
    // The next routine may use the same names for temporary tables of its own.
    connection.temporaryTables().stream()
        .filter(table -> !temporary.contains(table))
        .forEach(connection.tables()::drop);
    return problems;
  }

  private List<SqlException> problems(Deferred<Program> code, @Nullable CatalogObject module) {
    Frame outer = connection.frame();
    Frame frame;
    try (StatementScope _ = connection.tables().beginStatement()) {
      frame =
          new Frame(
              connection,
              new Executable(code.bind(outer).value()),
              module == null ? null : outer,
              module);
      if (module instanceof Trigger trigger) {
        Table shape = Programs.transitionShape(trigger).bind(frame).value();
        frame
            .program()
            .parameters()
            .subList(0, 2)
            .forEach(table -> frame.set(table.target().slot(), shape, Type.Simple.DYNAMIC));
      }
    } catch (SqlException e) {
      return List.of(e);
    }
    connection.enter(frame);
    try {
      return walk(frame);
    } finally {
      frame.release();
      connection.enter(outer);
    }
  }

  private List<SqlException> walk(Frame frame) {
    List<Instruction> code = frame.program().code();
    // The first instruction jumps to the creation of the table variables, which must come first
    // here too.
    int prologue =
        !code.isEmpty()
                && code.getFirst() instanceof Instruction.Jump(int target)
                && !frame.program().policy().runsInTransaction()
            ? target
            : 0;
    RecordShapes records = new RecordShapes(frame);
    List<SqlException> problems = new ArrayList<>();
    for (int i = 0; i < code.size() && !hasStopped; i++) {
      frame.moveTo((prologue + i) % code.size());
      try (StatementScope _ = connection.tables().beginStatement()) {
        switch (code.get(frame.place())) {
          case Instruction.Run run when !defined.contains(run.position()) -> {
            Command command = rehearse(run.command(), frame, run.position());
            records.follow(command);
            if (command instanceof Command.Call(Command.Compiled(var block), _, _, _, _)
                && frame.program().policy().runsInTransaction()) {
              problems.addAll(problems(block, null));
            }
          }
          case Instruction.Branch branch -> branch.condition().bind(frame);
          default -> {}
        }
      } catch (SqlException e) {
        problems.add(e.at(Objects.requireNonNull(frame.position())));
      }
    }
    return problems;
  }

  private Command rehearse(Deferred<Command> statement, Frame frame, Position position) {
    Command command = hasStopped ? Command.NOTHING : bind(statement, frame);
    switch (command) {
      case Command.Define define -> define(define, frame, position);
      case DefinitionCommand.Entitle entitle when !entitle.change().put().isEmpty() ->
          perform(entitle, true, frame, position);
      case SessionCommand.Committed(var definition) -> rehearse(definition, frame, position);
      case Command.Steps(var steps) -> steps.forEach(step -> rehearse(step, frame, position));
      case DefinitionCommand.Each(var steps) ->
          steps.forEach(step -> rehearse(step, frame, position));
      case DefinitionCommand.Rewrite rewrite ->
          perform(rewrite, rewrite.definition().id() > 0, frame, position);
      case Command.DeclareTable declare -> Actions.perform(declare, frame);
      case ShapedCall shaped -> shaped.call().bind(frame);
      case Command.Use use -> Actions.perform(use, frame);
      case Command.Assign assign -> frame.set(assign.slot(), null, assign.value().type());
      case Command.QueryInto into ->
          into.assignments()
              .forEach(assign -> frame.set(assign.slot(), null, assign.value().type()));
      case CursorCommand.Declare(_, Deferred<Command> query, _, _, _, _) when query != null ->
          query.bind(frame);
      case CursorCommand.Open(_, Deferred<Command> query) when query != null -> query.bind(frame);
      default -> {}
    }
    return command;
  }

  /**
   * An object that a script drops stays for the other scripts, unless the script then makes it
   * anew.
   */
  private Command bind(Deferred<Command> statement, Frame frame) {
    try {
      return statement.bind(frame).value();
    } catch (SqlException e) {
      String name = e.condition() == NameError.OBJECT_EXISTS ? e.arguments().getFirst() : "";
      CatalogObject dropped = doomed.remove(name.substring(name.lastIndexOf('.') + 1));
      if (dropped == null || connection.catalog().byId(dropped.id()) == null) {
        throw e;
      }
      Actions.perform(new Command.Define(List.of(dropped), List.of()), frame);
      return statement.bind(frame).value();
    }
  }

  private void define(Command.Define define, Frame frame, Position position) {
    boolean lasting =
        Stream.concat(define.dropped().stream(), define.put().stream())
            .anyMatch(object -> object.id() > 0);
    if (lasting && mayDefine && define.put().isEmpty()) {
      define.dropped().forEach(object -> doomed.put(object.name(), object));
      return;
    } else if (define.dropped().stream().anyMatch(object -> isMadeAfter(object, position))) {
      return;
    }
    define.put().stream()
        .filter(object -> object.id() > 0)
        .forEach(object -> makers.putIfAbsent(object.id(), position));
    perform(define, lasting, frame, position);
  }

  /** When a script is rehearsed again, its first lines meet what its later ones have made. */
  private boolean isMadeAfter(CatalogObject object, Position position) {
    return makers.get(object.id()) instanceof Position maker
        && maker.source().name().equals(position.source().name())
        && maker.fileLine() > position.fileLine();
  }

  private void perform(Command definition, boolean lasting, Frame frame, Position position) {
    if (lasting && !mayDefine) {
      hasStopped = true;
      return;
    }
    Actions.perform(definition, frame);
    if (lasting) {
      defined.add(position);
    }
  }
}
