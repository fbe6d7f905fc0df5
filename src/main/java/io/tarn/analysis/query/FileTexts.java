package io.tarn.analysis.query;

import io.tarn.analysis.Context;
import io.tarn.analysis.Language;
import io.tarn.ir.function.text.FilledTexts;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Computed;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.type.Type;
import java.util.ArrayList;
import java.util.List;

/** Reads the empty text of files as NULL, for a dialect that has none. */
final class FileTexts {
  private FileTexts() {}

  static Input read(Context context, Input files) {
    if (!context.has(Language.Trait.FILES_HAVE_NO_EMPTY_TEXT)) {
      return files;
    }
    Range range = files.ranges().getFirst();
    List<Computed> filled = new ArrayList<>();
    List<Range.Field> fields = new ArrayList<>();
    for (Range.Field field : range.fields()) {
      Column column = field.column();
      if (column.type() instanceof Type.Text) {
        filled.add(
            Computed.fresh(column.name(), FilledTexts.NULL_IF_EMPTY.call(column.type(), column)));
        column = filled.getLast().column();
      }
      fields.add(new Range.Field(field.name(), column, field.visibility()));
    }
    return new Input(
        Plan.extend(files.plan(), filled),
        new Range(range.path(), fields, range.methods(), range.whole()));
  }
}
