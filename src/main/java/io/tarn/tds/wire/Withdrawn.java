package io.tarn.tds.wire;

/** The client gave up a message that it had begun to send. Nothing of it may take effect. */
@SuppressWarnings("serial")
public final class Withdrawn extends RuntimeException {
  private final boolean byAttention;

  Withdrawn(boolean byAttention) {
    super(null, null, false, false);
    this.byAttention = byAttention;
  }

  /** Whether an attention broke into the message, and must be acknowledged. */
  public boolean byAttention() {
    return byAttention;
  }
}
