package io.tarn.ir.function;

/** A body of one or two integers, which compiled code calls without boxing them. */
@FunctionalInterface
public interface IntegerBody extends Body {
  /** The second is 0 if there is only one. */
  long apply(long first, long second);

  @Override
  default Object apply(Object[] arguments) {
    return apply((Long) arguments[0], arguments.length == 1 ? 0 : (Long) arguments[1]);
  }
}
