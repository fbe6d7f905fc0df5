package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement about other engines. These are spelled alike in every dialect. */
public sealed interface EngineStatement extends Statement {
  record Define(String name, Creation creation, List<Option> options, Position position)
      implements EngineStatement {}

  record Drop(String name, boolean ifExists, Position position) implements EngineStatement {}

  /**
   * SET ENGINE, which is for the connection unless it says otherwise.
   *
   * @param name null for DEFAULT
   */
  record Choose(
      @Nullable String name,
      boolean forServer,
      @Nullable Name procedure,
      List<Option> options,
      Position position)
      implements EngineStatement {}
}
