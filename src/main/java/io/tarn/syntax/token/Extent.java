package io.tarn.syntax.token;

/**
 * A statement's place in a script, from offset {@code start} up to {@code end}. Up to {@code next}
 * follow the lines of its data, if it has any.
 */
public record Extent(int start, int end, int next) {
  public Extent(int start, int end) {
    this(start, end, end);
  }
}
