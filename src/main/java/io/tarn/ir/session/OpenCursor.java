package io.tarn.ir.session;

import java.time.Instant;

/**
 * A cursor that a connection knows by name.
 *
 * @param holds whether it outlasts its transaction
 */
public record OpenCursor(
    String name, String statement, boolean holds, boolean scrolls, Instant created) {}
