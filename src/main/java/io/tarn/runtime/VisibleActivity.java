package io.tarn.runtime;

import io.tarn.ir.access.FixedRole;
import io.tarn.ir.access.Principals;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.access.Rights;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.session.Activity;
import io.tarn.ir.session.LoggedQuery;
import io.tarn.ir.session.OutputLine;
import io.tarn.ir.session.Sessions;
import java.util.List;
import java.util.Map;

/** What one user may see and stop of the home's connections, and of what they have run. */
public record VisibleActivity(Connection connection, Sessions everyone) implements Sessions {
  @Override
  public List<Activity> all(Catalog catalog) {
    return everyone.all(catalog).stream()
        .filter(each -> each.id() == connection.connectionId() || maySee(loginOf(each)))
        .toList();
  }

  @Override
  public boolean cancel(long id) {
    requireControl(id, "cancel this query");
    return everyone.cancel(id);
  }

  @Override
  public boolean end(long id) {
    requireControl(id, "terminate this session");
    return everyone.end(id);
  }

  List<OutputLine> output(List<OutputLine> lines) {
    return lines.stream().filter(line -> maySee(line.login())).toList();
  }

  /** A statement of a routine is a part of its source. */
  List<LoggedQuery> queries(List<LoggedQuery> queries) {
    Rights rights = connection.rights();
    return rights.isAdministrator()
        ? queries
        : queries.stream()
            .filter(query -> maySee(query.login()))
            .map(query ->
                query.module() == 0
                        || (connection.catalog().byId(query.module())
                                instanceof CatalogObject module
                            && rights.holds(Privilege.VIEW_DEFINITION, module))
                    ? query
                    : query.withoutText())
            .toList();
  }

  private long loginOf(Activity activity) {
    return Principals.login(connection.catalog(), activity.peer().login());
  }

  private boolean maySee(long login) {
    return isOwn(login) || connection.rights().holdsOnServer(Privilege.VIEW_SERVER_STATE);
  }

  private boolean isOwn(long login) {
    Rights rights = connection.rights();
    return rights.actor().confinement() == 0 && rights.includes(login);
  }

  private void requireControl(long id, String action) {
    for (Activity activity : everyone.all(connection.catalog())) {
      long login = loginOf(activity);
      if (activity.id() == id
          && id != connection.connectionId()
          && (Principals.has(connection.catalog(), login, FixedRole.SYSADMIN)
              || !(isOwn(login)
                  || connection.rights().holdsOnServer(Privilege.ALTER_ANY_CONNECTION)))) {
        connection.rights().requireAdministrator(action);
      }
    }
  }

  @Override
  public long nextTransactionId() {
    return everyone.nextTransactionId();
  }

  @Override
  public Map<Object, String> shared() {
    return everyone.shared();
  }
}
