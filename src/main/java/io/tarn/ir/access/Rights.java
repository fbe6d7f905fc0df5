package io.tarn.ir.access;

import io.tarn.ir.error.AccessError;
import io.tarn.ir.error.Secrets;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Credential;
import io.tarn.ir.schema.DataSource;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.DatabasePrincipal;
import io.tarn.ir.schema.FileFormat;
import io.tarn.ir.schema.Grant;
import io.tarn.ir.schema.Login;
import io.tarn.ir.schema.MasterKey;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.schema.UserType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one actor may do. It remembers its answers, so it must not outlive a change to the catalog.
 */
public final class Rights {
  private static final Set<Privilege> ALL =
      Collections.unmodifiableSet(EnumSet.allOf(Privilege.class));

  private final Catalog catalog;
  private final Actor actor;
  private final boolean almighty;
  private final Set<Long> identities = new LinkedHashSet<>();
  private final List<Grant> fixedRoles = new ArrayList<>();
  private final Map<Long, Set<Privilege>> known = new ConcurrentHashMap<>();

  public Rights(Catalog catalog, Actor actor) {
    this.catalog = catalog;
    this.actor = actor;
    long login = Principals.loginOf(catalog, actor.principal());
    this.almighty = Principals.has(catalog, login, FixedRole.SYSADMIN);
    if (almighty) {
      return;
    }
    identities.addAll(Principals.withRoles(catalog, actor.principal(), true));
    identities.addAll(Principals.withRoles(catalog, login, true));
    for (long identity : identities) {
      for (Grant grant : Grants.membershipsOf(catalog, identity)) {
        if (grant.right() instanceof FixedRole role
            && (role.isInherited() ? Principals.inherits(catalog, identity) : identity == login)) {
          fixedRoles.add(grant);
        }
      }
    }
    identities.add(Principals.PUBLIC);
  }

  public Actor actor() {
    return actor;
  }

  public Catalog catalog() {
    return catalog;
  }

  /** The part of the catalog that is the actor's to see. */
  public Catalog visible() {
    return isAdministrator() ? catalog : new VisibleCatalog(this);
  }

  public boolean isAdministrator() {
    return almighty && actor.confinement() == 0;
  }

  /** Whether the actor is a principal, or has the rights of that role. */
  public boolean includes(long principal) {
    return isAdministrator() || hasRole(principal);
  }

  /** The same, without the administrators, who have every role's rights but are members of none. */
  public boolean hasRole(long principal) {
    return principal == actor.principal() || identities.contains(principal);
  }

  /** Takes the database that a role of one is asked about. */
  public boolean isIn(FixedRole role, long database) {
    String subject = role.isOfDatabase() ? Grants.of(database) : Grants.SERVER;
    return switch (role) {
      case SYSADMIN -> isAdministrator();
      case DB_OWNER ->
          catalog.byId(database) instanceof Database home && holds(Privilege.CONTROL, home);
      default ->
          fixedRoles.stream()
              .anyMatch(grant -> grant.right() == role && grant.subject().equals(subject));
    };
  }

  public boolean holds(Privilege privilege, CatalogObject object) {
    return isAdministrator() || held(object).contains(privilege);
  }

  public boolean holdsOnServer(Privilege privilege) {
    if (almighty || actor.confinement() != 0) {
      return isAdministrator();
    }
    Tally tally = new Tally();
    count(tally, Grants.SERVER, true, () -> true);
    return tally.held().contains(privilege);
  }

  public void require(Privilege privilege, CatalogObject object) {
    if (!holds(privilege, object)) {
      throw Refusals.denied(this, privilege, object);
    }
  }

  /** Takes what was tried, in words that follow "permission denied to". */
  public void requireAdministrator(String action) {
    if (!isAdministrator()) {
      throw AccessError.NOT_PERMITTED.error(action);
    }
  }

  /** All the privileges on an object. A temporary one belongs to whoever can name it. */
  public Set<Privilege> held(CatalogObject object) {
    if (object.parent() < 0 || isAdministrator()) {
      return ALL;
    }
    Set<Privilege> held = known.get(object.id());
    if (held == null) {
      held = addUp(object, true);
      known.put(object.id(), held);
    }
    return held;
  }

  /** As {@link #holds}, whether or not the actor may enter the object's database and schema. */
  public boolean wasGiven(Privilege privilege, CatalogObject object) {
    return holds(privilege, object) || addUp(object, false).contains(privilege);
  }

  private Set<Privilege> addUp(CatalogObject object, boolean needsWayIn) {
    long database = Grants.databaseOf(catalog, object);
    if (actor.confinement() != 0 && actor.confinement() != database) {
      return Set.of();
    } else if (almighty) {
      return ALL;
    } else if (needsWayIn
        && database != object.id()
        && catalog.byId(database) instanceof Database home
        && !holds(Privilege.CONNECT, home)) {
      return Set.of();
    } else if (identities.contains(Grants.ownerOf(catalog, object))) {
      return ALL;
    }
    BooleanSupplier usable =
        () ->
            !needsWayIn
                || !(catalog.byId(object.parent()) instanceof Schema schema)
                || holds(Privilege.USAGE, schema);
    Tally tally = new Tally();
    for (CatalogObject at = object; at != null; at = Grants.holderOf(catalog, at)) {
      count(tally, Grants.of(at.id()), at.id() == object.id(), usable);
    }
    count(tally, Grants.SERVER, false, usable);
    for (Privilege privilege : Grants.usual(object)) {
      if (!tally.withdrawn.contains(privilege) && usable.getAsBoolean()) {
        tally.granted.add(privilege);
      }
    }
    return tally.ownsHolder ? ALL : tally.held();
  }

  /** What the grants on an object and on its holders add up to. */
  private static final class Tally {
    final Set<Privilege> granted = EnumSet.noneOf(Privilege.class);
    final Set<Privilege> denied = EnumSet.noneOf(Privilege.class);
    final Set<Privilege> withdrawn = EnumSet.noneOf(Privilege.class);
    boolean ownsHolder;

    void add(Privilege privilege, boolean denies) {
      if (denies) {
        denied.addAll(privilege == Privilege.CONTROL ? privilege.covered() : Set.of(privilege));
      } else {
        granted.addAll(privilege.covered());
      }
    }

    Set<Privilege> held() {
      granted.removeAll(denied);
      return granted;
    }
  }

  private void count(Tally tally, String subject, boolean isObject, BooleanSupplier usable) {
    for (Grant grant : Grants.on(catalog, subject)) {
      if (!identities.contains(grant.grantee())) {
        continue;
      }
      if (!(grant.right() instanceof Privilege privilege)) {
        tally.ownsHolder |= !grant.narrow();
      } else if (grant.state() == Grant.State.WITHDRAWN) {
        tally.withdrawn.add(privilege);
      } else if ((isObject || privilege.descends())
          && (!grant.gives() || !isObject || !grant.narrow() || usable.getAsBoolean())) {
        tally.add(privilege, !grant.gives());
      }
    }
    for (Grant grant : fixedRoles) {
      if (grant.subject().equals(subject) && grant.right() instanceof FixedRole role) {
        role.privileges().forEach(privilege -> tally.add(privilege, role.denies()));
      }
    }
  }

  /** The actor's grants and denials on mounts. */
  public List<Grant> onMounts() {
    return actor.confinement() != 0
        ? List.of()
        : Grants.onMounts(catalog).stream()
            .filter(grant -> identities.contains(grant.grantee()))
            .toList();
  }

  /** As in Synapse, REFERENCES on its credential opens a data source too. */
  public boolean mayUse(DataSource source, Privilege privilege) {
    return holds(privilege, source)
        || (source.credential() instanceof Long id
            && catalog.byId(id) instanceof Credential credential
            && isGranted(Privilege.REFERENCES, credential)
            && !isDenied(privilege, source));
  }

  /** Whether it is held by a grant on the object itself. */
  private boolean isGranted(Privilege privilege, CatalogObject object) {
    return holds(privilege, object) && own(Grants.of(object.id())).anyMatch(Grant::gives);
  }

  private boolean isDenied(Privilege privilege, CatalogObject object) {
    return own(Grants.of(object.id()))
        .anyMatch(grant ->
            grant.state() == Grant.State.DENIED
                && (grant.right() == privilege || grant.right() == Privilege.CONTROL));
  }

  private Stream<Grant> own(String subject) {
    return Grants.on(catalog, subject).stream()
        .filter(grant -> identities.contains(grant.grantee()));
  }

  /** The actor's grant that lets it pass a privilege on, if it has one on the subject itself. */
  public @Nullable Grant optionFor(Privilege privilege, String subject) {
    return own(subject)
        .filter(grant -> grant.right() == privilege && grant.state() == Grant.State.GRANTABLE)
        .findFirst()
        .orElse(null);
  }

  /** Whether the actor was made a member of a role with the option to add others. */
  public boolean administers(Right role, String subject) {
    return identities.stream()
        .flatMap(identity -> Grants.membershipsOf(catalog, identity).stream())
        .anyMatch(grant ->
            grant.right() == role
                && grant.subject().equals(subject)
                && grant.state() == Grant.State.GRANTABLE);
  }

  /** Whether the actor may take on another's rights, or give them to code. */
  public boolean mayBecome(Actor other) {
    if (isAdministrator() || other.equals(actor)) {
      return true;
    } else if (actor.confinement() != 0 && other.confinement() != actor.confinement()) {
      return false;
    }
    return (catalog.byId(other.confinement()) instanceof Database home
            && holds(Privilege.CONTROL, home))
        || Principals.withRoles(catalog, actor.principal(), false).contains(other.principal())
        || (other.principal() > 0
            && catalog.byId(other.principal()) instanceof CatalogObject principal
            && holds(Privilege.IMPERSONATE, principal));
  }

  /**
   * Whether the catalog's views show an object. Those that hold no data or code are shown to all.
   */
  public boolean sees(CatalogObject object) {
    return isAdministrator()
        || switch (object) {
          case Database _, Schema _, UserType _, FileFormat _, MasterKey _ -> true;
          case Login _ ->
              includes(Principals.idOf(object))
                  || holdsOnServer(Privilege.ALTER_ANY_LOGIN)
                  || isUsable(object);
          case DatabasePrincipal principal ->
              principal.isRole()
                  || includes(object.id())
                  || isUsable(object)
                  || holds(Privilege.ALTER_ANY_USER, object);
          case Grant grant ->
              includes(grant.grantee())
                  || includes(grant.grantor())
                  || (Grants.objectOf(catalog, grant) instanceof CatalogObject subject
                      && holds(Privilege.VIEW_DEFINITION, subject));
          case DataSource source ->
              mayUse(source, Privilege.READ)
                  || mayUse(source, Privilege.WRITE)
                  || holds(Privilege.VIEW_DEFINITION, source);
          case Credential _ ->
              holds(Privilege.CONTROL, object) || isGranted(Privilege.REFERENCES, object);
          case Trigger trigger ->
              catalog.byId(trigger.table()) instanceof CatalogObject table && sees(table);
          default -> isUsable(object);
        };
  }

  private boolean isUsable(CatalogObject object) {
    return !Collections.disjoint(held(object), Securable.of(object).privileges());
  }

  /**
   * What the actor is shown of an object's code: null without VIEW DEFINITION, and no secret that
   * is written in it unless the object is the actor's own.
   */
  public @Nullable String shown(CatalogObject object, @Nullable String code) {
    if (code == null || isAdministrator() || object.parent() < 0) {
      return code;
    }
    return !holds(Privilege.VIEW_DEFINITION, object)
        ? null
        : includes(Grants.ownerOf(catalog, object)) ? code : Secrets.masked(code);
  }
}
