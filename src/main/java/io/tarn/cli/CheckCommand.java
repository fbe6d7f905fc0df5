package io.tarn.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.SyntaxError;
import io.tarn.session.CheckReport;
import io.tarn.session.Checker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reports what stands between some scripts and Tarn, without running them. */
final class CheckCommand implements Command {
  /** The endings by which scripts are known in a folder. */
  private static final List<String> ENDINGS =
      List.of(
          ".sql", ".ddl", ".prc", ".fnc", ".trg", ".pks", ".pkb", ".pls", ".hql", ".tsql", ".lpsql",
          ".plsql", ".pgsql");

  private static final int ROUTINES_NAMED = 3;

  @Override
  public Set<Flag> flags() {
    return EnumSet.of(Flag.DIALECT, Flag.SYNTAX_ONLY, Flag.FORMAT, Flag.VAR);
  }

  @Override
  public ExitStatus execute(Call call, Surroundings surroundings, Screen screen) {
    Dialect dialect = call.dialect();
    if (call.format() == Format.CSV) {
      throw new WrongCall("check has no format csv; use table or json");
    }
    if (call.operands().isEmpty()) {
      throw new WrongCall("check needs files or folders");
    }
    CheckReport report = check(call, dialect);
    screen.print(call.format() == Format.JSON ? json(report, dialect) : text(report, dialect));
    return ExitStatus.of(filesOk(report) == report.files().size());
  }

  private static CheckReport check(Call call, Dialect dialect) {
    List<Script> scripts = new ArrayList<>();
    List<CheckReport.File> files = new ArrayList<>();
    for (Path file :
        call.operands().stream().map(Path::of).flatMap(CheckCommand::scripts).distinct().toList()) {
      try {
        scripts.add(Script.read(file));
      } catch (SqlException unreadable) {
        files.add(new CheckReport.File(file.toString(), List.of(unreadable), List.of()));
      }
    }
    List<Source> sources = scripts.stream().map(Script::source).toList();
    CheckReport read =
        Checker.check(dialect, sources, call.variables(), call.has(Flag.SYNTAX_ONLY));
    Streams.forEachPair(
        scripts.stream(),
        read.files().stream(),
        (script, file) -> hintAtDialect(call, script, file));
    files.addAll(read.files());
    return new CheckReport(files, read.routines(), read.routinesReady(), read.blockers());
  }

  private static void hintAtDialect(Call call, Script script, CheckReport.File file) {
    file.problems().stream()
        .filter(problem -> problem.condition() instanceof SyntaxError)
        .findFirst()
        .ifPresent(first ->
            script
                .dialectHint(call)
                .map(hint -> first.hint() == null ? hint : first.hint() + " " + hint)
                .ifPresent(first::withHint));
  }

  private static Stream<Path> scripts(Path place) {
    if (!Files.isDirectory(place)) {
      return Stream.of(place);
    }
    try (Stream<Path> all = Files.walk(place, FileVisitOption.FOLLOW_LINKS)) {
      List<Path> found = all.filter(CheckCommand::isScript).sorted().toList();
      if (found.isEmpty()) {
        throw new WrongCall("no file under '" + place + "' ends in " + String.join(", ", ENDINGS));
      }
      return found.stream();
    } catch (IOException problem) {
      throw WrongCall.cannotUse(place, problem);
    } catch (UncheckedIOException problem) {
      throw WrongCall.cannotUse(place, Objects.requireNonNull(problem.getCause()));
    }
  }

  private static boolean isScript(Path file) {
    return ENDINGS.stream().anyMatch(file.toString().toLowerCase(Locale.ROOT)::endsWith)
        && Files.isRegularFile(file);
  }

  private static long filesOk(CheckReport report) {
    return report.files().stream().filter(file -> file.problems().isEmpty()).count();
  }

  private static String text(CheckReport report, Dialect dialect) {
    List<String> lines = new ArrayList<>();
    for (CheckReport.File file : report.files()) {
      for (SqlException problem : file.problems()) {
        String hint = problem.hint() == null ? "" : " " + problem.hint();
        lines.add(Glyphs.visible(problem.position() + ": " + problem.text(dialect) + hint));
      }
      file.warnings()
          .forEach(warning ->
              lines.add(
                  Glyphs.visible(warning.position() + ": warning: " + warning.text(dialect))));
    }
    if (!report.blockers().isEmpty()) {
      lines.add("\nUnsupported, by the routines that it blocks:\n  routines  uses  feature");
      report.blockers().forEach(blocker -> lines.add(text(blocker)));
      lines.add("");
    }
    if (report.routines() > 0) {
      lines.add(report.routinesReady() + " of " + report.routines() + " routines ok");
    }
    lines.add(filesOk(report) + " of " + report.files().size() + " files ok\n");
    return String.join("\n", lines);
  }

  private static String text(CheckReport.Blocker blocker) {
    List<String> routines = blocker.routines();
    String named =
        routines.stream()
            .limit(ROUTINES_NAMED)
            .collect(
                Collectors.joining(", ", " (", routines.size() > ROUTINES_NAMED ? ", ...)" : ")"));
    return String.format(
        Locale.ROOT,
        "  %8d  %4d  %s%s",
        routines.size(),
        blocker.uses(),
        blocker.feature(),
        routines.isEmpty() ? "" : named);
  }

  private static String json(CheckReport report, Dialect dialect) {
    ObjectNode root = JsonNodeFactory.instance.objectNode();
    root.put("files", report.files().size()).put("filesOk", filesOk(report));
    root.put("routines", report.routines()).put("routinesOk", report.routinesReady());
    ArrayNode problems = root.putArray("problems");
    for (CheckReport.File file : report.files()) {
      for (SqlException problem : file.problems()) {
        Position position = Objects.requireNonNull(problem.position());
        problems
            .addObject()
            .put("file", position.source().name())
            .put("line", position.fileLine())
            .put("column", position.column())
            .put("code", problem.code(dialect))
            .put("message", problem.text(dialect))
            .put("hint", problem.hint());
      }
    }
    ArrayNode warnings = root.putArray("warnings");
    report.files().stream()
        .flatMap(file -> file.warnings().stream())
        .forEach(warning -> warnings.add(warning.position() + ": " + warning.text(dialect)));
    ArrayNode unsupported = root.putArray("unsupported");
    for (CheckReport.Blocker blocker : report.blockers()) {
      ObjectNode entry =
          unsupported.addObject().put("feature", blocker.feature()).put("uses", blocker.uses());
      blocker.routines().forEach(entry.putArray("routines")::add);
    }
    return root + "\n";
  }
}
