// Reports the moves that a game page could not send before their game left this browser.

import { find } from "../core/elements.js";
import { enableNotices, showDropped } from "../game/notices.js";
import { summarizeSnapshot } from "../game/outbox.js";
import { loadSnapshot, saveSnapshot } from "../game/transport.js";

enableNotices();
const snapshot = loadSnapshot();
if (snapshot && snapshot.base.game !== find("#unmade", HTMLElement).dataset.game) {
  showDropped(summarizeSnapshot(snapshot));
  saveSnapshot(null);
}
