package io.tarn.ir.session;

import io.tarn.ir.type.Type;
import java.util.List;

/**
 * An argument of a client's call. It is all that binding needs to know, so it is a key of the
 * cache.
 *
 * @param name empty for one that counts by its place
 */
public record CallArgument(String name, CallArgument.Passing passing) {
  /** How it is passed. */
  public sealed interface Passing {}

  /** The parameter's default. */
  public record Omitted() implements Passing {}

  public record Single(Type type, boolean isOutput) implements Passing {}

  /**
   * A table, whose value is a list of rows.
   *
   * @param typeName its parts; empty where the parameter decides
   * @param places of the columns that the rows have values for, from 0
   */
  public record Tabular(List<String> typeName, List<Integer> places, List<Type> types)
      implements Passing {}
}
