package io.tarn.analysis.postgres.catalog;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.tarn.analysis.postgres.function.Signatures;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog says of privileges. Every login may use every object, so no grant is recorded:
 * an owner has its usual ones, and has_table_privilege and its like hold for whatever exists.
 */
final class Privileges {
  private static final String ON_TABLES = "arwdDxt";
  private static final Map<Character, String> WORDS =
      Map.ofEntries(
          Map.entry('a', "INSERT"),
          Map.entry('r', "SELECT"),
          Map.entry('w', "UPDATE"),
          Map.entry('d', "DELETE"),
          Map.entry('D', "TRUNCATE"),
          Map.entry('x', "REFERENCES"),
          Map.entry('t', "TRIGGER"),
          Map.entry('X', "EXECUTE"),
          Map.entry('U', "USAGE"),
          Map.entry('C', "CREATE"),
          Map.entry('T', "TEMPORARY"),
          Map.entry('c', "CONNECT"));

  private static final Type.Row GRANT =
      new Type.Row(
          List.of(
              new Type.Field("grantor", Type.ObjectId.OID),
              new Type.Field("grantee", Type.ObjectId.OID),
              new Type.Field("privilege_type", Type.STRING),
              new Type.Field("is_grantable", Type.Simple.BOOLEAN)));

  private record Grant(RelationEntry table, String privilege) {}

  private Privileges() {}

  static void declare(CatalogViews.Registry all) {
    all.standard("table_privileges", Privileges::grants);
    all.standard("role_table_grants", Privileges::grants);
    all.standard(
        "enabled_roles",
        () -> CatalogView.of(Stream::of).name("role_name", survey -> survey.session().login()));
  }

  private static Stream<String> words(String letters) {
    return letters.chars().mapToObj(letter -> WORDS.get((char) letter)).filter(Objects::nonNull);
  }

  private static CatalogView<Grant> grants() {
    CatalogView<Grant> view =
        CatalogView.ofEach(r ->
                r.isOneOf("rpvf")
                    ? words(ON_TABLES).map(word -> new Grant(r, word))
                    : Stream.empty())
            .name("grantor grantee", g -> g.table.survey().owner(g.table.object()));
    return StandardTables.named(view, "table", Grant::table)
        .data("privilege_type", Grant::privilege)
        .yesOrNo("is_grantable", _ -> true)
        .yesOrNo("with_hierarchy", g -> g.privilege.equals("SELECT"));
  }

  static void define(Signatures all) {

    define(
        all,
        "has_table_privilege|has_sequence_privilege|has_any_column_privilege",
        List.of(""),
        Type.ObjectId.RELATION);
    define(all, "has_column_privilege", List.of("text, ", "int2, "), Type.ObjectId.RELATION);
    define(all, "has_schema_privilege", List.of(""), Type.ObjectId.SCHEMA);
    define(all, "has_function_privilege", List.of(""), Type.ObjectId.SIGNATURE);
    define(all, "has_type_privilege", List.of(""), Type.ObjectId.TYPE);
    define(
        all,
        "has_database_privilege|has_tablespace_privilege|has_language_privilege|pg_has_role",
        List.of(""),
        Type.ObjectId.OID);
    CatalogFunctions.define(all, "acldefault(char, oid) text[]", Privileges::usual);
    SessionFunction exploded = CatalogFunctions.function("aclexplode(", Privileges::exploded);
    all.set("aclexplode(text[]) record", call -> exploded.call(new Type.Array(GRANT), call.get(0)));
  }

  /** The access list of an object that has none of its own, by the letter for its kind. */
  private static List<String> usual(CatalogFunctions.Given given) {
    String owner = given.survey().roles().getOrDefault(given.oid(1), Long.toString(given.oid(1)));
    String own =
        Map.of("r", ON_TABLES, "s", "rwU", "d", "CTc", "f", "X", "n", "UC", "t", "C", "c", "")
            .getOrDefault(given.text(0), "U");
    String ofPublic =
        Map.of("d", "Tc", "f", "X", "l", "U", "T", "U").getOrDefault(given.text(0), "");
    return Stream.of("=" + ofPublic, owner + "=" + own)
        .filter(item -> !item.endsWith("="))
        .map(item -> item + "/" + owner)
        .toList();
  }

  private static List<?> exploded(CatalogFunctions.Given given) {
    List<List<?>> grants = new ArrayList<>();
    for (Object item : (List<?>) given.values().getFirst()) {
      List<String> parts = Splitter.on(CharMatcher.anyOf("=/")).splitToList(String.valueOf(item));
      if (parts.size() != 3) {
        throw ValueError.INPUT_SYNTAX.error("aclitem", String.valueOf(item));
      }
      long grantee = parts.getFirst().isEmpty() ? 0 : given.survey().roleOid(parts.getFirst());
      words(parts.get(1))
          .forEach(word ->
              grants.add(List.of(given.survey().roleOid(parts.getLast()), grantee, word, false)));
    }
    return grants;
  }

  /**
   * The arguments are perhaps a role, then the object by name or oid, perhaps a column, and the
   * privilege.
   */
  private static void define(
      Signatures all, String names, List<String> columns, Type.ObjectId kind) {
    for (String role : List.of("", "name, ", "oid, ")) {
      for (String column : columns) {
        CatalogFunctions.define(
            all,
            "%1$s(%2$stext, %3$stext) bool; %1$s(%2$soid, %3$stext) bool"
                .formatted(names, role, column),
            given -> exists(given.survey(), kind, given.values().get(role.isEmpty() ? 0 : 1)));
      }
    }
  }

  private static @Nullable Boolean exists(Survey survey, Type.ObjectId kind, Object object) {
    if (kind == Type.ObjectId.OID) {
      return true;
    }
    long oid =
        object instanceof String name ? ObjectNames.require(survey, kind, name) : (Long) object;
    return ObjectNames.of(survey, kind, oid).name().equals(Long.toString(oid)) ? null : true;
  }
}
