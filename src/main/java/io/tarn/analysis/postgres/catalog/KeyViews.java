package io.tarn.analysis.postgres.catalog;

import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Table;
import io.tarn.ir.type.Type;
import java.util.Collections;
import java.util.stream.Stream;

/** Indexes and constraints. */
final class KeyViews {
  private KeyViews() {}

  static void declare(CatalogViews.Registry all) {
    all.table("pg_index", 2610, KeyViews::index);
    all.table("pg_constraint", 2606, KeyViews::constraints);
    all.view("pg_indexes", KeyViews::indexes);
    all.view("pg_stat_user_indexes", KeyViews::activity);
  }

  /** The foreign keys that refer to a table. */
  static Stream<ConstraintEntry> referring(RelationEntry relation) {
    if (!(relation.asTable() instanceof Table table)) {
      return Stream.empty();
    }
    return Stream.concat(
            Stream.of(table), relation.survey().catalog().dependents(table.id()).stream())
        .map(CatalogObject::id)
        .distinct()
        .flatMap(id -> relation.other(id).stream())
        .flatMap(ConstraintEntry::of)
        .filter(each -> each.foreignKey().filter(key -> key.parent() == table.id()).isPresent());
  }

  private static CatalogView<IndexEntry> ofTables() {
    return CatalogView.ofEach(table -> table.indexes().flatMap(IndexEntry::of));
  }

  private static CatalogView<IndexEntry> index() {
    return ofTables()
        .oid("indexrelid", i -> i.relation().oid())
        .keyed((survey, oid) -> survey.relation((Long) oid).stream().flatMap(IndexEntry::of))
        .relationOid("indrelid", i -> i.relation().table())
        .small("indnatts", i -> i.numbers().size())
        .small("indnkeyatts", i -> i.keys().size())
        .flag("indisunique", IndexEntry::isUnique)
        .flag("indnullsnotdistinct", IndexEntry::hasClashingNulls)
        .flag("indisprimary", i -> i.index().kind() == Constraint.Index.Kind.PRIMARY_KEY)
        .off("indisexclusion")
        .flag(
            "indimmediate",
            i -> new ConstraintEntry(i.relation().table(), i.index()).deferral().isEmpty())
        .off("indisclustered")
        .flag("indisvalid", i -> !i.index().has(Constraint.Index.Trait.DISABLED))
        .off("indcheckxmin")
        .on("indisready indislive")
        .off("indisreplident")
        .column("indkey", Type.SMALLINT_VECTOR, IndexEntry::numbers)
        .column(
            "indcollation",
            Type.OID_VECTOR,
            i ->
                i.columns().stream()
                    .limit(i.keys().size())
                    .map(c -> TypeEntry.collation(c.type()))
                    .toList())
        .column(
            "indclass",
            Type.OID_VECTOR,
            i -> Collections.nCopies(i.keys().size(), TypeViews.OPERATOR_CLASS))
        .column("indoption", Type.SMALLINT_VECTOR, IndexEntry::options)
        .text("indexprs", IndexEntry::expressions)
        .text("indpred", IndexEntry::predicate);
  }

  private static CatalogView<IndexEntry> indexes() {
    return ofTables()
        .relationName("schemaname", "tablename", i -> i.relation().table())
        .name("indexname", i -> i.index().name())
        .filtered((survey, name) -> survey.indexesNamed((String) name).flatMap(IndexEntry::of))
        .absent("tablespace:name")
        .text("indexdef", i -> i.definition(false));
  }

  private static CatalogView<IndexEntry> activity() {
    return ofTables()
        .relationOid("relid", i -> i.relation().table())
        .oid("indexrelid", i -> i.relation().oid())
        .relationName("schemaname", "relname", i -> i.relation().table())
        .name("indexrelname", i -> i.index().name())
        .absent("idx_scan:int8 idx_tup_read idx_tup_fetch");
  }

  private static CatalogView<ConstraintEntry> constraints() {
    return CatalogView.of(survey ->
            Stream.concat(
                survey.relations().flatMap(ConstraintEntry::of), ConstraintEntry.ofDomains(survey)))
        .oid("oid", ConstraintEntry::oid)
        .name("conname", ConstraintEntry::name)
        .oid("connamespace", c -> c.table().space().oid())
        .code("contype", ConstraintEntry::kind)
        .flag("condeferrable", c -> c.deferral().isPresent())
        .flag("condeferred", ConstraintEntry::isDeferred)
        .flag("convalidated", ConstraintEntry::isValidated)
        .oid("conrelid", c -> c.table().oid())
        .keyed((survey, oid) ->
            (Long) oid == 0
                ? ConstraintEntry.ofDomains(survey)
                : survey.relation((Long) oid).stream().flatMap(ConstraintEntry::of))
        .oid("contypid", ConstraintEntry::domain)
        .oid("conindid", c -> c.index().map(RelationEntry::oidOf).orElse(0L))
        .zero("conparentid")
        .oid("confrelid", c -> c.parent().map(RelationEntry::oid).orElse(0L))
        .code("confupdtype", c -> c.foreignKey().map(key -> code(key.onUpdate())).orElse(' '))
        .code("confdeltype", c -> c.foreignKey().map(key -> code(key.onDelete())).orElse(' '))
        .code("confmatchtype", c -> c.kind() == 'f' ? 's' : ' ')
        .on("conislocal")
        .integer("coninhcount", _ -> 0)
        .flag("connoinherit", c -> c.kind() != 'c')
        .array(
            "conkey",
            Type.Int.INT16,
            c -> c.domain() == 0 ? c.columns().stream().map(c.table()::numberOf).toList() : null)
        .array(
            "confkey",
            Type.Int.INT16,
            c ->
                c.parent()
                    .map(parent ->
                        c.foreignKey().orElseThrow().parentColumns().stream()
                            .map(parent::numberOf)
                            .toList())
                    .orElse(null))
        .absent("conpfeqop:_oid conppeqop conffeqop confdelsetcols:_int2 conexclop:_oid")
        .text("conbin", ConstraintEntry::condition);
  }

  private static char code(Constraint.ForeignKey.Action action) {
    return switch (action) {
      case NO_ACTION -> 'a';
      case RESTRICT -> 'r';
      case CASCADE -> 'c';
      case SET_NULL -> 'n';
      case SET_DEFAULT -> 'd';
    };
  }
}
