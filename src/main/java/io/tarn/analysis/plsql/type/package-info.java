/** Oracle's types, conversions and operators. */
@NullMarked
package io.tarn.analysis.plsql.type;

import org.jspecify.annotations.NullMarked;
