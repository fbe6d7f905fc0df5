package io.tarn.analysis.postgres.catalog;

import io.tarn.ir.text.PostgresType;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Types, and what orders their values. */
final class TypeViews {
  /** Every index has the default class of its type, for which this one stands. */
  static final long OPERATOR_CLASS = 1978;

  private record Label(TypeEntry type, int place, String text) {}

  private TypeViews() {}

  static void declare(CatalogViews.Registry all) {
    all.table("pg_type", 1247, TypeViews::types);
    all.table("pg_enum", 3501, TypeViews::labels);
    all.table("pg_range", 3541, TypeViews::ranges);
    all.table("pg_collation", 3456, TypeViews::collations);
    all.standard("domains", TypeViews::domains);
    all.table(
        "pg_opfamily",
        2753,
        () -> CatalogView.empty("oid opfmethod opfname:name opfnamespace:oid opfowner"));
    all.table("pg_opclass", 2616, TypeViews::operatorClasses);
  }

  private static CatalogView<TypeEntry> types() {
    return CatalogView.of(TypeEntry::all)
        .oid("oid", TypeEntry::oid)
        .keyed((survey, oid) -> TypeEntry.withOid(survey, (Long) oid).stream())
        .name("typname", TypeEntry::name)
        .oid("typnamespace", t -> t.space().oid())
        .oid("typowner", t -> t.survey().ownerOid(t.object()))
        .small("typlen", t -> TypeIdentity.length(t.shape()))
        .flag("typbyval", t -> TypeEntry.isPassedByValue(t.shape()))
        .code("typtype", TypeEntry::kind)
        .code("typcategory", t -> TypeIdentity.category(t.shape()))
        .flag(
            "typispreferred",
            t -> !t.isArray() && t.builtIn() instanceof PostgresType type && type.isPreferred())
        .on("typisdefined")
        .code("typdelim", _ -> ',')
        .oid("typrelid", t -> t.kind() == 'c' ? t.oid() - 1 : 0)
        .column("typsubscript", Type.ObjectId.ROUTINE, _ -> ObjectNames.NOTHING)
        .oid("typelem", TypeEntry::element)
        .oid("typarray", TypeEntry::arrayOid)
        .column("typinput", Type.ObjectId.ROUTINE, t -> RoutineEntry.builtIn(t.codec() + "in"))
        .column("typoutput", Type.ObjectId.ROUTINE, t -> RoutineEntry.builtIn(t.codec() + "out"))
        .column("typreceive", Type.ObjectId.ROUTINE, t -> RoutineEntry.builtIn(t.codec() + "recv"))
        .column("typsend", Type.ObjectId.ROUTINE, t -> RoutineEntry.builtIn(t.codec() + "send"))
        .column("typmodin typmodout typanalyze", Type.ObjectId.ROUTINE, _ -> ObjectNames.NOTHING)
        .code("typalign", t -> TypeEntry.alignment(t.shape()))
        .code("typstorage", t -> TypeEntry.storage(t.shape()))
        .flag("typnotnull", t -> t.domain().filter(domain -> !domain.nullable()).isPresent())
        .oid("typbasetype", TypeEntry::baseOid)
        .integer(
            "typtypmod",
            t -> t.kind() == 'd' ? TypeIdentity.modifier(t.shape()) : TypeIdentity.NO_MODIFIER)
        .integer("typndims", _ -> 0)
        .oid("typcollation", t -> TypeEntry.collation(t.shape()))
        .text("typdefaultbin typdefault", TypeEntry::fallback)
        .absent("typacl:_text");
  }

  private static CatalogView<TypeEntry> domains() {
    CatalogView<TypeEntry> view =
        CatalogView.of(survey -> TypeEntry.all(survey).filter(type -> type.kind() == 'd'));
    StandardTypes.names(view, "domain", Optional::of);
    StandardTypes.lengths(
        view.data("data_type", t -> StandardTypes.name(t.shape())), TypeEntry::shape);
    StandardTypes.numbers(view.absent(StandardTypes.CHARACTER_SET_AND_COLLATION), TypeEntry::shape);
    StandardTypes.times(view, TypeEntry::shape);
    StandardTypes.names(
        view.data("domain_default", TypeEntry::fallback),
        "udt",
        t -> TypeEntry.withOid(t.survey(), t.baseOid()));
    return view.absent(StandardTypes.SCOPE).name("dtd_identifier", _ -> 1);
  }

  private static CatalogView<Type.Range> ranges() {
    return CatalogView.of(_ -> Arrays.stream(Type.Range.values()))
        .oid("rngtypid", TypeIdentity::oid)
        .oid("rngsubtype", range -> TypeIdentity.oid(range.element()))
        .zero("rngmultitypid rngcollation")
        .oid("rngsubopc", _ -> OPERATOR_CLASS)
        .column("rngcanonical rngsubdiff", Type.ObjectId.ROUTINE, _ -> ObjectNames.NOTHING);
  }

  private static CatalogView<Label> labels() {
    return CatalogView.of(survey -> TypeEntry.all(survey).flatMap(TypeViews::labelsOf))
        .oid("oid", label -> TypeEntry.memberOid(label.type.oid(), label.place))
        .oid("enumtypid", label -> label.type.oid())
        .column("enumsortorder", Type.Simple.REAL, Label::place)
        .name("enumlabel", Label::text);
  }

  private static Stream<Label> labelsOf(TypeEntry type) {
    List<String> labels = type.labels();
    return IntStream.range(0, labels.size()).mapToObj(i -> new Label(type, i + 1, labels.get(i)));
  }

  private static CatalogView<Map.Entry<Long, String>> collations() {
    return CatalogView.of(_ ->
            Stream.of(
                Map.entry(TypeEntry.DEFAULT_COLLATION, "default"),
                Map.entry(TypeEntry.C_COLLATION, "C"),
                Map.entry(951L, "POSIX")))
        .oid("oid", Map.Entry::getKey)
        .name("collname", Map.Entry::getValue)
        .oid("collnamespace", _ -> Space.CATALOG.oid())
        .oid("collowner", _ -> Survey.ADMIN_OID)
        .code("collprovider", each -> each.getKey() == TypeEntry.DEFAULT_COLLATION ? 'd' : 'c')
        .on("collisdeterministic")
        .integer("collencoding", _ -> -1)
        .text(
            "collcollate collctype",
            each -> each.getKey() == TypeEntry.DEFAULT_COLLATION ? null : each.getValue())
        .absent("colliculocale:text collversion");
  }

  private static CatalogView<Long> operatorClasses() {
    return CatalogView.of(_ -> Stream.of(OPERATOR_CLASS))
        .oid("oid", oid -> oid)
        .oid("opcmethod", _ -> RelationViews.METHODS.get("btree"))
        .name("opcname", _ -> "default_ops")
        .oid("opcnamespace", _ -> Space.CATALOG.oid())
        .oid("opcowner", _ -> Survey.ADMIN_OID)
        .zero("opcfamily opcintype")
        .on("opcdefault")
        .zero("opckeytype");
  }
}
