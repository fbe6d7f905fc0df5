// Uses the console as a person would, on a home in which shop.sql has run. ConsoleTest runs this.
const assert = require("node:assert/strict");
const { readFile } = require("node:fs/promises");
const { after, afterEach, before, test } = require("node:test");
const { launch, logIn, open, write } = require("./browser.js");

let browser, page, faults;

const role = (kind, name) => page.getByRole(kind, { name, exact: true });
const state = (word) => page.locator(".summary").getByText(word).waitFor();
const editorText = () => role("textbox", "SQL").innerText();
const cells = () => page.getByRole("gridcell").allInnerTexts();

async function run(sql) {
  await role("link", "Editor").click();
  await write(page, sql);
  await Promise.all([page.waitForResponse(/\/events/), page.keyboard.press("ControlOrMeta+Enter")]);
}

async function runForm(routine, ...values) {
  await role("treeitem", routine).click();
  await role("heading", `shop.${routine}`)
    .or(role("heading", `shop. ${routine}`))
    .waitFor();
  for (const [place, value] of values.entries()) await page.locator(".argument input").nth(place).fill(value);
  await role("button", "Run").click();
}

before(async () => {
  browser = await launch();
  ({ page, faults } = await open(browser));
});

afterEach(() => assert.deepEqual(faults.splice(0), []));

after(() => browser.close());

test("a wrong password is refused, and the right one shows the catalog", async () => {
  await logIn(page, "wrong");
  assert.match(await page.getByRole("alert").innerText(), /The login or the password is wrong/);
  await logIn(page);
  await role("treeitem", "events").waitFor();
  assert.equal(await page.evaluate(() => document.cookie), "");
});

test("a field of an open table is completed, and the panel writes the typed view", async () => {
  await write(page, "SELECT action FROM shop.events WHERE ");
  await page.keyboard.type("disc");
  await page.getByRole("option", { name: "discount" }).click();
  assert.equal(await editorText(), "SELECT action FROM shop.events WHERE discount");
  assert.match(await page.locator(".fields li", { hasText: "discount" }).innerText(), /25%[^]*number/);
  await role("button", "Write the typed view").click();
  await role("tab", "events_typed").waitFor();
  assert.match(await editorText(), /CREATE[^]*VIEW[^]*discount/);
});

test("mistakes are underlined as they are typed", async () => {
  await write(page, "SELECT amout FROM shop.sales\nGO\nSELECT FROM shop.sales");
  assert.equal(await page.locator(".cm-lintRange-warning").innerText(), "amout");
  assert.equal(await page.locator(".cm-lintRange-error").innerText(), "FROM");
});

test("a running query shows what it has given, and is cancelled", async () => {
  await run("SELECT 7 AS early; PRINT 'so far'; WAITFOR DELAY '00:10'; SELECT 8 AS late");
  await role("gridcell", "7").waitFor();
  await page.getByRole("tab", { name: "Messages" }).click();
  await page.getByRole("log").getByText("so far").waitFor();
  await state("Running");
  await role("button", "Cancel").click();
  await state("Cancelled");
  assert.equal(await page.getByRole("tab", { name: "Result" }).count(), 1);
});

test("a tab keeps its transaction", async () => {
  await run("BEGIN TRANSACTION; INSERT shop.takings VALUES ('Keswick', 1)");
  await role("button", "Roll back").click();
  await page.getByText("Transaction open").waitFor({ state: "detached" });
  await run("SELECT COUNT(*) + 40 FROM shop.takings");
  await role("gridcell", "40").waitFor();
});

test("data stays text, in the grid and in the CSV", async () => {
  await run(
    "SELECT '<img src=x onerror=alert(1)>' AS [<b>x</b>], '=1+1' AS f, -12345678901234567890.10 AS n, NULL AS z",
  );
  await role("gridcell", "=1+1").waitFor();
  assert.deepEqual(await cells(), ["<img src=x onerror=alert(1)>", "=1+1", "-12345678901234567890.10", "NULL"]);
  assert.equal(await page.locator(".grid img").count(), 0);
  const [download] = await Promise.all([page.waitForEvent("download"), role("link", "CSV").click()]);
  const csv = await readFile(await download.path(), "utf8");
  assert.equal(csv, "\uFEFF<b>x</b>,f,n,z\r\n<img src=x onerror=alert(1)>,'=1+1,-12345678901234567890.10,\r\n");
});

test("a hundred thousand rows are reached by keyboard, though few are drawn", async () => {
  await run("SELECT value AS n, CONCAT('row ', value) AS name FROM GENERATE_SERIES(1, 100000) ORDER BY n");
  await page.getByRole("tab", { name: "100,000" }).waitFor();
  await page.keyboard.press("F6");
  await page.keyboard.press("Control+End");
  await role("gridcell", "row 100000").waitFor();
  assert.ok((await page.getByRole("row").count()) < 60);
  for (const key of ["Control+Home", "s", "s"]) await page.keyboard.press(key);
  await page.locator("[aria-rowindex='2']").getByText("row 100000").waitFor();
});

test("a result is drawn as a chart", async () => {
  await run("SELECT action, COUNT(*) AS events FROM shop.events GROUP BY action");
  await role("gridcell", "purchase").waitFor();
  await role("button", "Chart").click();
  await role("img", "A chart of events").waitFor();
  assert.equal(await page.locator(".series rect").count(), 2);
});

test("a procedure runs from its form, and its profile has lines, rows, bytes and dynamic SQL", async () => {
  await runForm("load_sales", "5");
  await role("gridcell", "Keswick").waitFor();
  await role("link", "Open profile").click();
  const insert = page.getByRole("row").filter({ hasText: "INSERT shop.sales" });
  await insert.waitFor();
  assert.match((await insert.getByRole("cell").allInnerTexts()).join("|"), /s\|1\|20\|[\d.]+ kB\|8\|/);
  assert.match(await page.locator("tbody", { hasText: "Dynamic SQL" }).innerText(), /FROM shop\.sales GROUP BY town/);
});

test("forms call the routines of other dialects", async () => {
  await runForm("greet", "O'Neil \\n");
  await role("gridcell", "Hello, O'Neil \\n").waitFor();
  await runForm("takings_in", "Coniston");
  await role("gridcell", "8").waitFor();
  await runForm("DOUBLE_IT", "21");
  await page
    .getByRole("log")
    .getByText(/twice = 42/i)
    .waitFor();
  await role("treeitem", "TILLS").click();
  await page.locator(".code").getByText("BODY").waitFor();
  await role("link", "CHANGE_FOR").click();
  await page.getByLabel("Overload").selectOption("1");
  await page.getByLabel("PAID").fill("50");
  await page.getByLabel("PRICE").fill("13");
  await role("button", "Run").click();
  await page.getByRole("log").getByText("37").waitFor();
});

test("the history leads to a failed call, with its stack", async () => {
  await runForm("share", "0");
  await state("Failed");
  await role("link", "History").click();
  await page.getByRole("link", { name: "EXEC shop.share" }).click();
  assert.match(
    await page.getByRole("alert").innerText(),
    /Divide by zero[^]*at share, line 2:1\s+called from line 1:1/,
  );
  assert.equal(await page.locator(".profile tr.wrong").count(), 2);
});

test("the palette finds a table, whose lineage shows what writes and reads it", async () => {
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("shop.sales");
  await page.getByRole("option", { name: /^sales/, selected: true }).waitFor();
  await page.keyboard.press("Enter");
  await role("gridcell", "Keswick").first().waitFor();
  await role("tab", "Lineage").click();
  await page.locator(".node.focus").waitFor();
  const names = await page.locator(".node title").allTextContents();
  assert.ok(
    ["events", "load_sales", "best_days"].every((name) => names.includes(`shop.${name}`)),
    names.join(),
  );
});

test("a materialized view shows its refreshes", async () => {
  await role("treeitem", "by_town").click();
  await role("heading", "shop.by_town").or(role("heading", "shop. by_town")).waitFor();
  await role("tab", "Refreshes").click();
  await role("cell", "the first refresh").waitFor();
});

test("the keyboard leads through the lake to a file", async () => {
  await role("treeitem", "Lake").focus();
  for (const name of ["lake", "events", "may.jsonl"]) {
    await page.keyboard.press("ArrowRight");
    await page
      .getByRole("treeitem", { name: new RegExp(`^${name}`) })
      .nth(name === "events" ? 1 : 0)
      .waitFor();
    await page.keyboard.press("ArrowDown");
  }
  await page.keyboard.press("Enter");
  await page.getByRole("gridcell", { name: '"purchase"' }).first().waitFor();
  await page.getByLabel("Read as").selectOption("Parquet");
  assert.match(await page.getByRole("alert").innerText(), /may\.jsonl/);
});

test("a schedule is paused from its page, and a run has a profile", async () => {
  await role("treeitem", "Schedules").click();
  // The first is the procedure of that name, which is there before the schedules have loaded.
  await role("treeitem", "nightly").nth(1).click();
  await role("button", "Pause").click();
  await role("button", "Resume").waitFor();
  await Promise.all([
    page.waitForResponse((response) => response.request().postData()?.includes("PROFILE")),
    page.getByLabel("Time each line").click(),
  ]);
  await role("button", "Run now").click();
  await role("link", "Profile").click();
  await page.getByRole("row").filter({ hasText: "INSERT shop.takings" }).waitFor();
});

test("a token from the page works, and logging out ends the cookie", async () => {
  await role("link", "Tokens").click();
  await page.getByLabel("Name").fill("pipeline");
  await page.keyboard.press("Enter");
  const headers = { Authorization: `Bearer ${await page.locator(".issued code").innerText()}` };
  await role("button", "Log out").click();
  await page.getByLabel("Password").waitFor();
  const statusWith = (headers) =>
    page.evaluate((headers) => fetch("/api/me", { headers }).then(({ status }) => status), headers);
  assert.deepEqual([await statusWith({}), await statusWith(headers)], [401, 200]);
});
