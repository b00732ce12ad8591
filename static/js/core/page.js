// Comforts on every page: times in the reader's own zone, and copy and share buttons.

import { discardPagesOfPreviousPlayer, discardSecretsOnPageHide } from "./history-cache.js";
import { guardSecondClicks } from "./double-click-guard.js";
import { copyField, enableShareButtons } from "../sharing/share-button.js";

guardSecondClicks();
discardSecretsOnPageHide();
enableShareButtons();
discardPagesOfPreviousPlayer();

const localTime = new Intl.DateTimeFormat(document.documentElement.lang, {
  dateStyle: "medium",
  timeStyle: "short",
});
for (const time of document.querySelectorAll("time[datetime]")) {
  time.textContent = localTime.format(new Date(time.dateTime));
}

for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", async () => {
    const field = document.getElementById(button.dataset.copy);
    if (await copyField(field)) button.textContent = button.dataset.done;
  });
}

// Browsers offer service workers only over HTTPS, or on the same computer.
const workerUrl = document.querySelector("link[data-worker]")?.dataset.worker;
if (workerUrl) navigator.serviceWorker?.register(workerUrl).catch(console.warn);

// Reloading the page that made a recovery link would replace the link that was just copied.
if (document.getElementById("recovery-link")) history.replaceState(null, "", "../player");

// The pages of a live race follow it themselves.
const followsRace = document.querySelector("#rivals[data-events], #race[data-events]");
if (localStorage.getItem("minesweeper-race") && !followsRace) {
  import("../races/notice.js").then(({ listenForNotices }) => listenForNotices());
}

// Only a lesson or a puzzle needs these scripts.
const exercise = document.getElementById("exercise");
if (exercise) {
  const [board, { enableExercise }, { enableExploring }, { enableMouse }, { enableTouch }] = await Promise.all(
    ["board/board", "learning/exercise", "board/explore", "board/mouse", "board/touch"].map((name) =>
      import(`../${name}.js`),
    ),
  );
  const gestures = enableExercise(exercise, board);
  enableExploring();
  enableMouse(gestures, false);
  enableTouch(gestures, Number(exercise.dataset.longPress));
}
