package io.tarn.runtime;

/** Tells that compiled code has met something that only the interpreter can do. */
@SuppressWarnings("serial")
final class GivingUp extends RuntimeException {
  GivingUp() {
    super(null, null, false, false);
  }
}
