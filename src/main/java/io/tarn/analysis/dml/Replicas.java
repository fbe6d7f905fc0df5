package io.tarn.analysis.dml;

import io.tarn.analysis.Context;
import io.tarn.ir.error.AccessError;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.session.Settings;

/**
 * A session whose session_replication_role is replica skips foreign keys and the usual triggers.
 */
public final class Replicas {
  private static final String SETTING = "session_replication_role";

  private Replicas() {}

  private static boolean isOne(Settings settings) {
    return "replica".equals(settings.variables().get(SETTING));
  }

  static boolean isOne(Context context) {
    return context.observeSession(session -> isOne(session.settings()));
  }

  static boolean fires(Context context, Trigger.Call trigger) {
    return trigger.sessions() == Trigger.Sessions.ALWAYS
        || isOne(context) == (trigger.sessions() == Trigger.Sessions.REPLICA);
  }

  /** Returns a session's next settings, once sure that only an administrator becomes a replica. */
  public static Settings permitted(SessionState session, Settings next) {
    if (isOne(next) && !isOne(session.settings()) && !session.rights().isAdministrator()) {
      throw AccessError.NOT_PERMITTED.error("set parameter \"" + SETTING + "\"");
    }
    return next;
  }
}
