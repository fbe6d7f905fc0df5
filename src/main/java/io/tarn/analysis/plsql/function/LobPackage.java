package io.tarn.analysis.plsql.function;

import io.tarn.analysis.function.Choices;
import io.tarn.analysis.plsql.type.Family;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.function.cast.Lengths;
import io.tarn.ir.function.text.ByteStrings;
import io.tarn.ir.function.text.CodePoints;
import io.tarn.ir.function.text.FilledTexts;
import io.tarn.ir.plan.Comparison;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.program.Command;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * DBMS_LOB. A large object is a value here, and no locator: a change is made to the variable alone.
 */
final class LobPackage {
  private static final int LONGEST_PART = 32_767;

  private LobPackage() {}

  static void define(Declarations all) {
    Map.of(
            "session",
            10,
            "call",
            12,
            "lob_readonly",
            0,
            "lob_readwrite",
            1,
            "lobmaxsize",
            Integer.MAX_VALUE)
        .forEach((name, value) -> all.constant("dbms_lob." + name, value));
    all.function(
        "dbms_lob.getlength(lob_loc)",
        call ->
            call.family(0) == Family.BYTES
                ? call.whole(ByteStrings.LENGTH, call.get(0))
                : CharacterFunctions.length(call));
    all.function(
        "dbms_lob.instr(lob_loc, pattern, offset?, nth?)",
        call -> CharacterFunctions.position(ofText(call)));
    all.function(
        "dbms_lob.substr(lob_loc, amount?, offset?)",
        call -> part(call, 0, call.count(2, 1), call.count(1, LONGEST_PART)));
    all.function("dbms_lob.compare(lob_1, lob_2)", LobPackage::compare);
    all.procedure(
        "dbms_lob.createtemporary(lob_loc, cache, dur?)",
        call ->
            call.set(
                0,
                call.family(0) == Family.BYTES
                    ? new Expr.Constant(new byte[0], Type.BYTES)
                    : Expr.string("")));
    all.procedure(
        "dbms_lob.freetemporary(lob_loc)", call -> call.set(0, Expr.nullOf(Type.Simple.NULL)));
    all.procedure(
        "dbms_lob.open|close(lob_loc, open_mode?)", call -> new Command.Evaluate(call.get(0)));
    all.procedure("dbms_lob.append(dest_lob, src_lob)", call -> append(call, call.get(1)));
    all.procedure(
        "dbms_lob.writeappend(lob_loc, amount, buffer)",
        call -> append(call, part(call, 2, Expr.integer(1), call.count(1))));
    all.procedure(
        "dbms_lob.trim(lob_loc, newlen)",
        call ->
            call.set(
                0,
                CodePoints.LEFT.call(
                    Type.STRING, Locators.temporary(ofText(call).text(0)), call.count(1))));
  }

  private static Given ofText(Given call) {
    if (call.family(0) == Family.BYTES) {
      throw GeneralError.UNSUPPORTED.error(
          "DBMS_LOB."
              + call.name().replace("dbms_lob.", "").toUpperCase(Locale.ROOT)
              + " of a BLOB");
    }
    return call;
  }

  /** NULL for an offset before the start. */
  private static Expr part(Given call, int place, Expr offset, Expr amount) {
    Expr part =
        call.family(0) == Family.BYTES
            ? call.filled(
                ByteStrings.SUBSTRING, Type.BYTES, call.as(place, Type.BYTES), offset, amount)
            : FilledTexts.SUBSTRING.call(Type.VARCHAR, call.text(place), offset, amount);
    return Expr.choose(
        new Expr.Compare(Comparison.GREATER, offset, Expr.integer(0)),
        part,
        Expr.nullOf(part.type()));
  }

  private static Command append(Given call, Expr more) {
    Type type = call.family(0) == Family.BYTES ? Type.BYTES : Type.STRING;
    return call.set(
        0,
        Lengths.CONCATENATE_PRESENT.call(
            type, Locators.temporary(call.as(0, type)), call.rules().implicit(more, type)));
  }

  private static Expr compare(Given call) {
    List<Expr> conditions =
        Stream.of(Comparison.LESS, Comparison.EQUAL, Comparison.GREATER)
            .map(each -> call.rules().compare(each, call.get(0), call.get(1)))
            .toList();
    return call.rules()
        .whole(
            Choices.firstOf(
                call.rules(),
                conditions,
                List.of(Expr.integer(-1), Expr.integer(0), Expr.integer(1))));
  }
}
