// What the tables of keys are made of.

/**
 * A binding has keys as KeyboardEvent names them, a line of help, and an action. The action's
 * `which` is the index of the key that was pressed.
 * @template Subject
 * @typedef {[string[], string, (which: number, subject: Subject, event: KeyboardEvent) => unknown]}
 *     Binding
 */

/**
 * The first of a pair of keys goes forward.
 * @param {number} which
 */
export function directionOf(which) {
    return which % 2 ? -1 : 1;
}
