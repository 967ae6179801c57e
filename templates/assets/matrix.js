// The filter of the matrix of ops by targets. It lives in the address, which can be shared.
"use strict";

(() => {
  const form = document.querySelector(".matrix-filter"), table = document.querySelector(".matrix");
  const targets = [...table.tHead.rows[0].cells].slice(1).map((cell) => cell.dataset.target);
  // With the plugin, the parameter `op` opens Quick Jump.
  const fields = { name: form.elements.op, on: form.elements.target, state: form.elements.state };

  function filter() {
    const name = fields.name.value.trim().toLowerCase(), column = targets.indexOf(fields.on.value);
    let shown = 0;
    for (const row of table.tBodies[0].rows) {
      const [head, ...cells] = row.cells, considered = column < 0 ? cells : [cells[column]];
      const inState = !fields.state.value || considered.some((cell) => cell.className === fields.state.value);
      row.hidden = !(inState && head.textContent.toLowerCase().includes(name));
      if (!row.hidden) shown++;
    }
    form.querySelector("output").value = shown === 1 ? "1 op" : `${shown} ops`;
  }

  function remember() {
    const url = new URL(location);
    for (const [key, field] of Object.entries(fields)) {
      if (field.value) url.searchParams.set(key, field.value);
      else url.searchParams.delete(key);
    }
    history.replaceState(null, "", url);
  }

  for (const [key, field] of Object.entries(fields)) field.value = new URLSearchParams(location.search).get(key) ?? "";
  form.addEventListener("input", filter);
  form.addEventListener("change", remember);
  form.addEventListener("submit", (event) => event.preventDefault());
  filter();
})();
