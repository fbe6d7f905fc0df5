package io.tarn.ir.access;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One thing that may be done to an object, or within it. */
public enum Privilege implements Right {
  SELECT,
  INSERT,
  UPDATE,
  DELETE,
  TRUNCATE,
  REFERENCES,
  TRIGGER,
  EXECUTE,
  USAGE,
  /** Of objects in a schema, which then belong to their creator. */
  CREATE,
  CONNECT,
  TEMPORARY,
  ALTER,
  CONTROL,
  VIEW_DEFINITION,
  IMPERSONATE,
  /** Of the files of a data source or a mount, as is the next. */
  READ,
  WRITE,
  CREATE_TABLE,
  CREATE_VIEW,
  CREATE_PROCEDURE,
  CREATE_FUNCTION,
  CREATE_SYNONYM,
  CREATE_TYPE,
  CREATE_SCHEMA,
  CREATE_SCHEDULE,
  ALTER_ANY_USER,
  ALTER_ANY_ROLE,
  ALTER_ANY_EXTERNAL_FILE_FORMAT,
  /** Recorded, as are the next two, but nothing asks for it. */
  SHOWPLAN,
  VIEW_DATABASE_STATE,
  ADMINISTER_BULK_OPERATIONS,
  CREATE_ANY_DATABASE,
  ALTER_ANY_LOGIN,
  ALTER_ANY_CONNECTION,
  VIEW_SERVER_STATE;

  /** As SQL spells it. */
  public String words() {
    return name().replace('_', ' ');
  }

  public static @Nullable Privilege named(String words) {
    return Arrays.stream(values())
        .filter(each -> each.words().equalsIgnoreCase(words))
        .findFirst()
        .orElse(null);
  }

  /** Whether it holds for the contents of a schema or database too. */
  boolean descends() {
    return this != USAGE && this != CREATE;
  }

  /** Itself, and what comes with it. */
  Set<Privilege> covered() {
    return switch (this) {
      case CONTROL -> EnumSet.allOf(Privilege.class);
      case ALTER ->
          EnumSet.of(
              ALTER,
              TRUNCATE,
              TRIGGER,
              VIEW_DEFINITION,
              CREATE_TABLE,
              CREATE_VIEW,
              CREATE_PROCEDURE,
              CREATE_FUNCTION,
              CREATE_SYNONYM,
              CREATE_TYPE,
              CREATE_SCHEMA,
              ALTER_ANY_EXTERNAL_FILE_FORMAT);
      default -> EnumSet.of(this);
    };
  }
}
