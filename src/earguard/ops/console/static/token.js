// The token lasts as long as the tab, and is never put in a cookie. A new tab asks the open ones for it.

const tabs = new BroadcastChannel("earguard-console");
const refused = new Set();

export const token = () => sessionStorage.getItem("token");
export const wasRefused = () => refused.size > 0;

// `given` is the token, or the whole link that holds it.
export function signIn(given) {
  const [, fragment] = given.trim().match(/#(token=.*)/) ?? [];
  const value = fragment ? new URLSearchParams(fragment).get("token") : given.trim();
  sessionStorage.setItem("token", value.replace(/[^ -~]/g, "?"));
}

export function refuse(value) {
  refused.add(value);
  if (token() === value) sessionStorage.removeItem("token");
}

export const askOtherTabs = () => tabs.postMessage({});

export function onTokenFromTab(then) {
  tabs.onmessage = ({ data }) => {
    if (!data.token) return token() && tabs.postMessage({ token: token() });
    if (token() || refused.has(data.token)) return;
    sessionStorage.setItem("token", data.token);
    then();
  };
}
