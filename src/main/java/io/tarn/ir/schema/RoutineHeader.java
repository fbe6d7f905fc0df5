package io.tarn.ir.schema;

import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the callers of a routine must know, in a language that tells routines of one name apart by
 * their parameters' types. It is fixed when the routine is created or altered.
 *
 * @param result the type of a function's value, or of each member of its set. Several output
 *     parameters make a row.
 * @param resultDomain as for a parameter
 * @param language in lower case
 * @param fold null unless it is an aggregate
 */
public record RoutineHeader(
    List<Parameter> parameters,
    Type result,
    long resultDomain,
    String language,
    Behaviour behaviour,
    @Nullable Fold fold) {
  public RoutineHeader(
      List<Parameter> parameters, Type result, String language, Behaviour behaviour) {
    this(parameters, result, 0, language, behaviour, null);
  }

  /** An aggregate's state, and the ids of its functions; 0 for one that is built in or absent. */
  public record Fold(Type state, long step, long finish) {
    public Fold withState(Type newState) {
      return new Fold(newState, step, finish);
    }
  }

  /**
   * A parameter.
   *
   * @param name empty if it has none
   * @param domain the id of the domain whose rules its values follow; 0 for none
   * @param fallback the text of its default
   */
  public record Parameter(
      String name, Mode mode, Type type, long domain, @Nullable String fallback) {
    public Parameter(String name, Mode mode, Type type, @Nullable String fallback) {
      this(name, mode, type, 0, fallback);
    }

    public Parameter withType(Type newType) {
      return new Parameter(name, mode, newType, domain, fallback);
    }
  }

  /** Which way a parameter's value goes. */
  public enum Mode {
    IN,
    OUT,
    INOUT,
    /** An array that takes all the remaining arguments. */
    VARIADIC,
    /** A column of RETURNS TABLE. */
    COLUMN;

    public boolean isInput() {
      return this != OUT && this != COLUMN;
    }

    public boolean isOutput() {
      return this != IN && this != VARIADIC;
    }
  }

  /** What a function promises about its value. */
  public enum Volatility {
    IMMUTABLE,
    /** The same throughout a statement, and it changes nothing. */
    STABLE,
    VOLATILE
  }

  /**
   * The options that ALTER can change.
   *
   * @param strict whether a NULL argument gives NULL, or no rows, without a call
   * @param ownersRights whether it is SECURITY DEFINER
   * @param settings those that hold while it runs, by their names
   */
  public record Behaviour(
      Volatility volatility, boolean strict, boolean ownersRights, Map<String, String> settings) {
    public static final Behaviour USUAL =
        new Behaviour(Volatility.VOLATILE, false, false, Map.of());
  }

  public List<Parameter> inputs() {
    return parameters.stream().filter(parameter -> parameter.mode().isInput()).toList();
  }

  public List<Parameter> outputs() {
    return parameters.stream().filter(parameter -> parameter.mode().isOutput()).toList();
  }

  public RoutineHeader with(List<Parameter> newParameters, Type newResult) {
    return new RoutineHeader(newParameters, newResult, resultDomain, language, behaviour, fold);
  }

  public RoutineHeader with(Behaviour newBehaviour) {
    return new RoutineHeader(parameters, result, resultDomain, language, newBehaviour, fold);
  }

  public RoutineHeader with(Fold newFold) {
    return new RoutineHeader(parameters, result, resultDomain, language, behaviour, newFold);
  }

  /** Whether it is an aggregate that calls a function. */
  public boolean folds(long function) {
    return fold != null && (fold.step() == function || fold.finish() == function);
  }

  /** Whether a parameter or the result has the type that an object defines. */
  public boolean uses(long type) {
    return resultDomain == type
        || (fold != null && UserType.isUsedBy(type, fold.state()))
        || UserType.isUsedBy(type, result)
        || parameters.stream()
            .anyMatch(each -> each.domain() == type || UserType.isUsedBy(type, each.type()));
  }

  /** Equal for the routines whose inputs have the same types. */
  public String signature() {
    return inputs().stream()
        .map(input -> Integer.toString(TypeIdentity.oid(input.type())))
        .collect(Collectors.joining(" "));
  }
}
