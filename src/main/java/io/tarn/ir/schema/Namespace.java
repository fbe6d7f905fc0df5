package io.tarn.ir.schema;

/** Objects of one parent can share a name only if they are in different namespaces. */
public enum Namespace {
  DATABASE,
  SCHEMA,
  /** Tables, views, routines, triggers, sequences and synonyms, in a schema. */
  OBJECT,
  /** The routines of a schema that their parameters' types tell apart. */
  ROUTINE,
  /** The triggers of a schema that are named within their tables. */
  TRIGGER,
  /** In a schema. */
  TYPE,
  /** In a database, as are the next three. */
  DATA_SOURCE,
  SCHEDULE,
  FILE_FORMAT,
  CREDENTIAL,
  /** The master key of a database. */
  KEY,
  /** In the root, as is the next. */
  ENGINE,
  ENGINE_ASSIGNMENT,
  /** In the root. */
  LOGIN,
  /** The users and roles of a database. */
  PRINCIPAL,
  /** The partial results of materialized views, in the root, each named by its view's id. */
  PARTIALS,
  /** In the root. */
  GRANT
}
