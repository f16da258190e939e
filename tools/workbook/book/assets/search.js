// The sidebar: searches the sections in sections.js, and folds the contents on a narrow screen.
const MOST_HITS = 30;
const query = document.getElementById("query");
const found = document.getElementById("found");

function score(section, words) {
  const heading = section.heading.toLowerCase();
  const all = `${section.page} ${heading} ${section.text}`.toLowerCase();
  if (!words.every((word) => all.includes(word))) return 0;
  const inHeading = words.filter((word) => heading.includes(word)).length;
  const isResult = section.link.startsWith("docs-results");
  return isResult ? 1 : 2 + 2 * inHeading + Number(all.includes(words.join(" ")));
}

function hit(section, word) {
  const link = document.createElement("a");
  link.href = section.link;
  link.textContent = section.heading || section.page;
  const start = Math.max(section.text.toLowerCase().indexOf(word) - 30, 0);
  const excerpt = link.appendChild(document.createElement("small"));
  excerpt.textContent = `${section.page}: ${start ? "…" : ""}${section.text.slice(start, start + 90)}`;
  return link;
}

function search() {
  const words = query.value.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return found.replaceChildren();
  const hits = sections
    .map((section) => [score(section, words), section])
    .filter(([points]) => points > 0)
    .sort(([a], [b]) => b - a)
    .slice(0, MOST_HITS)
    .map(([, section]) => hit(section, words[0]));
  found.replaceChildren(...(hits.length ? hits : ["Nothing found."]));
}

// The index is loaded only when it is first needed.
function loadIndex() {
  const script = document.head.appendChild(document.createElement("script"));
  script.onload = () => {
    query.addEventListener("input", search);
    search();
  };
  script.src = "sections.js";
}

query.addEventListener("input", loadIndex, { once: true });

const narrow = matchMedia("(max-width: 56rem)");
const foldContents = () => (document.getElementById("chapters").open = !narrow.matches);
narrow.addEventListener("change", foldContents);
foldContents();
for (const link of document.querySelectorAll("#chapters a")) {
  if (link.pathname === location.pathname) link.setAttribute("aria-current", "page");
}
