package io.tarn.analysis.tsql.system;

import com.google.common.primitives.Longs;
import io.tarn.ir.access.FixedRole;
import io.tarn.ir.access.Grants;
import io.tarn.ir.access.Principals;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.access.RunsAs;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Credential;
import io.tarn.ir.schema.DataSource;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.DatabasePrincipal;
import io.tarn.ir.schema.Grant;
import io.tarn.ir.schema.Login;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.UserType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * SQL Server's views on logins, users, roles and permissions, and the numbers that it gives them.
 */
final class PrincipalViews {
  private static final long FIRST_FIXED_ROLE = 16384;
  private static final long FIXED_ROLE_NUMBERS = 10;
  private static final long RESERVED_USERS = 4;
  private static final long RESERVED_LOGINS = 256;
  private static final List<String> SYSTEM_USERS =
      List.of("public", Schema.DEFAULT, "guest", "INFORMATION_SCHEMA", "sys");

  /** A row of sys.database_principals or of sys.server_principals. */
  record Entry(long number, String name, boolean isRole, boolean isFixed, boolean isDisabled) {}

  private record Member(long role, long member) {}

  private record Permission(Inventory inventory, Grant grant, CatalogObject object) {}

  private PrincipalViews() {}

  static void declare(SystemViews.Registry views) {
    views.add(
        "sys.database_principals",
        () ->
            principals(PrincipalViews::users, "SQL_USER", "DATABASE_ROLE")
                .name(
                    "default_schema_name",
                    each ->
                        each.isRole || each.number == 3 || each.number == 4
                            ? null
                            : each.number == 2 ? each.name : Schema.DEFAULT)
                .integer("owning_principal_id", each -> each.isRole ? 1 : null)
                .bit("is_fixed_role", Entry::isFixed));
    views.add(
        "sys.server_principals",
        () ->
            principals(PrincipalViews::logins, "SQL_LOGIN", "SERVER_ROLE")
                .bit("is_disabled", Entry::isDisabled)
                .bit("is_fixed_role", Entry::isFixed));
    views.add(
        "sys.sql_logins",
        () ->
            principals(PrincipalViews::logins, "SQL_LOGIN", "SERVER_ROLE")
                .bit("is_disabled", Entry::isDisabled)
                .keeping(each -> !each.isRole));
    views.add("sys.database_role_members", () -> members(PrincipalViews::localMembers));
    views.add("sys.server_role_members", () -> members(PrincipalViews::serverMembers));
    views.add("sys.database_permissions", PrincipalViews::permissions);
  }

  private static SystemView<Entry> principals(
      Function<Inventory, Stream<Entry>> entries, String user, String role) {
    return SystemView.of(entries)
        .name("name", Entry::name)
        .integer("principal_id", Entry::number)
        .code("type", 1, each -> each.isRole ? "R" : "S")
        .description("type_desc", each -> each.isRole ? role : user);
  }

  static Stream<Entry> users(Inventory inventory) {
    Stream<Entry> own =
        inventory.database().stream()
            .flatMap(database ->
                inventory.catalog().children(database.id(), Namespace.PRINCIPAL).stream())
            .map(each ->
                new Entry(
                    userNumber(inventory, each.id()),
                    each.name(),
                    ((DatabasePrincipal) each).isRole(),
                    false,
                    false));
    return Stream.of(
            IntStream.range(0, SYSTEM_USERS.size())
                .mapToObj(i -> new Entry(i, SYSTEM_USERS.get(i), i == 0, false, false)),
            own,
            fixedRoles(true))
        .flatMap(part -> part);
  }

  static Stream<Entry> logins(Inventory inventory) {
    Stream<Entry> stored =
        inventory.catalog().children(CatalogObject.ROOT, Namespace.LOGIN).stream()
            .map(Login.class::cast)
            .filter(login -> Principals.idOf(login) != Principals.ADMIN)
            .map(login ->
                new Entry(
                    loginNumber(login.id()),
                    login.name(),
                    isRole(login),
                    false,
                    !login.isEnabled() && !isRole(login)));
    return Stream.of(
            Stream.of(
                new Entry(1, Login.ADMIN, false, false, false),
                new Entry(2, "public", true, false, false)),
            fixedRoles(false),
            stored)
        .flatMap(part -> part);
  }

  private static boolean isRole(Login login) {
    return !login.isEnabled() && login.verifier() == null;
  }

  private static Stream<Entry> fixedRoles(boolean ofDatabase) {
    return Arrays.stream(FixedRole.values())
        .filter(role -> role.isOfDatabase() == ofDatabase)
        .map(role -> new Entry(number(role), role.title(), true, true, false));
  }

  private static long number(FixedRole role) {
    return switch (role) {
      case SYSADMIN -> 3;
      case SECURITYADMIN -> 4;
      case PROCESSADMIN -> 7;
      case DBCREATOR -> 9;
      case BULKADMIN -> 10;
      case PG_READ_ALL_DATA -> 201;
      case PG_WRITE_ALL_DATA -> 202;
      case PG_MONITOR -> 203;
      case PG_READ_ALL_STATS -> 204;
      case PG_SIGNAL_BACKEND -> 205;
      case DB_OWNER -> 16384;
      case DB_ACCESSADMIN -> 16385;
      case DB_SECURITYADMIN -> 16386;
      case DB_DDLADMIN -> 16387;
      case DB_DATAREADER -> 16390;
      case DB_DATAWRITER -> 16391;
      case DB_DENYDATAREADER -> 16392;
      case DB_DENYDATAWRITER -> 16393;
    };
  }

  static long loginNumber(long login) {
    return login == Principals.ADMIN ? 1 : login + RESERVED_LOGINS;
  }

  /**
   * The administrators and the database's owner are its dbo. A login with no user stands for
   * itself.
   */
  static long userNumber(Inventory inventory, long principal) {
    Catalog catalog = inventory.session().catalog();
    if (principal == Principals.PUBLIC) {
      return 0;
    } else if (principal < 0
        || inventory
            .database()
            .filter(database -> Grants.ownerOf(catalog, database) == principal)
            .isPresent()) {
      return 1;
    }
    long number = Principals.userOf(catalog, principal, inventory.databaseId()) + RESERVED_USERS;
    return number < FIRST_FIXED_ROLE ? number : number + FIXED_ROLE_NUMBERS;
  }

  /** The principal that a number stands for, if it is not one that every database has. */
  static @Nullable CatalogObject withNumber(Inventory inventory, long number) {
    long id = (number < FIRST_FIXED_ROLE ? number : number - FIXED_ROLE_NUMBERS) - RESERVED_USERS;
    CatalogObject found = id > 0 ? inventory.session().catalog().byId(id) : null;
    return found instanceof Login
            || (found instanceof DatabasePrincipal && found.parent() == inventory.databaseId())
        ? found
        : null;
  }

  /** Null for the caller, and -2 for the owner. */
  static @Nullable Long executeAs(SystemObject module) {
    if (!(module.owner().identity().properties().get(RunsAs.KEY) instanceof String user)) {
      return null;
    }
    return Longs.tryParse(user) instanceof Long principal
        ? userNumber(module.inventory(), principal)
        : -2;
  }

  private static SystemView<Member> members(Function<Inventory, Stream<Member>> entries) {
    return SystemView.of(entries)
        .integer("role_principal_id", Member::role)
        .integer("member_principal_id", Member::member);
  }

  private static Stream<Member> localMembers(Inventory inventory) {
    return Stream.concat(
        Stream.of(new Member(number(FixedRole.DB_OWNER), 1)),
        Grants.all(inventory.catalog())
            .<Member>mapMulti((grant, found) -> {
              CatalogObject subject = Grants.objectOf(inventory.catalog(), grant);
              if (grant.right() instanceof FixedRole role
                  && subject != null
                  && subject.id() == inventory.databaseId()) {
                found.accept(new Member(number(role), userNumber(inventory, grant.grantee())));
              } else if (grant.isMembership()
                  && subject instanceof DatabasePrincipal role
                  && role.isRole()
                  && role.parent() == inventory.databaseId()) {
                found.accept(
                    new Member(
                        userNumber(inventory, role.id()), userNumber(inventory, grant.grantee())));
              }
            }));
  }

  private static Stream<Member> serverMembers(Inventory inventory) {
    return Stream.concat(
        Stream.of(new Member(number(FixedRole.SYSADMIN), 1)),
        Grants.all(inventory.catalog())
            .<Member>mapMulti((grant, found) -> {
              if (grant.right() instanceof FixedRole role && !role.isOfDatabase()) {
                found.accept(new Member(number(role), loginNumber(grant.grantee())));
              } else if (grant.isMembership()
                  && Grants.objectOf(inventory.catalog(), grant) instanceof Login role) {
                found.accept(new Member(loginNumber(role.id()), loginNumber(grant.grantee())));
              }
            }));
  }

  private static SystemView<Permission> permissions() {
    return SystemView.of(inventory ->
            Grants.all(inventory.catalog())
                .filter(grant ->
                    grant.right() instanceof Privilege && grant.state() != Grant.State.WITHDRAWN)
                .flatMap(grant ->
                    Stream.ofNullable(Grants.objectOf(inventory.catalog(), grant))
                        .map(object -> new Permission(inventory, grant, object)))
                .filter(each ->
                    Grants.databaseOf(inventory.catalog(), each.object) == inventory.databaseId()))
        .tiny("class", each -> classOf(each.object).getKey())
        .description("class_desc", each -> classOf(each.object).getValue())
        .integer(
            "major_id",
            each ->
                switch (each.object) {
                  case Database _ -> 0L;
                  case Schema schema -> Inventory.number(schema);
                  case DatabasePrincipal principal -> userNumber(each.inventory, principal.id());
                  default -> each.object.id();
                })
        .zero("minor_id")
        .integer("grantee_principal_id", each -> userNumber(each.inventory, each.grant.grantee()))
        .integer(
            "grantor_principal_id",
            each ->
                userNumber(
                    each.inventory,
                    each.grant.grantor() == 0
                        ? Grants.ownerOf(each.inventory.session().catalog(), each.object)
                        : each.grant.grantor()))
        .name("permission_name", each -> ((Privilege) each.grant.right()).words())
        .code(
            "state",
            1,
            each ->
                each.grant.state() == Grant.State.GRANTABLE ? "W" : each.grant.gives() ? "G" : "D")
        .description(
            "state_desc",
            each ->
                each.grant.state() == Grant.State.GRANTABLE
                    ? "GRANT_WITH_GRANT_OPTION"
                    : each.grant.gives() ? "GRANT" : "DENY");
  }

  private static Map.Entry<Integer, String> classOf(CatalogObject object) {
    return switch (object) {
      case Database _ -> Map.entry(0, "DATABASE");
      case Schema _ -> Map.entry(3, "SCHEMA");
      case DatabasePrincipal _ -> Map.entry(4, "DATABASE_PRINCIPAL");
      case UserType _ -> Map.entry(6, "TYPE");
      case Credential _ -> Map.entry(32, "DATABASE_SCOPED_CREDENTIAL");
      case DataSource _ -> Map.entry(33, "EXTERNAL_DATA_SOURCE");
      default -> Map.entry(1, "OBJECT_OR_COLUMN");
    };
  }
}
