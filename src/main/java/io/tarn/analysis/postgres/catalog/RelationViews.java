package io.tarn.analysis.postgres.catalog;

import io.tarn.analysis.ddl.Notes;
import io.tarn.analysis.ddl.StoredExpressions;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Facet;
import io.tarn.ir.schema.PartitionBound;
import io.tarn.ir.schema.Sequence;
import io.tarn.ir.schema.Table;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.ObjectName;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import io.tarn.syntax.tree.Name;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The relations and their columns. */
final class RelationViews {
  static final long HEAP = 2;
  private static final int PAGE_BYTES = 8192;

  /** The access methods that CREATE INDEX takes, by their names. */
  static final Map<String, Long> METHODS =
      Map.of(
          "heap", HEAP, "btree", 403L, "hash", 405L, "gist", 783L, "gin", 2742L, "spgist", 4000L,
          "brin", 3580L, "bitmap", 7013L);

  private RelationViews() {}

  static void declare(CatalogViews.Registry all) {
    all.table("pg_class", 1259, RelationViews::classes);
    all.table("pg_attribute", 1249, RelationViews::attributes);
    all.table("pg_attrdef", 2604, RelationViews::defaults);
    all.table("pg_inherits", 2611, RelationViews::inheritance);
    all.table("pg_partitioned_table", 3350, RelationViews::partitioned);
    all.table("pg_sequence", 2224, RelationViews::sequence);
    all.table("pg_am", 2601, RelationViews::methods);
    all.view("pg_tables", RelationViews::tables);
    all.view(
        "pg_views", () -> owned("v", "viewname", "viewowner").text("definition", ViewText::of));
    all.view("pg_matviews", RelationViews::materialized);
    all.view("pg_sequences", RelationViews::sequences);
    all.view("pg_stat_user_tables", RelationViews::activity);
    all.view("pg_stat_all_tables", RelationViews::activity);
  }

  private static CatalogView<RelationEntry> classes() {
    return CatalogView.ofEach(Stream::of)
        .relationOid("oid", r -> r)
        .name("relname", RelationEntry::name)
        .filtered((survey, name) ->
            Stream.concat(survey.relationsNamed((String) name), survey.indexesNamed((String) name)))
        .oid("relnamespace", r -> r.space().oid())
        .oid(
            "reltype",
            r -> r.object() != null && r.isOneOf("rpvmfc") ? TypeEntry.oidOf(r.object().id()) : 0)
        .zero("reloftype")
        .oid("relowner", r -> r.survey().ownerOid(r.object()))
        .oid(
            "relam",
            r ->
                IndexEntry.of(r)
                    .map(i -> METHODS.getOrDefault(i.method(), 0L))
                    .findFirst()
                    .orElse(r.isOneOf("rm") ? HEAP : 0))
        .oid("relfilenode", r -> r.isOneOf("rmiS") ? r.oid() : 0)
        .zero("reltablespace")
        .integer("relpages", r -> Math.ceilDiv(r.bytes(), PAGE_BYTES))
        .column(
            "reltuples",
            Type.Simple.REAL,
            r -> r.isOneOf("rm") && !r.space().isTemporary() ? r.rows() : -1)
        .integer("relallvisible", _ -> 0)
        .zero("reltoastrelid")
        .flag("relhasindex", RelationViews::hasIndexes)
        .off("relisshared")
        .code("relpersistence", r -> r.space().isTemporary() ? 't' : 'p')
        .code("relkind", RelationEntry::kind)
        .small("relnatts", r -> r.attributes().count())
        .small("relchecks", r -> r.constraints(Constraint.Check.class).count())
        .flag("relhasrules", r -> r.isOneOf("vm"))
        .flag("relhastriggers", RelationViews::hasTriggers)
        .flag("relhassubclass", RelationEntry::hasChildren)
        .off("relrowsecurity relforcerowsecurity")
        .flag("relispopulated", RelationViews::isPopulated)
        .code("relreplident", r -> r.isOneOf("rpm") ? 'd' : 'n')
        .flag("relispartition", r -> r.facet(Facet.PartitionOf.class) != null)
        .zero("relrewrite relfrozenxid relminmxid")
        .array(
            "relacl",
            Type.STRING,
            r -> r.isOneOf("rpvmfS") ? Privileges.listOf(r.survey(), r.object()) : null)
        .array("reloptions", Type.STRING, RelationViews::options)
        .text("relpartbound", ExpressionTexts::partitionBound)
        .code(GreenplumViews.STORAGE, GreenplumViews::storage);
  }

  private static boolean hasIndexes(RelationEntry relation) {
    return relation.indexes().findAny().isPresent();
  }

  /**
   * PostgreSQL keeps a foreign key by triggers on both tables, and psql looks for keys only where
   * there are some.
   */
  private static boolean hasTriggers(RelationEntry relation) {
    return relation.triggers().findAny().isPresent()
        || relation.constraints(Constraint.ForeignKey.class).findAny().isPresent()
        || KeyViews.referring(relation).findAny().isPresent();
  }

  private static boolean isPopulated(RelationEntry relation) {
    return !(relation.facet(Facet.Materialized.class) instanceof Facet.Materialized view)
        || view.populated();
  }

  private static @Nullable List<?> options(RelationEntry relation) {
    List<String> options =
        relation.asTable() instanceof Table table
            ? Notes.storageParameters(table.identity()).entrySet().stream()
                .map(each -> each.getKey() + "=" + each.getValue())
                .toList()
            : List.of();
    return options.isEmpty() ? null : options;
  }

  private static CatalogView<RelationEntry.Attribute> attributes() {
    return CatalogView.ofEach(RelationEntry::attributes)
        .relationOid("attrelid", RelationEntry.Attribute::relation)
        .name("attname", a -> a.column().name())
        .oid("atttypid", RelationEntry.Attribute::typeOid)
        .integer("attstattarget", _ -> -1)
        .small("attlen", a -> TypeIdentity.length(a.column().type()))
        .small("attnum", RelationEntry.Attribute::number)
        .integer("attndims", a -> a.column().type() instanceof Type.Array ? 1 : 0)
        .integer("attcacheoff", _ -> -1)
        .integer(
            "atttypmod",
            a ->
                a.column().aliasType() == 0
                    ? TypeIdentity.modifier(a.column().type())
                    : TypeIdentity.NO_MODIFIER)
        .flag("attbyval", a -> TypeEntry.isPassedByValue(a.column().type()))
        .code("attalign", a -> TypeEntry.alignment(a.column().type()))
        .code("attstorage", a -> TypeEntry.storage(a.column().type()))
        .code("attcompression", _ -> "")
        .flag("attnotnull", a -> !a.column().nullable())
        .flag("atthasdef", a -> a.expression() != null)
        .off("atthasmissing")
        .code("attidentity", RelationEntry.Attribute::identity)
        .code("attgenerated", a -> a.column().computed() == null ? "" : "s")
        .off("attisdropped")
        .flag("attislocal", a -> a.relation().facet(Facet.PartitionOf.class) == null)
        .integer("attinhcount", a -> a.relation().facet(Facet.PartitionOf.class) == null ? 0 : 1)
        .oid("attcollation", a -> TypeEntry.collation(a.column().type()))
        .absent("attacl:_text attoptions attfdwoptions attmissingval");
  }

  private static CatalogView<RelationEntry.Attribute> defaults() {
    return CatalogView.ofEach(r ->
            r.asTable() == null
                ? Stream.empty()
                : r.attributes().filter(a -> a.expression() != null))
        .oid("oid", a -> a.fallback().map(each -> TypeIdentity.oidOfObject(each.id())).orElse(0L))
        .relationOid("adrelid", RelationEntry.Attribute::relation)
        .small("adnum", RelationEntry.Attribute::number)
        .text("adbin", RelationEntry.Attribute::expression);
  }

  private record Descent(RelationEntry child, long parent, int number) {
    static Stream<Descent> of(RelationEntry child) {
      List<Facet.Inherits> links =
          child.asTable() instanceof Table table ? table.facets(Facet.Inherits.class) : List.of();
      return Stream.concat(
          child.parent().stream().map(parent -> new Descent(child, parent.oid(), 1)),
          links.stream()
              .map(link ->
                  new Descent(
                      child, TypeIdentity.oidOfObject(link.parent()), links.indexOf(link) + 1)));
    }
  }

  private static CatalogView<Descent> inheritance() {
    return CatalogView.ofEach(Descent::of)
        .relationOid("inhrelid", Descent::child)
        .oid("inhparent", Descent::parent)
        .integer("inhseqno", Descent::number)
        .off("inhdetachpending");
  }

  private static CatalogView<RelationEntry> partitioned() {
    Function<RelationEntry, Facet.Partitioned> key =
        r -> Objects.requireNonNull(r.facet(Facet.Partitioned.class));
    return CatalogView.ofKinds("p")
        .relationOid("partrelid", r -> r)
        .code("partstrat", r -> Character.toLowerCase(key.apply(r).strategy().name().charAt(0)))
        .small("partnatts", r -> key.apply(r).keys().size())
        .oid("partdefid", RelationViews::defaultPartition)
        .column(
            "partattrs",
            Type.SMALLINT_VECTOR,
            r -> key.apply(r).keys().stream().map(code -> numberOf(r, code)).toList())
        .column(
            "partclass partcollation",
            Type.OID_VECTOR,
            r -> Collections.nCopies(key.apply(r).keys().size(), 0))
        .absent("partexprs:text");
  }

  private static long defaultPartition(RelationEntry parent) {
    return parent.partitions().stream()
        .filter(each ->
            each.facet(Facet.PartitionOf.class)
                instanceof Facet.PartitionOf(_, PartitionBound.Rest _, _, _))
        .mapToLong(each -> TypeIdentity.oidOfObject(each.id()))
        .findFirst()
        .orElse(0);
  }

  private static int numberOf(RelationEntry relation, Code key) {
    Table table = Objects.requireNonNull(relation.asTable());
    return StoredExpressions.parse(table, key) instanceof Expression.Reference(Name name, _)
        ? table.column(name.last()).map(column -> relation.numberOf(column.id())).orElse(0)
        : 0;
  }

  static Sequence sequenceOf(RelationEntry relation) {
    return (Sequence) Objects.requireNonNull(relation.object());
  }

  private static CatalogView<RelationEntry> sequence() {
    return CatalogView.ofKinds("S")
        .relationOid("seqrelid", r -> r)
        .oid("seqtypid", r -> TypeIdentity.oid(sequenceOf(r).type()))
        .big("seqstart", r -> sequenceOf(r).counter().start())
        .big("seqincrement", r -> sequenceOf(r).counter().step())
        .big("seqmax", r -> sequenceOf(r).counter().maximum())
        .big("seqmin", r -> sequenceOf(r).counter().minimum())
        .big("seqcache", _ -> 1)
        .flag("seqcycle", r -> sequenceOf(r).counter().cycles());
  }

  private static CatalogView<RelationEntry> sequences() {
    return owned("S", "sequencename", "sequenceowner")
        .column(
            "data_type",
            Type.ObjectId.TYPE,
            r ->
                new ObjectName(
                    TypeIdentity.oid(sequenceOf(r).type()),
                    TypeIdentity.name(sequenceOf(r).type())))
        .big("start_value", r -> sequenceOf(r).counter().start())
        .big("min_value", r -> sequenceOf(r).counter().minimum())
        .big("max_value", r -> sequenceOf(r).counter().maximum())
        .big("increment_by", r -> sequenceOf(r).counter().step())
        .flag("cycle", r -> sequenceOf(r).counter().cycles())
        .big("cache_size", _ -> 1)
        .big(
            "last_value",
            r ->
                r.survey().session().currentValue(sequenceOf(r)) instanceof BigDecimal last
                    ? last.longValue()
                    : null);
  }

  private static CatalogView<Map.Entry<String, Long>> methods() {
    return CatalogView.of(_ -> METHODS.entrySet().stream().sorted(Map.Entry.comparingByValue()))
        .oid("oid", Map.Entry::getValue)
        .name("amname", Map.Entry::getKey)
        .column("amhandler", Type.ObjectId.ROUTINE, _ -> ObjectNames.NOTHING)
        .code("amtype", method -> method.getValue() == HEAP ? 't' : 'i');
  }

  private static CatalogView<RelationEntry> owned(String kinds, String name, String owner) {
    return CatalogView.ofKinds(kinds)
        .relationName("schemaname", name, r -> r)
        .name(owner, r -> r.survey().owner(r.object()));
  }

  private static CatalogView<RelationEntry> tables() {
    return owned("rp", "tablename", "tableowner")
        .absent("tablespace:name")
        .flag("hasindexes", RelationViews::hasIndexes)
        .off("hasrules")
        .flag("hastriggers", RelationViews::hasTriggers)
        .off("rowsecurity");
  }

  private static CatalogView<RelationEntry> materialized() {
    return owned("m", "matviewname", "matviewowner")
        .absent("tablespace:name")
        .flag("hasindexes", RelationViews::hasIndexes)
        .flag("ispopulated", RelationViews::isPopulated)
        .text("definition", ViewText::of);
  }

  /**
   * Scans and changes are not counted, so their columns are NULL. No table keeps dead rows for
   * VACUUM.
   */
  private static CatalogView<RelationEntry> activity() {
    return CatalogView.ofEach(r -> Stream.ofNullable(r.asTable()).map(_ -> r))
        .relationOid("relid", r -> r)
        .relationName("schemaname", "relname", r -> r)
        .absent(
            "seq_scan:int8 seq_tup_read idx_scan idx_tup_fetch n_tup_ins n_tup_upd n_tup_del n_tup_hot_upd")
        .big("n_live_tup", RelationEntry::rows)
        .big("n_dead_tup", _ -> 0)
        .absent(
            "n_mod_since_analyze:int8 n_ins_since_vacuum last_vacuum:timestamptz last_autovacuum last_analyze last_autoanalyze")
        .absent("vacuum_count:int8 autovacuum_count analyze_count autoanalyze_count");
  }
}
