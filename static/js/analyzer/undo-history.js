// The analyzer's undo stack. Each entry has both the position's text and its mine count.

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */

// A grid and a count that are entered further apart than this are separate edits.
const PAIRING_TIMEOUT_MS = 30_000;
// A browser may report one multi-line insertion as a burst of input events.
const BURST_INTERVAL_MS = 10;

export class UndoHistory {
  /** @type {Field[]} */
  #fields;
  #button;
  /** @type {string[][]} */
  #stack = [];
  /** @type {string[]} the values of `#fields` after the latest edit */
  #values;
  /** @type {Set<Field>} the fields that the latest edit has changed, if it was typed */
  #typedFields = new Set();
  /** @type {Field | null} */
  #activeField = null;
  #lastInputAt = Number.NEGATIVE_INFINITY;

  /**
   * @param {HTMLTextAreaElement} text
   * @param {HTMLInputElement} mines
   * @param {HTMLButtonElement} button is disabled while the stack is empty
   */
  constructor(text, mines, button) {
    this.#fields = [text, mines];
    this.#button = button;
    this.#values = this.#readValues();
    for (const field of this.#fields) {
      field.addEventListener("input", (event) => this.#recordInput(field, event));
      field.addEventListener("blur", () => {
        this.#activeField = null;
      });
    }
  }

  /** Push an entry for a change that was just made to the fields. */
  recordEdit() {
    this.#stack.push(this.#values);
    this.#button.disabled = false;
    this.#typedFields.clear();
    this.#values = this.#readValues();
  }

  /** Make a change to the fields part of the latest edit, and end that edit. */
  amendEdit() {
    this.#values = this.#readValues();
    if (this.#typedFields.size) this.#typedFields = new Set(this.#fields);
  }

  undoEdit() {
    this.#values = this.#stack.pop() ?? this.#values;
    this.#button.disabled = !this.#stack.length;
    this.#typedFields.clear();
    for (const [index, field] of this.#fields.entries()) field.value = this.#values[index];
  }

  /**
   * Entering a grid and its count, in either order, is one edit. A second paste into a field, or a
   * return to it, starts the next.
   * @param {Field} field
   * @param {Event} event
   */
  #recordInput(field, event) {
    const idleMs = performance.now() - this.#lastInputAt;
    if (idleMs > PAIRING_TIMEOUT_MS) this.#typedFields.clear();
    const isKeystroke = event instanceof InputEvent && !isPaste(event);
    const continuesTyping =
      field === this.#activeField && (isKeystroke || idleMs < BURST_INTERVAL_MS);
    if (!this.#typedFields.size || (this.#typedFields.has(field) && !continuesTyping)) {
      this.recordEdit();
    }
    this.#typedFields.add(field);
    this.#activeField = field;
    this.#lastInputAt = performance.now();
    this.#values = this.#readValues();
  }

  #readValues() {
    return this.#fields.map((field) => field.value);
  }
}

/** @param {InputEvent} event */
function isPaste({ inputType, data }) {
  // Some on-screen keyboards send their clipboard as plain text input.
  return (
    inputType.startsWith("insertFrom") || (inputType === "insertText" && (data?.length ?? 0) > 1)
  );
}
