package io.tarn.ir.function.format;

import io.tarn.ir.function.Recent;
import io.tarn.ir.function.ScalarFunction;
import java.util.function.Function;

/** PostgreSQL's to_char and to_number. Each entry takes the value and the template. */
public final class NumberTemplates {
  public static final ScalarFunction WRITE =
      ScalarFunction.specialised(
          "to_char_number",
          _ -> {
            Function<String, NumberTemplate> templates = Recent.remembering(NumberTemplate::new);
            return a -> NumberTemplateWriter.write(templates.apply((String) a[1]), (Number) a[0]);
          });

  /** NULL for an empty template. */
  public static final ScalarFunction READ =
      ScalarFunction.specialised(
          "to_number",
          _ -> {
            Function<String, NumberTemplate> templates = Recent.remembering(NumberTemplate::new);
            return a ->
                a[1].equals("")
                    ? null
                    : new NumberTemplateReader(templates.apply((String) a[1]), (String) a[0])
                        .read();
          });

  private NumberTemplates() {}
}
