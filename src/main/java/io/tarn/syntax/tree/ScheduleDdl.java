package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement about a schedule. These are spelled alike in every dialect. */
public sealed interface ScheduleDdl extends Statement {
  String name();

  /** CREATE or ALTER, with the text of what is to run; an ALTER may leave that as it is. */
  record Define(
      String name,
      Creation creation,
      List<Option> options,
      @Nullable Source body,
      Position position)
      implements ScheduleDdl {}

  /** ALTER SCHEDULE … RUN. */
  record Run(String name, Position position) implements ScheduleDdl {}

  record Drop(String name, boolean ifExists, Position position) implements ScheduleDdl {}
}
