package io.tarn.runtime.remote;

import io.tarn.ir.schema.EngineChoice;

/** Where a plan ran, and why. */
public record Route(Ground ground, String engine, String reason) {
  public static final Route USUAL = local(Ground.NO_ENGINE, "no other engine is set");
  public static final Route AT_HAND = new Route(Ground.AT_HAND, "tarn", "its rows are in memory");
  static final Route ROW_BY_ROW = local(Ground.ROW_BY_ROW, "it looks rows up one by one");

  /** In rising order of what they say about a statement that has several plans. */
  public enum Ground {
    NO_ENGINE,
    AT_HAND,
    SMALL,
    ROW_BY_ROW,
    LARGE,
    INEXPRESSIBLE
  }

  String sentence() {
    return "Goes to " + engine + ": " + reason;
  }

  static Route local(Ground ground, String reason) {
    return new Route(ground, EngineChoice.BUILT_IN_NAME, reason);
  }
}
