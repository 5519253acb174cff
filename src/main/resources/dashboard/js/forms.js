// Sends forms. A form, or the button that was pressed, says how:
//
//   data-api="POST /jobs"   a route of the REST API; or data-post, one of the dashboard's own
//   data-body               the JSON to send, in place of the fields
//   data-confirm            a question to ask first
//   data-then="/jobs/:id"   where to go afterwards, with the answer's id; otherwise the page is refreshed
//   data-done, data-reveal  what to say afterwards; the id of an element that is to show a field of the answer
//   data-query              it changes nothing, and its fields are the page's query
import { send } from "./api.js";
import { forgetDraft, saveDraft, writeAddress } from "./drafts.js";
import { showErrors } from "./errors.js";
import { refresh } from "./live.js";
import { toast } from "./notices.js";
import { filesOf, typedInto } from "./typed.js";
import { uploadsOf } from "./uploads.js";
import { afterTyping } from "./waiting.js";

/** By form, the last body that may have arrived unanswered, and its key. Sending that again makes no second job. */
const unanswered = new WeakMap();

let edited;
const afterEdit = afterTyping(() => follow(edited));

function follow(form) {
  if (form.matches("[data-draft]")) saveDraft(form);
  if (form.matches("[data-query]")) {
    writeAddress(form, true);
    refresh();
  }
}

addEventListener("input", ({ target }) => {
  if (!target.form) return;
  edited = target.form;
  afterEdit();
});

addEventListener("submit", async (event) => {
  const form = event.target;
  const orders = { ...form.dataset, ...event.submitter?.dataset };
  event.preventDefault();
  follow(form);
  if (!(orders.api || orders.post) || form.ariaBusy === "true" || (orders.confirm && !confirm(orders.confirm))) return;
  form.ariaBusy = "true";
  try {
    await carryOut(form, orders);
  } catch (error) {
    showErrors(form, error.messages ?? [error.message])?.focus();
  } finally {
    form.ariaBusy = null;
  }
});

async function carryOut(form, orders) {
  const [method, route] = orders.post ? ["POST"] : orders.api.split(" ");
  await uploadsOf(form);
  const body = method === "DELETE" ? undefined : (orders.body ?? (await read(form, method === "PATCH")));
  if (!unanswered.has(form) || unanswered.get(form).body !== body) {
    unanswered.set(form, { body, key: crypto.getRandomValues(new Uint32Array(4)).join("-") });
  }
  const answer = await send(method, orders.post ?? `/api/v1${route}`, body, { "Idempotency-Key": unanswered.get(form).key });
  unanswered.delete(form);
  showErrors(form, []);
  if (orders.then) {
    forgetDraft(form);
    location.assign(answer.id ? orders.then.replace(":id", answer.id) : orders.then);
    return;
  }
  if (method !== "PATCH") form.reset();
  if (orders.reveal) reveal(document.getElementById(orders.reveal), answer);
  if (orders.done) toast(orders.done);
  await refresh();
}

async function read(form, clears) {
  if (!form.querySelector("[data-notation]")) return undefined;
  const { json, errors } = await send("POST", "/forms/read", typedInto(form, clears));
  if (errors.length) throw Object.assign(new Error(), { messages: errors });
  return JSON.stringify({ ...json, ...(await filesOf(form)) });
}

function reveal(box, answer) {
  box.querySelectorAll("[data-answer]").forEach((slot) => (slot.textContent = answer[slot.dataset.answer]));
  box.hidden = false;
  box.scrollIntoView({ block: "nearest" });
}
