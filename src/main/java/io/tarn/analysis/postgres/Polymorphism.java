package io.tarn.analysis.postgres;

import io.tarn.analysis.type.Vectors;
import io.tarn.ir.error.ValueError;
import io.tarn.ir.text.TypeIdentity;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the polymorphic types of one call stand for.
 *
 * @param element that of anyelement and its kin; null if no argument tells
 * @param compatible that of anycompatible and its kin
 */
record Polymorphism(@Nullable Type element, Type compatible) {
  /** Null if the arguments disagree, or are not of the kinds that the parameters ask for. */
  static @Nullable Polymorphism of(List<Type> parameters, List<Type> arguments) {
    List<Type> elements = new ArrayList<>();
    List<Type> compatibles = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      boolean wantsArray =
          parameters.get(i) == Type.Pseudo.ARRAY
              || parameters.get(i) == Type.Pseudo.COMPATIBLE_ARRAY;
      Type argument = wantsArray ? Vectors.asArray(arguments.get(i)) : arguments.get(i);
      if (!(parameters.get(i) instanceof Type.Pseudo pseudo) || Coercion.isUntyped(argument)) {
        continue;
      }
      if (!accepts(pseudo, argument)) {
        return null;
      }
      switch (pseudo) {
        case ELEMENT, NON_ARRAY, ENUMERATION -> elements.add(argument);
        case ARRAY -> elements.add(((Type.Array) argument).element());
        case COMPATIBLE, COMPATIBLE_NON_ARRAY -> compatibles.add(argument);
        case COMPATIBLE_ARRAY -> compatibles.add(((Type.Array) argument).element());
        case ANYTHING, RECORD, TRIGGER -> {}
      }
    }
    Type compatible = compatibles.isEmpty() ? Type.STRING : CommonTypes.find(compatibles);
    Type element = elements.isEmpty() ? null : TypeIdentity.unmodified(elements.getFirst());
    boolean agree =
        element == null
            ? !parameters.contains(Type.Pseudo.ENUMERATION)
            : elements.stream().allMatch(each -> Coercion.isSame(each, element));
    return compatible == null || !agree
        ? null
        : new Polymorphism(element, TypeIdentity.unmodified(compatible));
  }

  /** The type that a declared one stands for. "any" and record stand for themselves. */
  Type resolve(Type declared) {
    return switch (declared) {
      case Type.Pseudo.ELEMENT, Type.Pseudo.NON_ARRAY, Type.Pseudo.ENUMERATION -> known();
      case Type.Pseudo.ARRAY -> arrayOf(known());
      case Type.Pseudo.COMPATIBLE, Type.Pseudo.COMPATIBLE_NON_ARRAY -> compatible;
      case Type.Pseudo.COMPATIBLE_ARRAY -> arrayOf(compatible);
      default -> declared;
    };
  }

  private static Type arrayOf(Type element) {
    return element instanceof Type.Array ? element : new Type.Array(element);
  }

  private Type known() {
    if (element == null) {
      throw ValueError.POLYMORPHIC_UNKNOWN.error();
    }
    return element;
  }

  private static boolean accepts(Type.Pseudo parameter, Type argument) {
    return switch (parameter) {
      case ANYTHING, ELEMENT, COMPATIBLE -> true;
      case ARRAY, COMPATIBLE_ARRAY -> argument instanceof Type.Array;
      case NON_ARRAY, COMPATIBLE_NON_ARRAY -> !(argument instanceof Type.Array);
      case ENUMERATION -> argument instanceof Type.Enumeration;
      case RECORD -> argument instanceof Type.Row || argument == Type.Pseudo.RECORD;
      case TRIGGER -> false;
    };
  }
}
