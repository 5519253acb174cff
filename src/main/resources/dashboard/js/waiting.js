// Ways to wait.
export const sleep = (millis) => new Promise((resolve) => setTimeout(resolve, millis));

/** A page that nobody sees asks the server for nothing. */
export async function seen() {
  while (document.hidden) {
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  }
}

/** Runs the action once the typing has paused. */
export function afterTyping(action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, 200);
  };
}
