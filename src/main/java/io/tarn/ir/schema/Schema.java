package io.tarn.ir.schema;

/** A set of objects. LPSQL calls it a database. */
public record Schema(Identity identity) implements CatalogObject {
  /** The schema that every database has; {@code public} and {@code default} name it too. */
  public static final String DEFAULT = "dbo";

  /** Every database needs its first schema, so DROP only empties it, and leaves this note. */
  public static final String DROPPED = "dropped";

  public boolean isDropped() {
    return identity.properties().containsKey(DROPPED);
  }

  @Override
  public Namespace namespace() {
    return Namespace.SCHEMA;
  }
}
