package io.tarn.analysis.postgres.function;

import io.tarn.analysis.Context;
import io.tarn.analysis.query.Domains;
import io.tarn.analysis.query.SetCalls;
import io.tarn.analysis.type.Composites;
import io.tarn.analysis.type.Constants;
import io.tarn.ir.error.JsonError;
import io.tarn.ir.function.ScalarFunction;
import io.tarn.ir.function.array.Constructors;
import io.tarn.ir.function.jsonb.JsonBuilders;
import io.tarn.ir.function.jsonb.JsonEdits;
import io.tarn.ir.function.jsonb.JsonParts;
import io.tarn.ir.function.jsonb.JsonRecords;
import io.tarn.ir.function.jsonb.JsonTests;
import io.tarn.ir.function.jsonpath.JsonPaths;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.text.PostgresType;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The operators and functions of json and jsonb. */
final class DocumentFunctions {
  private DocumentFunctions() {}

  static void define(Signatures all) {
    for (String type : List.of("json", "jsonb")) {
      UnaryOperator<String> of = declaration -> declaration.replace("JSON", type);
      reading(all, of);
      building(all, of);
      records(all, of);
    }
    all.define(
        "row_to_json(record, bool = false) json; array_to_json(anyarray, bool = false) json",
        call -> built(call, JsonBuilders.OF_VALUE));
    testing(all);
    editing(all);
    paths(all);
  }

  /** The forms that end in _tz differ only in the method datetime, which is refused. */
  private static void paths(Signatures all) {
    String search =
        "jsonb_path_%1$s|jsonb_path_%1$s_tz(target jsonb, path jsonpath, vars jsonb = {}, silent bool = false) %2$s";
    Expr noVariables = new Expr.Constant("{}", Type.Simple.JSONB);
    all.set(search.formatted("query", "jsonb"), call -> call.members(JsonPaths.ALL));
    all.define(search.formatted("query_array", "jsonb"), JsonPaths.ARRAY);
    all.define(search.formatted("query_first", "jsonb"), JsonPaths.FIRST);
    all.define(search.formatted("exists", "bool"), JsonPaths.EXISTS);
    all.define(search.formatted("match", "bool"), JsonPaths.MATCHES);
    all.define(
        "@?(jsonb, jsonpath) bool", call -> call.to(JsonPaths.EXISTS, noVariables, Expr.TRUE));
    all.define(
        "@@(jsonb, jsonpath) bool", call -> call.to(JsonPaths.MATCHES, noVariables, Expr.TRUE));
  }

  private static void reading(Signatures all, UnaryOperator<String> of) {
    all.define(
        of.apply(
            "->(JSON, text) JSON; ->>(JSON, text) text; JSON_object_field(JSON, text) JSON; JSON_object_field_text(JSON, text) text"),
        DocumentFunctions::field);
    all.define(
        of.apply(
            "->(JSON, int4) JSON; ->>(JSON, int4) text; JSON_array_element(JSON, int4) JSON; JSON_array_element_text(JSON, int4) text"),
        JsonParts.ELEMENT);
    all.define(of.apply("#>(JSON, text[]) JSON; #>>(JSON, text[]) text"), JsonParts.PATH);
    all.define(
        of.apply(
            "JSON_extract_path(JSON, text...) JSON; JSON_extract_path_text(JSON, text...) text"),
        call ->
            JsonParts.PATH.call(
                call.result(),
                call.get(0),
                call.spread()
                    ? call.get(1)
                    : Constants.fold(
                        Constructors.array(
                            Type.STRING, call.arguments().subList(1, call.count())))));
    all.define(of.apply("JSON_typeof(JSON) text"), JsonParts.KIND);
    all.define(of.apply("JSON_array_length(JSON) int4"), JsonParts.LENGTH);
    all.define(of.apply("JSON_strip_nulls(JSON) JSON"), JsonEdits.WITHOUT_NULLS);
    all.set(of.apply("JSON_object_keys(JSON) text"), call -> call.members(JsonParts.KEYS));
    all.set(
        of.apply("JSON_array_elements(JSON) JSON; JSON_array_elements_text(JSON) text"),
        call -> SetCalls.named("value", call.members(JsonParts.ELEMENTS)));
    all.set(
        of.apply("JSON_each|JSON_each_text(JSON) record"),
        call -> {
          Type value = call.name().endsWith("_text") ? Type.STRING : call.get(0).type();
          Type entry =
              new Type.Row(
                  List.of(new Type.Field("key", Type.STRING), new Type.Field("value", value)));
          return JsonParts.ENTRIES.call(new Type.Array(entry), call.get(0));
        });
  }

  private static void building(Signatures all, UnaryOperator<String> of) {
    all.define(
        of.apply("to_JSON(anyelement) JSON"),
        call -> JsonBuilders.OF_VALUE.call(call.result(), call.get(0), Expr.FALSE, zone(call)));
    all.define(
        of.apply("JSON_build_array() JSON; JSON_build_array(any...) JSON"),
        call -> variadic(call, JsonBuilders.ARRAY, JsonBuilders.ARRAY_OF_ELEMENTS));
    all.define(
        of.apply("JSON_build_object() JSON; JSON_build_object(any...) JSON"),
        call -> variadic(call, JsonBuilders.OBJECT, JsonBuilders.OBJECT_OF_ELEMENTS));
    all.define(
        of.apply("JSON_object(text[]) JSON; JSON_object(text[], text[]) JSON"),
        call -> built(call, JsonBuilders.OBJECT_OF_TEXTS));
    all.aggregate(
        of.apply("JSON_agg(anyelement) JSON"),
        call ->
            JsonBuilders.GROUP_ARRAY.call(
                call.result(), ArrayFunctions.collected(call, call.get(0)), zone(call)));
    all.aggregate(
        of.apply("JSON_object_agg(any, any) JSON"),
        call ->
            JsonBuilders.GROUP_OBJECT.call(
                call.result(),
                ArrayFunctions.collected(call, Composites.row(call.arguments())),
                zone(call)));
  }

  private static void records(Signatures all, UnaryOperator<String> of) {
    all.define(
        of.apply("JSON_to_record(JSON) record; JSON_populate_record(anyelement, JSON) anyelement"),
        call -> filled(call, false));
    all.set(
        of.apply(
            "JSON_to_recordset(JSON) record; JSON_populate_recordset(anyelement, JSON) anyelement"),
        call -> filled(call, true));
  }

  private static void testing(Signatures all) {
    all.define("@>(jsonb, jsonb) bool; jsonb_contains(jsonb, jsonb) bool", JsonTests.CONTAINS);
    all.define(
        "<@(jsonb, jsonb) bool; jsonb_contained(jsonb, jsonb) bool",
        call -> JsonTests.CONTAINS.call(call.result(), call.get(1), call.get(0)));
    all.define("?(jsonb, text) bool; jsonb_exists(jsonb, text) bool", JsonTests.HAS);
    all.define("?|(jsonb, text[]) bool; jsonb_exists_any(jsonb, text[]) bool", JsonTests.HAS_ANY);
    all.define("?&(jsonb, text[]) bool; jsonb_exists_all(jsonb, text[]) bool", JsonTests.HAS_ALL);
  }

  private static void editing(Signatures all) {
    String change = "(jsonb_in jsonb, path text[], replacement jsonb, ";
    all.define("||(jsonb, jsonb) jsonb; jsonb_concat(jsonb, jsonb) jsonb", JsonEdits.JOIN);
    all.define(
        "-(jsonb, text) jsonb; -(jsonb, text[]) jsonb; jsonb_delete(jsonb, text) jsonb",
        JsonEdits.WITHOUT_KEYS);
    all.define("-(jsonb, int4) jsonb; jsonb_delete(jsonb, int4) jsonb", JsonEdits.WITHOUT_INDEX);
    all.define(
        "#-(jsonb, text[]) jsonb; jsonb_delete_path(jsonb, text[]) jsonb", JsonEdits.WITHOUT_PATH);
    all.define("jsonb_set" + change + "create_if_missing bool = true) jsonb", JsonEdits.SET);
    all.define(
        "jsonb_set_lax"
            + change
            + "create_if_missing bool = true, null_value_treatment text = use_json_null) jsonb",
        JsonEdits.SET_LAX);
    all.define("jsonb_insert" + change + "insert_after bool = false) jsonb", JsonEdits.INSERT);
    all.define("jsonb_pretty(jsonb) text", JsonEdits.PRETTY);
  }

  /** A chain of keys is one call, so that the values between them are never written out. */
  private static Expr field(Applied call) {
    return call.get(0) instanceof Expr.Call outer && outer.function().equals(JsonParts.FIELD)
        ? new Expr.Call(
            JsonParts.FIELD,
            Stream.concat(outer.arguments().stream(), Stream.of(call.get(1))).toList(),
            call.result())
        : call.to(JsonParts.FIELD);
  }

  private static Expr zone(Applied call) {
    return call.rules().zoneFor(Composites.row(call.arguments()).type());
  }

  private static Expr built(Applied call, ScalarFunction entry) {
    return call.to(entry, zone(call));
  }

  private static Expr variadic(Applied call, ScalarFunction ofValues, ScalarFunction ofArray) {
    return call.spread()
        ? ofArray.call(call.result(), call.variadicArray(), zone(call))
        : built(call, ofValues);
  }

  /**
   * The rows have the type of the first of two arguments, or else the columns that FROM declares.
   */
  private static Expr filled(Applied call, boolean isSet) {
    Type given = call.count() == 2 ? call.get(0).type() : Type.Pseudo.RECORD;
    Type type =
        given instanceof Type.Row || PostgresType.of(given) != PostgresType.RECORD
            ? given
            : call.written().declaredRow();
    if (type == null) {
      throw JsonError.JSON_ROW_TYPE_UNKNOWN
          .error(call.name())
          .withHint("Call the function in FROM, with a list of column definitions.");
    }
    if (!(type instanceof Type.Row)) {
      throw JsonError.JSON_NEEDS_ROW.error(call.name());
    }
    Expr defaults = given instanceof Type.Row ? call.get(0) : Expr.nullOf(type);
    Expr filled =
        (isSet ? JsonRecords.ROWS : JsonRecords.ROW)
            .call(
                isSet ? new Type.Array(type) : type,
                call.arguments().getLast(),
                defaults,
                Expr.string(call.name()),
                call.rules().dateOrder(),
                call.rules().zoneFor(type));
    Context context = call.rules().context();
    long domain = call.count() == 2 ? call.written().domainOf(0) : 0;
    UnaryOperator<Expr> checked =
        row -> Domains.checked(context, domain, Domains.withCheckedFields(context, row));
    return isSet ? Expr.Each.of(filled, checked) : checked.apply(filled);
  }
}
