package io.tarn.syntax.script;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.SyntaxError;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A script of T-SQL as sqlcmd reads it: GO ends a batch, and a line may be a command. */
final class SqlcmdScript implements Script {
  private static final int MAX_INCLUDE_DEPTH = 32;

  private final ScriptVariables variables;
  private final Includes includes;
  private final Deque<ScriptFile> files = new ArrayDeque<>();
  private final StringBuilder text = new StringBuilder();
  private Batch.OnError onError = Batch.OnError.UNSTATED;

  /** The file and line of the batch's first piece that holds SQL; null while there is none. */
  private @Nullable Source origin;

  private @Nullable SqlException failure;

  SqlcmdScript(Source source, Map<String, String> variables, Includes includes) {
    this.variables = new ScriptVariables(variables);
    this.includes = includes;
    files.push(new ScriptFile(source));
  }

  @Override
  public Optional<Batch> next() {
    while (!files.isEmpty()) {
      ScriptFile file = files.element();
      ScriptFile.Piece piece = file.next();
      append(piece);
      ScriptFile.Directive directive = piece.directive();
      if (directive == null) {
        files.pop();
        leaveFile();
      } else if (!directive.name().equals("go")) {
        obey(directive);
      } else if (origin != null) {
        return Optional.of(
            take(
                origin,
                directive.argument().isEmpty() ? 1 : Integer.parseInt(directive.argument())));
      } else {
        text.setLength(0);
      }
    }
    return origin == null ? Optional.empty() : Optional.of(take(origin, 1));
  }

  @Override
  public Source rest() {
    if (files.size() > 1) {
      files.clear();
      throw GeneralError.UNSUPPORTED.error("SET dialect in a file that :r includes");
    }
    return files.isEmpty() ? new Source("", "") : files.element().rest();
  }

  private void append(ScriptFile.Piece piece) {
    Source source = piece.text();
    if (origin == null && piece.hasSql()) {
      int linesBefore = (int) text.chars().filter(c -> c == '\n').count();
      origin = new Source(source.name(), "", source.firstLine() - linesBefore);
    }
    try {
      text.append(piece.hasSql() ? variables.substitute(source) : source.text());
    } catch (SqlException e) {
      // The rest of the batch is passed over before this is reported, so that none of it runs.
      failure = failure == null ? e : failure;
    }
  }

  /** A batch runs on from one file into another, but comments alone do not start one. */
  private void leaveFile() {
    if (origin == null) {
      text.setLength(0);
    } else if (!files.isEmpty()) {
      text.append('\n');
    }
  }

  private Batch take(Source start, int repeat) {
    Batch batch =
        new Batch(new Source(start.name(), text.toString(), start.firstLine()), repeat, onError);
    SqlException error = failure;
    text.setLength(0);
    origin = null;
    failure = null;
    if (error != null) {
      throw error;
    }
    return batch;
  }

  private void obey(ScriptFile.Directive directive) {
    Position position = directive.position();
    try {
      String argument =
          variables.substitute(
              new Source(position.source().name(), directive.argument(), directive.line()));
      switch (directive.name()) {
        case "setvar" -> setVariable(argument);
        case "r" -> include(unquoted(argument), position.source());
        case "on" -> onError = errorPolicy(argument);
        default -> throw GeneralError.UNSUPPORTED.error("the sqlcmd command :" + directive.name());
      }
    } catch (SqlException e) {
      if (origin == null) {
        text.setLength(0);
        throw e.at(position);
      }
      failure = failure == null ? e.at(position) : failure;
    }
    if (!directive.name().equals("r")) {
      text.append('\n');
    }
  }

  private void setVariable(String argument) {
    String[] parts = argument.split("\\s+", 2);
    if (parts[0].isEmpty()) {
      throw SyntaxError.SYNTAX.error(":setvar").withHint("Expected a variable's name.");
    }
    variables.set(parts[0], parts.length == 1 ? null : unquoted(parts[1]));
  }

  private void include(String path, Source from) {
    if (files.size() > MAX_INCLUDE_DEPTH) {
      throw GeneralError.LIMIT_EXCEEDED.error("files within files through :r", MAX_INCLUDE_DEPTH);
    }
    Source included = includes.load(path, from);
    leaveFile();
    files.push(new ScriptFile(included));
  }

  private static Batch.OnError errorPolicy(String argument) {
    return switch (String.join(" ", argument.toLowerCase(Locale.ROOT).split("\\s+", -1))) {
      case "error exit" -> Batch.OnError.EXIT;
      case "error ignore" -> Batch.OnError.IGNORE;
      default ->
          throw SyntaxError.SYNTAX
              .error(argument)
              .withHint("Expected ':on error exit' or ':on error ignore'.");
    };
  }

  /** Removes double quotes, inside which a doubled one stands for itself. */
  private static String unquoted(String argument) {
    StringBuilder value = new StringBuilder();
    boolean quoted = false;
    for (int i = 0; i < argument.length(); i++) {
      if (quoted && argument.startsWith("\"\"", i)) {
        value.append(argument.charAt(i++));
      } else if (argument.charAt(i) == '"') {
        quoted = !quoted;
      } else if (!quoted && argument.startsWith(" --", i)) {
        return value.toString().stripTrailing();
      } else {
        value.append(argument.charAt(i));
      }
    }
    return value.toString();
  }
}
