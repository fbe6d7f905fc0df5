package io.tarn.analysis.tsql.system;

import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Constraint;
import io.tarn.ir.schema.Credential;
import io.tarn.ir.schema.DataSource;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.DatabasePrincipal;
import io.tarn.ir.schema.EngineAssignment;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.FileFormat;
import io.tarn.ir.schema.Grant;
import io.tarn.ir.schema.Login;
import io.tarn.ir.schema.MasterKey;
import io.tarn.ir.schema.RemoteEngine;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.schema.Schedule;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Sequence;
import io.tarn.ir.schema.Synonym;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.Trigger;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.schema.View;

/** The kinds of object, named as sys.objects describes them. */
enum ObjectKind {
  USER_TABLE("U"),
  VIEW("V"),
  SQL_STORED_PROCEDURE("P"),
  SQL_SCALAR_FUNCTION("FN"),
  SQL_INLINE_TABLE_VALUED_FUNCTION("IF"),
  SQL_TABLE_VALUED_FUNCTION("TF"),
  SQL_TRIGGER("TR"),
  SEQUENCE_OBJECT("SO"),
  SYNONYM("SN"),
  TYPE_TABLE("TT"),
  PRIMARY_KEY_CONSTRAINT("PK"),
  UNIQUE_CONSTRAINT("UQ"),
  FOREIGN_KEY_CONSTRAINT("F"),
  CHECK_CONSTRAINT("C"),
  DEFAULT_CONSTRAINT("D"),
  /** SQL Server has no packages; the code is Tarn's own. */
  PACKAGE("PG");

  private final String code;

  ObjectKind(String code) {
    this.code = code;
  }

  String code() {
    return code;
  }

  boolean isConstraint() {
    return name().endsWith("_CONSTRAINT");
  }

  boolean isFunction() {
    return this == SQL_SCALAR_FUNCTION
        || this == SQL_INLINE_TABLE_VALUED_FUNCTION
        || this == SQL_TABLE_VALUED_FUNCTION;
  }

  static ObjectKind of(CatalogObject object) {
    return switch (object) {
      case View _ -> VIEW;
      case Table table when table.isMaterializedView() -> VIEW;
      case Routine routine ->
          switch (routine.kind()) {
            case PROCEDURE -> SQL_STORED_PROCEDURE;
            case SCALAR_FUNCTION -> SQL_SCALAR_FUNCTION;
            case INLINE_TABLE_FUNCTION -> SQL_INLINE_TABLE_VALUED_FUNCTION;
            case TABLE_FUNCTION -> SQL_TABLE_VALUED_FUNCTION;
          };
      case RoutinePackage _ -> PACKAGE;
      case Trigger _ -> SQL_TRIGGER;
      case Sequence _ -> SEQUENCE_OBJECT;
      case Synonym _ -> SYNONYM;
      case UserType _ -> TYPE_TABLE;
      case Table _, ExternalTable _ -> USER_TABLE;
      case Database _,
          Schema _,
          DataSource _,
          FileFormat _,
          Schedule _,
          Credential _,
          RemoteEngine _,
          EngineAssignment _,
          MasterKey _,
          Login _,
          DatabasePrincipal _,
          Grant _ ->
          throw new IllegalArgumentException("not in a schema: " + object.name());
    };
  }

  static ObjectKind of(Constraint constraint) {
    return switch (constraint) {
      case Constraint.Default _ -> DEFAULT_CONSTRAINT;
      case Constraint.Check _ -> CHECK_CONSTRAINT;
      case Constraint.ForeignKey _ -> FOREIGN_KEY_CONSTRAINT;
      case Constraint.Index index ->
          index.kind() == Constraint.Index.Kind.PRIMARY_KEY
              ? PRIMARY_KEY_CONSTRAINT
              : UNIQUE_CONSTRAINT;
    };
  }
}
