package io.tarn.syntax.token;

/** A statement's place in a script, from offset {@code start} up to {@code end}. */
public record Extent(int start, int end) {}
