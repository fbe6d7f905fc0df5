package io.tarn.ir.access;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A role that every home, or every database, has. Its privileges cannot be changed. */
public enum FixedRole implements Right {
  /** Also PostgreSQL's SUPERUSER, as the next two are its CREATEROLE and CREATEDB. */
  SYSADMIN,
  SECURITYADMIN,
  DBCREATOR,
  PROCESSADMIN,
  BULKADMIN,
  PG_READ_ALL_DATA,
  PG_WRITE_ALL_DATA,
  PG_MONITOR,
  PG_READ_ALL_STATS,
  PG_SIGNAL_BACKEND,
  DB_OWNER,
  DB_ACCESSADMIN,
  DB_SECURITYADMIN,
  DB_DDLADMIN,
  DB_DATAREADER,
  DB_DATAWRITER,
  DB_DENYDATAREADER,
  DB_DENYDATAWRITER;

  public static @Nullable FixedRole named(String name) {
    return Arrays.stream(values())
        .filter(each -> each.name().equalsIgnoreCase(name))
        .findFirst()
        .orElse(null);
  }

  public String title() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean isOfDatabase() {
    return name().startsWith("DB_");
  }

  /** PostgreSQL's attributes of a role do not pass to its members. */
  boolean isInherited() {
    return this != SYSADMIN && this != SECURITYADMIN && this != DBCREATOR;
  }

  boolean denies() {
    return this == DB_DENYDATAREADER || this == DB_DENYDATAWRITER;
  }

  List<Privilege> privileges() {
    return switch (this) {
      case SYSADMIN, DB_OWNER -> List.of(Privilege.CONTROL);
      case SECURITYADMIN -> List.of(Privilege.ALTER_ANY_LOGIN);
      case DBCREATOR -> List.of(Privilege.CREATE_ANY_DATABASE);
      case PROCESSADMIN, PG_SIGNAL_BACKEND -> List.of(Privilege.ALTER_ANY_CONNECTION);
      case BULKADMIN -> List.of(Privilege.ADMINISTER_BULK_OPERATIONS);
      case PG_MONITOR, PG_READ_ALL_STATS -> List.of(Privilege.VIEW_SERVER_STATE);
      case PG_READ_ALL_DATA -> List.of(Privilege.SELECT, Privilege.VIEW_DEFINITION);
      case DB_DATAREADER, DB_DENYDATAREADER -> List.of(Privilege.SELECT);
      case PG_WRITE_ALL_DATA, DB_DATAWRITER, DB_DENYDATAWRITER ->
          List.of(Privilege.INSERT, Privilege.UPDATE, Privilege.DELETE);
      case DB_ACCESSADMIN -> List.of(Privilege.ALTER_ANY_USER, Privilege.CREATE_SCHEMA);
      case DB_SECURITYADMIN ->
          List.of(Privilege.ALTER_ANY_ROLE, Privilege.CREATE_SCHEMA, Privilege.VIEW_DEFINITION);
      case DB_DDLADMIN -> List.of(Privilege.ALTER, Privilege.REFERENCES);
    };
  }
}
