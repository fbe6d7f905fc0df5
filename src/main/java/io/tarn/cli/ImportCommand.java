package io.tarn.cli;

import io.tarn.importer.Import;
import io.tarn.ir.schema.Database;
import io.tarn.session.Home;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Set;

/** Copies a live database into the home. */
final class ImportCommand implements Command {
  private static final String PASSWORD_VARIABLE = "TARN_IMPORT_PASSWORD";

  @Override
  public Set<Flag> flags() {
    return EnumSet.of(Flag.HOME, Flag.MOUNT, Flag.DATABASE, Flag.SCHEMA, Flag.VERIFY);
  }

  @Override
  public ExitStatus execute(Call call, Surroundings surroundings, Screen screen) {
    Import.Order order =
        new Import.Order(
            call.onlyOperand(
                "import needs one URL, such as jdbc:postgresql://HOST/DATABASE?user=NAME"),
            surroundings.environment().get(PASSWORD_VARIABLE),
            call.single(Flag.DATABASE, Database.FIRST),
            call.all(Flag.SCHEMA),
            call.has(Flag.VERIFY));
    try (Home home = new Workplaces(call, surroundings, screen).own()) {
      return ExitStatus.of(Import.run(home, order, screen::say));
    } catch (SQLException problem) {
      // A driver's message may quote the URL, and so a password.
      throw new WrongCall(
          "cannot read the source: "
              + String.valueOf(problem.getMessage()).replace(order.url(), "the URL"));
    }
  }
}
