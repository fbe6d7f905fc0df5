package io.tarn.runtime;

import io.tarn.ir.error.BlockError;
import io.tarn.ir.error.RoutineError;
import io.tarn.ir.plan.Column;
import io.tarn.ir.plan.Contents;
import io.tarn.ir.plan.Plan;
import io.tarn.ir.program.Command;
import io.tarn.ir.program.CursorCommand;
import io.tarn.ir.program.Deferred;
import io.tarn.ir.program.Delivery;
import io.tarn.ir.program.TrackedQuery;
import io.tarn.ir.result.Rows;
import io.tarn.ir.session.CursorState;
import io.tarn.tables.StatementScope;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cursor. It reads its query's rows as they were when it was opened, unless its {@link Tracker}
 * finds them changed.
 */
final class Cursor implements CursorState {
  private static final int MOST_AHEAD = PagedRows.PAGE_ROWS - 1;

  /**
   * Compiled code returns whenever it has used up the rows at hand. The JVM optimises it only after
   * some thousands of calls, so long stretches would leave it slow for millions of rows.
   */
  private static final int AHEAD_OF_NEW_CODE = 31;

  private final CursorCommand.Declare declaration;
  private @Nullable Site<Command, Object> query;
  private Frame variables;
  private @Nullable Frame owner;
  private List<Column> columns = List.of();
  private PagedRows buffer;
  private @Nullable Rows rest;
  private @Nullable StatementScope scope;
  private @Nullable Tracker tracker;
  private @Nullable Object @Nullable [] current;
  private boolean open;
  private boolean stored;
  private boolean followsVariables;
  private int width;
  private int keptBehind;
  private int ahead = AHEAD_OF_NEW_CODE;
  private long dropped;
  private long position;
  private long fetched;
  private @Nullable Boolean found;

  /** The cursor ends with its owner, or with the connection if it has none. */
  Cursor(
      CursorCommand.Declare declaration,
      @Nullable Site<Command, Object> query,
      Frame frame,
      @Nullable Frame owner) {
    this.declaration = declaration;
    this.query = query;
    this.variables = declaration.capturesVariables() ? frame.snapshot() : frame;
    this.owner = owner;
    this.buffer = new PagedRows(frame.connection(), List.of());
  }

  /** A site whose value is a query that is ready, or a command that must be bound further. */
  static Site<Command, Object> site(Deferred<Command> query) {
    return new Site<>(
        query,
        command -> command instanceof Command.Query(Plan plan) ? new Queries(plan) : command);
  }

  void replaceQuery(Site<Command, Object> newQuery, Frame frame) {
    query = newQuery;
    variables = frame;
  }

  void open(Connection connection) {
    if (open && declaration.strict()) {
      throw RoutineError.CURSOR_OPEN.error();
    }
    release();
    scope = connection.tables().beginStatement();
    try {
      Queries ready = resolve(query);
      columns = tracker == null ? ready.columns() : ready.columns().subList(0, tracker.width());
      width = ready.columns().size();
      buffer = new PagedRows(connection, ready.columns());
      stored =
          declaration.counting() == CursorCommand.Counting.IF_STORED
              && (tracker == null ? isStored(ready.plan()) : !tracker.skipsMissing());
      rest = ready.open(variables);
      readUpTo(MOST_AHEAD);
      open = true;
    } finally {
      if (!open) {
        release();
      }
    }
  }

  private static boolean isStored(Plan plan) {
    return Contents.of(plan)
        .plans()
        .anyMatch(part ->
            part instanceof Plan.Sort
                || part instanceof Plan.Aggregate
                || part instanceof Plan.Limit
                || part instanceof Plan.UnionAll
                || part instanceof Plan.Values
                || part instanceof Plan.SessionScan);
  }

  /** The number of rows; -1 if it is not known in advance, and 0 once the cursor is closed. */
  long knownSize() {
    boolean known =
        switch (declaration.counting()) {
          case ALWAYS -> true;
          case NEVER -> false;
          case IF_STORED -> stored;
        };
    return !open ? 0 : known ? size() : -1;
  }

  private Queries resolve(@Nullable Site<Command, Object> site) {
    return switch (site == null ? null : site.resolve(variables)) {
      case Queries ready -> ready;
      case TrackedQuery tracked -> {
        tracker = new Tracker(tracked, variables, this::allRows);
        yield new Queries(tracked.rows());
      }
      case Delivery(Command source, _) -> Recipient.held(source, variables);
      case Command.Late late -> resolve(site(Actions.resolve(late, variables)));
      case null, default -> throw RoutineError.CURSOR_NEEDS_QUERY.error();
    };
  }

  private Stream<@Nullable Object[]> allRows() {
    return IntStream.range(0, (int) size()).mapToObj(i -> buffer.get(i));
  }

  /** Moves, and returns the row there; null before the first row and after the last. */
  @Nullable Object @Nullable [] fetch(CursorCommand.Origin origin, long distance) {
    requireOpen();
    if (!declaration.scrolls() && (origin != CursorCommand.Origin.CURRENT || distance != 1)) {
      throw RoutineError.CURSOR_FORWARD_ONLY.error(
          origin == CursorCommand.Origin.EDGE ? "absolute" : "relative");
    }
    @Nullable Object[] row = move(origin, distance);
    current = tracker == null || row == null ? row : tracker.asItIsNow(row);
    while (tracker != null
        && tracker.skipsMissing()
        && current == null
        && distance != 0
        && (row != null || (distance > 0 && readLaterRows(tracker)))) {
      row = move(CursorCommand.Origin.CURRENT, Long.signum(distance));
      current = row == null ? null : tracker.asItIsNow(row);
    }
    found = current != null;
    fetched += current == null ? 0 : 1;
    return current;
  }

  /**
   * Adds the rows that were inserted past the last one, and steps back so that the first of them is
   * next.
   */
  private boolean readLaterRows(Tracker changes) {
    position = dropped + buffer.size();
    changes.laterRows().forEach(buffer::add);
    boolean any = dropped + buffer.size() > position;
    position += any ? 0 : 1;
    return any;
  }

  /** Lets a cursor that does not scroll go back until it has read so many rows. */
  void keepBehind(int rows) {
    keptBehind = rows;
  }

  /** As {@link #fetch}, for a cursor that may skip ahead even if it does not scroll. */
  @Nullable Object @Nullable [] seek(CursorCommand.Origin origin, long distance) {
    boolean rereads =
        distance < 0
            || (origin == CursorCommand.Origin.CURRENT
                ? distance == 0 && current != null
                : position > 0 && distance <= position);
    if (rereads && !declaration.scrolls() && (keptBehind == 0 || dropped > 0)) {
      throw BlockError.CURSOR_SCANS_FORWARD
          .error()
          .withHint("Declare it with SCROLL option to enable backward scan.");
    }
    current = move(origin, distance);
    found = current != null;
    fetched += current == null ? 0 : 1;
    return current;
  }

  /** Whether it is open, and gives its rows as they were. */
  boolean isPlain() {
    return open && tracker == null;
  }

  /** The next row, if it has been read already. */
  @Nullable Object @Nullable [] upcoming() {
    return position < dropped + buffer.size() ? buffer.get((int) (position - dropped)) : null;
  }

  void readFarAhead() {
    ahead = MOST_AHEAD;
  }

  /** Moves to the row that was upcoming. */
  void stepOnto(@Nullable Object[] row) {
    position++;
    fetched++;
    found = true;
    current = row;
  }

  boolean isOnMissingRow() {
    return current == null && position > dropped && position <= dropped + buffer.size();
  }

  private @Nullable Object @Nullable [] move(CursorCommand.Origin origin, long distance) {
    long wanted =
        origin == CursorCommand.Origin.CURRENT
            ? position + distance
            : distance < 0 ? size() + 1 + distance : distance;
    if (wanted > dropped + buffer.size() && rest != null) {
      if (!declaration.scrolls()
          && buffer.size() >= keptBehind
          && (tracker == null || !tracker.looksBack())) {
        dropped += buffer.size();
        buffer.clear();
      }
      readUpTo(wanted + ahead);
    }
    position = Math.clamp(wanted, 0, dropped + buffer.size() + 1);
    boolean onRow = position > dropped && position <= dropped + buffer.size();

    return onRow ? buffer.get((int) (position - dropped - 1)) : null;
  }

  private void readUpTo(long count) {
    while (rest != null && dropped + buffer.size() < count) {
      if (rest.next()) {
        buffer.add(rest.row(width));
      } else {
        endQuery();
      }
    }
  }

  /** Puts a row's first values into variables. */
  static void deliver(
      Frame frame, List<Receiver> into, List<Column> columns, @Nullable Object[] row) {
    for (int i = 0; i < Math.min(into.size(), columns.size()); i++) {
      into.get(i).set(frame, row[i], columns.get(i).type());
    }
  }

  void requireWidth(int variableCount) {
    requireOpen();
    if (variableCount > columns.size()
        || (declaration.strict() && variableCount != columns.size())) {
      throw RoutineError.FETCH_WIDTH.error();
    }
  }

  private void requireOpen() {
    if (!open) {
      throw RoutineError.CURSOR_CLOSED.error();
    }
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    return fetch(CursorCommand.Origin.CURRENT, 1);
  }

  void close() {
    if (declaration.strict()) {
      requireOpen();
    }
    release();
  }

  @SuppressWarnings("ReferenceEquality")
  void moveOver(Frame from, Frame to) {
    variables = variables == from ? to : variables;
    owner = owner == from ? to : owner;
  }

  /** The rows after the one that it stands on. */
  Rows remaining() {
    return new Rows() {
      @Override
      public boolean next() {
        return fetch(CursorCommand.Origin.CURRENT, 1) != null;
      }

      @Override
      public @Nullable Object get(int column) {
        return Objects.requireNonNull(current)[column];
      }

      @Override
      public void close() {}
    };
  }

  void handTo(Frame newOwner) {
    owner = owner == null ? null : newOwner;
  }

  /** Lets it outlive its frame in a variable of an outer one. */
  void followVariables() {
    followsVariables = true;
  }

  boolean followsVariables() {
    return followsVariables;
  }

  @SuppressWarnings("ReferenceEquality")
  void passOn(Frame from, Frame to) {
    owner = followsVariables && owner == from ? to : owner;
  }

  @SuppressWarnings("ReferenceEquality")
  void releaseIfOwnedBy(Frame frame) {
    if (owner == frame) {
      release();
    }
  }

  @Override
  public void release() {
    endQuery();
    buffer.clear();
    open = false;
    dropped = 0;
    position = 0;
    fetched = 0;
    found = null;
    current = null;
    tracker = null;
  }

  private void endQuery() {
    try (StatementScope _ = scope;
        Rows _ = rest) {
      scope = null;
      rest = null;
    }
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public @Nullable Boolean found() {
    return found;
  }

  @Override
  public long rowsFetched() {
    return fetched;
  }

  @Override
  public @Nullable Object currentValue(long table, int place) {
    requireOpen();
    if (tracker == null) {
      throw RoutineError.CURSOR_READ_ONLY
          .error()
          .withHint(
              "A cursor can change rows if it reads one table, and is neither STATIC nor grouped.");
    }
    if (current == null) {
      throw RoutineError.CURSOR_NOT_ON_ROW.error();
    }
    return tracker.identifyingValue(current, table, place);
  }

  @Override
  public boolean maySet(String column) {
    return tracker == null || tracker.maySet(column);
  }

  @Override
  public void follow(@Nullable Object[] row) {
    Objects.requireNonNull(tracker).identify(Objects.requireNonNull(current), row);
  }

  @Override
  public long size() {
    readUpTo(Long.MAX_VALUE);
    return dropped + buffer.size();
  }
}
