// Quick Jump: the search dialog. The index and the ranking load on first use, by script tags,
// since fetch() does not work from file://.
"use strict";

(() => {
  const PAGE_SIZE = 16;
  const assets = new URL(".", document.currentScript.src), root = new URL("../../", assets);
  const parameter = document.currentScript.dataset.parameter;
  const box = document.querySelector(".jump-box");
  const dialog = document.querySelector(".jump");
  const [input, list, status] = ["input", "ul", "[role=status]"].map((selector) => dialog.querySelector(selector));
  let search = null, loading = null, results = { ops: [], marks: [] }, selected = 0, addressTimer = 0;

  function element(tag, ...children) {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  }

  function loadScript(name) {
    return new Promise((resolve, reject) => {
      document.head.append(Object.assign(element("script"), { src: new URL(name, assets), onload: resolve, onerror: reject }));
    });
  }

  function load() {
    loading ??= Promise.all(["search.js", "search-index.js"].map(loadScript)).then(
      () => {
        search = opdocSearch(opdocIndex);
        update();
      },
      () => {
        loading = null;
        status.textContent = "The search index did not load.";
      },
    );
    return loading;
  }

  function open(query) {
    if (query !== undefined) input.value = query;
    if (!dialog.open) dialog.showModal();
    input.focus();
    if (query === undefined) input.select();
    load();
    update();
  }

  function marked(text) {
    if (!results.marks.length) return [text];
    // The marks are letters and digits only, so they are safe in a pattern.
    const pattern = new RegExp(`(${[...results.marks].sort((a, b) => b.length - a.length).join("|")})`, "i");
    return text.split(pattern).map((part, at) => (at % 2 ? element("mark", part) : part));
  }

  function row(op, at) {
    const link = element("a", element("code", element("b", ...marked(op.name)), ` :: ${op.signature}`), element("span", op.summary));
    const stem = Object.hasOwn(opdocStems, op.name) ? opdocStems[op.name] : op.name;
    Object.assign(link, { href: new URL(`ops/${stem}.html`, root), tabIndex: -1 });
    const standing = { d: "deprecated", i: "internal", t: "test" }[op.standing];
    if (standing) link.lastChild.prepend(element("small", standing), " ");
    return Object.assign(element("li", link), { id: `jump-${at}`, role: "option" });
  }

  function showMore() {
    const shown = list.children.length;
    list.append(...results.ops.slice(shown, shown + PAGE_SIZE).map((op, at) => row(op, shown + at)));
  }

  function select(at) {
    list.children[selected]?.removeAttribute("aria-selected");
    selected = Math.max(0, Math.min(at, results.ops.length - 1));
    if (selected >= list.children.length) showMore();
    const chosen = list.children[selected];
    chosen?.setAttribute("aria-selected", "true");
    input.setAttribute("aria-activedescendant", chosen?.id ?? "");
    return chosen;
  }

  function update() {
    const query = input.value.trim();
    results = search && query ? search(query) : { ops: [], marks: [] };
    const count = results.ops.length;
    const summary = !search ? "Loading…" : count === 1 ? "1 op" : count ? `${count} ops` : "No op matches.";
    status.textContent = query ? results.note || summary : "";
    input.setAttribute("aria-expanded", count > 0);
    dialog.classList.toggle("empty", !query);
    list.replaceChildren();
    list.scrollTop = 0;
    select(0);
    // Browsers limit how often the address may change.
    clearTimeout(addressTimer);
    addressTimer = setTimeout(setAddress, 120);
  }

  function setAddress() {
    const url = new URL(location), query = dialog.open && input.value.trim();
    if (query) url.searchParams.set(parameter, query);
    else url.searchParams.delete(parameter);
    if (url.href !== location.href) history.replaceState(null, "", url);
  }

  input.addEventListener("input", update);
  list.addEventListener("scroll", () => list.scrollTop + 2 * list.clientHeight > list.scrollHeight && showMore());
  dialog.addEventListener("close", setAddress);
  dialog.addEventListener("click", ({ target }) => {
    if (target === dialog) dialog.close();
    else if (target.matches(".jump-hints button")) open(target.textContent);
  });
  dialog.addEventListener("keydown", async (event) => {
    event.stopPropagation(); // The theme has keys of its own.
    if (event.target !== input || event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      select(selected + step)?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter") {
      await load();
      list.children[selected]?.firstChild.click();
    }
  });

  box.addEventListener("click", () => open());
  box.addEventListener("input", () => {
    open(box.value);
    box.value = "";
  });
  box.addEventListener("keydown", (event) => event.key === "Enter" && (event.preventDefault(), open()));
  addEventListener("keydown", (event) => {
    const typing = event.target.closest?.("input:not([type=radio], [type=checkbox]), textarea, select, [contenteditable]");
    if (["s", "/"].includes(event.key) && !typing && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      event.stopPropagation();
      open();
    }
  }, true);

  const shared = new URLSearchParams(location.search).get(parameter);
  if (shared) open(shared);
})();
