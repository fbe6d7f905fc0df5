package io.tarn.ir.schema;

/** An immutable definition. A change replaces it by another with the same id. */
public sealed interface CatalogObject
    permits Database,
        Schema,
        Table,
        View,
        Routine,
        RoutinePackage,
        Trigger,
        Sequence,
        Synonym,
        UserType,
        DataSource,
        FileFormat,
        Schedule,
        Credential,
        RemoteEngine,
        EngineAssignment,
        MasterKey,
        Login,
        DatabasePrincipal,
        Grant,
        ExternalTable {
  /** The parent of the databases. */
  long ROOT = 0;

  Identity identity();

  default Namespace namespace() {
    return Namespace.OBJECT;
  }

  /** Tells apart the objects that share a name in a namespace which allows that. */
  default String distinction() {
    return "";
  }

  default long id() {
    return identity().id();
  }

  default long parent() {
    return identity().parent();
  }

  default String name() {
    return identity().name();
  }
}
