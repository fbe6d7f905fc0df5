package io.tarn.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The generated cases of PostgreSQL's own dialect. Each is some statements, of which the last has
 * an order.
 */
enum TypedCases {
  CONSTANTS(3) {
    @Override
    List<String> make(Dice dice, List<String> calls) {
      TypedExpressions expressions = new TypedExpressions(dice);
      return List.of(
          "SELECT "
              + (dice.oneIn(5)
                  ? expressions.of(SampledType.anyRelational(dice), List.of(), 3)
                  : root(dice, calls, expressions::edgeValue)));
    }
  },

  /** The operands come from two rows, whose join only the engine runs. */
  COLUMNS(2) {
    @Override
    List<String> make(Dice dice, List<String> calls) {
      String value = root(dice, calls, type -> dice.pick("a", "b") + ".of_" + type);
      return List.of(
          "SELECT %s FROM edges AS a, edges AS b WHERE a.id = %d AND b.id = %d"
              .formatted(value, dice.below(EDGE_ROWS), dice.below(EDGE_ROWS)));
    }
  },

  RELATIONS(1) {
    @Override
    List<String> make(Dice dice, List<String> calls) {
      String type = dice.pick(SampledType.ALL).name();
      String kin =
          dice.pick(
              KINDRED.stream()
                  .filter(kindred -> kindred.contains(type))
                  .findFirst()
                  .orElse(List.of(type)));
      return List.of(
          new Forms("relations")
              .make("root", dice, operand -> "of_" + (operand.equals("any") ? type : kin)));
    }
  },

  QUERIES(2) {
    @Override
    List<String> make(Dice dice, List<String> calls) {
      TypedQueries queries = new TypedQueries(dice, TABLES);
      return List.of(queries.statement(queries.someTypes(), List.of(), dice.below(3)));
    }
  },

  WRITES(1) {
    @Override
    List<String> make(Dice dice, List<String> calls) {
      String write =
          new TypedWrites(dice, new TypedQueries(dice, TABLES), List.of()).statement(dice.below(2));
      return List.of(
          write + (write.startsWith("MERGE") || dice.oneIn(2) ? "" : " RETURNING k.*"), KEYED_ROWS);
    }
  },

  PROGRAMS(1) {
    @Override
    List<String> make(Dice dice, List<String> calls) {
      return TypedQueries.both(new TypedPrograms(dice, TABLES).statements(), List.of(KEYED_ROWS));
    }
  };

  private static final int EDGE_ROWS = 60;
  private static final List<List<String>> KINDRED =
      List.of(
          List.of("smallint", "int", "bigint", "numeric", "real", "double"),
          List.of("text", "char", "varchar"),
          List.of("date", "timestamp", "timestamptz"));
  private static final String KEYED_ROWS = "SELECT * FROM keyed ORDER BY id";
  private static final List<String> TABLES =
      List.of(
          "first_rows", "first_rows", "second_rows", "second_rows", "temporary_rows", "no_rows");

  /** Its share of every ten cases. */
  final int tenths;

  TypedCases(int tenths) {
    this.tenths = tenths;
  }

  /** The calls are the forms of {@link CatalogCalls}. */
  abstract List<String> make(Dice dice, List<String> calls);

  private static String root(Dice dice, List<String> calls, UnaryOperator<String> operand) {
    return dice.oneIn(2)
        ? CatalogCalls.fill(dice.pick(calls), dice, operand)
        : new TypedExpressions(dice).partial(operand);
  }

  /** The statements that make and fill the tables. */
  static List<String> setUp() {
    Dice dice = new Dice(1);
    List<String> statements = new ArrayList<>(edges(dice));
    statements.addAll(table("TABLE first_rows", 9, dice));
    statements.addAll(table("TABLE second_rows", 6, dice));
    statements.addAll(table("TEMPORARY TABLE temporary_rows", 5, dice));
    statements.addAll(table("TABLE no_rows", 0, dice));
    statements.add(TypedWrites.TABLE);
    TypedWrites writes = new TypedWrites(dice, new TypedQueries(dice, TABLES), List.of());
    IntStream.of(1, 2, 3, 5, 8)
        .forEach(id -> statements.add("INSERT INTO keyed VALUES " + writes.row(id)));
    return statements;
  }

  private static List<String> edges(Dice dice) {
    TypedExpressions expressions = new TypedExpressions(dice);
    return List.of(
        SampledType.ALL.stream()
            .map(type -> "of_" + type.name() + " " + type.sql())
            .collect(Collectors.joining(", ", "CREATE TABLE edges (id int, ", ")")),
        IntStream.range(0, EDGE_ROWS)
            .mapToObj(id ->
                SampledType.ALL.stream()
                    .map(type -> expressions.edgeValue(type.name()))
                    .collect(Collectors.joining(", ", "(" + id + ", ", ")")))
            .collect(Collectors.joining(", ", "INSERT INTO edges VALUES ", "")));
  }

  private static List<String> table(String kindAndName, int rows, Dice dice) {
    List<String> types = TypedQueries.COLUMNS;
    String name = kindAndName.substring(kindAndName.lastIndexOf(' '));
    List<String> statements = new ArrayList<>();
    statements.add(
        IntStream.range(0, types.size())
            .mapToObj(i ->
                "c"
                    + i
                    + " "
                    + (types.get(i).equals("numeric")
                        ? "numeric(12,3)"
                        : SampledType.named(types.get(i)).sql()))
            .collect(Collectors.joining(", ", "CREATE " + kindAndName + " (", ")")));
    for (int i = 0; i < rows; i++) {
      statements.add(
          types.stream()
              .map(type ->
                  TypedExpressions.canonical(type, SampledType.named(type).ordinaryValue(dice)))
              .collect(Collectors.joining(", ", "INSERT INTO" + name + " VALUES (", ")")));
    }
    return statements;
  }
}
