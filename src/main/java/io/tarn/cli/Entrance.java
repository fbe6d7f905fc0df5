package io.tarn.cli;

import io.tarn.ir.Dialect;
import io.tarn.pgwire.PostgresDoor;
import io.tarn.server.Door;
import io.tarn.tds.TdsDoor;
import io.tarn.web.WebDoor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A door that {@code serve} is to open, with its port and the option that chooses it. */
record Entrance(Door door, int port, Flag flag) {
  private static final String OFF = "off";

  static List<Entrance> of(Call call, Path home) {
    List<Entrance> entrances = new ArrayList<>();
    Dialect dialect = call.has(Flag.DIALECT) ? call.dialect() : Dialect.POSTGRES;
    unlessOff(call, Flag.PG_PORT, 5432, () -> new PostgresDoor(dialect)).ifPresent(entrances::add);
    unlessOff(
            call,
            Flag.TDS_PORT,
            TdsDoor.USUAL_PORT,
            () -> new TdsDoor(call.has(Flag.TDS_CLEAR_LOGINS)))
        .ifPresent(entrances::add);
    unlessOff(
            call,
            Flag.HTTP_PORT,
            WebDoor.USUAL_PORT,
            () -> new WebDoor(home, call.dialect(), Main.version()))
        .ifPresent(entrances::add);
    return entrances;
  }

  static Optional<Entrance> unlessOff(Call call, Flag flag, int usualPort, Supplier<Door> door) {
    return call.single(flag, "").equals(OFF)
        ? Optional.empty()
        : Optional.of(new Entrance(door.get(), call.number(flag, 0, 65_535, usualPort), flag));
  }
}
