package io.tarn.analysis.ddl;

import io.tarn.analysis.Context;
import io.tarn.analysis.TypeNames;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.error.DefinitionError;
import io.tarn.ir.error.Source;
import io.tarn.ir.program.Command;
import io.tarn.ir.schema.Identity;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.UserType;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.TypeName;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Creates alias types and table types. */
public final class UserTypes {
  private UserTypes() {}

  static Command alias(Context context, Ddl.CreateAliasType statement) {
    if (!isBuiltIn(context, statement.base())) {
      throw DefinitionError.BAD_BASE_TYPE
          .error(statement.base().name())
          .at(statement.base().position());
    }
    TypeNames.resolve(context, statement.base(), TypeRules.TypeUse.DECLARATION);
    return define(context, statement.name(), false, statement.text());
  }

  static Command table(Context context, Ddl.CreateTableType statement) {
    TableDefinitions.described(context, statement.name().last(), statement.definition());
    return define(context, statement.name(), true, statement.text());
  }

  /** The user's type that a name stands for, unless a built-in one has the name. */
  public static @Nullable UserType aliasNamed(Context context, TypeName name) {
    return isBuiltIn(context, name) ? null : TypeNames.userType(context, name);
  }

  private static boolean isBuiltIn(Context context, TypeName name) {
    return (name.qualifier().isEmpty() || name.qualifier().getLast().equalsIgnoreCase("sys"))
        && (!name.arguments().isEmpty()
            || context.rules().type(name.name(), List.of(), TypeRules.TypeUse.CAST) != null);
  }

  private static Command define(Context context, Name name, boolean isTable, Source text) {
    Schema schema = context.names().schemaFor(name);
    TypeName asType =
        new TypeName(
            name.qualifier(),
            name.last().toLowerCase(Locale.ROOT),
            List.of(),
            List.of(),
            name.position());
    if (isBuiltIn(context, asType)
        || context.names().find(schema.id(), Namespace.TYPE, name.last()) != null) {
      throw DefinitionError.TYPE_EXISTS.error(name).at(name.position());
    }
    return Command.Define.put(
        new UserType(
            Identity.of(context.uncached().newObjectId(false), schema.id(), name.last()),
            isTable,
            Defining.code(context, text.text())));
  }
}
