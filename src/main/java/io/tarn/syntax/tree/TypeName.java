package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A type as written. The parser does not know which types exist.
 *
 * <p>PostgreSQL's keywords are given by their names in its catalog: {@code integer} is {@code
 * int4}, {@code double precision} is {@code float8}, {@code char} is {@code bpchar(1)}, and {@code
 * timestamp(3) with time zone} is {@code timestamptz(3)}. An interval's fields are part of its
 * name: {@code interval day to second}. Its {@code t[]} is {@code array} with the one member {@code
 * t}, however many dimensions are written.
 *
 * @param qualifier a user's type's schema; for {@code a.b%TYPE}, the parts before the percent sign
 * @param name in lower case, with one blank between words: {@code int}, {@code double precision},
 *     {@code %type}, {@code %rowtype}
 * @param arguments in lower case: {@code 10}, {@code max}
 * @param members what {@code ARRAY<…>}, {@code MAP<…>} and {@code STRUCT<…>} hold
 */
public record TypeName(
    List<String> qualifier,
    String name,
    List<String> arguments,
    List<Member> members,
    Position position) {
  /** The names of ANY, {@code MAP(…)} and {@code ARRAY(…)}, which no user's type has. */
  public static final String ANY = "%any";

  public static final String MAP = "%map";
  public static final String ARRAY = "%array";

  /** The type of a computed column that declares none. */
  public static final String INFERRED = "%inferred";

  /** Only a struct's members have names. */
  public record Member(@Nullable String name, TypeName type) {}

  public static TypeName of(String name, Position position) {
    return new TypeName(List.of(), name, List.of(), List.of(), position);
  }
}
