package io.tarn.session;

import com.google.common.base.Suppliers;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.tarn.analysis.program.Declarations;
import io.tarn.analysis.program.Programs;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.BlockError;
import io.tarn.ir.error.Condition;
import io.tarn.ir.error.DefinitionError;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.NameError;
import io.tarn.ir.error.RelationError;
import io.tarn.ir.error.SessionError;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.lake.Network;
import io.tarn.runtime.Connection;
import io.tarn.runtime.Rehearsal;
import io.tarn.syntax.Parser;
import io.tarn.syntax.script.Batch;
import io.tarn.syntax.script.QuotedDefinitions;
import io.tarn.syntax.script.Script;
import io.tarn.syntax.script.SqlPlus;
import io.tarn.syntax.script.Terminal;
import io.tarn.syntax.tree.Creation;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.LakeDdl;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Nodes;
import io.tarn.syntax.tree.PostgresDdl;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.RoutineStatement;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.UnitStatement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds scripts against each other in a scratch home, without running them. */
public final class Checker {
  /**
   * Errors that depend on what has run before, or on files, which a check cannot know. It drops
   * nothing that another script may need, so it cannot tell what is still in use.
   */
  private static final Set<Condition> UNDECIDABLE =
      Set.of(
          BlockError.UNASSIGNED_RECORD,
          ValueError.POLYMORPHIC_UNKNOWN,
          SessionError.UNKNOWN_PREPARED,
          NameError.OBJECT_EXISTS,
          NameError.NOTHING_TO_DROP,
          DefinitionError.TABLE_IS_REFERRED,
          DefinitionError.OBJECT_IS_REFERRED,
          DefinitionError.TYPE_IS_REFERRED,
          RelationError.STILL_NEEDED);

  private final Dialect dialect;
  private final List<Parsed> scripts = new ArrayList<>();

  private record Parsed(
      String name, List<SqlException> problems, List<SqlException> warnings, List<Unit> units)
      implements Terminal {
    @Override
    public void warn(SqlException mistake) {
      warnings.add(mistake);
    }
  }

  /** A batch, with the routine or trigger that it defines if it defines one. */
  private static final class Unit {
    private final List<Statement> statements;
    private final boolean isQuoted;
    private List<SqlException> problems = List.of();

    Unit(List<Statement> statements, boolean isQuoted) {
      this.statements = statements;
      this.isQuoted = isQuoted;
    }

    /** The name of the routine or view that it defines, without a schema. */
    Optional<String> module() {
      return Optional.ofNullable(
              statements.getFirst() instanceof Ddl.CreateView view ? view.name() : routine())
          .map(Name::last);
    }

    @Nullable Name routine() {
      return switch (statements.getFirst()) {
        case Ddl.CreateProcedure procedure -> procedure.name();
        case Ddl.CreateFunction function -> function.name();
        case Ddl.CreateTrigger trigger -> trigger.name();
        case RoutineStatement.Create create -> create.name();
        case UnitStatement.CreateTrigger trigger -> trigger.name();
        case Ddl.CreatePackage pack
            when pack.body()
                && pack.members().stream().anyMatch(Procedural.Block.class::isInstance) ->
            pack.name();
        default -> null;
      };
    }
  }

  private final Supplier<Set<String>> temporaryTables = Suppliers.memoize(this::temporaryTables);

  private Checker(Dialect dialect) {
    this.dialect = dialect;
  }

  /** Checks scripts whose names are their paths. */
  public static CheckReport check(
      Dialect dialect, List<Source> sources, Map<String, String> variables, boolean syntaxOnly) {
    Checker checker = new Checker(dialect);
    sources.forEach(source -> checker.parse(source, variables));
    checker.dropStubs();
    if (!syntaxOnly) {
      checker.bindInScratchHome();
    }
    return checker.report();
  }

  private void parse(Source source, Map<String, String> variables) {
    Parsed parsed =
        new Parsed(source.name(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    scripts.add(parsed);
    Script script =
        Script.of(
            dialect,
            source,
            variables,
            ScriptFiles.includes(Path.of(source.name()).resolveSibling("")),
            () -> new SqlPlus(variables, parsed));
    while (true) {
      try {
        Batch batch = script.next().orElse(null);
        if (batch == null) {
          return;
        }
        List<Statement> statements = Parser.batch(dialect, batch.source(), Set.of());
        if (!statements.isEmpty()) {
          Unit unit = new Unit(statements.stream().map(Checker::creating).toList(), false);
          parsed.units().add(unit);
          if (unit.routine() == null) {
            QuotedDefinitions.within(statements).forEach(text -> parseQuoted(text, parsed));
          }
        }
      } catch (SqlException e) {
        parsed.problems().add(e.at(source.at(0)));
      }
    }
  }

  private void parseQuoted(Source definition, Parsed script) {
    try {
      script.units().add(new Unit(Parser.batch(dialect, definition, Set.of()), true));
    } catch (SqlException e) {
      script.problems().add(e);
    }
  }

  /** Scripts make a stub with dynamic SQL, and then alter it. Only the real definition counts. */
  private void dropStubs() {
    Set<String> written = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    scripts.stream()
        .flatMap(script -> script.units().stream())
        .filter(unit -> !unit.isQuoted)
        .forEach(unit -> unit.module().ifPresent(written::add));
    scripts.forEach(script ->
        script
            .units()
            .removeIf(
                unit -> unit.isQuoted && unit.module().filter(written::contains).isPresent()));
  }

  /** A module that is altered may have been made elsewhere, or as a stub. */
  private static Statement creating(Statement statement) {
    Creation either = Creation.OR_REPLACE;
    return switch (statement) {
      case Ddl.CreateProcedure(
              var name,
              var creation,
              var parameters,
              var options,
              var body,
              var text,
              var position)
          when creation == Creation.ALTER ->
          new Ddl.CreateProcedure(name, either, parameters, options, body, text, position);
      case Ddl.CreateFunction(
              var name,
              var creation,
              var parameters,
              var returns,
              var options,
              var body,
              var text,
              var position)
          when creation == Creation.ALTER ->
          new Ddl.CreateFunction(name, either, parameters, returns, options, body, text, position);
      case Ddl.CreateView(
              var name,
              var creation,
              var columns,
              var query,
              var checked,
              var options,
              var text,
              var position)
          when creation == Creation.ALTER ->
          new Ddl.CreateView(name, either, columns, query, checked, options, text, position);
      default -> statement;
    };
  }

  private void bindInScratchHome() {
    try {
      Path scratch = Files.createTempDirectory("tarn-check");
      try (Home home = Home.open(scratch, List.of(), Network.NONE, Map.of(), () -> {});
          Connection connection = home.newConnection()) {
        Rehearsal rehearsal = new Rehearsal(connection);
        // The scripts may come in any order, so each round can define what the one before could
        // not.
        for (int before = -1; before < rehearsal.progress(); ) {
          before = rehearsal.progress();
          scripts.forEach(script -> bind(script, rehearsal));
        }
      } finally {
        MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      throw GeneralError.STORAGE_FAILED.error("a scratch folder", e);
    }
  }

  private void bind(Parsed script, Rehearsal rehearsal) {
    rehearsal.startScript();
    Declarations kept = new Declarations();
    for (Unit unit : script.units()) {
      List<SqlException> problems =
          new ArrayList<>(
              rehearsal.problemsOfBatch(Programs.batch(dialect, unit.statements, kept)));
      problems.removeIf(problem -> UNDECIDABLE.contains(problem.condition()));
      if (problems.isEmpty()) {
        Name name = unit.routine();
        for (Statement statement : unit.statements) {
          problems.addAll(rehearsal.problemsOfCode(dialect, name, statement));
          name = null;
        }
        // A routine may use a temporary table that its caller makes.
        problems.removeIf(problem ->
            isUndecidable(problem) || temporaryTables.get().contains(missingName(problem)));
      }
      unit.problems = problems;
    }
  }

  /** The names that any script gives to temporary tables, where no sign tells them. */
  private Set<String> temporaryTables() {
    return scripts.stream()
        .flatMap(script -> script.units().stream())
        .flatMap(unit -> Nodes.within(unit.statements, PostgresDdl.CreateTable.class).stream())
        .filter(PostgresDdl.CreateTable::temporary)
        .map(table -> table.name().last())
        .collect(Collectors.toSet());
  }

  private CheckReport report() {
    Map<String, SqlException> causes = failedDefinitions();
    Map<String, Integer> uses = new TreeMap<>();
    Map<String, Set<String>> blocked = new HashMap<>();
    List<CheckReport.File> files = new ArrayList<>();
    int routines = 0;
    int ready = 0;
    for (Parsed script : scripts) {
      List<SqlException> problems = new ArrayList<>(script.problems());
      script.problems().stream()
          .filter(Checker::isUnsupported)
          .forEach(problem -> uses.merge(problem.arguments().getFirst(), 1, Integer::sum));
      for (Unit unit : script.units()) {
        int before = problems.size();
        for (SqlException problem : unit.problems) {
          SqlException cause = rootCause(problem, causes);
          if (isUnsupported(cause)) {
            uses.merge(cause.arguments().getFirst(), isUnsupported(problem) ? 1 : 0, Integer::sum);
            blocked
                .computeIfAbsent(cause.arguments().getFirst(), _ -> new TreeSet<>())
                .addAll(Stream.ofNullable(unit.routine()).map(Name::toString).toList());
          }
          if (!(cause.condition() instanceof LakeError)) {
            problems.add(problem);
          }
        }
        routines += unit.routine() == null ? 0 : 1;
        ready += unit.routine() != null && problems.size() == before ? 1 : 0;
      }
      problems.sort(
          Comparator.comparingInt(
              problem -> Objects.requireNonNull(problem.position()).fileLine()));
      files.add(new CheckReport.File(script.name(), problems, script.warnings()));
    }
    List<CheckReport.Blocker> blockers =
        uses.keySet().stream()
            .map(feature ->
                new CheckReport.Blocker(
                    feature,
                    uses.getOrDefault(feature, 0),
                    List.copyOf(blocked.getOrDefault(feature, Set.of()))))
            .sorted(
                Comparator.<CheckReport.Blocker>comparingInt(blocker -> blocker.routines().size())
                    .thenComparingInt(CheckReport.Blocker::uses)
                    .reversed())
            .toList();
    return new CheckReport(files, routines, ready, blockers);
  }

  /** For each object that could not be defined, why not. */
  private Map<String, SqlException> failedDefinitions() {
    Map<String, SqlException> causes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    scripts.stream()
        .flatMap(script -> script.units().stream())
        .filter(unit -> !unit.problems.isEmpty())
        .forEach(unit -> {
          for (Statement statement : unit.statements) {
            Name name =
                switch (statement) {
                  case Ddl.CreateTable table -> table.name();
                  case Ddl.CreateView view -> view.name();
                  case LakeDdl.CreateExternalTableAs table -> table.name();
                  default -> unit.routine();
                };
            if (name != null) {
              unit.problems.stream()
                  .filter(problem ->
                      Objects.requireNonNull(problem.position()).offset()
                          >= statement.position().offset())
                  .findFirst()
                  .ifPresent(problem -> causes.put(name.last(), problem));
            }
          }
        });
    return causes;
  }

  private static SqlException rootCause(SqlException problem, Map<String, SqlException> causes) {
    SqlException cause = problem;
    for (int links = 0;
        links < causes.size() && causes.get(missingName(cause)) instanceof SqlException earlier;
        links++) {
      cause = earlier;
    }
    return cause;
  }

  /** The last part of the name that an error could not find; otherwise empty. */
  private static String missingName(SqlException problem) {
    boolean missing =
        problem.condition() == NameError.UNKNOWN_OBJECT
            || problem.condition() == NameError.UNKNOWN_PROCEDURE
            || problem.condition() == NameError.UNKNOWN_USER_FUNCTION;
    String name = missing ? problem.arguments().getLast() : "";
    return name.substring(name.lastIndexOf('.') + 1);
  }

  /** A temporary table may have been made by whatever ran before. */
  static boolean isUndecidable(SqlException problem) {
    return UNDECIDABLE.contains(problem.condition()) || missingName(problem).startsWith("#");
  }

  private static boolean isUnsupported(SqlException problem) {
    return problem.condition() == GeneralError.UNSUPPORTED;
  }
}
