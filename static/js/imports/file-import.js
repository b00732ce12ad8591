// The "Open" control: files that are chosen, dropped on the page or pasted into it.

import { find } from "../core/elements.js";

const FILES_AT_ONCE = 10;
const BYTES_AT_ONCE = 2_000_000;
const TOO_MANY_REQUESTS = 429;
const MOST_TRIES = 5;

/** @typedef {{games: object[], failed: {file: string, error: string}[]}} Report */

const form = find("#open", HTMLFormElement);
const chooser = find("#file", HTMLInputElement);
const report = find("#opening", HTMLElement);
const bar = find("#progress", HTMLProgressElement);
const count = { total: 0, done: 0, kept: 0 };
// Batches go one after another, so that a new visitor's all reach the same session.
let queue = Promise.resolve();

/** @param {FileList | null | undefined} files */
function open(files) {
  if (!files?.length) return;
  if (files.length > 1) {
    openReplays([...files]);
    chooser.value = "";
    return;
  }
  chooser.files = files;
  for (const box of form.querySelectorAll("textarea")) box.value = "";
  document.body.toggleAttribute("data-opening-file", true);
  form.submit();
}

/** @param {File[]} files */
function openReplays(files) {
  count.total += files.length;
  report.hidden = false;
  report.closest("details")?.setAttribute("open", "");
  showProgress();
  report.scrollIntoView({ block: "nearest" });
  for (const batch of batchesOf(files)) {
    queue = queue.then(async () => {
      const { games, failed } = await send(batch);
      count.done += batch.length;
      count.kept += games.length;
      failed.forEach(showFailure);
      showProgress();
    });
  }
}

/** @param {File[]} files */
function* batchesOf(files) {
  /** @type {File[]} */
  let batch = [];
  let bytes = 0;
  for (const file of files) {
    if (batch.length === FILES_AT_ONCE || (batch.length && bytes + file.size > BYTES_AT_ONCE)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(file);
    bytes += file.size;
  }
  yield batch;
}

/**
 * @param {File[]} files
 * @returns {Promise<Report>}
 */
async function send(files, tries = 1) {
  const body = new FormData();
  body.set("report", "yes");
  for (const file of files) body.append("file", file);
  let error = report.dataset.offline ?? "";
  try {
    const headers = { Accept: "application/json" };
    const response = await fetch(form.action, { method: "POST", body, headers });
    if (response.status === TOO_MANY_REQUESTS && tries < MOST_TRIES) {
      const seconds = Number(response.headers.get("Retry-After"));
      await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
      return await send(files, tries + 1);
    }
    const answer = await response.json();
    if (response.ok) return answer;
    error = answer.error;
  } catch {
    // The network failed, or a proxy answered in the server's place.
  }
  return { games: [], failed: files.map(({ name }) => ({ file: name, error })) };
}

function showProgress() {
  const line = find("#opened", HTMLElement);
  line.textContent = (line.dataset.text ?? "")
    .replace("{kept}", String(count.kept))
    .replace("{total}", String(count.total));
  bar.max = count.total;
  bar.value = count.done;
}

/** @param {{file: string, error: string}} failure */
function showFailure({ file, error }) {
  const [line, name] = [document.createElement("li"), document.createElement("b")];
  name.textContent = file;
  line.append(name, " ", error);
  find("#failures", HTMLElement).append(line);
}

chooser.addEventListener("change", () => open(chooser.files));
document.addEventListener("paste", (event) => {
  const data = event.clipboardData;
  // Cells copied from a spreadsheet come both as text and as a picture.
  const isText = event.target instanceof HTMLTextAreaElement && data?.getData("text/plain");
  if (isText || !data?.files.length) return;
  event.preventDefault();
  open(data.files);
});
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.toggleAttribute("data-dropping", true);
});
document.addEventListener("dragleave", () => document.body.removeAttribute("data-dropping"));
document.addEventListener("drop", (event) => {
  document.body.removeAttribute("data-dropping");
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  open(event.dataTransfer.files);
});
// After Back, the page must be usable again, and the same file must count as a new choice.
window.addEventListener("pagehide", () => {
  document.body.removeAttribute("data-opening-file");
  chooser.value = "";
});
window.addEventListener("beforeunload", (event) => {
  if (count.done < count.total) event.preventDefault();
});
