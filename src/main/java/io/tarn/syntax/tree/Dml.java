package io.tarn.syntax.tree;

import io.tarn.ir.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that changes a table's rows. */
public sealed interface Dml extends Statement {
  /**
   * What INSERT, UPDATE, DELETE and MERGE have in common.
   *
   * @param target as written: in UPDATE and DELETE it may be an alias from their FROM clause
   * @param outputs at most one with INTO, then at most one without
   * @param options the hints of OPTION (…)
   */
  record Change(
      List<Query.CommonTable> with,
      @Nullable Top top,
      FromItem target,
      List<Output> outputs,
      List<Option> options,
      @Nullable ErrorLogging logging) {
    public Change(
        List<Query.CommonTable> with,
        @Nullable Top top,
        FromItem target,
        List<Output> outputs,
        List<Option> options) {
      this(with, top, target, outputs, options, null);
    }
  }

  record Output(
      List<SelectItem> items, @Nullable FromItem into, List<Name> columns, Position position) {}

  /** An entry of Impala's PARTITION clause; one with no value takes it from the rows. */
  record PartitionValue(Name column, @Nullable Expression value) {}

  /** Where an INSERT gets its rows. */
  sealed interface Rows {
    /** A query; for VALUES its body is a {@link QueryBody.Values}. */
    record Of(Query query) implements Rows {}

    /** A {@link Control.Call} or a {@link Control.Execute}. */
    record Executed(Statement call) implements Rows {}

    record Defaults() implements Rows {}
  }

  record Insert(
      Change change,
      List<Name> columns,
      Rows rows,
      boolean overwrite,
      List<PartitionValue> partition,
      Overriding overriding,
      @Nullable OnConflict onConflict,
      Position position)
      implements Dml {
    public Insert(
        Change change,
        List<Name> columns,
        Rows rows,
        boolean overwrite,
        List<PartitionValue> partition,
        Position position) {
      this(change, columns, rows, overwrite, partition, Overriding.NOTHING, null, position);
    }
  }

  /** INSERT ALL, or INSERT FIRST, in which a row goes only to the first branch that takes it. */
  record InsertAll(boolean first, List<Branch> branches, Query query, Position position)
      implements Dml {
    /** With no test, it takes the rows that no other branch takes. */
    public record Branch(@Nullable Expression test, List<Into> targets) {}

    /** With no values, it takes the query's columns. */
    public record Into(FromItem target, List<Name> columns, List<Expression> values) {}
  }

  /** Whose values an INSERT sets aside in identity columns. */
  enum Overriding {
    NOTHING,
    SYSTEM_VALUE,
    USER_VALUE
  }

  /**
   * Names its index by a constraint, by keys and a filter, or not at all. No assignments is DO
   * NOTHING.
   */
  record OnConflict(
      @Nullable String constraint,
      List<Expression> keys,
      @Nullable Expression filter,
      List<Assignment> assignments,
      @Nullable Expression where,
      Position position) {}

  /**
   * An entry of SET: {@code column = v}, {@code @variable = v} or {@code @variable = column = v}.
   *
   * @param operator that of a compound assignment such as {@code +=}
   */
  record Assignment(
      @Nullable String variable,
      @Nullable Name column,
      Expression.Binary.@Nullable Operator operator,
      Expression value,
      @Nullable Part part,
      Position position) {
    public Assignment(
        @Nullable String variable,
        @Nullable Name column,
        Expression.Binary.@Nullable Operator operator,
        Expression value,
        Position position) {
      this(variable, column, operator, value, null, position);
    }

    /** The value is a subquery of several columns, of which this entry takes one. */
    public record Part(int index, int width) {}
  }

  record Update(
      Change change,
      List<Assignment> assignments,
      List<FromItem> from,
      @Nullable Expression where,
      Position position)
      implements Dml {}

  record Delete(Change change, List<FromItem> from, @Nullable Expression where, Position position)
      implements Dml {}

  record Merge(Change change, FromItem source, Expression on, List<When> clauses, Position position)
      implements Dml {
    public record When(Match match, @Nullable Expression test, Action action, Position position) {}

    public enum Match {
      MATCHED,
      NOT_MATCHED_BY_TARGET,
      NOT_MATCHED_BY_SOURCE
    }

    public sealed interface Action {}

    public record UpdateRow(List<Assignment> assignments) implements Action {}

    /** Oracle's DELETE WHERE has a test, on the row as some assignments would leave it. */
    public record DeleteRow(List<Assignment> assignments, @Nullable Expression test)
        implements Action {
      public DeleteRow() {
        this(List.of(), null);
      }
    }

    /** With no values, this is DEFAULT VALUES. */
    public record InsertRow(List<Name> columns, List<Expression> values, Overriding overriding)
        implements Action {
      public InsertRow(List<Name> columns, List<Expression> values) {
        this(columns, values, Overriding.NOTHING);
      }
    }

    /** DO NOTHING. */
    public record SkipRow() implements Action {}
  }

  record Truncate(Name table, boolean ifExists, Position position) implements Dml {}

  record Restore(Name table, FromItem.AsOf asOf, Position position) implements Dml {}
}
