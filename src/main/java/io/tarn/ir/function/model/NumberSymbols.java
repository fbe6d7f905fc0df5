package io.tarn.ir.function.model;

/** The characters for which D, G and L stand in a number's model. */
record NumberSymbols(char decimal, char group, String currency) {
  static final String ISO_CURRENCY = "USD";

  /** Takes the decimal character, the group separator and then any currency symbol. */
  static NumberSymbols of(String packed) {
    return new NumberSymbols(
        packed.charAt(0), packed.charAt(1), packed.length() > 2 ? packed.substring(2) : "$");
  }
}
