package io.tarn.ir.access;

import com.google.common.collect.Sets;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Credential;
import io.tarn.ir.schema.DataSource;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.DatabasePrincipal;
import io.tarn.ir.schema.ExternalTable;
import io.tarn.ir.schema.Login;
import io.tarn.ir.schema.RemoteEngine;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Sequence;
import io.tarn.ir.schema.Synonym;
import io.tarn.ir.schema.Table;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.schema.View;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The kinds of thing on which privileges are granted. */
public enum Securable {
  SERVER,
  DATABASE,
  SCHEMA,
  TABLE,
  SEQUENCE,
  ROUTINE,
  TABLE_FUNCTION,
  SYNONYM,
  TYPE,
  FILES,
  CREDENTIAL,
  ENGINE,
  PRINCIPAL,
  OTHER;

  public static Securable of(CatalogObject object) {
    return switch (object) {
      case Database _ -> DATABASE;
      case Schema _ -> SCHEMA;
      case Table _, View _, ExternalTable _ -> TABLE;
      case Sequence _ -> SEQUENCE;
      case Routine routine
          when routine.kind() == Routine.Kind.TABLE_FUNCTION
              || routine.kind() == Routine.Kind.INLINE_TABLE_FUNCTION ->
          routine.header() == null ? TABLE_FUNCTION : ROUTINE;
      case Routine _, RoutinePackage _ -> ROUTINE;
      case Synonym _ -> SYNONYM;
      case UserType _ -> TYPE;
      case DataSource _ -> FILES;
      case Credential _ -> CREDENTIAL;
      case RemoteEngine _ -> ENGINE;
      case Login _, DatabasePrincipal _ -> PRINCIPAL;
      default -> OTHER;
    };
  }

  /** What ALL stands for. */
  public List<Privilege> usual() {
    return switch (this) {
      case DATABASE -> List.of(Privilege.CREATE_SCHEMA, Privilege.TEMPORARY, Privilege.CONNECT);
      case SCHEMA -> List.of(Privilege.USAGE, Privilege.CREATE);
      case TABLE ->
          List.of(
              Privilege.INSERT,
              Privilege.SELECT,
              Privilege.UPDATE,
              Privilege.DELETE,
              Privilege.TRUNCATE,
              Privilege.REFERENCES,
              Privilege.TRIGGER);
      case SEQUENCE -> List.of(Privilege.SELECT, Privilege.UPDATE, Privilege.USAGE);
      case ROUTINE -> List.of(Privilege.EXECUTE);
      case TABLE_FUNCTION -> List.of(Privilege.SELECT, Privilege.EXECUTE);
      case SYNONYM ->
          List.of(
              Privilege.INSERT,
              Privilege.SELECT,
              Privilege.UPDATE,
              Privilege.DELETE,
              Privilege.EXECUTE);
      case TYPE, ENGINE -> List.of(Privilege.USAGE);
      case FILES -> List.of(Privilege.READ, Privilege.WRITE);
      case CREDENTIAL -> List.of(Privilege.REFERENCES);
      case PRINCIPAL -> List.of(Privilege.IMPERSONATE);
      case SERVER, OTHER -> List.of();
    };
  }

  /** All that can be granted on one. */
  public Set<Privilege> privileges() {
    Set<Privilege> all = EnumSet.noneOf(Privilege.class);
    all.addAll(usual());
    all.addAll(
        switch (this) {
          case SERVER ->
              Sets.union(
                  EnumSet.range(Privilege.ADMINISTER_BULK_OPERATIONS, Privilege.VIEW_SERVER_STATE),
                  Set.of(Privilege.VIEW_DEFINITION));
          case DATABASE ->
              Sets.union(
                  contents(),
                  EnumSet.range(Privilege.CREATE_TABLE, Privilege.ADMINISTER_BULK_OPERATIONS));
          case SCHEMA -> contents();
          case FILES, ENGINE -> Set.<Privilege>of();
          case PRINCIPAL, CREDENTIAL -> Set.of(Privilege.VIEW_DEFINITION);
          case TYPE ->
              Set.of(
                  Privilege.EXECUTE,
                  Privilege.REFERENCES,
                  Privilege.CONTROL,
                  Privilege.VIEW_DEFINITION);
          default ->
              Set.of(
                  Privilege.REFERENCES,
                  Privilege.ALTER,
                  Privilege.CONTROL,
                  Privilege.VIEW_DEFINITION);
        });
    return all;
  }

  private static Set<Privilege> contents() {
    return EnumSet.of(
        Privilege.SELECT,
        Privilege.INSERT,
        Privilege.UPDATE,
        Privilege.DELETE,
        Privilege.REFERENCES,
        Privilege.EXECUTE,
        Privilege.ALTER,
        Privilege.CONTROL,
        Privilege.VIEW_DEFINITION);
  }
}
