package io.tarn.analysis.postgres.catalog;

import io.tarn.analysis.postgres.Coercion;
import io.tarn.analysis.postgres.Overloads;
import io.tarn.analysis.postgres.function.Definition;
import io.tarn.analysis.postgres.function.PostgresFunctions;
import io.tarn.ir.text.PostgresType;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Operations;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The built-in operators and casts. The functions behind them have no names. */
final class BuiltInViews {
  private static final long FIRST_OID = 10_000;

  private record Operator(long oid, String symbol, Definition definition) {
    long operand(boolean left) {
      List<Overloads.Parameter> operands = definition.candidate().parameters();
      return left && operands.size() == 1
          ? 0
          : TypeIdentity.oid((left ? operands.getFirst() : operands.getLast()).type());
    }
  }

  private record Conversion(PostgresType source, PostgresType target) {
    Coercion coercion() {
      return Coercion.between(source.type(), target.type());
    }

    /** Any type converts to and from the strings by its text, which PostgreSQL does not list. */
    boolean isListed() {
      return source != target
          && source.category() != 'X'
          && coercion() != Coercion.NEVER
          && ((source.category() == 'S') == (target.category() == 'S')
              || coercion() == Coercion.IMPLICIT);
    }
  }

  private BuiltInViews() {}

  static void declare(CatalogViews.Registry all) {
    all.table("pg_operator", 2617, BuiltInViews::operators);
    all.table("pg_cast", 2605, BuiltInViews::casts);
  }

  private static Stream<Operator> allOperators() {
    List<Operator> all = new ArrayList<>();
    for (String name : PostgresFunctions.LIBRARY.names()) {
      if (Operations.isOperator(name)) {
        PostgresFunctions.LIBRARY
            .definitions(name)
            .forEach(each -> all.add(new Operator(FIRST_OID + all.size(), name, each)));
      }
    }
    return all.stream();
  }

  private static CatalogView<Operator> operators() {
    return CatalogView.of(_ -> allOperators())
        .oid("oid", Operator::oid)
        .name("oprname", Operator::symbol)
        .oid("oprnamespace", _ -> Space.CATALOG.oid())
        .oid("oprowner", _ -> Survey.ADMIN_OID)
        .code("oprkind", o -> o.operand(true) == 0 ? 'l' : 'b')
        .off("oprcanmerge oprcanhash")
        .oid("oprleft", o -> o.operand(true))
        .oid("oprright", o -> o.operand(false))
        .oid("oprresult", o -> TypeIdentity.oid(o.definition.result()))
        .zero("oprcom oprnegate")
        .column("oprcode oprrest oprjoin", Type.ObjectId.ROUTINE, _ -> ObjectNames.NOTHING);
  }

  private static CatalogView<Conversion> casts() {
    List<PostgresType> types = List.of(PostgresType.values());
    return CatalogView.of(_ ->
            types.stream()
                .flatMap(source -> types.stream().map(target -> new Conversion(source, target)))
                .filter(Conversion::isListed))
        .oid(
            "oid",
            c ->
                FIRST_OID + (long) types.indexOf(c.source) * types.size() + types.indexOf(c.target))
        .oid("castsource", c -> c.source.oid())
        .oid("casttarget", c -> c.target.oid())
        .zero("castfunc")
        .code("castcontext", c -> Character.toLowerCase(c.coercion().name().charAt(0)))
        .code("castmethod", _ -> 'i');
  }
}
