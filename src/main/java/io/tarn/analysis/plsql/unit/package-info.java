/**
 * PL/SQL's blocks and stored units: their names, types and calls, and the programs that they
 * become.
 */
@NullMarked
package io.tarn.analysis.plsql.unit;

import org.jspecify.annotations.NullMarked;
