package io.tarn.cli;

import io.tarn.ir.Dialect;
import io.tarn.ir.error.SqlException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Runs scripts in order on one connection. */
final class RunCommand implements Command {
  static final String STANDARD_INPUT = "<stdin>";

  @Override
  public Set<Flag> flags() {
    return EnumSet.of(
        Flag.HOME, Flag.DIALECT, Flag.FORMAT, Flag.CONTINUE, Flag.VAR, Flag.MOUNT, Flag.SQL);
  }

  @Override
  public ExitStatus execute(Call call, Surroundings surroundings, Screen screen) {
    if (call.has(Flag.SQL) == !call.operands().isEmpty()) {
      throw new WrongCall("run needs either files, or -c SQL, or - for standard input");
    }
    return run(call, call.operands(), surroundings, screen);
  }

  /** Runs the SQL of the call's {@code -c} options, and then these files. */
  static ExitStatus run(Call call, List<String> files, Surroundings surroundings, Screen screen) {
    Dialect dialect = call.dialect();
    Printer printer = new Printer(screen, call.format(), dialect);
    // All are read first, so that a misspelt name does not leave a job half done.
    List<Script> scripts = new ArrayList<>();
    try {
      for (String sql : call.all(Flag.SQL)) {
        scripts.add(Script.typed("<command>", sql));
      }
      for (String file : files) {
        scripts.add(
            file.equals("-")
                ? Script.read(STANDARD_INPUT, surroundings.in())
                : Script.read(Path.of(file)));
      }
    } catch (SqlException unreadable) {
      printer.error(unreadable);
      return ExitStatus.SQL_ERROR;
    }
    boolean goOn = call.has(Flag.CONTINUE);
    boolean succeeded = true;
    try (Client client = Client.open(call, surroundings, screen)) {
      for (int i = 0; i < scripts.size() && (succeeded || goOn); i++) {
        Script script = scripts.get(i);
        if (!client.run(dialect, script, goOn, printer)) {
          succeeded = false;
          script.dialectHint(call).ifPresent(hint -> screen.say("  hint: " + hint));
        }
      }
      succeeded &= client.finish(printer);
    }
    return ExitStatus.of(succeeded);
  }
}
