package io.tarn.runtime;

import io.tarn.ir.error.GeneralError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.plan.Relation;
import io.tarn.ir.result.Rows;
import io.tarn.tables.MemoryBudget;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Rows that grow at their end and are read in any order. They stay in the JVM while the memory
 * budget allows. Further pages go to the engine, which can spill them to disk.
 */
final class PagedRows extends AbstractList<@Nullable Object[]> {
  static final int PAGE_ROWS = 4096;

  /** A page's size is estimated from every so many of its rows. */
  private static final int SAMPLED = 8;

  private final Connection connection;
  private final List<Column> columns;
  private final Consumer<Runnable> atEnd;
  private final List<Page> pages = new ArrayList<>();
  private List<@Nullable Object[]> last = new ArrayList<>();
  private long reserved;

  /** The one page of the engine's that is at hand. */
  private @Nullable Page loaded;

  private static final class Page {
    @Nullable Relation held;
    List<@Nullable Object[]> rows = List.of();
  }

  /** Its maker must clear it. */
  PagedRows(Connection connection, List<Column> columns) {
    this(connection, columns, _ -> {});
  }

  private PagedRows(Connection connection, List<Column> columns, Consumer<Runnable> atEnd) {
    this.connection = connection;
    this.columns = columns;
    this.atEnd = atEnd;
  }

  /** Rows that last as long as the running statement. */
  static PagedRows ofStatement(Connection connection, List<Column> columns) {
    return new PagedRows(connection, columns, connection.tables().atStatementEnd());
  }

  @Override
  public int size() {
    return pages.size() * PAGE_ROWS + last.size();
  }

  @Override
  public boolean add(@Nullable Object[] row) {
    if (last.size() == PAGE_ROWS) {
      if (pages.isEmpty()) {
        atEnd.accept(this::clear);
      } else if (size() > Integer.MAX_VALUE - PAGE_ROWS) {
        throw GeneralError.LIMIT_EXCEEDED.error("the rows that are held at once", size());
      }
      pages.add(keep(last));
      last = new ArrayList<>(PAGE_ROWS);
    }
    return last.add(row);
  }

  private Page keep(List<@Nullable Object[]> rows) {
    long bytes = 0;
    for (int i = 0; i < rows.size(); i += SAMPLED) {
      bytes += SAMPLED * MemoryBudget.estimate(rows.get(i));
    }
    MemoryBudget budget = connection.tables().budget();
    Page page = new Page();
    if (reserved + bytes <= budget.largestShare() && budget.reserve(bytes)) {
      reserved += bytes;
      page.rows = rows;
    } else {
      page.held = connection.engine().hold(columns.stream().map(Column::type).toList(), rows);
    }
    return page;
  }

  @Override
  public @Nullable Object[] get(int index) {
    int number = index / PAGE_ROWS;
    return (number == pages.size() ? last : rowsOf(pages.get(number))).get(index % PAGE_ROWS);
  }

  private List<@Nullable Object[]> rowsOf(Page page) {
    if (page.rows.isEmpty() && page.held instanceof Relation relation) {
      if (loaded != null) {
        loaded.rows = List.of();
      }
      List<Column> values = columns.stream().map(Column::copy).toList();
      try (Rows found = connection.engine().upkeep().query(new Plan.Held(relation, values, null))) {
        page.rows = Queries.toList(found, values.size());
      }
      loaded = page;
    }
    return page.rows;
  }

  @Override
  public void clear() {
    for (Page page : pages) {
      if (page.held != null) {
        page.held.close();
      }
    }
    pages.clear();
    last.clear();
    loaded = null;
    if (reserved > 0) {
      connection.tables().budget().release(reserved);
      reserved = 0;
    }
  }
}
