package io.tarn.analysis.routine;

import com.google.common.base.Strings;
import io.tarn.analysis.Context;
import io.tarn.analysis.LetterCase;
import io.tarn.analysis.Names;
import io.tarn.analysis.Variables;
import io.tarn.analysis.block.BlockCompiler;
import io.tarn.analysis.block.Subprogram;
import io.tarn.analysis.ddl.Defining;
import io.tarn.analysis.ddl.Moves;
import io.tarn.analysis.ddl.Notes;
import io.tarn.analysis.ddl.Placement;
import io.tarn.analysis.ddl.standard.PostgresDefinitions;
import io.tarn.analysis.ddl.standard.Removal;
import io.tarn.analysis.ddl.standard.Upkeep;
import io.tarn.ir.error.BlockError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.SignatureError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.Program;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutineHeader;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.RoutineStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds the statements that make, change, drop and run routines. */
public final class RoutineDefinitions {
  private static final Subprogram ANONYMOUS =
      new Subprogram(
          "inline_code_block",
          new RoutineHeader(List.of(), Type.Simple.VOID, "plpgsql", RoutineHeader.Behaviour.USUAL),
          Subprogram.Kind.BLOCK,
          false);

  private RoutineDefinitions() {}

  public static Command bind(Context surroundings, RoutineStatement statement) {
    Context context = surroundings.procedural(false);
    if (!(statement instanceof RoutineStatement.Call || statement instanceof RoutineStatement.Do)) {
      context.uncached();
    }
    return switch (statement) {
      case RoutineStatement.Call call -> ProcedureCalls.bind(context, call.call(), null);
      case RoutineStatement.Do block -> anonymous(context, block);
      case RoutineStatement.Create create -> create(context, create);
      case RoutineStatement.Alter alter -> alter(context, alter);
      case RoutineStatement.Move move -> move(context, move);
      case RoutineStatement.Drop drop -> drop(context, drop);
      case RoutineStatement.Comment comment ->
          Upkeep.noting(
              Namesakes.require(context, comment.kind(), comment.routine()),
              Notes.COMMENT,
              Strings.emptyToNull(comment.text()));
      case RoutineStatement.CreateTrigger create -> TriggerCreation.create(context, create);
      case RoutineStatement.AlterTrigger alter -> TriggerCreation.rename(context, alter);
      case RoutineStatement.DropTrigger drop -> TriggerCreation.drop(context, drop);
      case RoutineStatement.TriggerComment comment ->
          Upkeep.noting(
              TriggerCreation.require(context, comment.name(), comment.table()),
              Notes.COMMENT,
              Strings.emptyToNull(comment.text()));
    };
  }

  private static Command anonymous(Context context, RoutineStatement.Do block) {
    Deferred<Program> program =
        Context.defer(
            context.language(),
            Variables.NONE,
            null,
            later -> BlockCompiler.compile(later, ANONYMOUS, block.body()));
    return new Command.Call(new Command.Compiled(program), List.of(), null, List.of());
  }

  private static long schemaFor(Context context, Name name) {
    return Names.isInTemporarySchema(name)
        ? Placement.CONNECTION_SCOPE
        : context.names().schemaFor(name).id();
  }

  private static Command create(Context context, RoutineStatement.Create create) {
    RoutineHeader header = Headers.of(context, create);
    Routine.Kind kind =
        create.kind() == RoutineStatement.Kind.PROCEDURE
            ? Routine.Kind.PROCEDURE
            : create.returnsSet() ? Routine.Kind.TABLE_FUNCTION : Routine.Kind.SCALAR_FUNCTION;
    long schema = schemaFor(context, create.name());
    String name = create.name().last();
    Routine old = rival(context, schema, name, header);
    if (old != null) {
      requireReplaceable(old, create, kind, header);
    }
    Routine routine =
        new Routine(
            old == null
                ? Identity.of(context.uncached().newObjectId(schema < 0), schema, name)
                : old.identity().modified(),
            kind,
            new Code(context.language().dialect(), create.text().text()),
            header);
    // The code is checked once the routine is there, since it may call itself.
    return new Command.Steps(
        List.of(
            Deferred.of(Command.Define.put(routine)),
            context.defer(later -> {
              Validation.check(later, routine, create);
              return Command.NOTHING;
            })));
  }

  private static @Nullable Routine rival(
      Context context, long schema, String name, RoutineHeader header) {
    return Namesakes.in(context, schema, name).stream()
        .filter(
            other -> other.name().equals(name) && other.distinction().equals(header.signature()))
        .findFirst()
        .orElse(null);
  }

  private static void requireReplaceable(
      Routine old, RoutineStatement.Create create, Routine.Kind kind, RoutineHeader header) {
    boolean wasProcedure = old.kind() == Routine.Kind.PROCEDURE;
    if (!create.replaces()) {
      throw SignatureError.SIGNATURE_TAKEN.error(
          "\"" + old.name() + "\"", "with same argument types");
    } else if (wasProcedure != (kind == Routine.Kind.PROCEDURE)
        || Namesakes.isAggregate(old) != (header.fold() != null)) {
      throw SignatureError.OTHER_KIND_OF_ROUTINE
          .error("cannot change routine kind")
          .withDetail(
              "\""
                  + old.name()
                  + "\" is "
                  + (wasProcedure
                      ? "a procedure."
                      : Namesakes.isAggregate(old) ? "an aggregate function." : "a function."));
    }
    try {
      Headers.requireCompatible(Namesakes.header(old), header, old.kind() == kind);
    } catch (SqlException e) {
      throw e.withHint("Use DROP " + create.kind() + " " + Namesakes.title(old) + " first.");
    }
  }

  private static Command alter(Context context, RoutineStatement.Alter alter) {
    Routine old = unlessAggregate(Namesakes.require(context, alter.kind(), alter.routine()));
    if (!(old.header() instanceof RoutineHeader header)) {
      throw GeneralError.UNSUPPORTED.error("these options on a routine of another dialect");
    }
    return Command.Define.put(
        new Routine(
            old.identity().modified(),
            old.kind(),
            old.code(),
            header.with(Headers.changed(context, header.behaviour(), alter.options()))));
  }

  private static Routine unlessAggregate(Routine routine) {
    if (Namesakes.isAggregate(routine)) {
      throw SignatureError.OTHER_KIND_OF_ROUTINE.error(
          "\"" + routine.name() + "\" is an aggregate function");
    }
    return routine;
  }

  private static Command move(Context context, RoutineStatement.Move move) {
    Routine old = Namesakes.require(context, move.kind(), move.routine());
    String name = Objects.requireNonNullElse(move.name(), old.name());
    long schema =
        move.schema() == null
            ? old.parent()
            : context
                .names()
                .schemaFor(new Name(List.of(move.schema(), name), move.position()))
                .id();
    if (old.header() instanceof RoutineHeader header
        && rival(context, schema, name, header) instanceof Routine other
        && (other.id() != old.id() || move.name() != null)) {
      throw SignatureError.SIGNATURE_TAKEN.error(Namesakes.title(other), "in that schema");
    } else if (old.parent() < 0 && move.schema() != null) {
      throw BlockError.FORBIDDEN_HERE.error("cannot move objects into or out of temporary schemas");
    }
    return Command.Define.put(Moves.withIdentity(old, old.identity().moved(schema, name)));
  }

  private static Command drop(Context context, RoutineStatement.Drop drop) {
    Removal removal = new Removal(context);
    List<Command> steps = new ArrayList<>();
    for (RoutineStatement.Reference reference : drop.routines()) {
      try {
        Routine routine = Namesakes.require(context, drop.kind(), reference);
        if (drop.ifExists()) {
          LetterCase.requireExact(context, reference.name().last(), routine.name());
        }
        removal.add(
            drop.kind() == RoutineStatement.Kind.FUNCTION ? unlessAggregate(routine) : routine);
      } catch (SqlException e) {
        boolean isAbsent =
            Set.of("42883", "42704", "42P01", "3F000").contains(e.wording().sqlState());
        steps.add(PostgresDefinitions.skipOrFail(drop.ifExists() && isAbsent, e));
      }
    }
    steps.add(removal.command(drop.cascade()));
    return Defining.together(steps);
  }
}
