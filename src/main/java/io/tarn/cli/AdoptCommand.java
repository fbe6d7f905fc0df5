package io.tarn.cli;

import java.util.EnumSet;
import java.util.Set;

/** Gives a moved home what the original kept outside its folder. */
final class AdoptCommand implements Command {
  @Override
  public Set<Flag> flags() {
    return EnumSet.of(Flag.HOME);
  }

  @Override
  public ExitStatus execute(Call call, Surroundings surroundings, Screen screen) {
    call.refuseOperands();
    new Workplaces(call, surroundings, screen).existing().adopt();
    screen.say("This home has taken the place of the original, which must not be used again.");
    return ExitStatus.SUCCESS;
  }
}
