package io.tarn.cli;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;

/** Writes a backup of a home, through its server if it has one. */
final class BackupCommand implements Command {
  @Override
  public Set<Flag> flags() {
    return EnumSet.of(Flag.HOME, Flag.MOUNT);
  }

  @Override
  public ExitStatus execute(Call call, Surroundings surroundings, Screen screen) {
    Path folder = Path.of(call.onlyOperand("backup needs a new or empty folder to write to"));
    try (Workplace workplace = new Workplaces(call, surroundings, screen).existing().any()) {
      workplace.backUp(folder).forEach(screen::say);
    }
    return ExitStatus.SUCCESS;
  }
}
