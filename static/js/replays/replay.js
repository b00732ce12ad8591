// Playing a replay back. The server draws each frame; this asks for the one that is due.

import { byId, panToMarks, replaceRegions, updateCells } from "../board/board.js";
import { enableExploring } from "../board/explore.js";
import { revealMarks } from "../board/marks.js";
import { enableTimeline, moveCursor } from "./timeline.js";
import { replaceQuery } from "./url.js";

const SHORTEST_FRAME_MS = 40;
const form = byId("replay");
let state = JSON.parse(form.dataset.state);
let wanted = null; // the latest request: on a slow link, frames before it are skipped
let loading = false;
let playback = null; // the game's time at a moment of ours, while playing
let timer;

const gameTime = () => playback.ms + (performance.now() - playback.since) * playback.speed;

async function seek(target) {
  wanted = target;
  if (loading) return;
  loading = true;
  try {
    while (wanted) {
      const query = { ...wanted, shown: state.move, shown_odds: state.odds || "" };
      query.start = form.elements.start.value;
      query.odds = byId("show-odds").checked || "";
      wanted = null;
      const response = await fetch(`${form.dataset.frames}?${new URLSearchParams(query)}`, {
        headers: { Accept: "application/json" },
      });
      show(await response.json());
    }
    scheduleNext();
  } catch {
    show({ error: form.dataset.failed });
  } finally {
    loading = false;
  }
}

function show(frame) {
  if (frame.error) {
    byId("caption").textContent = frame.error;
    byId("scrub").value = state.move;
    return setPlaying(false);
  }
  state = frame.state;
  updateCells(frame.cells);
  replaceRegions(frame.regions);
  panToMarks();
  moveCursor(state.cursor);
  // The coach's words were about the moment that has just been left.
  byId("answer")?.classList.add("outdated");
  byId("retry").value = state.move;
  byId("retry").hidden = state.isCleared;
  if (!wanted) byId("scrub").value = state.move;
  replaceQuery({ start: Number(form.elements.start.value) || false, move: state.move, odds: state.odds && 1 });
}

function scheduleNext() {
  clearTimeout(timer);
  if (!playback) return;
  if (state.nextMs === null) return setPlaying(false);
  const wait = Math.max((state.nextMs - gameTime()) / playback.speed, SHORTEST_FRAME_MS);
  timer = setTimeout(() => seek({ ms: Math.max(Math.round(gameTime()), state.nextMs) }), wait);
}

function setPlaying(playing, ms = state.ms) {
  clearTimeout(timer);
  playback = playing && { ms, since: performance.now(), speed: Number(byId("speed").value) };
  byId("playback").setAttribute("aria-pressed", playing);
  byId("caption").setAttribute("aria-live", playing ? "off" : "polite");
}

function goTo(move) {
  setPlaying(false);
  byId("scrub").value = move; // the slider keeps it within range
  seek({ move: byId("scrub").value });
}

byId("playback").addEventListener("click", () => {
  const atEnd = state.nextMs === null;
  setPlaying(!playback, atEnd ? 0 : state.ms);
  if (playback) seek({ move: atEnd ? 0 : state.move });
});
byId("speed").addEventListener("change", () => {
  if (playback) setPlaying(true, gameTime());
  scheduleNext();
});
byId("scrub").addEventListener("input", () => goTo(byId("scrub").value));
byId("show-odds").addEventListener("change", () => seek({ move: byId("scrub").value }));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  goTo(Number(byId("scrub").value) + Number(event.submitter.value));
});
for (const link of document.querySelectorAll("[data-move]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    byId("show-odds").checked = true;
    goTo(link.dataset.move);
    byId("scrub").focus({ preventScroll: true });
    document.querySelector(".playback").scrollIntoView({ block: "nearest" });
  });
}
enableTimeline((ms) => {
  setPlaying(false);
  seek({ ms });
});
enableExploring();
panToMarks();
revealMarks();
