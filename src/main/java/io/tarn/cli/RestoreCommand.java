package io.tarn.cli;

import io.tarn.session.Backup;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;

/** Makes a new home from a backup. */
final class RestoreCommand implements Command {
  @Override
  public Set<Flag> flags() {
    return EnumSet.of(Flag.HOME);
  }

  @Override
  public ExitStatus execute(Call call, Surroundings surroundings, Screen screen) {
    Path backup = Path.of(call.onlyOperand("restore needs the folder of a backup"));
    Path home = call.home(surroundings.defaultHome());
    new Backup(backup).restoreTo(home);
    screen.say("Restored " + backup + " as the home " + home + ".");
    return ExitStatus.SUCCESS;
  }
}
