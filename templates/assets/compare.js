// The comparison of two releases. Its data is described in opdoc/render/site/comparisons.py.
"use strict";
(() => {
  const { releases, rules, messages, ops } = opdocComparisons;
  const form = document.querySelector(".compare"), result = document.querySelector("#comparison");
  const fields = [form.elements.old, form.elements.new];

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function changes(from, to) {
    const byRule = new Map(rules.map(([id]) => [id, []]));
    for (const [op, [forms, between]] of Object.entries(ops)) {
      for (const [rule, words] of (between[forms[from] + forms[to]] ?? []).map((at) => messages[at])) byRule.get(rule).push([op, words]);
    }
    return byRule;
  }

  function section([id, severity, explanation], found) {
    const onlyNames = id === "op-added" || id === "op-removed";
    const items = found.map(([op, words]) => {
      const name = Object.hasOwn(opdocPages, op) ? element("a", { href: `ops/${opdocPages[op]}.html` }, op) : element("b", {}, op);
      return element("li", {}, name, onlyNames ? "" : `: ${words}`);
    });
    return [
      element("h2", { id }, `${id} `, element("span", { className: `badge ${severity}` }, severity)),
      element("p", { className: "legend" }, explanation),
      element("ul", { className: onlyNames ? "names" : "changes" }, ...items),
    ];
  }

  function show(note = "") {
    const [from, to] = fields.map((field) => field.selectedIndex), byRule = changes(from, to);
    const bySeverity = ["breaking", "warning", "info"].map((wanted) => rules.filter(([id, severity]) => severity === wanted && byRule.get(id).length));
    const [breaking, warnings, info] = bySeverity.map((each) => each.reduce((sum, [id]) => sum + byRule.get(id).length, 0));
    form.querySelector("output").value = `${breaking} breaking, ${warnings} warning${warnings === 1 ? "" : "s"}, ${info.toLocaleString("en")} info`;
    const notes = [note, releases[from][2] === releases[to][2] ? "" : "Only one of these is built for GPUs, so GPU kernels and TensorRT ops are left out."];
    result.replaceChildren(
      ...notes.filter(Boolean).map((text) => element("p", { className: "notice" }, text)),
      ...bySeverity.flat().flatMap((rule) => section(rule, byRule.get(rule[0]))),
    );
  }

  const unknown = [];
  for (const field of fields) {
    const asked = new URLSearchParams(location.search).get(field.name), release = asked?.split(".").slice(0, 2).join(".");
    if (releases.some(([number]) => number === release)) field.value = release;
    else if (asked) unknown.push(asked);
  }
  form.addEventListener("change", () => {
    const url = new URL(location);
    for (const field of fields) url.searchParams.set(field.name, field.value);
    history.replaceState(null, "", url);
    show();
  });
  show(unknown.length ? `There is no bundled release ${unknown.join(" or ")}, so this shows ${fields[0].value} to ${fields[1].value}.` : "");
})();
