package io.tarn.runtime.lake;

import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.result.Notice;
import io.tarn.ir.schema.Openness;
import io.tarn.ir.schema.Table;
import io.tarn.lake.record.Extraction;
import io.tarn.runtime.Frame;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The fields that a query names in Tarn's own open tables. A scan of files sees for itself which it
 * lacks.
 */
public final class NamedFields {
  private final Map<Table, Set<List<String>>> paths = new LinkedHashMap<>();

  public NamedFields(Plan query) {
    Contents contents = Contents.of(query);
    contents
        .plans()
        .forEach(part -> {
          if (part instanceof Plan.Scan scan
              && scan.table().kind() == Table.Kind.STORED
              && scan.asOf() == null
              && Openness.isOpen(scan.table().columns())) {
            contents.exprs().forEach(expr -> add(scan, expr));
          }
        });
  }

  private void add(Plan.Scan scan, Expr expr) {
    if (Extraction.of(expr)
            instanceof Extraction.From(Column source, Extraction(List<String> path, _))
        && !path.isEmpty()
        && Openness.holdsFields(source.name(), source.type())
        && scan.values().contains(source)) {
      Set<List<String>> known = paths.computeIfAbsent(scan.table(), _ -> new LinkedHashSet<>());
      // A path is met before its own beginnings.
      if (known.stream().noneMatch(longer -> Collections.indexOfSubList(longer, path) == 0)) {
        known.add(path);
      }
    }
  }

  /**
   * Sends a notice for each that no record has. A table is sketched only if its first rows lack
   * one.
   */
  public void check(Frame frame) {
    paths.forEach((table, named) -> {
      for (List<String> path : named) {
        if (!new FieldSurvey(frame, false).of(Plan.Scan.of(table)).has(path)
            && new FieldSurvey(frame, true).of(Plan.Scan.of(table)).absence(table.name(), path)
                instanceof Notice notice) {
          frame.connection().notice(notice);
        }
      }
    });
  }
}
