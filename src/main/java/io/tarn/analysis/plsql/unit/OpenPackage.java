package io.tarn.analysis.plsql.unit;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.program.Program;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Procedural;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.UnitDeclaration;
import io.tarn.syntax.tree.UnitStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One version of a package, with its names found. What a compound trigger declares is such a
 * package too, and so are the methods of a type.
 */
final class OpenPackage implements Declarer.Storage {
  private static final Cache<RoutinePackage, OpenPackage> OPENED =
      CacheBuilder.newBuilder().weakKeys().softValues().build();

  private final RoutinePackage owner;
  private final List<Function<Context, DeclaredType>> slots = new ArrayList<>();
  private final Declarer declarer;
  private final UnitScope specification;
  private final Procedural.Block last;
  private final boolean isOfTrigger;

  private OpenPackage(RoutinePackage owner) {
    this.owner = owner;
    this.isOfTrigger =
        Definitions.of(owner, owner.specification()) instanceof UnitStatement.CreateTrigger;
    // Reading the first slot is a way to have the package started.
    slots.add(_ -> DeclaredType.of(Type.Simple.BOOLEAN));
    declarer = new Declarer(this, attributes(owner).inner(owner.name()));
    Procedural.Block first = contents(owner.specification());
    declarer.declare(first.declarations());
    specification = declarer.scope();
    last = owner.body() == null ? first : contents(owner.body());
    if (owner.body() != null) {
      declarer.declare(last.declarations());
    }
  }

  static OpenPackage of(RoutinePackage owner) {
    return OPENED.asMap().computeIfAbsent(owner, OpenPackage::new);
  }

  private Procedural.Block contents(Code part) {
    Statement tree = Definitions.of(owner, part);
    if (tree instanceof Ddl.CreatePackage written) {
      return (Procedural.Block) written.members().getFirst();
    }
    List<? extends Procedural.Declaration> declarations =
        switch (tree) {
          case UnitStatement.CreateTrigger trigger -> trigger.shared();
          case UnitStatement.CreateType type -> type.methods();
          default -> ((UnitStatement.CreateTypeBody) tree).methods();
        };
    return new Procedural.Block(
        null, List.copyOf(declarations), List.of(), List.of(), tree.position());
  }

  private static UnitScope attributes(RoutinePackage owner) {
    UnitScope scope = UnitScope.of(owner);
    if (Definitions.of(owner, owner.specification()) instanceof UnitStatement.CreateType type
        && type.definition() instanceof UnitDeclaration.RecordType object) {
      for (Procedural.Variable field : object.fields()) {
        scope = scope.with(field.name(), new Symbol.Attribute());
      }
    }
    return scope;
  }

  /** The names that other code may use. */
  UnitScope specification() {
    return specification;
  }

  List<Member> members() {
    return declarer.members();
  }

  List<Declarer.Start> starts() {
    return declarer.starts();
  }

  @Override
  public Function<Context, DeclaredType> settled(Function<Context, DeclaredType> type) {
    return type;
  }

  @Override
  public Symbol.Home place(Function<Context, DeclaredType> type) {
    slots.add(type);
    return new Symbol.Home(owner, 0, slots.size() - 1);
  }

  @Override
  public boolean isPackage() {
    return true;
  }

  /** Compiles what one of its routines must do first, if the package has statements to run. */
  void enter(UnitCode out) {
    if (!last.body().isEmpty()) {
      Symbol.Variable first =
          new Symbol.Variable(new Symbol.Home(owner, 0, 0), slots.getFirst(), true, null);
      out.set(out.temporary(Type.Simple.BOOLEAN), first::slot);
    }
  }

  /** The program whose frame holds its variables. */
  Program initialisation(Context context, @Nullable List<SqlException> mistakes) {
    return Mistakes.compiling(
        last.position(),
        () ->
            context.typing(() ->
                initialisation(
                    new UnitCode(context, declarer.scope(), last.position(), 1, mistakes))));
  }

  private Program initialisation(UnitCode out) {
    slots.forEach(out::place);

    UnitCompiler compiler = new UnitCompiler(out);
    // A compound trigger gives its variables their values anew for each statement.
    compiler.start(isOfTrigger ? List.of() : starts(), false);
    compiler.body(last);
    return compiler.finish(List.of(), Program.Work.SHARED);
  }
}
