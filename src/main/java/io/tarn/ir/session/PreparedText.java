package io.tarn.ir.session;

import io.tarn.ir.error.Source;
import io.tarn.ir.type.Type;
import java.util.List;

/**
 * A statement that a client has prepared under a name.
 *
 * @param parameters the types of {@code $1} and those after it
 */
public record PreparedText(Source text, List<Type> parameters) {}
