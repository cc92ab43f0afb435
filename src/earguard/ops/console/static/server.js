// Requests to the console's API. A failure's message is in the page's language.

import { refuse, token } from "./token.js";
import { language, t } from "./words.js";

const PATIENCE_MS = 30_000;
const WORDED = ["already_resolved", "audit_error", "unknown_turn", "unknown_feedback"];

export class SignedOut extends Error {}

// How the gateway stood at its latest answer.
export const gateway = {};

const failure = (code, message = t(code)) => Object.assign(new Error(message), { code });

async function request(path, options = {}) {
  const sent = token();
  if (!sent) throw new SignedOut();
  const headers = { Authorization: `Bearer ${sent}` };
  const response = await fetch(`api/${path}`, { ...options, headers, signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
  if (response?.status === 204) return null;
  if (response?.status === 401) {
    refuse(sent);
    throw new SignedOut();
  }
  // A proxy's error page isn't JSON.
  const body = await response?.json().catch(() => null);
  if (body?.error) throw WORDED.includes(body.error.code) ? failure(body.error.code) : failure(body.error.code, body.error.message);
  if (!body || !response.ok) throw failure("unreachable");
  Object.assign(gateway, body.gateway);
  return body;
}

export const get = (path, query = {}) => request(`${path}?${new URLSearchParams({ ...query, language: language() })}`);
export const post = (path, body) => request(path, { method: "POST", body: JSON.stringify(body) });
