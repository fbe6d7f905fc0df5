package io.tarn.analysis.tsql.function;

import io.tarn.analysis.function.Subjects;
import io.tarn.analysis.rules.Arguments;
import io.tarn.analysis.session.SettingFunctions;
import io.tarn.analysis.tsql.TsqlAggregates;
import io.tarn.analysis.tsql.system.ApplicationLocks;
import io.tarn.analysis.tsql.system.ExtendedProperties;
import io.tarn.analysis.tsql.system.FirstResult;
import io.tarn.analysis.tsql.system.MetadataFunctions;
import io.tarn.analysis.tsql.system.SecurityFunctions;
import io.tarn.ir.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions of Microsoft's Transact-SQL reference. */
public final class TsqlFunctions extends Subjects {
  public TsqlFunctions() {
    super(
        List.of(
            subject -> subject.include(TsqlAggregates.all()),
            LogicalFunctions::define,
            StringFunctions::define,
            DateFunctions::define,
            SystemFunctions::define,
            SettingFunctions::define,
            MetadataFunctions::define,
            FormatFunctions::define,
            MathsFunctions::define,
            CharacterFunctions::define,
            JsonFunctions::define,
            ByteFunctions::define,
            ServerFunctions::define,
            SecurityFunctions::define,
            XmlMethods::define,
            ApplicationLocks::define));
  }

  @Override
  public @Nullable Plan table(Arguments arguments, List<DeclaredColumn> with) {
    return switch (arguments.name()) {
      case "fn_listextendedproperty" -> ExtendedProperties.list(arguments);
      case "dm_exec_describe_first_result_set" -> FirstResult.rows(arguments);
      default -> TableFunctions.bind(arguments, with);
    };
  }
}
