package io.tarn.cli;

import io.tarn.session.Home;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Finds where a command can work on its home. */
final class Workplaces {
  private final Call call;
  private final Surroundings surroundings;
  private final Screen screen;
  private final Path folder;
  private boolean hasWaited;

  /** Ends the wait for a home. */
  @SuppressWarnings("serial")
  private static final class Served extends RuntimeException {
    private final LiveServer server;

    Served(LiveServer server) {
      this.server = server;
    }
  }

  Workplaces(Call call, Surroundings surroundings, Screen screen) {
    this.call = call;
    this.surroundings = surroundings;
    this.screen = screen;
    this.folder = call.home(surroundings.defaultHome());
  }

  /**
   * Attaches to the home's server, or else owns the home. The owner that it waits for may be a
   * server that is starting.
   */
  Workplace any() {
    try {
      lookForServer();
      return Workplace.owning(open());
    } catch (Served served) {
      served.server.requireAgreement(call.mounts(), surroundings.network());
      return Workplace.attachedTo(served.server, screen);
    }
  }

  /** Waits for any owner but a server, which would never let go. */
  Home own() {
    return alone(this::open);
  }

  void moveMetastore(String url) {
    alone(() -> {
      Home.moveMetastore(folder, url, this::whileWaiting);
      return url;
    });
  }

  void adopt() {
    alone(() -> {
      Home.adopt(folder, this::whileWaiting);
      return folder;
    });
  }

  /** For the commands that have no use for a new home. */
  Workplaces existing() {
    if (!Home.existsIn(folder)) {
      throw new WrongCall("there is no home in '" + folder + "'");
    }
    return this;
  }

  private <T> T alone(Supplier<T> work) {
    try {
      return work.get();
    } catch (Served served) {
      throw new WrongCall(
          "the home " + folder + " is served already, by the process " + served.server.process());
    }
  }

  private Home open() {
    return Home.open(
        folder,
        call.mounts(),
        surroundings.network(),
        surroundings.environment(),
        this::whileWaiting);
  }

  private void whileWaiting() {
    lookForServer();
    if (!hasWaited) {
      hasWaited = true;
      screen.say("Waiting for the home " + folder + ", which another process is using.");
    }
  }

  private void lookForServer() {
    if (LiveServer.of(folder) instanceof LiveServer server && AttachedSession.canReach(server)) {
      throw new Served(server);
    }
  }
}
