// Runs in the description's frame, beside the author's own scripts.
import { all, make, onClick } from "./dom.js";
import { highlight } from "./highlight.js";
import { text } from "./text.js";

const body = document.body;

function reportHeight() {
  parent.postMessage({ height: Math.ceil(document.documentElement.getBoundingClientRect().height) }, "*");
}
new ResizeObserver(reportHeight).observe(document.documentElement);
addEventListener("message", ({ data }) => data === "height?" && reportHeight());

async function typeset() {
  const marked = all("[data-math-style]");
  if (marked.length === 0 && !/\$\$|\\\(|\\\[/.test(body.textContent ?? "")) return;
  document.head.append(make("link", { rel: "stylesheet", href: import.meta.resolve("../vendor/katex.css") }));
  const { katex, renderMathInElement } = await import("../vendor/katex.js");
  const lenient = {
    throwOnError: false,
    strict: false,
    macros: { "\\mbox": "\\text", "\\euro": "\\text{€}" },
  };
  for (const formula of marked) {
    katex.render(formula.textContent ?? "", formula, {
      ...lenient,
      displayMode: formula.dataset.mathStyle === "display",
    });
  }
  const delimiters = [
    { left: "$$", right: "$$", display: false },
    { left: "\\(", right: "\\)", display: false },
    { left: "\\[", right: "\\]", display: true },
  ];
  renderMathInElement(body, { ...lenient, delimiters, ignoredClasses: ["katex", "tex2jax_ignore"] });
}
void typeset();

highlight(body);

// A picture that stands alone is centred; one in a sentence stays where it is.
for (const paragraph of all("p:has(img)"))
  paragraph.classList.toggle("text-center", !paragraph.textContent?.trim());

for (const link of all("a[href]:not([href^='#'], [href^='javascript:'], [target], .dodona-lightbox)")) {
  link.setAttribute("target", "_blank");
}

// What scrolls must be within reach of the keyboard.
for (const block of all("pre, table")) if (block.scrollWidth > block.clientWidth) block.tabIndex = 0;

// Video players need an origin, which this frame lacks unless descriptions have a host of their own.
for (const embed of all("iframe[src^=http]")) {
  embed.title ||= text("embedded");
  const [width, height] = ["width", "height"].map((side) => Number(embed.getAttribute(side)));
  if (width > 0 && height > 0)
    Object.assign(embed.style, { height: "auto", aspectRatio: `${width} / ${height}` });
  if (origin !== "null") continue;
  const link = make("a", { href: embed.getAttribute("src") ?? "", target: "_blank" }, text("open-embedded"));
  embed.after(make("small", { class: "embed-link" }, link));
}

onClick("img:not(a img, dialog img), a.dodona-lightbox", (source, event) => {
  event.preventDefault();
  const address = source.dataset.large ?? source.getAttribute("src") ?? source.getAttribute("href") ?? "";
  const caption = source.dataset.caption ?? source.getAttribute("alt") ?? "";
  const close = make("button", { type: "button" }, text("close"));
  const box = make(
    "dialog",
    { class: "lightbox" },
    make("img", { src: address, alt: caption }),
    make("p", {}, caption),
    close,
  );
  box.addEventListener("click", () => box.close());
  box.addEventListener("close", () => box.remove());
  body.append(box);
  box.showModal();
});
