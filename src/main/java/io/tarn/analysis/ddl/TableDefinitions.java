package io.tarn.analysis.ddl;

import io.tarn.analysis.Context;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Environment;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Table;
import io.tarn.syntax.tree.TableDefinition;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Turns the elements of a table variable or a table type into a definition. */
public final class TableDefinitions {
  private TableDefinitions() {}

  /** A new table for a table variable. */
  public static Table variable(Context context, String name, TableDefinition definition) {
    Environment environment = context.uncached();
    Identity identity = environment.temporaryIdentity(environment.scope(Table.Kind.VARIABLE), name);
    return TableDraft.fresh(context, identity, Table.Kind.VARIABLE).add(definition, true).table();
  }

  /** The columns that a table of this definition has. */
  public static List<Column> columns(Context context, TableDefinition definition) {
    return Plan.Scan.of(described(context, "", definition)).values();
  }

  /** A table that has this definition and no place in the catalog. */
  public static Table described(Context context, String name, TableDefinition definition) {
    return TableDraft.fresh(
            context,
            Identity.of(0, CatalogObject.ROOT, name),
            Table.Kind.VARIABLE,
            new AtomicLong()::decrementAndGet)
        .add(definition, true)
        .table();
  }
}
