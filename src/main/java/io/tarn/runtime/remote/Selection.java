package io.tarn.runtime.remote;

import io.tarn.ir.schema.Credential;
import io.tarn.ir.schema.EngineChoice;
import io.tarn.ir.schema.RemoteEngine;
import org.jspecify.annotations.Nullable;

/** What the router asks of the connection whose statement is running. */
public interface Selection {
  EngineChoice choice();

  /** The choice for a commit, which may come after the procedure that chose an engine has ended. */
  EngineChoice choiceForUpkeep();

  /** The engine of a remote choice, if it still exists and may be used. */
  RemoteEngine engine(EngineChoice choice);

  @Nullable Credential credentialOf(RemoteEngine engine);

  /**
   * Notes that the statement looks rows up, and says whether it has done so before in this request.
   */
  boolean repeatsLookUp();

  /** The same object for as long as one statement runs. */
  Object statement();

  void note(Route route);
}
