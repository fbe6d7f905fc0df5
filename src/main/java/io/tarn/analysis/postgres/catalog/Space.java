package io.tarn.analysis.postgres.catalog;

import io.tarn.analysis.postgres.Quoting;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.text.TypeIdentity;
import org.jspecify.annotations.Nullable;

/**
 * A schema as pg_namespace has it. The system's schemas, and that of a connection's temporary
 * objects, have no object.
 */
public record Space(long oid, String name, @Nullable Schema schema) {
  static final Space CATALOG = new Space(11, "pg_catalog", null);
  static final Space STANDARD = new Space(11_999, "information_schema", null);
  static final long TEMPORARY_OID = 11_998;

  private static final long PUBLIC_OID = 2200;

  static Space of(Schema schema) {
    return schema.name().equals(Schema.DEFAULT)
        ? new Space(PUBLIC_OID, "public", schema)
        : new Space(TypeIdentity.oidOfObject(schema.id()), schema.name(), schema);
  }

  static @Nullable Space system(String name) {
    return name.equalsIgnoreCase(CATALOG.name)
        ? CATALOG
        : name.equalsIgnoreCase(STANDARD.name) ? STANDARD : null;
  }

  boolean isTemporary() {
    return oid == TEMPORARY_OID;
  }

  /** A name in this schema, as SQL writes it. */
  public String qualify(String member) {
    return Quoting.identifier(isTemporary() ? "pg_temp" : name) + "." + Quoting.identifier(member);
  }
}
