package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.Context;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.Source;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.session.SessionState;
import io.tarn.syntax.Parser;
import io.tarn.syntax.tree.TypeName;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The variables that SQL*Plus declares for a connection. Each is the one member of a package that
 * no catalog holds.
 */
public final class BindVariables {
  private static final String MEMBER = "CONTENT";
  private static final AtomicLong LAST_ID = new AtomicLong();

  private BindVariables() {}

  /** Takes the name without its colon, and the type as SQL*Plus writes it. */
  public static void declare(SessionState session, String name, String type) {
    String declared = type.equalsIgnoreCase("refcursor") ? "SYS_REFCURSOR" : type;
    TypeName _ = Parser.type(Dialect.PLSQL, new Source(name, declared));
    Code code =
        new Code(Dialect.PLSQL, "CREATE PACKAGE variable AS " + MEMBER + " " + declared + "; END;");
    session
        .context()
        .put(
            key(":" + name),
            new RoutinePackage(
                Identity.of(LAST_ID.decrementAndGet(), session.schema().id(), name), code, null));
  }

  /** Stored code sees none of them. */
  static UnitScope.@Nullable Found find(Context context, String placeholder) {
    return context.module() == null
            && context.observe(environment -> environment.session().context().get(key(placeholder)))
                instanceof RoutinePackage holder
        ? OpenPackage.of(holder).specification().lookUp(List.of(MEMBER))
        : null;
  }

  private static String key(String placeholder) {
    return "bind variable " + placeholder.toUpperCase(Locale.ROOT);
  }
}
