/** Oracle's external tables, whose files are read by the rules of ORACLE_LOADER. */
@NullMarked
package io.tarn.analysis.plsql.loader;

import org.jspecify.annotations.NullMarked;
