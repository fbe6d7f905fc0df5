import { DIALECTS, nameIn } from "../core/dialects.js";

// Writes the SQL that calls a routine. A parameter is a row of tarn.parameters, with the value that was typed for it.

const NUMERIC_TYPE = /^(tiny|small|big)?(int|dec|num|float|real|double|money|pls_)/i;

export const takesValue = ({ mode }) => mode !== "OUT";
const givesValue = ({ mode }) => mode.includes("OUT");
const isLeftOut = (parameter) => !parameter.value && parameter.has_default === "YES" && !givesValue(parameter);

function literal({ value, data_type: type }, dialect) {
  if (!value) return "NULL";
  if (/^bool/i.test(type) && /^(true|false)$/i.test(value)) return value.toUpperCase();
  if (dialect === "plsql" && /^date$/i.test(type)) return `DATE ${DIALECTS.plsql.string(value)}`;
  return NUMERIC_TYPE.test(type) && /^-?\d+(\.\d+)?$/.test(value) ? value : DIALECTS[dialect].string(value);
}

/** Arguments count by their places, until one is left out. */
function listed(parameters, write) {
  const firstLeftOut = parameters.findIndex(isLeftOut);
  return parameters
    .map(
      (parameter, place) =>
        (firstLeftOut >= 0 && place > firstLeftOut ? `${parameter.parameter_name} => ` : "") + write(parameter),
    )
    .filter((_, place) => !isLeftOut(parameters[place]))
    .join(", ");
}

const lines = (...parts) => parts.flat().filter(Boolean).join("\n");

const WRITERS = {
  tsql(name, { isProcedure, givesRows }, parameters) {
    const value = (parameter) => (isLeftOut(parameter) ? "DEFAULT" : literal(parameter, "tsql"));
    if (!isProcedure)
      return `SELECT ${givesRows ? "* FROM " : ""}${name}(${parameters.map(value).join(", ")})${givesRows ? "" : " AS result"};`;
    const outputs = parameters.filter(givesValue);
    const argument = (each) =>
      `${each.parameter_name} = ${givesValue(each) ? `${each.parameter_name} OUTPUT` : value(each)}`;
    return lines(
      outputs.map((each) => `DECLARE ${each.parameter_name} ${each.data_type} = ${value(each)};`),
      `${`EXEC ${name} ${parameters
        .filter((each) => !isLeftOut(each))
        .map(argument)
        .join(", ")}`.trim()};`,
      outputs.length &&
        `SELECT ${outputs.map((each) => `${each.parameter_name} AS ${nameIn("tsql", each.parameter_name.slice(1))}`).join(", ")};`,
    );
  },

  postgres(name, { isProcedure, isOverloaded }, parameters) {
    const value = (each) =>
      isOverloaded ? `CAST(${literal(each, "postgres")} AS ${each.data_type})` : literal(each, "postgres");
    const argument = (each) => (each.mode === "VARIADIC" ? "VARIADIC " : "") + value(each);
    return isProcedure
      ? `CALL ${name}(${listed(parameters, argument)});`
      : `SELECT * FROM ${name}(${listed(parameters.filter(takesValue), argument)});`;
  },

  lpsql(name, { isProcedure }, parameters) {
    const call = `${name}(${listed(parameters, (each) => (givesValue(each) ? each.parameter_name : literal(each, "lpsql")))})`;
    const outputs = parameters.filter(givesValue);
    return lines(
      outputs.map((each) => `DECLARE ${each.parameter_name} ${each.data_type} = ${literal(each, "lpsql")};`),
      isProcedure ? `CALL ${call};` : `PRINT ${call};`,
      outputs.length &&
        `SELECT ${outputs.map((each) => `${each.parameter_name} AS ${each.parameter_name}`).join(", ")};`,
    );
  },

  plsql(name, { isProcedure, givesRows }, parameters) {
    const call = `${name}(${listed(parameters, (each) => (givesValue(each) ? each.parameter_name : literal(each, "plsql")))})`;
    if (givesRows) return `SELECT * FROM TABLE(${call});`;
    const outputs = parameters.filter(givesValue);
    const sized = (type) => (/char2?$/i.test(type) ? "VARCHAR2(32767)" : type);
    const shown = ({ parameter_name: variable, data_type: type }) =>
      /cursor/i.test(type)
        ? `  DBMS_SQL.RETURN_RESULT(${variable});`
        : `  DBMS_OUTPUT.PUT_LINE('${variable} = ' || ${variable});`;
    return lines(
      outputs.length && "DECLARE",
      outputs.map(
        (each) =>
          `  ${each.parameter_name} ${sized(each.data_type)}${each.value ? ` := ${literal(each, "plsql")}` : ""};`,
      ),
      "BEGIN",
      isProcedure ? `  ${call};` : `  DBMS_OUTPUT.PUT_LINE(${call});`,
      outputs.map(shown),
      "END;",
    );
  },
};

/** The routine is a row of tarn.routines. */
export function invocation(routine, parameters, isOverloaded) {
  const name = nameIn(routine.dialect, routine.schema_name, ...routine.routine_name.split("."));
  const nature = {
    isProcedure: routine.routine_type === "PROCEDURE",
    givesRows: routine.return_type === "TABLE",
    isOverloaded,
  };
  return WRITERS[routine.dialect](name, nature, parameters);
}
