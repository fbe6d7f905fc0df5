package io.tarn.analysis.postgres.catalog;

import com.google.common.base.Strings;
import io.tarn.ir.schema.RoutineHeader;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.syntax.tree.RoutineStatement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The information schema's views of users' routines, and of triggers. */
final class StandardRoutines {
  /** A routine's parameters and result have no modifiers, so none of this is told. */
  private static final String UNTOLD =
      "character_maximum_length:int4 character_octet_length "
          + StandardTypes.CHARACTER_SET_AND_COLLATION
          + " numeric_precision:int4 numeric_precision_radix numeric_scale datetime_precision interval_type:varchar interval_precision:int4";

  private record Parameter(RoutineEntry routine, int place, RoutineHeader.Parameter declared) {}

  private record Firing(TriggerEntry trigger, Trigger.Event event) {}

  private StandardRoutines() {}

  static void declare(CatalogViews.Registry all) {
    all.standard("routines", StandardRoutines::routines);
    all.standard("parameters", StandardRoutines::parameters);
    all.standard("triggers", StandardRoutines::triggers);
  }

  private static <T> CatalogView<T> specific(
      CatalogView<T> view, Function<T, RoutineEntry> routine) {
    return view.name("specific_catalog", entry -> routine.apply(entry).survey().database())
        .name("specific_schema", entry -> routine.apply(entry).space().name())
        .name(
            "specific_name",
            entry -> routine.apply(entry).name() + "_" + routine.apply(entry).oid());
  }

  private static CatalogView<RoutineEntry> routines() {
    CatalogView<RoutineEntry> view =
        specific(CatalogView.of(RoutineEntry::users), r -> r)
            .name("routine_catalog", r -> r.survey().database())
            .name("routine_schema", r -> r.space().name())
            .name("routine_name", RoutineEntry::name)
            .data("routine_type", r -> Map.of('p', "PROCEDURE", 'f', "FUNCTION").get(r.kind()))
            .absent("module_catalog:name module_schema module_name udt_catalog udt_schema udt_name")
            .data(
                "data_type", r -> r.kind() == 'p' ? null : StandardTypes.name(r.header().result()))
            .absent(UNTOLD);
    StandardTypes.names(
        view,
        "type_udt",
        r ->
            TypeEntry.withOid(
                r.survey(), r.kind() == 'p' ? 0 : TypeIdentity.oid(r.header().result())));
    return view.absent(StandardTypes.SCOPE)
        .name("dtd_identifier", r -> r.kind() == 'p' ? null : "0")
        .data("routine_body", r -> r.header().language().equals("sql") ? "SQL" : "EXTERNAL")
        .data("routine_definition", RoutineEntry::source)
        .absent("external_name:varchar")
        .data("external_language", r -> r.header().language().toUpperCase(Locale.ROOT))
        .data("parameter_style", _ -> "GENERAL")
        .yesOrNo(
            "is_deterministic",
            r -> r.header().behaviour().volatility() == RoutineHeader.Volatility.IMMUTABLE)
        .data("sql_data_access", _ -> "MODIFIES")
        .data(
            "is_null_call",
            r -> r.kind() == 'p' ? null : r.header().behaviour().strict() ? "YES" : "NO")
        .absent("sql_path:varchar")
        .yesOrNo("schema_level_routine", _ -> true)
        .integer("max_dynamic_result_sets", _ -> 0)
        .absent("is_user_defined_cast:varchar is_implicitly_invocable")
        .data("security_type", r -> r.header().behaviour().ownersRights() ? "DEFINER" : "INVOKER")
        .absent("to_sql_specific_catalog:name to_sql_specific_schema to_sql_specific_name")
        .yesOrNo("as_locator", _ -> false)
        .absent("created:timestamptz last_altered");
  }

  private static CatalogView<Parameter> parameters() {
    CatalogView<Parameter> view =
        specific(
                CatalogView.of(
                    survey -> RoutineEntry.users(survey).flatMap(StandardRoutines::parametersOf)),
                Parameter::routine)
            .integer("ordinal_position", Parameter::place)
            .data(
                "parameter_mode",
                p ->
                    (p.declared.mode().isInput() ? "IN" : "")
                        + (p.declared.mode().isOutput() ? "OUT" : ""))
            .yesOrNo("is_result as_locator", _ -> false)
            .name("parameter_name", p -> Strings.emptyToNull(p.declared.name()))
            .data("data_type", p -> StandardTypes.name(p.declared.type()))
            .absent(UNTOLD);
    StandardTypes.names(
        view,
        "udt",
        p -> TypeEntry.withOid(p.routine.survey(), TypeIdentity.oid(p.declared.type())));
    return view.absent(StandardTypes.SCOPE)
        .name("dtd_identifier", Parameter::place)
        .data("parameter_default", p -> p.routine.fallback(p.declared));
  }

  private static Stream<Parameter> parametersOf(RoutineEntry routine) {
    List<RoutineHeader.Parameter> all = routine.header().parameters();
    return IntStream.range(0, all.size()).mapToObj(i -> new Parameter(routine, i + 1, all.get(i)));
  }

  private static CatalogView<Firing> triggers() {
    return CatalogView.ofEach(StandardRoutines::firingsOf)
        .name("trigger_catalog", f -> f.trigger.table().survey().database())
        .name("trigger_schema", f -> f.trigger.table().space().name())
        .name("trigger_name", f -> f.trigger.trigger().name())
        .data("event_manipulation", f -> f.event.name())
        .name("event_object_catalog", f -> f.trigger.table().survey().database())
        .relationName("event_object_schema", "event_object_table", f -> f.trigger.table())
        .integer("action_order", StandardRoutines::order)
        .data("action_condition", f -> f.trigger.condition())
        .data("action_statement", f -> f.trigger.action())
        .data("action_orientation", f -> f.trigger.isForEachRow() ? "ROW" : "STATEMENT")
        .data("action_timing", f -> f.trigger.timing())
        .name(
            "action_reference_old_table",
            f -> f.trigger.statement().map(RoutineStatement.CreateTrigger::oldTable).orElse(null))
        .name(
            "action_reference_new_table",
            f -> f.trigger.statement().map(RoutineStatement.CreateTrigger::newTable).orElse(null))
        .absent("action_reference_old_row:name action_reference_new_row created:timestamptz");
  }

  private static Stream<Firing> firingsOf(RelationEntry table) {
    return TriggerEntry.of(table)
        .flatMap(trigger ->
            trigger
                .events()
                .filter(event -> event != Trigger.Event.TRUNCATE)
                .map(event -> new Firing(trigger, event)));
  }

  /** Triggers of one event, timing and level fire in the order of their names. */
  private static long order(Firing firing) {
    TriggerEntry own = firing.trigger;
    return firingsOf(own.table())
        .filter(other ->
            other.event == firing.event
                && other.trigger.timing().equals(own.timing())
                && other.trigger.isForEachRow() == own.isForEachRow()
                && other.trigger.trigger().name().compareTo(own.trigger().name()) <= 0)
        .count();
  }
}
