package io.tarn.web.call;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A part of what a call gives. Each comes with a JSON value. */
public enum Event {
  /** An object: the start of a result set. */
  RESULT('H', "result"),
  /** An array. */
  ROW('R', "row"),
  /** A number: the end of a result set, and how many rows it had. */
  END('E', "end"),
  /** A string. */
  MESSAGE('M', "message"),
  /** A number: the rows that a statement changed. */
  CHANGE('C', "rowsAffected"),
  /** A {@link Failure}. */
  ERROR('X', "error");

  private static final Event[] ALL = values();

  private final char tag;
  private final String member;

  /** Takes events in order. The text is valid only during the call. */
  @FunctionalInterface
  public interface Sink {
    void add(Event event, CharSequence json) throws IOException;
  }

  Event(char tag, String member) {
    this.tag = tag;
    this.member = member;
  }

  /** What starts its line in a spool. */
  char tag() {
    return tag;
  }

  /** Its name in the API. */
  String member() {
    return member;
  }

  static @Nullable Event withTag(int tag) {
    for (Event event : ALL) {
      if (event.tag == tag) {
        return event;
      }
    }
    return null;
  }
}
