"use strict";

const searchInput = document.getElementById("search");
const statusLine = document.getElementById("status");
const resultsSection = document.getElementById("results");
const resultList = document.getElementById("found");
const moreButton = document.getElementById("more");
const guideContent = document.getElementById("book");

const PAGE_SIZE = 40;
const MAX_QUERY_WORDS = 12;
const MAX_WORD_LENGTH = 60;
const MIN_SIMILARITY = 0.1;
const MIN_STEM_LENGTH = 4;
const MIN_PARTIAL_NAME_LENGTH = 3;
const COPIED_LABEL_MILLISECONDS = 1500;
const TRAP_BONUS = {{ trap_bonus }};
const STOP_WORDS = new Set("{{ stop_words | sort | join(' ') }}".split(" "));
const PATTERN_VARIABLES = new Set("{{ pattern_variables | join(' ') }}".split(" "));

const tokenize = (code) => code.replace(/;$/, "").match(/\.?\w+(?:-[a-z]\w*)*|\S/g) ?? [];
const getLowercaseText = (node, selector) =>
  node.querySelector(selector)?.textContent.toLowerCase() ?? "";
const entries = [...document.querySelectorAll("#phrasebook .row")].map((node) => ({
  node,
  octave: getLowercaseText(node, ".octave pre"),
  python: getLowercaseText(node, ".python pre"),
  wrong: getLowercaseText(node, ".wrong pre"),
  note: getLowercaseText(node, ".note"),
  cause: getLowercaseText(node, ".cause"),
  topic: node.dataset.topic,
  aliases: node.dataset.aliases.split(" "),
  tokenLists: [".octave pre", ".python pre"]
    .map((selector) => tokenize(node.querySelector(selector).textContent)),
}));
const namedNodes = [...document.querySelectorAll("[data-name]")];  // lessons and port pairs
let pendingResults = [];

// Keep the ranking identical to that of guide/ranking.py. tests/guide/test_browser.py compares them.
function createScorer(word) {
  const getBoundary = (character) => (/[a-z0-9]/.test(character) ? "\\b" : "");
  const prefixPattern = new RegExp(getBoundary(word[0]) + word.replace(/\W/g, "\\$&"));
  const wordPattern = new RegExp(prefixPattern.source + getBoundary(word.at(-1)));
  return (entry) => {
    if (entry.octave.match(/^(?:\[[\w, ~]+\] = )?(\w+)/)?.[1] === word) {
      return "rule" in entry.node.dataset ? 60 : 40;
    }
    if (entry.aliases.includes(word)) return 30;
    if (wordPattern.test(entry.octave)) return 20;
    if (wordPattern.test(entry.python)) return 16;
    if (wordPattern.test(entry.note) || entry.cause === word) return 8;
    if (entry.octave.includes(word) || entry.python.includes(word)) return 4;
    if (prefixPattern.test(entry.note)) return 3;
    if (wordPattern.test(entry.wrong)) return 2;
    return entry.topic === word ? 1 : 0;
  };
}

function countSharedTokens(queryTokens, tokens) {
  if (queryTokens.length < 2 || queryTokens.length !== tokens.length) return 0;
  let sharedCount = 0;
  for (const [index, token] of tokens.entries()) {
    const isVariable = PATTERN_VARIABLES.has(token);
    const isWildcard = isVariable || /^\d+$/.test(token);
    if (queryTokens[index] === token.toLowerCase() && !isVariable) {
      if (!"()".includes(token)) sharedCount += 1;
    } else if (!(isWildcard && /^\w+$/.test(queryTokens[index]))) {
      return 0;
    }
  }
  return sharedCount;
}

function compareSortKeys(left, right) {
  const index = left.findIndex((value, index) => value !== right[index]);
  return index === -1 ? 0 : left[index] - right[index];
}

function rankEntries(words, queryTokens = []) {
  const scorers = words.map(createScorer);
  const sharedTokenCounts = entries.map((entry) =>
    Math.max(...entry.tokenLists.map((tokens) => countSharedTokens(queryTokens, tokens))));
  const maxTokenCount = Math.max(1, ...sharedTokenCounts);
  const scored = entries.map((entry, index) => {
    const scores = scorers.map((score) => score(entry));
    const sortKey = [
      sharedTokenCounts[index] === maxTokenCount,
      entry.note !== "",
      entry.octave.replaceAll(" ", "") === words.join(""),
      scores.reduce((sum, score) => sum + score),
      (entry.wrong ? TRAP_BONUS : 0) - entry.octave.length - entry.python.length,
    ];
    return { node: entry.node, sortKey, wordCount: scores.filter(Boolean).length };
  });
  const maxWordCount = Math.max(1, ...scored.map((entry) => entry.wordCount));
  return scored
    .filter((entry) => entry.sortKey[0] || entry.wordCount === maxWordCount)
    .sort((a, b) => compareSortKeys(b.sortKey, a.sortKey))
    .map((entry) => entry.node);
}

// Return the longest known prefix of queryWord, or else the word with the most similar bigrams.
function suggestWord(queryWord) {
  const word = queryWord.split("(")[0].split(".").at(-1) || queryWord;
  const getBigrams = (text) =>
    new Set([...`^${text}`].map((character, index) => character + (text[index] ?? "$")));
  const queryBigrams = getBigrams(word);
  const text = entries
    .map((entry) => `${entry.octave} ${entry.python} ${entry.note} ${entry.aliases}`)
    .join(" ");
  let best = { word: "", similarity: MIN_SIMILARITY };
  for (const candidate of new Set(text.match(/[a-z]\w{2,}/g))) {
    const candidateBigrams = getBigrams(candidate);
    const sharedCount = [...candidateBigrams].filter((bigram) => queryBigrams.has(bigram)).length;
    const isStem = candidate.length >= MIN_STEM_LENGTH && word.startsWith(candidate);
    const diceCoefficient = (2 * sharedCount) / (candidateBigrams.size + queryBigrams.size);
    const similarity = isStem ? candidate.length : diceCoefficient;
    if (similarity > best.similarity) best = { word: candidate, similarity };
  }
  return best.word;
}

function splitQuery(query) {
  const words = query.toLowerCase().replaceAll("numpy.", "np.").split(/\s+/);
  return words.slice(0, MAX_QUERY_WORDS).map((word) => word.slice(0, MAX_WORD_LENGTH));
}

function selectKeywords(words) {
  const keywords = words.filter((word) => !STOP_WORDS.has(word));
  return (keywords.length ? keywords : words).map((word) => word.replace(/(.)\(\)$/, "$1"));
}

// Return the lessons and port pairs with that exact name, the ranked entries, then partial names.
function findMatches(keywords, queryTokens) {
  const name = keywords.join("").replace(/[_-]/g, "");
  const exactMatches = namedNodes.filter((node) => node.dataset.name.split(" ").includes(name));
  const partialMatches = namedNodes.filter(
    (node) => name.length >= MIN_PARTIAL_NAME_LENGTH && node.dataset.name.includes(name),
  );
  return [...new Set([...exactMatches, ...rankEntries(keywords, queryTokens), ...partialMatches])];
}

function runSearch() {
  const query = searchInput.value.trim();
  guideContent.hidden = query !== "";
  resultsSection.hidden = query === "";
  statusLine.textContent = "";
  resultList.replaceChildren();
  if (!query) return;

  const words = splitQuery(query);
  const keywords = selectKeywords(words);
  pendingResults = findMatches(keywords, tokenize(words.join(" ")));
  const noun = pendingResults.length === 1 ? "match" : "matches";
  statusLine.textContent = `${pendingResults.length} ${noun} for “${query}”`;
  if (!pendingResults.length) {
    const suggestion = suggestWord(keywords.at(-1));
    pendingResults = suggestion ? rankEntries([suggestion]) : [];
    statusLine.textContent = `Nothing matches “${query}”. ` +
      (suggestion ? `The nearest is “${suggestion}”.` : "Try a function, a sign or a task.");
  }
  showMore();
  scrollTo(0, 0);
}

function showMore() {
  const copies = pendingResults.splice(0, PAGE_SIZE).map((node) => node.cloneNode(true));
  for (const copy of copies) {
    copy.removeAttribute("id");
    if (copy.matches(".lesson")) {
      copy.querySelectorAll(".row, button").forEach((part) => part.remove());
    }
    if (copy.matches(".twin")) copy.open = copy === copies[0];
  }
  resultList.append(...copies);
  moreButton.hidden = !pendingResults.length;
  return copies[0];
}

function searchFor(query) {
  searchInput.value = query;
  runSearch();
}

async function copyCode(button) {
  const text = button.dataset.text ?? button.parentElement.querySelector("pre").textContent;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // navigator.clipboard is undefined outside a secure context.
    const writeClipboardData = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", writeClipboardData, { once: true });
    if (!document.execCommand("copy")) return;
  }
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), COPIED_LABEL_MILLISECONDS);
}

searchInput.addEventListener("input", runSearch);
searchInput.form.addEventListener("submit", (event) => event.preventDefault());
moreButton.addEventListener("click", () => showMore().querySelector("button, summary, a").focus());
document.addEventListener("click", ({ target }) => {
  if (target.matches(".copy")) copyCode(target);
  else if (target.closest("a[href]")) searchFor("");  // unhide the link's target
  else if (target.dataset.search) {
    searchFor(target.dataset.search);
    searchInput.focus();
  }
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && searchInput.value) {
    searchFor("");
    searchInput.focus();
  } else if (event.key === "/" && event.target !== searchInput && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    searchInput.focus();
    searchInput.select();
  }
});
runSearch();
