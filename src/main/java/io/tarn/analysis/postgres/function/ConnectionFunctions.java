package io.tarn.analysis.postgres.function;

import io.tarn.analysis.routine.TriggerFunction;
import io.tarn.analysis.session.SettingFunctions;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;

/** The functions that read and change the connection's settings. */
final class ConnectionFunctions {
  private ConnectionFunctions() {}

  static void define(Signatures all) {
    all.define("pg_trigger_depth() int4", _ -> TriggerFunction.DEPTH.call(Type.Int.INT32));
    all.define(
        "current_setting(text, missing_ok bool = false) text",
        call ->
            new Expr.SessionCall(SettingFunctions.CURRENT_SETTING, call.arguments(), Type.STRING));
    all.define(
        "set_config(text, text, bool) text",
        call -> new Expr.SessionCall(SettingFunctions.SET_CONFIG, call.arguments(), Type.STRING));
  }
}
