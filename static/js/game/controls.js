// The game page's buttons and links. Each takes its turn behind the moves made before it.

import { byId } from "../board/board.js";
import { isTurned } from "../board/orientation.js";
import { hideDropped } from "./notices.js";
import { isMove } from "./outbox.js";

export function enableControls(form, outbox, page, drawQueue) {
  function press(id) {
    const button = byId(id);
    if (!button || button.disabled) return null;
    const fields = button.name ? { [button.name]: button.value } : {};
    if (id === "hint") fields.step = form.elements.step?.value ?? 1;
    const leaves = "leaves" in button.dataset;
    return { url: button.getAttribute("formaction"), method: button.formMethod, fields, leaves };
  }

  function typedMove({ name, value }) {
    const typed = byId("typed").value;
    byId("typed").value = "";
    const fields = { cell: typed, tool: form.elements.tool.value, ...(name && { [name]: value }) };
    if (isTurned()) fields.turned = "yes";
    return { url: form.getAttribute("action"), fields, typed };
  }

  function questionBefore({ dataset }) {
    const { isAttempt, ranked, status } = page.state;
    if ("unranks" in dataset) return isAttempt && ranked && form.dataset.askUnrank;
    if (!("abandons" in dataset)) return null;
    if (isAttempt) return form.dataset.askAttempt;
    // A mouse restarts at once, as speed players expect. But a finger may have missed the board,
    // Quit lies beside Save, and a paused game is one that its player meant to keep.
    const mayBeSlip = "leaves" in dataset || matchMedia("(pointer: coarse)").matches;
    return (status === "paused" || (status === "playing" && mayBeSlip)) && form.dataset.askGame;
  }

  function getEffect({ id, dataset }) {
    if (id === "restart") return "restart";
    return "leaves" in dataset || (id === "pause" && page.state.playable) ? "suspend" : undefined;
  }

  function leaveLater(event, leave) {
    if (!outbox.has((entry) => entry.effect !== "refresh")) return;
    event.preventDefault();
    outbox.addCommand({ effect: "navigate", createRequest: () => void setTimeout(leave) });
  }

  document.addEventListener("submit", (event) => {
    const { target, submitter: button } = event;
    if (target.method === "dialog") return;
    if (target !== form) return leaveLater(event, () => target.requestSubmit(button));
    event.preventDefault();
    // On a slow link people press again, and a second Pause would resume the game.
    if ("once" in button.dataset && outbox.has((entry) => entry.id === button.id)) return;
    const question = questionBefore(button);
    if (question && !confirm(question)) return;
    const typed = !button.hasAttribute("formaction") && typedMove(button);
    if (button.id === "restart") hideDropped();
    outbox.addCommand({ id: button.id, effect: getEffect(button), createRequest: () => typed || press(button.id) });
    drawQueue();
  });

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (link.id !== "again") return leaveLater(event, () => location.assign(link.href));
    event.preventDefault();
    byId("restart").click();
  });

  window.addEventListener("beforeunload", (event) => {
    outbox.flush();
    if (outbox.has((entry) => isMove(entry) || entry.effect === "suspend")) event.preventDefault();
  });
}
