package io.tarn.analysis.postgres.catalog;

import com.google.common.base.Ascii;
import io.tarn.analysis.Context;
import io.tarn.analysis.LetterCase;
import io.tarn.analysis.TypeNames;
import io.tarn.analysis.ddl.UserTypes;
import io.tarn.analysis.postgres.Quoting;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.CatalogError;
import io.tarn.ir.error.NameError;
import io.tarn.ir.error.Source;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.SessionFunction;
import io.tarn.ir.function.Templates;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.schema.UserType;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.text.NumberText;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.ObjectName;
import io.tarn.ir.type.ShapedArray;
import io.tarn.ir.type.Type;
import io.tarn.syntax.Parser;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.TypeName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Looks up the values of regclass and its kin, by name or by oid. */
public final class ObjectNames {
  /** The value that stands for no object. */
  static final ObjectName NOTHING = new ObjectName(0, "-");

  private static final Pattern PART =
      Pattern.compile("\\G\\s*+(?:\"((?:[^\"]++|\"\")*+)\"|([^\"\\s.][^\\s.]*+))\\s*+(\\.|\\z)");

  /** Takes the value, and a constant that names its new type. */
  private static final SessionFunction CAST =
      SessionFunction.of(
          "to_object_name",
          (session, a) -> lookedUp(session, a[0], Type.ObjectId.valueOf(String.valueOf(a[1]))));

  private ObjectNames() {}

  /** Casts text or an oid. It is looked up each time that its statement runs. */
  public static Expr cast(Expr value, Type.ObjectId target) {
    return CAST.call(target, value, Templates.option(target));
  }

  /** A client's parameter. One of these types comes as a name or an oid, and any other is ready. */
  public static @Nullable Object lookedUp(SessionState session, @Nullable Object value, Type type) {
    if (!(TypeIdentity.innermost(type) instanceof Type.ObjectId kind)
        || kind == Type.ObjectId.OID
        || value == null
        || value instanceof ObjectName) {
      return value;
    }
    return value instanceof List<?> array
        ? ShapedArray.like(
            array, array.stream().map(each -> lookedUp(session, each, kind)).toList())
        : cast(new Survey(session), kind, value);
  }

  private static ObjectName cast(Survey survey, Type.ObjectId kind, Object given) {
    if (!(given instanceof String text)) {
      return of(survey, kind, (Long) given);
    }
    if (text.equals(NOTHING.name())
        || (!text.isEmpty() && text.chars().allMatch(Character::isDigit))) {
      return of(survey, kind, text.equals(NOTHING.name()) ? 0 : NumberText.oid(text));
    }
    return of(survey.unrestricted(), kind, require(survey.unrestricted(), kind, text));
  }

  /** The value for an oid, which shows as a number if no object has it. */
  static ObjectName of(Survey survey, Type.ObjectId kind, long oid) {
    Optional<String> name =
        switch (kind) {
          case RELATION -> survey.relation(oid).map(RelationEntry::shortName);
          case TYPE -> TypeEntry.withOid(survey, oid).map(type -> type.spelling(null));
          case ROUTINE -> RoutineEntry.withOid(survey, oid).map(RoutineEntry::shortName);
          case SIGNATURE -> RoutineEntry.withOid(survey, oid).map(RoutineEntry::signature);
          case SCHEMA ->
              survey
                  .spaces()
                  .filter(space -> space.oid() == oid)
                  .findFirst()
                  .map(space -> Quoting.identifier(space.name()));
          case ROLE -> Optional.ofNullable(survey.roles().get(oid)).map(Quoting::identifier);
          case OID -> Optional.empty();
        };
    return oid == 0 ? NOTHING : new ObjectName(oid, name.orElse(Long.toString(oid)));
  }

  static long require(Survey survey, Type.ObjectId kind, String text) {
    return find(survey, kind, text).orElseThrow(() -> missing(survey, kind, text));
  }

  /** As IF EXISTS does, it refuses to decide by an object that has the name in another case. */
  static Optional<ObjectName> ifExists(Survey survey, Type.ObjectId kind, String text) {
    Optional<ObjectName> found = find(survey, kind, text).map(oid -> of(survey, kind, oid));
    if (found.isPresent() && kind != Type.ObjectId.TYPE && kind != Type.ObjectId.SIGNATURE) {
      String written = parse(text).last();
      String own = parse(found.get().name()).last();
      if (LetterCase.isAllThatDiffers(written, own)) {
        throw NameError.AMBIGUOUS_CASE
            .error(written, own)
            .withHint("Write \"" + own + "\" if you mean that.");
      }
    }
    return found;
  }

  static Optional<Long> find(Survey survey, Type.ObjectId kind, String text) {
    return switch (kind) {
      case RELATION -> survey.relation(parse(text)).map(RelationEntry::oid);
      case TYPE -> type(survey, text);
      case ROUTINE ->
          Optional.of(RoutineEntry.named(survey, parse(text)))
              .filter(all -> all.size() == 1)
              .map(all -> all.getFirst().oid());
      case SIGNATURE -> routine(survey, text);
      case SCHEMA -> survey.space(parse(text).toString()).map(Space::oid);
      case ROLE ->
          survey.roles().entrySet().stream()
              .filter(role -> role.getValue().equalsIgnoreCase(parse(text).toString()))
              .findFirst()
              .map(Map.Entry::getKey);
      case OID -> Optional.empty();
    };
  }

  private static SqlException missing(Survey survey, Type.ObjectId kind, String text) {
    return switch (kind) {
      case RELATION -> {
        Name name = parse(text);
        yield name.qualifier().isEmpty() || survey.space(name.qualifier().getLast()).isPresent()
            ? CatalogError.NO_RELATION_NAMED.error(name)
            : CatalogError.NO_SCHEMA_NAMED.error(name.qualifier().getLast());
      }
      case ROUTINE ->
          (RoutineEntry.named(survey, parse(text)).isEmpty()
                  ? CatalogError.NO_FUNCTION_NAMED
                  : CatalogError.FUNCTIONS_SHARE_NAME)
              .error(text);
      case SIGNATURE -> CatalogError.NO_FUNCTION_NAMED.error(text);
      case SCHEMA -> CatalogError.NO_SCHEMA_NAMED.error(parse(text));
      case TYPE -> CatalogError.NO_OBJECT_NAMED.error("type", text);
      case ROLE, OID -> CatalogError.NO_OBJECT_NAMED.error("role", parse(text));
    };
  }

  /**
   * A part is in double quotes, or else is any characters but blanks and dots, which count as lower
   * case.
   */
  static Name parse(String text) {
    List<String> parts = new ArrayList<>();
    Matcher part = PART.matcher(text);
    while (part.find()) {
      parts.add(
          part.group(1) == null
              ? Ascii.toLowerCase(part.group(2))
              : part.group(1).replace("\"\"", "\""));
      if (part.group(3).isEmpty() && parts.size() <= 3) {
        return Survey.name(parts.toArray(String[]::new));
      }
    }
    throw CatalogError.INVALID_NAME_SYNTAX.error();
  }

  private static Optional<Long> type(Survey survey, String text) {
    return type(survey, Parser.type(Dialect.POSTGRES, new Source("type", text)));
  }

  private static Optional<Long> type(Survey survey, TypeName name) {
    if (!name.members().isEmpty()) {
      return type(survey, name.members().getFirst().type())
          .flatMap(element -> TypeEntry.withOid(survey, element))
          .map(TypeEntry::arrayOid);
    }
    try {
      Context context = survey.context();
      return Optional.of(
          UserTypes.aliasNamed(context, name) instanceof UserType defined
              ? TypeEntry.oidOf(defined.id())
              : (long) TypeIdentity.oid(TypeNames.resolve(context, name, TypeRules.TypeUse.CAST)));
    } catch (SqlException _) {
      return Optional.empty();
    }
  }

  private static Optional<Long> routine(Survey survey, String text) {
    int open = text.indexOf('(');
    if (open < 0 || !text.strip().endsWith(")")) {
      throw CatalogError.SIGNATURE_SYNTAX.error(open < 0 ? "left" : "right");
    }
    String wanted =
        Parser.types(
                Dialect.POSTGRES,
                new Source("types", text.substring(open + 1, text.lastIndexOf(')'))))
            .stream()
            .map(name ->
                Integer.toString(
                    TypeIdentity.oid(
                        TypeNames.resolve(survey.context(), name, TypeRules.TypeUse.CAST))))
            .collect(Collectors.joining(" "));
    return RoutineEntry.named(survey, parse(text.substring(0, open))).stream()
        .filter(each -> each.header().signature().equals(wanted))
        .findFirst()
        .map(RoutineEntry::oid);
  }
}
