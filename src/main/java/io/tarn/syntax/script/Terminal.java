package io.tarn.syntax.script;

import io.tarn.ir.error.SqlException;
import org.jspecify.annotations.Nullable;

/** What the commands of a SQL*Plus script do outside SQL. */
public interface Terminal {
  /** For a script that is only read. A variable that has no value stands for its own name. */
  Terminal NONE = new Terminal() {};

  default void say(String line) {}

  /** Reports a mistake that does not end the script. */
  default void warn(SqlException mistake) {
    say(mistake.position() + ": " + mistake.getMessage());
  }

  /** Starts to copy the output to a file, or with null stops. */
  default void spool(@Nullable String path, boolean appends) {}

  default void showServerOutput(boolean shown) {}

  /** Declares a bind variable, whose name has no colon. */
  default void declare(String name, String type) {}

  /** Whether the script is being run, and so needs a value for each variable. */
  default boolean runs() {
    return false;
  }
}
