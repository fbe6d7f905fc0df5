package io.tarn.ir.function;

import org.jspecify.annotations.Nullable;

/**
 * A body that gives a changed copy of its first argument, a collection. Compiled code that knows a
 * variable to be the collection's only holder names an owner, and what was copied for that owner is
 * from then on changed in place.
 */
@FunctionalInterface
public interface EditingBody extends Body {
  /**
   * If it throws, it must have changed nothing.
   *
   * @param owner null if nothing may be changed
   */
  @Nullable Object edit(@Nullable Object owner, Object[] arguments);

  @Override
  default @Nullable Object apply(Object[] arguments) {
    return edit(null, arguments);
  }
}
