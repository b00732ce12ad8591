// The regions beside the board. The server renders them, when what they show has changed.

import { find } from "../core/elements.js";
import { enableNews, revealNews } from "../game/result-panel.js";
import { sendRequest } from "../game/transport.js";
import { boardModules } from "./board-modules.js";

const { panToMarks, replaceRegions } = boardModules;

const RETRY_MS = 2000;
const MIN_READING_MS = 3000;

/** @typedef {import("./types.js").Room} Room */

/** @param {Room} room */
function getPlayersKey({ id, status, players, public: isPublic }) {
  const shown = players.map(({ number, name, colour, present }) => [number, name, colour, present]);
  return JSON.stringify([id, status, isPublic, shown]);
}

/** @param {Room} room */
function getNewsKey({ id, status, hits, players, last_move_at }) {
  const needsInvitation = players.length === 1 && last_move_at === null;
  return JSON.stringify([id, status, hits.length, needsInvitation]);
}

export class Panel {
  #url;
  #room;
  #shownKeys;
  /** @type {number | null} the hit whose proof is to be loaded */
  #requestedHit = null;
  #isLoading = false;
  #newsShownAt = Number.NEGATIVE_INFINITY;

  /**
   * @param {string} roomUrl
   * @param {Room} room
   */
  constructor(roomUrl, room) {
    this.#url = `${roomUrl}/panel`;
    this.#room = room;
    this.#shownKeys = { players: getPlayersKey(room), news: getNewsKey(room) };
    enableNews(clearNews);
    find("#news", HTMLElement).addEventListener("click", (event) => {
      const link = event.target instanceof Element && event.target.closest("[data-hit]");
      if (!link) return;
      event.preventDefault();
      this.#requestedHit = Number(link.getAttribute("data-hit"));
      void this.#loadRegions();
    });
  }

  /** @param {Room} room */
  update(room) {
    const previous = this.#room;
    this.#room = room;
    if (room.id !== previous.id) {
      this.#requestedHit = null;
      clearNews();
    } else if (room.hits.length > previous.hits.length) {
      // A proof dims the board, so only the player who hit the mine gets it unasked.
      this.#requestedHit = room.hits.at(-1)?.player === room.you ? room.hits.length : null;
    }
    this.#showCounts();
    void this.#loadRegions();
  }

  /** Reload the commands. At the move limit, they offer a way to the next board. */
  reloadCommands() {
    this.#shownKeys.players = "";
    void this.#loadRegions();
  }

  /** The player has moved, so close the news if they have had time to read it. */
  dismissNews() {
    if (performance.now() - this.#newsShownAt > MIN_READING_MS) clearNews();
  }

  async #loadRegions() {
    if (this.#isLoading) return;
    this.#isLoading = true;
    try {
      while (await this.#loadOutdatedRegions());
    } finally {
      this.#isLoading = false;
    }
  }

  /** Return false if no region was out of date. */
  async #loadOutdatedRegions() {
    const [room, hit] = [this.#room, this.#requestedHit];
    const keys = { players: getPlayersKey(room), news: getNewsKey(room) };
    const hasNews = hit !== null || keys.news !== this.#shownKeys.news;
    if (!hasNews && keys.players === this.#shownKeys.players) return false;
    const fields = { game: room.id, hit: hit ?? "" };
    const response = await sendRequest({ url: this.#url, method: "get", fields }, room.id);
    if (response?.status !== 200) {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      return true;
    }
    if (room.id !== this.#room.id) return true;
    const { roster, commands, news, marks } = /** @type {any} */ (response.body);
    if (keys.players !== this.#shownKeys.players) replaceRegions({ roster, commands });
    if (hasNews) this.#showNews(news.trim(), marks);
    if (hit !== null && keys.news === this.#shownKeys.news) {
      document.getElementById("hit")?.scrollIntoView({ block: "nearest" });
    }
    if (hit === this.#requestedHit) this.#requestedHit = null;
    this.#shownKeys = keys;
    this.#showCounts();
    return true;
  }

  /**
   * @param {string} news
   * @param {string} marks
   */
  #showNews(news, marks) {
    replaceRegions({ news, marks });
    this.#newsShownAt = performance.now();
    const parts = [...document.querySelectorAll("#news [data-announce]")];
    find("#announcer", HTMLElement).textContent = parts.map((part) => part.textContent).join(" ");
    panToMarks();
    revealNews();
  }

  #showCounts() {
    for (const { number, opened } of this.#room.players) {
      document.getElementById(`opened-${number}`)?.replaceChildren(String(opened));
    }
  }
}

function clearNews() {
  if (find("#news", HTMLElement).firstChild) replaceRegions({ news: "", marks: "" });
}
