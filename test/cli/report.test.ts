import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { cli, startRaw } from "../support/processes.js";
import { project, scratch } from "../support/project.js";
import { KILN } from "../support/samples.js";

const onPath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)));
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
if (!executablePath)
  console.warn("The report's browser test is skipped: no chromium on PATH, and CHROMIUM is not set.");

const MARKUP = '<img src=x onerror="document.title=1"></style><script>document.title=1</script>';

test("by default the report is not written into the project", () => {
  const root = project(KILN);
  process.env.TMPDIR = scratch();
  expect(existsSync(cli(root, "report").stdout.trim())).toBe(true);
  expect(readdirSync(root)).toEqual([".kiro"]);
});

test.skipIf(!executablePath)("the report in a browser", async () => {
  const root = project({
    ...KILN,
    "docs/specs/odd.md": `Beware ${MARKUP} ${"x".repeat(20)}`,
    [`docs/specs/${"long".repeat(40)}.md`]: "Wide.",
  });
  const server = startRaw(root);
  for (const query of ["relay", MARKUP]) await server.text("search_specs", { query });
  await server.close();
  const url = pathToFileURL(cli(root, "report", "--out", join(scratch(), "report.html")).stdout.trim()).href;

  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-background-networking", "--disable-component-update"],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 360, height: 700 } });
  const [requests, complaints] = [[], []];
  page.on("request", (request) => requests.push(request.url()));
  page.on("console", (message) => complaints.push(message.text()));
  await page.goto(url);

  expect([requests, complaints]).toEqual([[url], []]);
  expect(await page.locator("h2").allTextContents()).toEqual([
    "Progress by spec",
    "Requirement coverage",
    "Check findings",
    "Heaviest documents",
    "Tokens served",
  ]);
  expect(await page.locator("#progress").innerText()).toMatch(/1 of 3 done.*<img src=x/s);
  expect(await page.locator("img, script").count()).toBe(0);
  expect(await page.locator("#coverage").innerText()).toContain("4 of 5 cited");
  expect([await page.locator("svg circle").count(), await page.locator("svg rect").count()]).toEqual([2, 4]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);

  for (const key of ["Tab", "Tab", "Tab", "Enter", "Tab", "Enter"]) await page.keyboard.press(key);
  expect([page.url().split("#")[1], await page.locator("#findings details").first().getAttribute("open")]).toEqual([
    "findings",
    null,
  ]);

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await background()).not.toBe(light);
});
