package io.tarn.analysis.postgres.catalog;

import com.google.common.collect.MapMaker;
import io.tarn.analysis.Context;
import io.tarn.analysis.Names;
import io.tarn.analysis.ddl.Placement;
import io.tarn.analysis.ddl.standard.Relations;
import io.tarn.ir.Dialect;
import io.tarn.ir.access.Grants;
import io.tarn.ir.access.Principals;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.Source;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Table;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.session.TableFacts;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.syntax.tree.Name;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The connection's database as PostgreSQL's catalog would describe it. */
public final class Survey {
  static final long ADMIN_OID = 10;

  private static final Position NOWHERE = new Source("name", "").at(0);

  /** For each connection, the table in which each constraint was last seen. */
  private static final Map<SessionState, Map<Long, Long>> TABLES_OF_CONSTRAINTS =
      new MapMaker().weakKeys().makeMap();

  private final SessionState session;
  private final Catalog catalog;

  private final Predicate<CatalogObject> shown;

  /** One of what the connection's user may see. */
  public Survey(SessionState session) {
    this(session, session.rights().visible(), session.rights()::sees);
  }

  private Survey(SessionState session, Catalog catalog, Predicate<CatalogObject> shown) {
    this.session = session;
    this.catalog = catalog;
    this.shown = shown;
  }

  /** One of everything, for names that the user has given, or that a visible object holds. */
  Survey unrestricted() {
    return new Survey(session, session.catalog(), _ -> true);
  }

  public SessionState session() {
    return session;
  }

  public Catalog catalog() {
    return catalog;
  }

  public Context context() {
    return Context.outsideStatements(session, Dialect.POSTGRES);
  }

  public String database() {
    return session.database().name();
  }

  static Name name(String... parts) {
    return new Name(List.of(parts), NOWHERE);
  }

  Stream<Database> databases() {
    return catalog.children(CatalogObject.ROOT, Namespace.DATABASE).stream()
        .map(Database.class::cast);
  }

  private Stream<Schema> schemas(Database database) {
    return catalog.children(database.id(), Namespace.SCHEMA).stream()
        .map(Schema.class::cast)
        .filter(schema -> !schema.isDropped());
  }

  Stream<Space> spaces() {
    boolean hasTemporary =
        !catalog.children(Placement.CONNECTION_SCOPE, Namespace.OBJECT).isEmpty();
    return Stream.of(
            Stream.of(Space.CATALOG, Space.STANDARD),
            schemas(session.database()).map(Space::of),
            hasTemporary ? Stream.of(temporarySpace()) : Stream.<Space>empty())
        .flatMap(part -> part);
  }

  private Space temporarySpace() {
    return new Space(Space.TEMPORARY_OID, "pg_temp_" + session.connectionId(), null);
  }

  public Space spaceOf(CatalogObject object) {
    return catalog.byId(object.parent()) instanceof Schema schema
        ? Space.of(schema)
        : temporarySpace();
  }

  Optional<Space> space(String name) {
    Schema schema = context().names().schema(session.database(), name);
    return schema != null && !schema.isDropped()
        ? Optional.of(Space.of(schema))
        : spaces().filter(space -> space.name().equals(name)).findFirst();
  }

  /** The schemas of the search path that exist, in order. */
  List<Space> searchPath() {
    return context().names().searchPath().stream().map(Space::of).toList();
  }

  private LongStream parents() {
    return LongStream.concat(
        schemas(session.database()).mapToLong(Schema::id),
        LongStream.of(Placement.CONNECTION_SCOPE));
  }

  /** The objects of all schemas, and the connection's temporary ones. */
  public Stream<CatalogObject> objects(Namespace... namespaces) {
    return parents()
        .boxed()
        .flatMap(parent ->
            Arrays.stream(namespaces).flatMap(each -> catalog.children(parent, each).stream()));
  }

  Stream<Table> tablesOf(Database database) {
    return schemas(database)
        .flatMap(schema -> catalog.children(schema.id(), Namespace.OBJECT).stream())
        .filter(Table.class::isInstance)
        .map(Table.class::cast);
  }

  /**
   * The object of this database that has an oid, or that gives it to something of its own, such as
   * its type.
   */
  Optional<CatalogObject> objectAround(long oid) {
    CatalogObject object =
        TypeIdentity.isBuiltIn(oid) ? null : catalog.byId(TypeIdentity.objectOf(oid));
    return Optional.ofNullable(object)
        .filter(shown)
        .filter(found ->
            found.parent() < 0
                || (catalog.byId(found.parent()) instanceof Schema schema
                    && schema.parent() == session.database().id()));
  }

  <T extends CatalogObject> Optional<T> object(long oid, Class<T> kind) {
    return objectAround(oid)
        .filter(found -> kind.isInstance(found) && TypeIdentity.oidOfObject(found.id()) == oid)
        .map(kind::cast);
  }

  /** The rows of pg_class. */
  public Stream<RelationEntry> relations() {
    return Stream.concat(
        objects(Namespace.OBJECT, Namespace.TYPE)
            .flatMap(object -> RelationEntry.of(this, object).stream())
            .flatMap(relation -> Stream.concat(Stream.of(relation), relation.indexes())),
        CatalogViews.all().map(listed -> RelationEntry.of(this, listed)));
  }

  public Optional<RelationEntry> relation(long oid) {
    if (TypeIdentity.isBuiltIn(oid)) {
      return Optional.ofNullable(CatalogViews.withOid(oid))
          .map(listed -> RelationEntry.of(this, listed));
    }
    return oid == TypeIdentity.oidOfObject(TypeIdentity.objectOf(oid))
        ? objectAround(oid).flatMap(object -> RelationEntry.of(this, object))
        : tableWith(oid)
            .flatMap(table -> table.indexes().filter(index -> index.oid() == oid).findFirst());
  }

  /** The relations of all schemas that have a name, apart from indexes. */
  Stream<RelationEntry> relationsNamed(String name) {
    return Stream.concat(
        parents()
            .boxed()
            .flatMap(parent ->
                Stream.of(Namespace.OBJECT, Namespace.TYPE)
                    .flatMap(each -> catalog.namesakes(parent, each, name).stream()))
            .flatMap(object -> RelationEntry.of(this, object).stream()),
        CatalogViews.all()
            .filter(listed -> listed.name().equals(name))
            .map(listed -> RelationEntry.of(this, listed)));
  }

  Stream<RelationEntry> indexesNamed(String name) {
    return objects(Namespace.OBJECT)
        .filter(object ->
            object instanceof Table table
                && table.constraints().stream().anyMatch(each -> each.name().equals(name)))
        .flatMap(table -> RelationEntry.of(this, table).stream())
        .flatMap(RelationEntry::indexes)
        .filter(index -> index.name().equals(name));
  }

  /** The relation that a name in SQL would stand for. */
  Optional<RelationEntry> relation(Name name) {
    if (CatalogViews.named(name) instanceof CatalogViews.Listed listed) {
      return Optional.of(RelationEntry.of(this, listed));
    }
    Names names = context().names();
    return Optional.ofNullable(names.find(name, Namespace.OBJECT))
        .or(() -> Optional.ofNullable(names.find(name, Namespace.TYPE)))
        .filter(shown)
        .flatMap(object -> RelationEntry.of(this, object))
        .or(() ->
            Optional.ofNullable(new Relations(context()).index(name))
                .flatMap(found -> relation(RelationEntry.oidOf(found.index()))));
  }

  /**
   * The table that holds the constraint or index of an oid. The catalog finds neither by its id.
   */
  Optional<RelationEntry> tableWith(long oid) {
    long id = TypeIdentity.objectOf(oid);
    if (TypeIdentity.isBuiltIn(oid) || catalog.byId(id) != null) {
      return Optional.empty();
    }
    Map<Long, Long> tables =
        TABLES_OF_CONSTRAINTS.computeIfAbsent(session, _ -> new ConcurrentHashMap<>());
    if (!(tables.get(id) instanceof Long known && catalog.byId(known) != null)) {
      tables.clear();
      objects(Namespace.OBJECT)
          .forEach(object -> {
            if (object instanceof Table table) {
              table.constraints().forEach(constraint -> tables.put(constraint.id(), table.id()));
            }
          });
    }
    return Optional.ofNullable(tables.get(id))
        .flatMap(table -> relation(TypeIdentity.oidOfObject(table)));
  }

  /**
   * The logins, and the database's own users and roles that stand for no login. All may see them.
   */
  Stream<Long> principals() {
    return Stream.concat(
            Stream.of(Principals.ADMIN),
            Stream.concat(
                    session.catalog().children(CatalogObject.ROOT, Namespace.LOGIN).stream(),
                    session
                        .catalog()
                        .children(session.database().id(), Namespace.PRINCIPAL)
                        .stream())
                .map(each -> Principals.loginOf(catalog, Principals.idOf(each))))
        .distinct();
  }

  String nameOfPrincipal(long principal) {
    return Principals.nameOf(catalog, Principals.loginOf(catalog, principal));
  }

  /** Their names, by their oids. */
  Map<Long, String> roles() {
    Map<Long, String> roles = new TreeMap<>();
    principals().forEach(each -> roles.put(oidOfPrincipal(each), nameOfPrincipal(each)));
    return roles;
  }

  /** A name that is no role's stands for admin. */
  long roleOid(String name) {
    return oidOfPrincipal(principalNamed(name));
  }

  long principalNamed(String name) {
    return Principals.find(session.catalog(), session.database().id(), name, false);
  }

  long ownerOid(@Nullable CatalogObject object) {
    return oidOfPrincipal(Principals.loginOf(catalog, ownerOf(object)));
  }

  public String owner(@Nullable CatalogObject object) {
    return nameOfPrincipal(ownerOf(object));
  }

  private long ownerOf(@Nullable CatalogObject object) {
    return object == null
        ? Principals.ADMIN
        : object.parent() < 0
            ? session.rights().actor().principal()
            : Grants.ownerOf(session.catalog(), object);
  }

  static long oidOfPrincipal(long principal) {
    return principal == Principals.PUBLIC
        ? 0
        : principal < 0 ? ADMIN_OID : TypeIdentity.oidOfObject(principal);
  }

  static @Nullable String note(@Nullable CatalogObject object, String key) {
    return object == null ? null : object.identity().properties().get(key);
  }

  /** The committed files of a table. A temporary one has none. */
  List<TableFacts.DataFile> filesOf(@Nullable CatalogObject object) {
    return object instanceof Table table
            && table.kind() == Table.Kind.STORED
            && !table.isPartitioned()
        ? session.facts().files(table)
        : List.of();
  }

  long bytesOf(@Nullable CatalogObject object) {
    return filesOf(object).stream().mapToLong(TableFacts.DataFile::bytes).sum();
  }
}
