// The types that the scripts of rooms share. `app/web/rooms/schemas.py` defines the JSON.

/** @typedef {import("../game/prediction.js").Cell} Cell */

/**
 * @typedef {object} Player
 * @property {number} number
 * @property {string} name
 * @property {number} colour
 * @property {boolean} present
 * @property {number} opened
 */

/**
 * @typedef {object} Room
 * @property {string} code
 * @property {string} id of the current board
 * @property {number} version
 * @property {boolean} public
 * @property {boolean} closed
 * @property {"playing" | "won" | "lost"} status
 * @property {number} moves
 * @property {number} lives
 * @property {number} mines_left
 * @property {number} elapsed_ms
 * @property {number | null} last_move_at
 * @property {string[]} grid
 * @property {Player[]} players
 * @property {{player: number, cell: Cell}[]} hits
 * @property {number | null} you
 */

/**
 * A move that states its intended result, so that it can be drawn and sent more than once.
 * @typedef {object} RoomMove
 * @property {"dig" | "flag" | "unflag" | "chord"} verb
 * @property {number} x
 * @property {number} y
 * @property {string} game the id of its board
 * @property {number} seenCount the move count of the board that the player saw
 */

export {};
