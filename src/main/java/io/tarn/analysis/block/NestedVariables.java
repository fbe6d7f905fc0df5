package io.tarn.analysis.block;

import io.tarn.analysis.Variables;
import org.jspecify.annotations.Nullable;

/**
 * The variables that one place in block-structured code can see. It never changes, so statements
 * keep theirs.
 */
public interface NestedVariables<S> extends Variables {
  /** What a block or loop sees before its own declarations, which its label qualifies. */
  S inner(@Nullable String label);

  S with(String name, Variables.Variable variable);
}
