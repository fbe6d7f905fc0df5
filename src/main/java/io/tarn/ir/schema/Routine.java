package io.tarn.ir.schema;

import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.Program;
import org.jspecify.annotations.Nullable;

/**
 * A procedure or function. Its code is the whole CREATE statement.
 *
 * @param header null in the languages that allow one routine for a name
 * @param program null in the catalog; set for a routine that analysis has found within the code of
 *     a package or of another routine, whose id it has
 */
public record Routine(
    Identity identity,
    Kind kind,
    Code code,
    @Nullable RoutineHeader header,
    @Nullable Deferred<Program> program)
    implements CatalogObject {
  public Routine(Identity identity, Kind kind, Code code, @Nullable RoutineHeader header) {
    this(identity, kind, code, header, null);
  }

  public Routine(Identity identity, Kind kind, Code code) {
    this(identity, kind, code, null);
  }

  /** How it is called. */
  public enum Kind {
    PROCEDURE,
    SCALAR_FUNCTION,
    INLINE_TABLE_FUNCTION,
    TABLE_FUNCTION
  }

  @Override
  public Namespace namespace() {
    return header == null ? Namespace.OBJECT : Namespace.ROUTINE;
  }

  @Override
  public String distinction() {
    return header == null ? "" : header.signature();
  }

  /** Whether a call may change something, so that it counts how often and when it is made. */
  public boolean hasEffects() {
    return header != null && header.behaviour().volatility() == RoutineHeader.Volatility.VOLATILE;
  }
}
