package io.tarn.cli;

import io.tarn.ir.Dialect;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** Opens the shell on the terminal. With no terminal, it runs standard input as a script. */
final class ShellCommand implements Command {
  @Override
  public Set<Flag> flags() {
    return EnumSet.of(Flag.HOME, Flag.DIALECT, Flag.FORMAT, Flag.CONTINUE, Flag.VAR, Flag.MOUNT);
  }

  @Override
  public ExitStatus execute(Call call, Surroundings surroundings, Screen screen) {
    call.refuseOperands();
    if (!surroundings.inIsTerminal()) {
      return RunCommand.run(call, List.of("-"), surroundings, screen);
    }
    Dialect dialect = call.dialect();
    Format format = call.format();
    Path home = call.home(surroundings.defaultHome());
    try (Client client = Client.open(call, surroundings, screen);
        Terminal terminal =
            TerminalBuilder.builder()
                .system(true)
                .provider(TerminalBuilder.PROP_PROVIDER_FFM)
                .encoding(StandardCharsets.UTF_8)
                .dumb(true)
                .build()) {
      screen.say(
          "Tarn " + Main.version() + " on " + home + ". Type \\? for help and \\q to leave.");
      new Shell(client, screen, dialect, format).converse(terminal, home.resolve("history"));
      return ExitStatus.of(client.finish(new Printer(screen, format, dialect)));
    } catch (IOException problem) {
      throw WrongCall.cannotUse("the terminal", problem);
    }
  }
}
