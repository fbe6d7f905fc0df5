package io.tarn.runtime.lake;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.tarn.ir.error.GeneralError;
import io.tarn.ir.error.LakeError;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.function.arithmetic.Numbers;
import io.tarn.ir.function.temporal.Moments;
import io.tarn.ir.lake.FileColumn;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Expr;
import io.tarn.ir.type.Type;
import io.tarn.lake.ListedFile;
import io.tarn.lake.text.TextRecord;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A column, and the index of the field that holds it in some files. */
record TextField(FileColumn column, int index) {
  private static final int LONGEST_SHOWN = 100;

  private static final CharMatcher NO_DIGIT = CharMatcher.forPredicate(Character::isDigit).negate();
  private static final Pattern ORDERED_DATE = Pattern.compile("\\d+[-/.]\\d+[-/.]\\d");

  Expr convert(Column text, UnaryOperator<Expr> failure) {
    Expr value = column.fit().convert(text, failure);
    if (value == null) {
      throw GeneralError.UNSUPPORTED.error(
          "a column of type " + column.declared() + " in delimited text");
    }
    return value;
  }

  String shown(TextRecord row) {
    return Ascii.truncate(Objects.requireNonNullElse(row.field(index), ""), LONGEST_SHOWN, "...");
  }

  /** The error for a row whose value does not fit. */
  SqlException error(ListedFile file, TextRecord row) {
    boolean isText = column.column().type() instanceof Type.Text;
    return (isText ? LakeError.FIELD_TOO_LONG : LakeError.FIELD_UNFIT)
        .error(
            file.shownPath(),
            row.line(),
            index + 1,
            column.column().name(),
            shown(row),
            column.declared())
        .withHint(hint(row));
  }

  private @Nullable String hint(TextRecord row) {
    if (column.path().isEmpty()) {
      return "The type was inferred from the first rows. Declare the columns in a WITH clause.";
    } else if (row.fields().size() == 1 && CharMatcher.anyOf(",;|\t").matchesAnyOf(shown(row))) {
      return "The line has one field. Check the field terminator.";
    }
    String value = shown(row).strip();
    Type type = column.column().type();
    if (value.equalsIgnoreCase(column.column().name())
        || (row.line() == 1 && NO_DIGIT.matchesAllOf(value))) {
      return "If this line is a header, skip it with FIRSTROW = %1$d, or FIRST_ROW = %1$d in a file format."
          .formatted(row.line() + 1);
    } else if (type instanceof Type.Text) {
      return null;
    } else if (Moments.isTemporal(type) && ORDERED_DATE.matcher(value).lookingAt()) {
      return "If its day and month are in another order, give COPY INTO a DATEFORMAT, such as 'dmy', or SET DATEFORMAT or DateStyle.";
    } else if (Numbers.isNumber(type)
        && !Numbers.isTruthValue(type)
        && !NO_DIGIT.matchesAllOf(value)) {
      return "A number has only a sign and digits; a point needs a decimal column, and an exponent a float. Read any other spelling as text, and convert it.";
    }
    return "Only an empty field is NULL. Read the column as text and convert it, or leave such rows out with MAXERRORS.";
  }
}
