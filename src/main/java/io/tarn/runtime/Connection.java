package io.tarn.runtime;

import io.tarn.analysis.dml.Replicas;
import io.tarn.engine.EngineConnection;
import io.tarn.ir.Dialect;
import io.tarn.ir.access.Privilege;
import io.tarn.ir.error.SqlException;
import io.tarn.ir.program.Environment;
import io.tarn.ir.result.Notice;
import io.tarn.ir.schedule.ScheduleLog;
import io.tarn.ir.schema.Catalog;
import io.tarn.ir.schema.CatalogObject;
import io.tarn.ir.schema.Database;
import io.tarn.ir.schema.Namespace;
import io.tarn.ir.schema.RoutinePackage;
import io.tarn.ir.schema.Schema;
import io.tarn.ir.schema.Table;
import io.tarn.ir.session.CursorState;
import io.tarn.ir.session.FastPaths;
import io.tarn.ir.session.ImplicitCursor;
import io.tarn.ir.session.LoggedQuery;
import io.tarn.ir.session.NameLocks;
import io.tarn.ir.session.OpenCursor;
import io.tarn.ir.session.OutputLine;
import io.tarn.ir.session.PreparedText;
import io.tarn.ir.session.RejectLog;
import io.tarn.ir.session.SessionState;
import io.tarn.ir.session.Setting;
import io.tarn.ir.session.Settings;
import io.tarn.ir.session.SharedVariable;
import io.tarn.ir.session.TableFacts;
import io.tarn.ir.type.Type;
import io.tarn.runtime.lake.Lake;
import io.tarn.runtime.materialized.ViewUse;
import io.tarn.runtime.remote.RoutedConnection;
import io.tarn.runtime.schedule.StoredRuns;
import io.tarn.tables.Transaction;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The state of one connection. */
public final class Connection implements SessionState, AutoCloseable {
  private final Presence presence;
  private final EngineConnection engine;
  private final EngineSelection selection = new EngineSelection(this);
  private Transaction tables;
  private final Lake lake;
  private final Deque<Runnable> afterCall = new ArrayDeque<>();
  private Transactions transactions;
  private final Results results;
  private final KnownTables knownTables;
  private final Recycling recycling;
  private final CallOutput callOutput;
  private final Routines routines = new Routines();
  private final Outcome outcome = new Outcome();
  private final Map<String, Object> context = new HashMap<>();
  private final Map<String, Cursor> cursors = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final SharedVariables shared;
  private final ImplicitCursor implicitCursor = new ImplicitCursor();
  private final TakenValues takenValues;
  private CommitWork commitWork = new CommitWork(this);
  private Blocks blocks;
  private final Portals portals = new Portals(this);
  private final Client client;
  private final Batches batches;
  private final Acting acting = new Acting(this);
  private final ViewUse views = new ViewUse();
  private final Aside aside = new Aside(this);
  private Settings settings = Settings.INITIAL;
  private Settings loginSettings = Settings.INITIAL;
  private FastPaths fastPaths = FastPaths.ON;
  private @Nullable Profile profile;
  private Schema schema;
  private Frame frame;

  private long stamp;
  private long catalogVersion;

  private final StatementClock clock = new StatementClock(this);
  private final Cancellation cancellation = new Cancellation(this::interrupt);

  public Connection(
      Presence presence,
      RoutedConnection engine,
      Transaction tables,
      Lake lake,
      OutputLog outputLog) {
    this.presence = presence;
    this.lake = lake;
    this.engine = engine;
    this.tables = tables;
    this.recycling = new Recycling(tables);

    this.transactions = new Transactions(tables, this::settings, commitWork);
    this.takenValues = new TakenValues(tables, transactions);
    this.results = new Results(transactions, this::frame);
    this.blocks = new Blocks(this, transactions);
    this.client = new Client(this);
    this.knownTables =
        new KnownTables(
            tables, transactions, engine, table -> rights().holds(Privilege.SELECT, table));
    this.callOutput = new CallOutput(outputLog);
    this.schema = firstSchema(tables.catalog());
    this.frame = new Frame(this, Executable.EMPTY, null, null);
    this.shared = new SharedVariables(this, frame);
    this.batches = new Batches(this);
    engine.serve(selection);
  }

  private static Schema firstSchema(Catalog catalog) {
    CatalogObject database =
        Objects.requireNonNull(
            catalog.find(CatalogObject.ROOT, Namespace.DATABASE, Database.FIRST));
    return (Schema)
        Objects.requireNonNull(catalog.find(database.id(), Namespace.SCHEMA, Schema.DEFAULT));
  }

  void takeUp(Work work) {
    tables = work.tables();
    transactions = work.transactions();
    blocks = work.blocks();
    commitWork = work.commitWork();
    invalidate();
  }

  /** The way in for the connection's requests. */
  public Batches batches() {
    return batches;
  }

  /** Forgets all that the connection has made or set since its login. */
  void forget() {
    cursors.values().forEach(Cursor::release);
    portals.closeAfter(0);
    cursors.clear();
    context.clear();
    shared.forgetPackages();
    client.deallocate(null);
    acting.forget();
    tables.discardScope(TemporaryTables.OUTERMOST_SCOPE);
    tables.nameLocks().unlockLastingNames();
    takenValues.forget();
    outcome.identity(null);
    blocks.change(_ -> loginSettings, false);
  }

  /** Sets the state with which the connection starts. */
  void preset(UnaryOperator<Settings> change) {
    configure(Replicas.permitted(this, change.apply(settings)));
    loginSettings = change.apply(loginSettings);
  }

  public Client client() {
    return client;
  }

  @Override
  public List<OpenCursor> openCursors() {
    return portals.list();
  }

  Portals portals() {
    return portals;
  }

  @Override
  public String callStack() {
    return acting.callStack();
  }

  public Blocks blocks() {
    return blocks;
  }

  /** The dialect in which the client's text is read. */
  public Dialect dialect() {
    return Dialect.withId(settings.text(Setting.DIALECT)).orElseThrow();
  }

  Cancellation cancellation() {
    return cancellation;
  }

  @Override
  public Settings loginSettings() {
    return loginSettings;
  }

  @Override
  public void change(UnaryOperator<Settings> change, boolean local) {
    blocks.change(change, local);
  }

  @Override
  public Map<String, PreparedText> prepared() {
    return client.preparedTexts();
  }

  @Override
  public void notice(Notice notice) {
    if (notice.reaches(settings.text(Setting.LEAST_NOTICE))) {
      callOutput.record(frame, notice.text());
      results.notice(notice);
    }
  }

  @Override
  public void pause(long milliseconds) {
    transactions.flushFromFunction();
    cancellation.pause(milliseconds);
  }

  @Override
  public OffsetDateTime transactionStart() {
    return blocks.start() instanceof OffsetDateTime start ? start : now();
  }

  StatementClock clock() {
    return clock;
  }

  /** Stops the running request. Any thread may call this. */
  public void cancel() {
    cancellation.ask();
  }

  private void interrupt() {
    tables.cancel();
    engine.cancel();
    aside.cancel();
  }

  public boolean isCancelled() {
    return cancellation.isAsked();
  }

  /** Throws if the request was cancelled. */
  public void poll() {
    cancellation.poll();
  }

  /** Marks the start of a statement. {@link TraceCode} calls this by name. */
  void tick() {
    poll();
    clock.tick();
  }

  public EngineConnection engine() {
    return engine;
  }

  EngineSelection selection() {
    return selection;
  }

  public Transaction tables() {
    return tables;
  }

  public ViewUse views() {
    return views;
  }

  public Aside aside() {
    return aside;
  }

  public Lake lake() {
    return lake;
  }

  public Transactions transactions() {
    return transactions;
  }

  public Results results() {
    return results;
  }

  /** {@link TraceCode} calls this by name. */
  boolean hasOpenGroup() {
    return transactions.hasOpenGroup();
  }

  public Outcome outcome() {
    return outcome;
  }

  @Override
  public RejectLog rejectLog() {
    return lake.rejectLog();
  }

  @Override
  public ScheduleLog scheduleLog() {
    return new StoredRuns(tables.journal());
  }

  public CommitWork commitWork() {
    return commitWork;
  }

  @Override
  public TakenValues sequences() {
    return takenValues;
  }

  SharedVariables shared() {
    return shared;
  }

  KnownTables knownTables() {
    return knownTables;
  }

  /** Sends a program's message to the client, and logs it. */
  void print(Frame printer, String text) {
    callOutput.record(printer, text);
    results.message(text);
  }

  Routines routines() {
    return routines;
  }

  Map<String, Cursor> cursors() {
    return cursors;
  }

  public Frame frame() {
    return frame;
  }

  void enter(Frame running) {
    frame = running;
  }

  Recycling recycling() {
    return recycling;
  }

  /**
   * Grows whenever the catalog, the settings, the current schema, the user or the script's
   * variables may have changed.
   */
  long stamp() {
    long version = tables.catalogVersion();
    if (version != catalogVersion) {
      catalogVersion = version;
      stamp++;
    }
    return stamp;
  }

  /** Has every cached statement check its assumptions again. */
  void invalidate() {
    stamp++;
  }

  @Override
  public Acting impersonation() {
    return acting;
  }

  /** Whether and when code is compiled. */
  FastPaths compilation() {
    return profile == null ? fastPaths : FastPaths.OFF;
  }

  @Nullable Profile profile() {
    return profile;
  }

  void profiling(Profile measures, Runnable work) {
    Profile outer = profile;
    profile = measures;
    try {
      work.run();
    } finally {
      profile = outer;
    }
  }

  public FastPaths fastPaths() {
    return fastPaths;
  }

  /** Whether statements may read copies of tables in the JVM. */
  public boolean readsResidentRows() {
    return fastPaths != FastPaths.OFF && !selection.choice().takesEverything();
  }

  public void configure(Settings newSettings) {
    if (newSettings.equals(settings)) {
      return;
    }
    stamp++;
    settings = newSettings;
    fastPaths = (FastPaths) newSettings.get(Setting.FAST_PATHS);
  }

  boolean isIn(Schema other) {
    return other.id() == schema.id();
  }

  public void use(Schema newSchema) {
    stamp += newSchema.id() == schema.id() ? 0 : 1;
    schema = newSchema;
  }

  @Override
  public Catalog catalog() {
    return tables.catalog();
  }

  @Override
  public Database database() {
    return (Database) Objects.requireNonNull(catalog().byId(schema().parent()));
  }

  /** If the current schema has been dropped, the connection is back where it started. */
  @Override
  public Schema schema() {
    return catalog().byId(schema.id()) instanceof Schema current ? current : firstSchema(catalog());
  }

  @Override
  public @Nullable Table temporaryTable(String name) {
    return TemporaryTables.find(frame, name);
  }

  @Override
  public List<Table> temporaryTables() {
    return TemporaryTables.visibleFrom(frame);
  }

  @Override
  public long rowsIn(Table table) {
    return Queries.rowsIn(frame, table);
  }

  @Override
  public Environment environment() {
    return frame;
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public @Nullable SharedVariable sharedVariable(@Nullable RoutinePackage owner, String name) {
    return shared.find(owner, name);
  }

  @Override
  public int sharedSlot(RoutinePackage owner, int slot, Type type) {
    return shared.slot(owner, slot, type);
  }

  @Override
  public void afterCall(Runnable work) {
    afterCall.add(work);
  }

  void endCall() {
    while (!afterCall.isEmpty()) {
      afterCall.remove().run();
    }
  }

  @Override
  public void renewPackage(CatalogObject unit) {
    shared.renew(unit);
  }

  @Override
  public boolean isMutating(Table table) {
    return transactions.isMutating(table, callDepth());
  }

  @Override
  public ImplicitCursor implicitCursor() {
    return implicitCursor;
  }

  @Override
  public long sqlRowCount() {
    return outcome.sqlRowCount();
  }

  @Override
  public TableFacts facts() {
    return knownTables;
  }

  @Override
  public List<LoggedQuery> queries() {
    return sessions().queries(lake.queries().entries());
  }

  @Override
  public List<OutputLine> output() {
    return sessions().output(callOutput.lines());
  }

  @Override
  public int connectionId() {
    return presence.id();
  }

  public Presence presence() {
    return presence;
  }

  @Override
  public VisibleActivity sessions() {
    return new VisibleActivity(this, presence.sessions());
  }

  long databaseId() {
    return schema.parent();
  }

  @Override
  public String login() {
    return presence.peer().login();
  }

  @Override
  public OffsetDateTime now() {
    return clock.now();
  }

  @Override
  public long rowCount() {
    return outcome.rowCount();
  }

  @Override
  public @Nullable SqlException lastError() {
    return outcome.error();
  }

  @Override
  public int sqlCode() {
    return outcome.sqlCode();
  }

  @Override
  public @Nullable SqlException caughtError() {
    for (Frame at = frame; at != null; at = at.caller()) {
      if (at.caughtError() instanceof SqlException error) {
        return error;
      }
    }
    return null;
  }

  @Override
  public long fetchStatus() {
    return outcome.fetchStatus();
  }

  @Override
  public @Nullable CursorState cursor(String name, boolean global) {
    return global && portals.find(name) instanceof Cursor portal
        ? portal
        : (global ? cursors : frame.cursors()).get(name);
  }

  @Override
  public long cursorRows() {
    return outcome.cursorRows();
  }

  @Override
  public NameLocks nameLocks() {
    return tables.nameLocks();
  }

  @Override
  public int transactionDepth() {
    return transactions.depth();
  }

  @Override
  public void commitFinished() {
    transactions.flushFromFunction();
  }

  @Override
  public boolean transactionDoomed() {
    return transactions.isDoomed();
  }

  @Override
  public int callDepth() {
    return frame.depth();
  }

  @Override
  public @Nullable CatalogObject runningRoutine() {
    return frame.module();
  }

  @Override
  public List<CatalogObject> runningModules() {
    return frame.modules();
  }

  @Override
  public @Nullable BigDecimal lastIdentity(boolean thisScopeOnly) {
    return thisScopeOnly ? frame.lastIdentity() : outcome.lastIdentity();
  }

  @Override
  public @Nullable BigDecimal currentValue(CatalogObject counter) {
    return tables.currentValue(counter) instanceof Long value ? BigDecimal.valueOf(value) : null;
  }

  @Override
  public long standingValue(CatalogObject counter) {
    return tables.standing(counter);
  }

  @Override
  public Map<String, Object> context() {
    return context;
  }

  @Override
  public void close() {
    presence.leave();
    cursors.values().forEach(Cursor::release);
    portals.closeAfter(0);
    shared.release();
    try (engine) {
      tables.close();
    }
  }
}
