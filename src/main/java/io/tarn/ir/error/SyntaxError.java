package io.tarn.ir.error;

/** Text that does not parse. */
public enum SyntaxError implements Condition {
  SYNTAX(
      Wording.of("42601", 102, 15, Reach.ROUTINE, "Incorrect syntax near '{0}'.")
          .elsewhere("Syntax error at '{0}'.")
          .inPostgres("syntax error at or near \"{0}\"")),
  SYNTAX_AT_KEYWORD(
      Wording.of("42601", 156, 15, Reach.ROUTINE, "Incorrect syntax near the keyword '{0}'.")
          .elsewhere("Syntax error at '{0}'.")
          .inPostgres("syntax error at or near \"{0}\"")),
  SYNTAX_AT_END(
      Wording.of("42601", 102, 15, Reach.ROUTINE, "Incorrect syntax near '{0}'.")
          .elsewhere("Syntax error: the text ends after '{0}'.")
          .inPostgres("syntax error at end of input")),
  UNCLOSED_QUOTE(
      Wording.of(
              "42601",
              105,
              15,
              Reach.ROUTINE,
              "Unclosed quotation mark after the character string '{0}'.")
          .inPostgres("unterminated quoted string at or near \"{1}\"")),
  UNCLOSED_COMMENT(
      Wording.of("42601", 113, 15, Reach.ROUTINE, "Missing end comment mark '*/'.")
          .inPostgres("unterminated /* comment")),
  /** A mistake that a dialect's lexer or grammar puts in its own words. */
  MALFORMED(Wording.of("42601", 49091, 15, Reach.ROUTINE, "{0}")),
  FLOAT_PRECISION(
      Wording.of("22023", 49092, 16, Reach.ROUTINE, "precision for type float must be {0}")),
  NAME_TOO_LONG(
      Wording.of(
          "42622",
          103,
          15,
          Reach.ROUTINE,
          "The identifier that starts with '{0}' is too long. Maximum length is {1}.")),
  CONDITION_EXPECTED(
      Wording.of(
          "42601",
          4145,
          15,
          Reach.ROUTINE,
          "An expression of non-boolean type specified in a context where a condition is expected, near '{0}'.")),
  NOT_FIRST_IN_BATCH(
      Wording.of(
          "42601", 111, 15, Reach.ROUTINE, "'{0}' must be the first statement in a query batch.")),
  MERGE_NOT_TERMINATED(
      Wording.of(
          "42601",
          10713,
          15,
          Reach.ROUTINE,
          "A MERGE statement must be terminated by a semi-colon (;).")),
  ASSIGNMENT_WITH_RETRIEVAL(
      Wording.of(
          "42601",
          141,
          15,
          Reach.ROUTINE,
          "A SELECT statement that assigns a value to a variable must not be combined with data-retrieval operations.")),
  LABEL_DECLARED_TWICE(
      Wording.of(
          "42601",
          132,
          15,
          Reach.ROUTINE,
          "The label '{0}' has already been declared. Label names must be unique within a query batch or stored procedure.")),
  JUMP_INTO_TRY(
      Wording.of(
          "42601",
          1026,
          15,
          Reach.ROUTINE,
          "GOTO cannot be used to jump into a TRY or CATCH scope.")),
  UNNAMED_AFTER_NAMED(
      Wording.of(
          "42601",
          119,
          15,
          Reach.ROUTINE,
          "Must pass parameter number {0} and subsequent parameters as '@name = value'. After the form '@name = value' has been used, all subsequent parameters must be passed in the form '@name = value'.")),
  LARGE_OBJECT_VARIABLE(
      Wording.of(
          "42601",
          2739,
          16,
          Reach.ROUTINE,
          "The text, ntext, and image data types are invalid for local variables.")),
  LARGE_OBJECT_RESULT(
      Wording.of(
          "42601", 2733, 16, Reach.ROUTINE, "The {0} data type is invalid for return values.")),
  LABEL_NOT_DECLARED(
      Wording.of(
          "42601",
          133,
          15,
          Reach.ROUTINE,
          "A GOTO statement references the label '{0}' but the label has not been declared.")),
  BREAK_OUTSIDE_WHILE(
      Wording.of(
          "42601",
          135,
          15,
          Reach.ROUTINE,
          "Cannot use a BREAK statement outside the scope of a WHILE statement.")),
  CONTINUE_OUTSIDE_WHILE(
      Wording.of(
          "42601",
          136,
          15,
          Reach.ROUTINE,
          "Cannot use a CONTINUE statement outside the scope of a WHILE statement.")),
  RETURN_VALUE_NOT_ALLOWED(
      Wording.of(
          "42601",
          178,
          15,
          Reach.ROUTINE,
          "A RETURN statement with a return value cannot be used in this context.")),
  RETURN_NOT_LAST(
      Wording.of(
          "42601",
          455,
          16,
          Reach.ROUTINE,
          "The last statement included within a function must be a return statement.")),
  RETURN_VALUE_MISSING(
      Wording.of(
          "42601",
          1075,
          15,
          Reach.ROUTINE,
          "RETURN statements in scalar valued functions must include an argument.")),
  THROW_OUTSIDE_CATCH(
      Wording.of(
          "42601",
          10704,
          15,
          Reach.ROUTINE,
          "To rethrow an error, a THROW statement must be used inside a CATCH block. Insert the THROW statement inside a CATCH block, or add error parameters to the THROW statement.")),
  USE_IN_ROUTINE(
      Wording.of(
          "42601",
          154,
          15,
          Reach.ROUTINE,
          "a USE database statement is not allowed in a procedure, function or trigger.")),
  COLUMN_CLAUSE_REPEATED(
      Wording.of(
          "42601",
          8148,
          16,
          Reach.ROUTINE,
          "More than one column {0} constraint specified for column '{1}'.")),
  SCRIPT_VARIABLE_UNDEFINED(
      Wording.of("42601", 49010, 16, Reach.ROUTINE, "'{0}' scripting variable not defined.")),
  VARIABLE_DECLARED_TWICE(
      Wording.of(
          "42601",
          134,
          15,
          Reach.ROUTINE,
          "The variable name '{0}' has already been declared. Variable names must be unique within a query batch or stored procedure.")),
  UNDECLARED_TABLE_VARIABLE(
      Wording.of("42P01", 1087, 15, Reach.ROUTINE, "Must declare the table variable \"{0}\".")),
  BAD_ENCODING(Wording.of("22021", 49090, 16, Reach.REQUEST, "The script is not valid {0}.")),
  UNDECLARED_VARIABLE(
      Wording.of("42703", 137, 15, Reach.ROUTINE, "Must declare the scalar variable \"{0}\".")
          .elsewhere("Variable '{0}' is not declared.")
          .inPostgres("42P02", "there is no parameter {0}"));

  private final Wording wording;

  SyntaxError(Wording wording) {
    this.wording = wording;
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
