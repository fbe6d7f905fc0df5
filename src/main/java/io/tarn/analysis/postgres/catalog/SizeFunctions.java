package io.tarn.analysis.postgres.catalog;

import io.tarn.analysis.postgres.function.Signatures;
import io.tarn.ir.error.CatalogError;
import io.tarn.ir.schema.Database;
import io.tarn.ir.text.TypeIdentity;

/**
 * The sizes of tables and databases, which are those of their committed files. An index takes no
 * space.
 */
final class SizeFunctions {
  private SizeFunctions() {}

  static void define(Signatures all) {
    CatalogFunctions.define(
        all,
        "pg_table_size|pg_total_relation_size(regclass) int8; pg_relation_size(regclass, text = main) int8",
        given ->
            given
                .relation()
                .map(each ->
                    given.values().size() == 1 || given.text(1).equals("main")
                        ? each.bytes()
                        : 0L));
    CatalogFunctions.define(
        all, "pg_indexes_size(regclass) int8", given -> given.relation().map(_ -> 0L));
    CatalogFunctions.define(
        all, "pg_database_size(name) int8; pg_database_size(oid) int8", SizeFunctions::ofDatabase);
  }

  private static long ofDatabase(CatalogFunctions.Given given) {
    Survey survey = given.survey();
    Object wanted = given.values().getFirst();
    Database database =
        survey
            .databases()
            .filter(each ->
                wanted instanceof String name
                    ? each.name().equalsIgnoreCase(name)
                    : TypeIdentity.oidOfObject(each.id()) == given.oid(0))
            .findFirst()
            .orElseThrow(() -> CatalogError.NO_DATABASE_NAMED.error(wanted));
    return survey.tablesOf(database).mapToLong(survey::bytesOf).sum();
  }
}
