package io.tarn.analysis.lpsql.function;

import io.tarn.analysis.function.Subjects;
import io.tarn.analysis.lpsql.ImpalaAggregates;
import io.tarn.analysis.rules.Arguments;
import io.tarn.analysis.session.SettingFunctions;
import io.tarn.ir.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions of Impala's and HPL/SQL's references. */
public final class LpsqlFunctions extends Subjects {
  public LpsqlFunctions() {
    super(
        List.of(
            subject -> subject.include(ImpalaAggregates.all()),
            ImpalaConditionals::define,
            ImpalaStrings::define,
            HplsqlFunctions::define,
            SettingFunctions::define,
            ImpalaDates::define,
            ImpalaMaths::define,
            ImpalaBytes::define));
  }

  @Override
  public @Nullable Plan table(Arguments arguments, List<DeclaredColumn> with) {
    return null;
  }
}
