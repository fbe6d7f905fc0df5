package io.tarn.ir.type;

import com.google.common.collect.ForwardingList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value of the type record, as a function that declares no columns returns it. It brings its own
 * type. No engine holds one.
 */
public final class DescribedRow extends ForwardingList<@Nullable Object> {
  private final List<@Nullable Object> fields;
  private final Type.Row type;

  public DescribedRow(List<?> fields, Type.Row type) {
    this.fields = Collections.unmodifiableList(fields);
    this.type = type;
  }

  /** The type that a variable takes from a value of the type record. */
  public static Type typeOf(@Nullable Object record) {
    return record instanceof DescribedRow row ? row.type : Type.Simple.DYNAMIC;
  }

  @Override
  protected List<@Nullable Object> delegate() {
    return fields;
  }
}
