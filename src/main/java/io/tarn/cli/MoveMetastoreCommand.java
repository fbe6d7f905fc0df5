package io.tarn.cli;

import java.util.EnumSet;
import java.util.Set;

/** Moves a home's metastore to PostgreSQL. */
final class MoveMetastoreCommand implements Command {
  @Override
  public Set<Flag> flags() {
    return EnumSet.of(Flag.HOME);
  }

  @Override
  public ExitStatus execute(Call call, Surroundings surroundings, Screen screen) {
    String url =
        call.onlyOperand(
            "move-metastore needs one URL, such as jdbc:postgresql://HOST/DATABASE?user=NAME");
    new Workplaces(call, surroundings, screen).moveMetastore(url);
    screen.say(
        "The metastore is on PostgreSQL now. The old one is kept in the home, as metastore.db.moved.");
    return ExitStatus.SUCCESS;
  }
}
