package io.tarn.ir.error;

import java.util.Arrays;
import java.util.stream.Stream;

/**
 * A kind of error. The conditions are constants of the enums in this package, one for a subject.
 */
public sealed interface Condition
    permits SyntaxError,
        RelationError,
        CopyError,
        ViolationError,
        SessionError,
        ClientError,
        NameError,
        QueryError,
        ClauseError,
        TypeError,
        DataError,
        ValueError,
        FunctionError,
        JsonPathError,
        JsonError,
        DocumentError,
        TextError,
        CalendarError,
        ArrayError,
        CatalogError,
        TableError,
        ViewError,
        ChangeError,
        DefinitionError,
        TableDefinitionError,
        ProcedureError,
        HomeError,
        LakeError,
        ScheduleError,
        CredentialError,
        EngineError,
        ServerError,
        LoginError,
        AccessError,
        WireError,
        RoutineError,
        BlockError,
        UnitError,
        SignatureError,
        OracleError,
        StatementError,
        GeneralError {
  /** Unique among all conditions: it is the tag by which generated SQL raises this one. */
  String name();

  Wording wording();

  /** An exception among the arguments stands for its reason, in words. */
  default SqlException error(Object... arguments) {
    return new SqlException(this, wording(), Reasons.texts(arguments));
  }

  static Stream<Condition> all() {
    return Arrays.stream(Condition.class.getPermittedSubclasses())
        .flatMap(subject -> Arrays.stream(subject.getEnumConstants()))
        .map(Condition.class::cast);
  }
}
