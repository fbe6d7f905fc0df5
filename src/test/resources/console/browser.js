// Starts headless Chromium, for a server whose address and password are in the environment.
const { execFileSync } = require("node:child_process");
const { chromium } = require("playwright-core");

const FIND_CHROMIUM = "command -v chromium || command -v chromium-browser || command -v google-chrome";

exports.launch = () =>
  chromium.launch({
    executablePath: process.env.TARN_CHROMIUM ?? execFileSync("sh", ["-c", FIND_CHROMIUM], { encoding: "utf8" }).trim(),
    // Chromium does not start as root with its sandbox.
    chromiumSandbox: process.getuid() !== 0,
    args: ["--disable-gpu", "--disable-quic"],
  });

/** A page, and the list of what goes wrong in it: faults, broken policies, and requests to other servers. */
exports.open = async (browser, options) => {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, locale: "en-GB", ...options });
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.stack || error.message));
  page.on(
    "console",
    (line) => line.type() === "error" && !line.text().includes("status of 4") && faults.push(line.text()),
  );
  page.on("request", (request) => request.url().startsWith(process.env.TARN_URL) || faults.push(request.url()));
  await page.goto(process.env.TARN_URL);
  return { page, faults };
};

exports.logIn = async (page, password = process.env.TARN_PASSWORD) => {
  await page.getByLabel("Login").fill("admin");
  await page.getByLabel("Password").fill(password);
  await page.keyboard.press("Enter");
};

/** Replaces the editor's text. */
exports.write = async (page, sql) => {
  await page.getByRole("textbox", { name: "SQL" }).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(sql);
};
