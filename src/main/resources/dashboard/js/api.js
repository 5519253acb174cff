// Requests to the server. The header shows that a request comes from these pages, and not from another site's.
export const PAGE_HEADER = "Ridge-Page";

/** Returns the answer's JSON, or throws an error whose message is the server's own. */
export async function send(method, path, body, headers = {}) {
  let response;
  try {
    response = await fetch(path, { method, body, headers: { ...headers, [PAGE_HEADER]: "1" } });
  } catch {
    throw new Error("The server cannot be reached. Nothing that you typed is lost; try again.");
  }
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) {
    throw Object.assign(new Error(answer.detail ?? `The server answered ${response.status}.`), { refused: response.status < 500 });
  }
  return answer;
}
