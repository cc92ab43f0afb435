// Requests to the console's API. The token lasts as long as the tab, and is never put in a cookie.

export class SignedOut extends Error {}

export const signIn = (token) => sessionStorage.setItem("token", token.trim().replace(/[^ -~]/g, "?"));
export const hasToken = () => Boolean(sessionStorage.getItem("token"));

async function request(path, options = {}) {
  if (!hasToken()) throw new SignedOut();
  const headers = { Authorization: `Bearer ${sessionStorage.getItem("token")}` };
  const response = await fetch(`api/${path}`, { ...options, headers });
  if (response.status === 401) throw new SignedOut();
  if (!response.ok) throw new Error((await response.json()).error.message);
  return response.status === 204 ? null : response.json();
}

export const get = (path, query = {}) => request(`${path}?${new URLSearchParams(query)}`);
export const post = (path, body) => request(path, { method: "POST", body: JSON.stringify(body) });
