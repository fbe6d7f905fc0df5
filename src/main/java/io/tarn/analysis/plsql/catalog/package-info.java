/** Oracle's data dictionary: the USER_, ALL_ and DBA_ views. */
@NullMarked
package io.tarn.analysis.plsql.catalog;

import org.jspecify.annotations.NullMarked;
