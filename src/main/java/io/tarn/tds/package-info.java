/** The door for SQL Server's clients, which speak Tabular Data Stream (MS-TDS) 7.4 and 8.0. */
@NullMarked
package io.tarn.tds;

import org.jspecify.annotations.NullMarked;
