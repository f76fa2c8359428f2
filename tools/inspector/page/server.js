// Asking the server. tools/inspector/views.h lists what a question may hold.

/** @import { Answers } from "./answers.js" */

/** What the page runs on. The playground has no server, and puts the engine here. */
export const host = {
  /** Where an SDK can reach it. Empty if none can. */
  origin: location.origin,
  /** @type {(path: string, request: RequestInit) => Promise<Response>} */
  fetch: (path, request) =>
    fetch(path, request).catch(() => {
      throw new Refusal("Stator does not answer", `Is it still running at ${location.host}?`);
    }),
};

export class Refusal extends Error {
  /**
   * @param {string} name
   * @param {string} message
   */
  constructor(name, message) {
    super(message);
    this.name = name;
  }
}

/**
 * @param {string} path
 * @param {object} body
 * @param {RequestInit} more
 */
async function post(path, body, more) {
  const response = await host.fetch(path, { method: "POST", body: JSON.stringify(body), ...more });
  const answer = await response.json();
  if (response.ok) return answer;
  throw new Refusal(answer.__type.split("#").at(-1), answer.message ?? answer.Message);
}

/**
 * It changes nothing.
 * @template {keyof Answers} View
 * @param {View} view
 * @param {object} question
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answers[View]>}
 */
export const ask = (view, question, signal) => post(`/ui/api/${view}`, question, { signal });

/**
 * A request to the database itself, as any client sends it. Call it only when a form is submitted,
 * and never while drawing a screen: any site can link to a screen.
 * @param {string} database
 * @param {string} operation
 * @param {object} request
 */
export function send(database, operation, request) {
  const target = operation.startsWith("Stator.") ? operation : `DynamoDB_20120810.${operation}`;
  const headers = { "X-Amz-Target": target };
  return post(database ? `/db/${database}` : "/", request, { headers });
}
