package io.tarn.importer;

import java.util.List;

/** A part of an import that is committed by itself, together with the note that it is done. */
sealed interface Step {
  /** Unique within its import, and the same when that is resumed. */
  String name();

  /** The steps that must be done first. A name that no step has asks for nothing. */
  List<String> needs();

  /** Requests in the source's dialect. */
  record Define(String name, List<String> needs, List<String> requests) implements Step {
    Define(String name, List<String> needs, String... requests) {
      this(name, needs, List.of(requests));
    }
  }

  record Copy(String name, List<String> needs, TableRows rows) implements Step {}

  /** Something of the source that is left behind, which the report must tell. */
  record Refuse(String name, String reason) implements Step {
    static Refuse ofKind(String name) {
      return new Refuse(name, "The import does not take this kind of object.");
    }

    @Override
    public List<String> needs() {
      return List.of();
    }
  }
}
