package io.tarn.analysis.postgres.function;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.TableError;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.NamedLock;
import io.tarn.ir.result.Notice;
import io.tarn.ir.session.NameLocks;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.session.Setting;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Locks on numbers that applications agree on. Each database has its own. */
public final class AdvisoryLocks {
  private static final String PREFIX = "advisory ";

  private AdvisoryLocks() {}

  @FunctionalInterface
  private interface Operation {
    Object on(SessionState session, String name);
  }

  static void define(Signatures all) {
    for (NamedLock.Mode mode : List.of(NamedLock.Mode.EXCLUSIVE, NamedLock.Mode.SHARED)) {
      String suffix = mode == NamedLock.Mode.SHARED ? "_shared" : "";
      for (boolean lasts : List.of(true, false)) {
        String stem = (lasts ? "advisory_lock" : "advisory_xact_lock") + suffix;
        define(
            all,
            "pg_" + stem,
            Type.Simple.VOID,
            (session, name) -> await(session, name, mode, lasts));
        define(
            all,
            "pg_try_" + stem,
            Type.Simple.BOOLEAN,
            (session, name) -> lock(session, name, mode, lasts, 0));
      }
      define(
          all,
          "pg_advisory_unlock" + suffix,
          Type.Simple.BOOLEAN,
          (session, name) -> unlock(session, name, mode));
    }
    SessionFunction unlockAll =
        new SessionFunction(
            "pg_advisory_unlock_all",
            true,
            false,
            (session, _) -> {
              session.commitFinished();
              session.nameLocks().unlockLastingNames();
              return "";
            });
    all.define("pg_advisory_unlock_all() void", _ -> unlockAll.call(Type.Simple.VOID));
  }

  /** The database and the key that a lock's name stands for, if it is an advisory one. */
  public static Optional<List<Long>> numbersOf(String name) {
    return name.startsWith(PREFIX)
        ? Optional.of(
            Splitter.on(' ')
                .splitToStream(name.substring(PREFIX.length()))
                .map(Long::valueOf)
                .toList())
        : Optional.empty();
  }

  /** A key is one bigint or two integers, and the two kinds never meet. */
  private static void define(Signatures all, String name, Type result, Operation operation) {
    SessionFunction function =
        new SessionFunction(
            name,
            true,
            true,
            (session, key) ->
                Arrays.asList(key).contains(null)
                    ? null
                    : operation.on(
                        session,
                        PREFIX + session.database().id() + " " + Joiner.on(' ').join(key)));
    all.define(
        "%1$s(int8) %2$s; %1$s(int4, int4) %2$s".formatted(name, TypeIdentity.catalogName(result)),
        call -> new Expr.SessionCall(function, call.arguments(), result));
  }

  private static String await(
      SessionState session, String name, NamedLock.Mode mode, boolean lasts) {
    if (!lock(session, name, mode, lasts, session.settings().number(Setting.LOCK_TIMEOUT))) {
      throw TableError.LOCK_TIMEOUT.error();
    }
    return "";
  }

  private static boolean lock(
      SessionState session, String name, NamedLock.Mode mode, boolean lasts, long timeoutMillis) {
    session.commitFinished();
    NameLocks locks = session.nameLocks();
    if (Stream.of(true, false)
        .map(each -> locks.modeOfName(name, each))
        .anyMatch(held -> held != null && held != mode)) {
      throw GeneralError.UNSUPPORTED.error("holding one advisory lock in both modes");
    }
    return locks.lockName(name, mode, lasts, timeoutMillis);
  }

  private static boolean unlock(SessionState session, String name, NamedLock.Mode mode) {
    if (session.nameLocks().modeOfName(name, true) == mode) {
      session.commitFinished();
      return session.nameLocks().unlockName(name, true);
    }
    String kind = mode == NamedLock.Mode.SHARED ? "ShareLock" : "ExclusiveLock";
    session.notice(Notice.warning("01000", "you don't own a lock of type " + kind));
    return false;
  }
}
