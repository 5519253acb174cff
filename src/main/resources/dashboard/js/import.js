// Sends reports of GPUs to the API, as they are: dropped, chosen or pasted.
import { send } from "./api.js";
import { forgetDraft } from "./drafts.js";
import { showErrors } from "./errors.js";

export function startImport(form) {
  const { report, node } = form.elements;
  const chooser = form.querySelector("[type=file]");
  const receipts = form.querySelector(".receipts");

  function note(text, className) {
    return receipts.appendChild(Object.assign(document.createElement("p"), { className, textContent: text }));
  }

  async function take(name, body) {
    const query = new URLSearchParams({ name, ...(node.value.trim() && { node: node.value.trim() }) });
    const { changed, unchanged, notes } = await send("POST", `/api/v1/devices/import?${query}`, body, { "Content-Type": "application/octet-stream" });
    const link = Object.assign(document.createElement("a"), { href: "/devices?state=imported", textContent: "See them" });
    note(`${name}: ${changed} added or changed, ${unchanged} known already. ${notes.join(" ")} `, "verdict").append(link);
  }

  async function takeFiles(files) {
    receipts.replaceChildren();
    for (const file of [...files]) {
      await take(file.name, file).catch((error) => note(error.message, "verdict refused"));
    }
    chooser.value = "";
  }

  chooser.addEventListener("change", () => takeFiles(chooser.files));
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.add("dragging");
  });
  addEventListener("dragleave", () => form.classList.remove("dragging"));
  addEventListener("drop", (event) => {
    form.classList.remove("dragging");
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    takeFiles(event.dataTransfer.files);
  });

  form.addEventListener("submit", async () => {
    receipts.replaceChildren();
    try {
      await take("pasted", report.value);
      showErrors(form, []);
      report.value = "";
      forgetDraft(form);
    } catch ({ message }) {
      showErrors(form, [message.startsWith("node:") ? message : `report: ${message.replace(/^pasted: /, "")}`]).focus();
    }
  });
}
