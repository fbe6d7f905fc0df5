package io.tarn.analysis.plsql.unit;

import io.tarn.analysis.Context;
import io.tarn.analysis.block.BlockCode;
import io.tarn.analysis.block.Computing;
import io.tarn.ir.error.Position;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.error.UnitError;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Expression;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The code of one of PL/SQL's blocks or routines. */
final class UnitCode extends BlockCode<UnitScope> implements Declarer.Storage {
  private final String unit;
  private final int firstLine;
  private final @Nullable List<SqlException> mistakes;
  private Expr.@Nullable Variable unused;
  private boolean isPlainSql;

  /**
   * Starts a program.
   *
   * @param firstLine the line of the text that backtraces count as the first
   * @param mistakes if given, each statement is bound at once, and what is wrong with it goes here
   */
  UnitCode(
      Context context,
      UnitScope scope,
      Position start,
      int firstLine,
      @Nullable List<SqlException> mistakes) {
    super(context, scope, start);
    this.unit =
        scope.owner() instanceof CatalogObject owner
            ? "\"" + schemaOf(context, owner) + "." + owner.name() + "\", "
            : "";
    this.firstLine = firstLine;
    this.mistakes = mistakes;
  }

  static String schemaOf(Context context, CatalogObject unit) {
    return context.names().byId(unit.parent()) instanceof Schema schema
        ? schema.name().toUpperCase(Locale.ROOT)
        : "";
  }

  /** Notes that the code is one statement of SQL, whose errors are no mistakes in a unit. */
  void reportErrorsPlainly() {
    isPlainSql = true;
  }

  @Nullable List<SqlException> mistakes() {
    return mistakes;
  }

  @Override
  protected String caption(int line, String activity) {
    return "ORA-06512: at " + unit + "line " + (line - firstLine + 1);
  }

  void at(Position start) {
    at(start, "");
  }

  @Override
  protected <T> Function<Context, T> binding(Binder<T> binder, Position position) {
    Function<Context, T> binding =
        isPlainSql ? binder::bind : later -> Mistakes.compiling(position, () -> binder.bind(later));
    if (mistakes != null) {
      try {
        var _ = context().typing(() -> binding.apply(context()));
      } catch (SqlException e) {
        // A package's specification is enough for its callers to be valid.
        if (e.condition() != UnitError.MISSING_BODY) {
          mistakes.add(e);
        }
      }
    }
    return binding;
  }

  /** Every variable has a declared type, so an expression's is known before it runs. */
  @Override
  protected Type typeOf(Expression value) {
    try {
      return context()
          .typing(() -> Computing.settled(context(), Computing.value(context(), value)).type());
    } catch (SqlException _) {
      // The statement that computes it fails in the same way.
      return Type.STRING;
    }
  }

  /** Compiles a call that touches no table, and whose value is of no use. */
  void effect(Binder<Expr> call) {
    unused = unused == null ? temporary(Type.Simple.NULL) : unused;
    set(unused, call);
  }

  Symbol.Variable declare(String name, DeclaredType type, boolean constant) {
    Symbol.Variable variable =
        Symbol.Variable.local(scope().nesting(), temporary(type.type()).slot(), type, constant);
    see(scope().with(name, variable));
    return variable;
  }

  @Override
  public Function<Context, DeclaredType> settled(Function<Context, DeclaredType> type) {
    return DeclaredTypes.unlessRefused(context(), type) instanceof DeclaredType found
        ? _ -> found
        : type;
  }

  @Override
  public Symbol.Home place(Function<Context, DeclaredType> type) {
    // No statement that uses a variable of a type which Tarn lacks can be bound.
    Type held =
        DeclaredTypes.unlessRefused(context(), type) instanceof DeclaredType found
            ? found.type()
            : Type.Simple.NULL;
    return new Symbol.Home(null, scope().nesting(), temporary(held).slot());
  }

  @Override
  public boolean isPackage() {
    return false;
  }
}
