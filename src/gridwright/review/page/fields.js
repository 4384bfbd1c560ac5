// The document's fields. Each row keeps itself up to date, so an answer never disturbs typing.

import { call } from "./api.js";
import { byId, fill, html, icon } from "./dom.js";
import { act } from "./notices.js";

// `owner` has onFocus(field), and onChange(isStale) for after each answer.
export function showFields(file, owner) {
  const list = byId("field-list");
  const add = () => {
    list.append(fieldRow({ label: "", text: "" }, file, owner));
    list.lastChild.querySelector("input").focus();
  };
  const fields = file.fields.filter(({ text, read }) => text || read);
  fill(list, fields.map((field) => fieldRow(field, file, owner)));
  byId("add-field").onclick = add;
  byId("field-count").textContent = fields.length || "";
  byId("fields").hidden = !file.done || Boolean(file.failure);
}

export function focusFields() {
  byId("fields").open = true;
  (byId("field-list").querySelector(".value") ?? byId("add-field")).focus();
}

function fieldRow(field, file, owner) {
  const label = html("input", { value: field.label, placeholder: "Label", "aria-label": "Label" });
  const text = html("input", { value: field.text, placeholder: "Text", class: "value" });
  const restore = html("button", { class: "plain", "aria-label": "Restore" }, icon("undo"));
  const row = html("div", { onchange: save, onfocusin: () => owner.onFocus(field) }, label, text, restore);

  function describe() {
    const isEdited = field.read?.[0] !== field.label || field.read[1] !== field.text;
    row.className = `field ${isEdited ? "edited" : field.doubt ? "doubt" : ""}`;
    label.title = field.label;
    text.ariaLabel = field.label || "Text";
    text.title = [field.doubt, field.name, field.value].filter(Boolean).join("\n");
    restore.disabled = !isEdited;
    restore.title = field.read ? `Back to “${field.read[1]}”` : "Remove";
  }

  function save() {
    const given = { label: label.value, text: text.value };
    if (!field.key && !(given.label && given.text)) return;
    act(async () => {
      const json = { ...given, key: field.key, was: [field.label, field.text] };
      field = await call(`documents/${file.id}/fields`, { json }).catch(async (error) => {
        if (error.kind === "StaleError") await owner.onChange(true);
        throw error;
      });
      describe();
      await owner.onChange(false);
    });
  }

  restore.onclick = () => {
    [label.value, text.value] = field.read ?? [field.label, ""];
    if (field.read) text.focus();
    else row.remove();
    save();
  };
  describe();
  return row;
}
