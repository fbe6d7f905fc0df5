/** How each type and its values are laid out in TDS. */
@NullMarked
package io.tarn.tds.value;

import org.jspecify.annotations.NullMarked;
