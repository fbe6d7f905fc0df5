package io.tarn.ir.error;

/** An INSERT, UPDATE, DELETE or MERGE that is ill-formed, or that a table's rules forbid. */
public enum ChangeError implements Condition {
  DUPLICATE_KEY(
      Wording.of(
              "23505",
              2627,
              14,
              Reach.STATEMENT,
              "Violation of {0} constraint '{1}'. Cannot insert duplicate key in object '{2}'. The duplicate key value is ({3}).")
          .elsewhere("Duplicate key ({3}) violates constraint '{1}' of '{2}'.")),
  DUPLICATE_INDEX_KEY(
      Wording.of(
              "23505",
              2601,
              14,
              Reach.STATEMENT,
              "Cannot insert duplicate key row in object '{2}' with unique index '{1}'. The duplicate key value is ({3}).")
          .elsewhere("Duplicate key ({3}) violates index '{1}' of '{2}'.")),
  EXISTING_DUPLICATE_KEY(
      Wording.of(
              "23505",
              1505,
              16,
              Reach.STATEMENT,
              "The CREATE UNIQUE INDEX statement terminated because a duplicate key was found for the object name '{2}' and the index name '{1}'. The duplicate key value is ({3}).")
          .elsewhere("Duplicate key ({3}) violates constraint '{1}' of '{2}'.")),
  CHECK_CONFLICT(
      Wording.of(
              "23514",
              547,
              16,
              Reach.STATEMENT,
              "The {0} statement conflicted with the {1} constraint \"{2}\". The conflict occurred in database \"{3}\", table \"{4}\"{5}.")
          .elsewhere("A row of '{4}' violates check constraint '{2}'.")),
  REFERENCE_CONFLICT(
      Wording.of(
              "23503",
              547,
              16,
              Reach.STATEMENT,
              "The {0} statement conflicted with the {1} constraint \"{2}\". The conflict occurred in database \"{3}\", table \"{4}\"{5}.")
          .elsewhere("The {0} violates foreign key '{2}'.")),
  TRUNCATE_REFERENCED(
      Wording.of(
          "23503",
          4712,
          16,
          Reach.TRANSACTION,
          "Cannot truncate table '{0}' because it is being referenced by a FOREIGN KEY constraint.")),
  ROW_CHANGED_TWICE(
      Wording.of(
              "21000",
              8672,
              16,
              Reach.TRANSACTION,
              "The MERGE statement attempted to UPDATE or DELETE the same row more than once. This happens when a target row matches more than one source row. A MERGE statement cannot UPDATE/DELETE the same row of the target table multiple times. Refine the ON clause to ensure a target row matches at most one source row, or use the GROUP BY clause to group the source rows.")
          .elsewhere(
              "Duplicated row in DML: a row of the target matches more than one row of the source.")
          .inPostgres("MERGE command cannot affect row a second time")),
  WIDTH_DIFFERS_FROM_TABLE(
      Wording.of(
              "42601",
              213,
              16,
              Reach.ROUTINE,
              "Column name or number of supplied values does not match table definition.")
          .elsewhere("The target has {0} columns, and {1} values are given.")
          .inPostgres("42601", "INSERT has more expressions than target columns")),
  FEWER_VALUES_THAN_COLUMNS(
      Wording.of(
              "42601",
              109,
              15,
              Reach.ROUTINE,
              "There are more columns in the INSERT statement than values specified in the VALUES clause. The number of values in the VALUES clause must match the number of columns specified in the INSERT statement.")
          .elsewhere("The target has {0} columns, and {1} values are given.")
          .inPostgres("42601", "INSERT has more target columns than expressions")),
  MORE_VALUES_THAN_COLUMNS(
      Wording.of(
              "42601",
              110,
              15,
              Reach.ROUTINE,
              "There are fewer columns in the INSERT statement than values specified in the VALUES clause. The number of values in the VALUES clause must match the number of columns specified in the INSERT statement.")
          .elsewhere("The target has {0} columns, and {1} values are given.")
          .inPostgres("42601", "INSERT has more expressions than target columns")),
  FEWER_ITEMS_THAN_COLUMNS(
      Wording.of(
              "42601",
              120,
              15,
              Reach.ROUTINE,
              "The select list for the INSERT statement contains fewer items than the insert list. The number of SELECT values must match the number of INSERT columns.")
          .elsewhere("The target has {0} columns, and {1} values are given.")
          .inPostgres("42601", "INSERT has more target columns than expressions")),
  MORE_ITEMS_THAN_COLUMNS(
      Wording.of(
              "42601",
              121,
              15,
              Reach.ROUTINE,
              "The select list for the INSERT statement contains more items than the insert list. The number of SELECT values must match the number of INSERT columns.")
          .elsewhere("The target has {0} columns, and {1} values are given.")
          .inPostgres("42601", "INSERT has more expressions than target columns")),
  COLUMN_ASSIGNED_TWICE(
      Wording.of(
              "42701",
              264,
              16,
              Reach.ROUTINE,
              "The column name '{0}' is specified more than once in the SET clause or column list of an INSERT. A column cannot be assigned more than one value in the same clause. Modify the clause to make sure that a column is updated only once. If this statement updates or inserts columns into a view, column aliasing can conceal the duplication in your code.")
          .elsewhere("Column '{0}' is assigned more than once.")
          .inPostgres("42601", "multiple assignments to same column \"{0}\"")),
  COMPUTED_COLUMN_ASSIGNED(
      Wording.of(
          "428C9",
          271,
          16,
          Reach.ROUTINE,
          "The column \"{0}\" cannot be modified because it is either a computed column or is the result of a UNION operator.")),
  IDENTITY_UPDATED(
      Wording.of("428C9", 8102, 16, Reach.ROUTINE, "Cannot update identity column '{0}'.")),
  IDENTITY_GIVEN(
      Wording.of(
          "428C9",
          544,
          16,
          Reach.STATEMENT,
          "Cannot insert explicit value for identity column in table '{0}' when IDENTITY_INSERT is set to OFF.")),
  IDENTITY_NOT_GIVEN(
      Wording.of(
          "428C9",
          545,
          16,
          Reach.STATEMENT,
          "Explicit value must be specified for identity column in table '{0}' either when IDENTITY_INSERT is set to ON or when a replication user is inserting into a NOT FOR REPLICATION identity column.")),
  IDENTITY_NEEDS_COLUMN_LIST(
      Wording.of(
          "428C9",
          8101,
          16,
          Reach.ROUTINE,
          "An explicit value for the identity column in table '{0}' can only be specified when a column list is used and IDENTITY_INSERT is ON.")),
  IDENTITY_GIVEN_DEFAULT(
      Wording.of(
          "428C9",
          339,
          16,
          Reach.ROUTINE,
          "DEFAULT or NULL are not allowed as explicit identity values.")),
  AMBIGUOUS_TARGET(Wording.of("42P09", 8154, 16, Reach.ROUTINE, "The table '{0}' is ambiguous.")),
  TARGET_HAS_GROUPS(
      Wording.of(
              "55000",
              4403,
              16,
              Reach.ROUTINE,
              "Cannot update the view or function '{0}' because it contains aggregates, or a DISTINCT or GROUP BY clause, or PIVOT or UNPIVOT operator.")
          .inPostgres("55000", "cannot change view \"{0}\", which groups its rows")),
  TARGET_HAS_SEVERAL_TABLES(
      Wording.of(
              "55000",
              4405,
              16,
              Reach.ROUTINE,
              "View or function '{0}' is not updatable because the modification affects multiple base tables.")
          .inPostgres(
              "55000", "cannot change view \"{0}\", which selects from more than one table")),
  TARGET_HAS_DERIVED_FIELD(
      Wording.of(
              "55000",
              4406,
              16,
              Reach.ROUTINE,
              "Update or insert of view or function '{0}' failed because it contains a derived or constant field.")
          .inPostgres(
              "0A000",
              "cannot change a column of view \"{0}\" that is not a column of its base relation")),
  READ_ONLY_PARAMETER(
      Wording.of(
          "55000",
          10700,
          16,
          Reach.ROUTINE,
          "The table-valued parameter \"{0}\" is READONLY and cannot be modified.")),
  READ_ONLY_TRANSITION_TABLE(
      Wording.of(
              "55000",
              286,
              16,
              Reach.ROUTINE,
              "The logical tables INSERTED and DELETED cannot be updated.")
          .inPostgres("0A000", "relation \"{0}\" cannot be the target of a modifying statement")),
  OUTPUT_WITH_TRIGGERS(
      Wording.of(
          "55000",
          334,
          16,
          Reach.ROUTINE,
          "The target table '{0}' of the DML statement cannot have any enabled triggers if the statement contains an OUTPUT clause without INTO clause.")),
  OUTPUT_INTO_TRIGGERS(
      Wording.of(
          "55000",
          331,
          16,
          Reach.ROUTINE,
          "The target table '{0}' of the OUTPUT INTO clause cannot have any enabled triggers.")),
  OUTPUT_INTO_VIEW(
      Wording.of(
          "42809",
          330,
          16,
          Reach.ROUTINE,
          "The target '{0}' of the OUTPUT INTO clause cannot be a view or common table expression.")),
  NESTED_CHANGE_WITHOUT_OUTPUT(
      Wording.of(
          "42601",
          10716,
          15,
          Reach.ROUTINE,
          "A nested INSERT, UPDATE, DELETE, or MERGE statement must have an OUTPUT clause.")),
  NESTED_CHANGE_WITH_INTO(
      Wording.of(
          "42601",
          10720,
          15,
          Reach.ROUTINE,
          "An OUTPUT INTO clause is not allowed in a nested INSERT, UPDATE, DELETE, or MERGE statement.")),
  NESTED_CHANGE_MISPLACED(
      Wording.of(
              "42601",
              10729,
              15,
              Reach.ROUTINE,
              "A nested INSERT, UPDATE, DELETE, or MERGE statement is not allowed in a SELECT statement that is not the immediate source of rows for an INSERT statement.")
          .inPostgres(
              "0A000",
              "WITH clause containing a data-modifying statement must be at the top level")),
  NESTED_CHANGE_INTO_TRIGGERS(
      Wording.of(
          "55000",
          355,
          16,
          Reach.ROUTINE,
          "The target table '{0}' of the INSERT statement cannot have any enabled triggers when the FROM clause contains a nested INSERT, UPDATE, DELETE, or MERGE statement.")),
  ROW_LEAVES_VIEW(
      Wording.of(
              "44000",
              550,
              16,
              Reach.STATEMENT,
              "The attempted insert or update failed because the target view either specifies WITH CHECK OPTION or spans a view that specifies WITH CHECK OPTION and one or more rows resulting from the operation did not qualify under the CHECK OPTION constraint.")
          .inPostgres("44000", "new row violates check option for view")),
  SUBQUERY_IN_OUTPUT(
      Wording.of(
          "42601", 10705, 15, Reach.ROUTINE, "Subqueries are not allowed in the OUTPUT clause.")),
  MERGE_ACTION_REPEATED(
      Wording.of(
          "42601",
          10714,
          15,
          Reach.ROUTINE,
          "An action of type '{0}' cannot appear more than once in a '{1}' clause of a MERGE statement.")),
  MERGE_CLAUSE_UNREACHABLE(
      Wording.of(
          "42601",
          5324,
          16,
          Reach.ROUTINE,
          "In a MERGE statement, a '{0}' clause with a search condition cannot appear after a '{0}' clause with no search condition.")),
  MERGE_PARTLY_DIVERTED(
      Wording.of(
          "55000",
          5316,
          16,
          Reach.ROUTINE,
          "The target '{0}' of the MERGE statement has an INSTEAD OF trigger on some, but not all, of the actions specified in the MERGE statement. In a MERGE statement, if any action has an enabled INSTEAD OF trigger on the target, then all actions must have enabled INSTEAD OF triggers.")),
  ROLLBACK_IN_INSERT_EXEC(
      Wording.of(
          "2D000",
          3915,
          16,
          Reach.TRANSACTION,
          "Cannot use the ROLLBACK statement within an INSERT-EXEC statement.")),
  COMMIT_IN_INSERT_EXEC(
      Wording.of(
          "2D000",
          3916,
          16,
          Reach.TRANSACTION,
          "Cannot use the COMMIT statement within an INSERT-EXEC statement unless BEGIN TRANSACTION is used first.")),
  NESTED_INSERT_EXEC(
      Wording.of("0A000", 8164, 16, Reach.STATEMENT, "An INSERT EXEC statement cannot be nested.")),
  OUTPUT_IN_INSERT_EXEC(
      Wording.of(
          "42601",
          483,
          16,
          Reach.ROUTINE,
          "The OUTPUT clause cannot be used in an INSERT...EXEC statement.")),
  NOT_A_PARTITION_COLUMN(
      Wording.of(
          "42P10",
          49310,
          16,
          Reach.ROUTINE,
          "Column '{0}' is not a partition column of table '{1}'.")),
  OUTSIDE_TRIGGER(
      Wording.of(
          "42601",
          140,
          15,
          Reach.ROUTINE,
          "Can only use IF UPDATE within a CREATE TRIGGER statement.")),
  TRANSACTION_ENDED_IN_TRIGGER(
      Wording.of(
          "2D000",
          3609,
          16,
          Reach.REQUEST,
          "The transaction ended in the trigger. The batch has been aborted.")),
  TRIGGER_FAILED(
      Wording.of(
          "25000",
          3616,
          16,
          Reach.TRANSACTION,
          "An error was raised during trigger execution. The batch has been aborted and the user transaction, if any, has been rolled back."));

  private final Wording wording;

  ChangeError(Wording wording) {
    this.wording = wording;
  }

  @Override
  public Wording wording() {
    return wording;
  }
}
