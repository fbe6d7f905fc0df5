package io.tarn.analysis.postgres.catalog;

import com.google.common.base.CharMatcher;
import io.tarn.analysis.Context;
import io.tarn.analysis.Definitions;
import io.tarn.analysis.TypeNames;
import io.tarn.analysis.Variables;
import io.tarn.analysis.ddl.Modules;
import io.tarn.analysis.dictionary.ObjectColumns;
import io.tarn.analysis.postgres.Overloads;
import io.tarn.analysis.postgres.Quoting;
import io.tarn.analysis.postgres.function.Definition;
import io.tarn.analysis.postgres.function.PostgresFunctions;
import io.tarn.analysis.routine.Namesakes;
import io.tarn.analysis.rules.BuiltIn;
import io.tarn.analysis.rules.TypeRules;
import io.tarn.ir.Dialect;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.schema.Code;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.Routine;
import io.tarn.ir.schema.RoutineHeader;
import io.tarn.ir.text.PostgresType;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.ObjectName;
import io.tarn.ir.type.Type;
import io.tarn.syntax.tree.Ddl;
import io.tarn.syntax.tree.Name;
import io.tarn.syntax.tree.Operations;
import io.tarn.syntax.tree.ParameterDefinition;
import io.tarn.syntax.tree.RoutineStatement;
import io.tarn.syntax.tree.Statement;
import io.tarn.syntax.tree.TypeName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row of pg_proc: a user's routine of any dialect, or one signature of a built-in function. */
record RoutineEntry(
    Survey survey,
    long oid,
    Space space,
    String name,
    char kind,
    boolean returnsSet,
    RoutineHeader header,
    @Nullable Routine routine) {
  private static final long FIRST_BUILT_IN_OID = 3000;
  private static final RoutineHeader.Behaviour STRICT =
      new RoutineHeader.Behaviour(RoutineHeader.Volatility.STABLE, true, false, Map.of());

  private record BuiltInRoutine(
      long oid, String name, char kind, boolean returnsSet, RoutineHeader header) {
    RoutineEntry in(Survey survey) {
      return new RoutineEntry(survey, oid, Space.CATALOG, name, kind, returnsSet, header, null);
    }
  }

  /** The functions that pg_type names come first. They cannot be called. */
  private static final class BuiltIns {
    static final List<BuiltInRoutine> ALL = new ArrayList<>();
    static final Map<String, ObjectName> BY_NAME = new HashMap<>();

    static {
      Stream.concat(
              Stream.of("array_", "record_", "enum_", "domain_"),
              Arrays.stream(PostgresType.values()).map(TypeEntry::codec))
          .distinct()
          .flatMap(stem -> Stream.of("in", "out", "recv", "send").map(way -> stem + way))
          .forEach(name -> add(name, BuiltIn.Kind.SCALAR, List.of(), Type.Pseudo.ANYTHING));
      for (String name : PostgresFunctions.LIBRARY.names()) {
        for (Definition each :
            Operations.isOperator(name)
                ? List.<Definition>of()
                : PostgresFunctions.LIBRARY.definitions(name)) {
          add(name, each.kind(), each.candidate().parameters(), each.result());
        }
      }
    }

    private BuiltIns() {}

    private static void add(
        String name, BuiltIn.Kind kind, List<Overloads.Parameter> parameters, Type result) {
      List<RoutineHeader.Parameter> inputs =
          parameters.stream()
              .map(each ->
                  new RoutineHeader.Parameter(
                      Objects.toString(each.name(), ""), RoutineHeader.Mode.IN, each.type(), null))
              .toList();
      char letter = kind == BuiltIn.Kind.AGGREGATE ? 'a' : kind == BuiltIn.Kind.WINDOW ? 'w' : 'f';
      long oid = FIRST_BUILT_IN_OID + ALL.size();
      ALL.add(
          new BuiltInRoutine(
              oid,
              name,
              letter,
              kind == BuiltIn.Kind.SET,
              new RoutineHeader(inputs, result, "internal", STRICT)));
      BY_NAME.putIfAbsent(name, new ObjectName(oid, name));
    }
  }

  static ObjectName builtIn(String name) {
    return BuiltIns.BY_NAME.getOrDefault(name, ObjectNames.NOTHING);
  }

  static Stream<RoutineEntry> users(Survey survey) {
    return survey
        .objects(Namespace.ROUTINE, Namespace.OBJECT)
        .filter(Routine.class::isInstance)
        .map(routine -> of(survey, (Routine) routine));
  }

  static Stream<RoutineEntry> all(Survey survey) {
    return Stream.concat(users(survey), BuiltIns.ALL.stream().map(each -> each.in(survey)));
  }

  static Optional<RoutineEntry> withOid(Survey survey, long oid) {
    if (!TypeIdentity.isBuiltIn(oid)) {
      return survey.object(oid, Routine.class).map(routine -> of(survey, routine));
    }
    long index = oid - FIRST_BUILT_IN_OID;
    return index >= 0 && index < BuiltIns.ALL.size()
        ? Optional.of(BuiltIns.ALL.get((int) index).in(survey))
        : Optional.empty();
  }

  /** The routines that a name in SQL may stand for. */
  static List<RoutineEntry> named(Survey survey, Name name) {
    boolean mayBeBuiltIn =
        name.qualifier().isEmpty() || name.qualifier().getLast().equals(Space.CATALOG.name());
    Stream<RoutineEntry> own =
        survey.context().names().searchPath(name).stream()
            .flatMap(schema ->
                Stream.of(Namespace.ROUTINE, Namespace.OBJECT)
                    .flatMap(each ->
                        survey.catalog().namesakes(schema.id(), each, name.last()).stream()))
            .filter(Routine.class::isInstance)
            .map(routine -> of(survey, (Routine) routine));
    Stream<RoutineEntry> builtIn =
        BuiltIns.ALL.stream()
            .filter(each -> mayBeBuiltIn && each.name.equals(name.last()))
            .map(each -> each.in(survey));
    Set<String> seen = new HashSet<>();
    return Stream.concat(builtIn, own).filter(each -> seen.add(each.header.signature())).toList();
  }

  private static RoutineEntry of(Survey survey, Routine routine) {
    boolean returnsSet =
        routine.kind() == Routine.Kind.TABLE_FUNCTION
            || routine.kind() == Routine.Kind.INLINE_TABLE_FUNCTION;
    return new RoutineEntry(
        survey,
        TypeIdentity.oidOfObject(routine.id()),
        survey.spaceOf(routine),
        routine.name(),
        routine.kind() == Routine.Kind.PROCEDURE ? 'p' : Namesakes.isAggregate(routine) ? 'a' : 'f',
        returnsSet,
        routine.header() instanceof RoutineHeader header ? header : foreignHeader(survey, routine),
        routine);
  }

  /**
   * What the definition of a routine in T-SQL or LPSQL tells. A type that is not declared, or is
   * gone, shows as text.
   */
  private static RoutineHeader foreignHeader(Survey survey, Routine routine) {
    Context inside =
        survey.context().inside(routine, routine.code().dialect(), Variables.NONE).procedural(true);
    Function<@Nullable TypeName, Type> typeOf =
        name -> {
          try {
            return name == null
                ? Type.STRING
                : TypeNames.resolve(inside, name, TypeRules.TypeUse.DECLARATION);
          } catch (SqlException _) {
            return Type.STRING;
          }
        };
    Statement definition = Definitions.of(routine, routine.code());
    List<RoutineHeader.Parameter> parameters = new ArrayList<>();
    for (ParameterDefinition each :
        definition instanceof Ddl.CreateFunction function
            ? function.parameters()
            : ((Ddl.CreateProcedure) definition).parameters()) {
      parameters.add(
          new RoutineHeader.Parameter(
              CharMatcher.is('@').trimLeadingFrom(each.name()),
              RoutineHeader.Mode.valueOf(each.mode().name()),
              typeOf.apply(each.type()),
              null));
    }
    ObjectColumns.of(survey.session(), routine)
        .forEach(column ->
            parameters.add(
                new RoutineHeader.Parameter(
                    column.name(), RoutineHeader.Mode.COLUMN, column.type(), null)));
    Type result =
        definition instanceof Ddl.CreateFunction function
                && function.returns() instanceof Ddl.Returns.Scalar(TypeName type)
            ? typeOf.apply(type)
            : parameters.stream().anyMatch(each -> each.mode().isOutput())
                ? Type.Pseudo.RECORD
                : Type.Simple.VOID;
    return new RoutineHeader(
        parameters, result, routine.code().dialect().id(), RoutineHeader.Behaviour.USUAL);
  }

  boolean isVisible() {
    return routine == null
        || named(survey, Survey.name(name)).stream().anyMatch(found -> found.oid == oid);
  }

  /** Its name as regproc shows it, with the schema unless the name alone finds just this one. */
  String shortName() {
    List<RoutineEntry> namesakes = named(survey, Survey.name(name));
    return namesakes.size() == 1 && namesakes.getFirst().oid == oid
        ? Quoting.identifier(name)
        : space.qualify(name);
  }

  /** Its name as regprocedure shows it. */
  String signature() {
    return (isVisible() ? Quoting.identifier(name) : space.qualify(name))
        + header.inputs().stream()
            .map(input -> TypeEntry.spelling(survey, input.type(), input.domain()))
            .collect(Collectors.joining(",", "(", ")"));
  }

  /** A routine of another dialect shows its whole definition. */
  @Nullable String source() {
    if (routine == null || Modules.has(routine, "encryption")) {
      return routine == null ? name : null;
    }
    return survey
        .session()
        .rights()
        .shown(
            routine,
            Definitions.of(routine, routine.code()) instanceof RoutineStatement.Create create
                ? create.body().text()
                : routine.code().text());
  }

  String arguments(boolean withDefaults) {
    return header.parameters().stream()
        .filter(each -> each.mode() != RoutineHeader.Mode.COLUMN)
        .map(each ->
            (each.mode() == RoutineHeader.Mode.IN && kind != 'p' ? "" : each.mode() + " ")
                + declaration(each)
                + (withDefaults && fallback(each) instanceof String text ? " DEFAULT " + text : ""))
        .collect(Collectors.joining(", "));
  }

  @Nullable String fallback(RoutineHeader.Parameter parameter) {
    return parameter.fallback() instanceof String text
        ? ExpressionTexts.fallback(survey, new Code(Dialect.POSTGRES, text), parameter.type())
        : null;
  }

  private String declaration(RoutineHeader.Parameter parameter) {
    return (parameter.name().isEmpty() ? "" : Quoting.identifier(parameter.name()) + " ")
        + TypeEntry.spelling(survey, parameter.type(), parameter.domain());
  }

  /** What follows RETURNS; null for a procedure. */
  @Nullable String result() {
    String columns =
        header.parameters().stream()
            .filter(each -> each.mode() == RoutineHeader.Mode.COLUMN)
            .map(this::declaration)
            .collect(Collectors.joining(", "));
    if (!columns.isEmpty()) {
      return "TABLE(" + columns + ")";
    }
    return kind == 'p'
        ? null
        : (returnsSet ? "SETOF " : "")
            + TypeEntry.spelling(survey, header.result(), header.resultDomain());
  }

  /** The statement that would create it, in its own dialect. */
  @Nullable String definition() {
    if (routine == null
        || !(Definitions.of(routine, routine.code()) instanceof RoutineStatement.Create create)) {
      return routine == null ? null : source();
    } else if (kind == 'a') {
      return routine.code().text();
    }
    String word = kind == 'p' ? "procedure" : "function";
    RoutineHeader.Behaviour behaviour = header.behaviour();
    String options =
        (behaviour.volatility() == RoutineHeader.Volatility.VOLATILE
                ? ""
                : " " + behaviour.volatility())
            + (behaviour.strict() ? " STRICT" : "")
            + (behaviour.ownersRights() ? " SECURITY DEFINER" : "");
    StringBuilder text =
        new StringBuilder(
            "CREATE OR REPLACE " + word.toUpperCase(Locale.ROOT) + " " + space.qualify(name));
    text.append('(').append(arguments(true)).append(")\n");
    text.append(result() instanceof String result ? " RETURNS " + result + "\n" : "");
    text.append(" LANGUAGE ")
        .append(header.language())
        .append('\n')
        .append(options)
        .append(options.isEmpty() ? "" : "\n");
    behaviour
        .settings()
        .forEach((setting, value) ->
            text.append(" SET ")
                .append(setting)
                .append(" TO ")
                .append(settingValue(setting, value))
                .append('\n'));
    if (!(source() instanceof String body)) {
      return null;
    }
    if (create.body() instanceof RoutineStatement.Statements plain && !plain.quoted()) {
      return text + body + "\n";
    }
    String tag = "$" + word;
    while (body.contains(tag)) {
      tag += "x";
    }
    return text + "AS " + tag + "$" + body + tag + "$\n";
  }

  /** A search path is kept as the list that it is written as. */
  private static String settingValue(String setting, String value) {
    return setting.equals("search_path") ? value : ExpressionTexts.quoted(value);
  }
}
