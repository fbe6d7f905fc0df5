package io.tarn.analysis.postgres.catalog;

import io.tarn.analysis.TypeNames;
import io.tarn.analysis.dictionary.ObjectColumns;
import io.tarn.analysis.postgres.Quoting;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.TypeShape;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.schema.View;
import io.tarn.ir.text.PostgresType;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.TypeName;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A row of pg_type.
 *
 * @param kind its typtype
 * @param builtIn for an array, that of its elements
 * @param object the relation or user's type that defines it, or its elements
 * @param element the oid of an array's elements; otherwise 0
 */
record TypeEntry(
    Survey survey,
    long oid,
    Space space,
    String name,
    char kind,
    @Nullable PostgresType builtIn,
    @Nullable CatalogObject object,
    long element) {
  static final long DEFAULT_COLLATION = 100;
  static final long C_COLLATION = 950;

  static final long FIRST_MEMBER_OID = 1L << 31;

  private static final int MEMBER_OIDS_PER_TYPE = 1 << 10;

  static long oidOf(long definition) {
    return TypeIdentity.oidOfObject(definition) + 1;
  }

  static Stream<TypeEntry> all(Survey survey) {
    return Stream.concat(
        Arrays.stream(PostgresType.values()).flatMap(type -> of(survey, type)),
        survey.objects(Namespace.TYPE, Namespace.OBJECT).flatMap(object -> of(survey, object)));
  }

  static Optional<TypeEntry> withOid(Survey survey, long oid) {
    Stream<TypeEntry> near =
        TypeIdentity.isBuiltIn(oid)
            ? Arrays.stream(PostgresType.values())
                .filter(type -> type.oid() == oid || type.arrayOid() == oid)
                .flatMap(type -> of(survey, type))
            : survey.objectAround(oid).stream().flatMap(object -> of(survey, object));
    return near.filter(entry -> entry.oid == oid).findFirst();
  }

  private static Stream<TypeEntry> of(Survey survey, PostgresType type) {
    char kind =
        type.category() == 'P' || type == PostgresType.UNKNOWN
            ? 'p'
            : type.category() == 'R' ? 'r' : 'b';
    return new TypeEntry(survey, type.oid(), Space.CATALOG, type.catalogName(), kind, type, null, 0)
        .withArray();
  }

  private static Stream<TypeEntry> of(Survey survey, CatalogObject object) {
    if (!(object instanceof UserType
        || object instanceof Table
        || object instanceof View
        || object instanceof ExternalTable)) {
      return Stream.empty();
    }
    char kind = object instanceof UserType type ? kindOf(type) : 'c';
    return new TypeEntry(
            survey,
            oidOf(object.id()),
            survey.spaceOf(object),
            object.name(),
            kind,
            null,
            object,
            0)
        .withArray();
  }

  private Stream<TypeEntry> withArray() {
    return arrayOid() == 0
        ? Stream.of(this)
        : Stream.of(
            this, new TypeEntry(survey, arrayOid(), space, "_" + name, 'b', builtIn, object, oid));
  }

  /** T-SQL's alias types show as domains, and its table types as composite ones. */
  static char kindOf(UserType type) {
    return switch (type.shape()) {
      case TypeShape.Labels _ -> 'e';
      case TypeShape.Composite _ -> 'c';
      case TypeShape.Domain _ -> 'd';
      case null -> type.isTable() ? 'c' : 'd';
    };
  }

  static Type resolve(Survey survey, UserType type) {
    if (type.type() instanceof Type shaped) {
      return shaped;
    }
    return type.isTable()
        ? new Type.Row(
            ObjectColumns.of(survey.session(), type).stream()
                .map(column -> new Type.Field(column.name(), column.type()))
                .toList(),
            new Type.Named(type.id(), type.name()))
        : TypeNames.resolve(
            survey.context(),
            new TypeName(
                List.of(survey.spaceOf(type).name()),
                type.name(),
                List.of(),
                List.of(),
                Survey.name().position()),
            TypeRules.TypeUse.DECLARATION);
  }

  boolean isArray() {
    return element != 0;
  }

  long arrayOid() {
    return isArray() ? 0 : builtIn == null ? oid + 1 : builtIn.arrayOid();
  }

  /** The type of its values, except that any array or row stands for all of its like. */
  Type shape() {
    if (isArray() || kind == 'c') {
      return isArray()
          ? new Type.Array(withOid(survey, element).orElseThrow().shape())
          : new Type.Row(List.of(), new Type.Named(0, name));
    }
    return object instanceof UserType type
        ? resolve(survey, type)
        : Objects.requireNonNull(builtIn).type();
  }

  Optional<TypeShape.Domain> domain() {
    return !isArray()
            && object instanceof UserType type
            && type.shape() instanceof TypeShape.Domain domain
        ? Optional.of(domain)
        : Optional.empty();
  }

  long baseOid() {
    return domain()
        .filter(domain -> domain.parent() != 0)
        .map(domain -> oidOf(domain.parent()))
        .orElse(kind == 'd' ? (long) TypeIdentity.oid(shape()) : 0L);
  }

  @Nullable String fallback() {
    return domain()
        .map(TypeShape.Domain::fallback)
        .map(code -> ExpressionTexts.fallback(survey, code, shape()))
        .orElse(null);
  }

  /** The oid of a label of an enum, or of a check of a domain, by its place. */
  static long memberOid(long type, long place) {
    return FIRST_MEMBER_OID + (type * MEMBER_OIDS_PER_TYPE + place) % FIRST_MEMBER_OID;
  }

  List<String> labels() {
    return kind == 'e' ? ((Type.Enumeration) shape()).labels() : List.of();
  }

  boolean isVisible() {
    return object == null
        || (survey.context().names().find(Survey.name(object.name()), object.namespace())
                instanceof CatalogObject found
            && found.id() == object.id());
  }

  /** What format_type gives. With no modifier at all, bpchar is plain {@code character}. */
  String spelling(@Nullable Long modifier) {
    if (object != null) {
      return (isVisible() ? Quoting.identifier(object.name()) : space.qualify(object.name()))
          + (isArray() ? "[]" : "");
    }
    Type type =
        Objects.requireNonNull(
            TypeIdentity.type(
                oid, modifier == null ? TypeIdentity.NO_MODIFIER : modifier.intValue()));
    return modifier == null ? TypeIdentity.name(type) : TypeIdentity.declaration(type);
  }

  /** The oid of a domain if there is one, and otherwise of the type. */
  static long oidOf(Type type, long domain) {
    return domain == 0 ? TypeIdentity.oid(type) : oidOf(domain);
  }

  static String spelling(Survey survey, Type type, long domain) {
    return withOid(survey, oidOf(type, domain))
        .map(entry -> entry.spelling(null))
        .orElseGet(() -> TypeIdentity.name(type));
  }

  /** The stem of the names of the functions that read and write its values. */
  String codec() {
    if (isArray() || builtIn == null) {
      return isArray() ? "array_" : kind == 'c' ? "record_" : kind == 'e' ? "enum_" : "domain_";
    }
    return codec(builtIn);
  }

  static String codec(PostgresType type) {
    boolean isJoined =
        "BNSZA".indexOf(type.category()) >= 0
            ? type != PostgresType.NUMERIC
            : type == PostgresType.BYTEA;
    return type.catalogName() + (isJoined ? "" : "_");
  }

  static boolean isPassedByValue(Type type) {
    int length = TypeIdentity.length(type);
    return length > 0 && length <= Long.BYTES;
  }

  static char alignment(Type type) {
    return switch (TypeIdentity.length(type)) {
      case 1, 64 -> 'c';
      case 2 -> 's';
      case 8, 12 -> 'd';
      case 16 -> type == Type.Simple.UUID ? 'c' : 'd';
      default -> type instanceof Type.Row ? 'd' : 'i';
    };
  }

  static char storage(Type type) {
    return TypeIdentity.length(type) > 0
        ? 'p'
        : PostgresType.of(type) == PostgresType.NUMERIC ? 'm' : 'x';
  }

  static long collation(Type type) {
    Type element = TypeIdentity.innermost(type);
    return TypeIdentity.category(element) != 'S'
        ? 0
        : element.equals(Type.NAME) ? C_COLLATION : DEFAULT_COLLATION;
  }
}
