"use strict";
// Names and prompts reach the page only through textContent and attributes, never as markup.

const $ = (id) => document.getElementById(id);
const { key, questions, levelNeeds } = JSON.parse($("quiz").textContent);

// ---- Replies. An answer is text, or lists of node names of which the last is the one being added to.

const NEEDS_QUOTES = /[,[\]"]|^\s|\s$/; // as in core/lists.py

function writeList(names, quoted = names.some((name) => NEEDS_QUOTES.test(name))) {
  return `[${names.map((name) => (quoted ? JSON.stringify(name) : name)).join(", ")}]`;
}

function writeLists(lists) {
  const quoted = lists.flat().some((name) => NEEDS_QUOTES.test(name));
  return `[${lists.map((names) => writeList(names, quoted)).join(", ")}]`;
}

const NODE_KEYS = "Or type names, and press Enter to add them. Backspace takes one back. Enter again goes on.";

// fewest: the nodes that a list needs. most: those after which the next list starts. joint: what is shown between them.
// orNone: the answer may be No. several: a button starts the next list. form: what typed text must match.
const CONTROLS = {
  nodes: { hint: "Click nodes to choose them.", keys: NODE_KEYS, fewest: 1, write: ([names]) => writeList(names) },
  path: {
    hint: "Click the path's nodes in order, with both ends.",
    keys: NODE_KEYS, fewest: 2, joint: "→", write: ([names]) => writeList(names),
  },
  paths: {
    hint: "Click each path's nodes in order, with both ends.",
    keys: NODE_KEYS, fewest: 2, joint: "→", orNone: true, several: true, write: (lists) => `Yes. ${writeLists(lists)}`,
  },
  cycle: {
    hint: "Click the nodes in order, each of them once.",
    keys: NODE_KEYS, fewest: 2, joint: "→", orNone: true, write: ([names]) => writeList(names),
  },
  edges: { hint: "Click both ends of each edge.", keys: NODE_KEYS, fewest: 2, most: 2, joint: "–", write: writeLists },
  buttons: { keys: "Or press its first letter. Enter goes on." },
  number: { keys: "Enter goes on.", form: /^\d+$/ },
  text: { hint: "Write it in the form that the question asks for.", keys: "Enter goes on, and Shift+Enter starts a new line." },
};

/** The text that is saved for an answer, or null if the answer is not whole yet. */
function replyFor(answer, { fewest, write, form = /./ }) {
  if (!Array.isArray(answer)) return answer && form.test(answer.trim()) ? answer.trim() : null;
  const lists = answer.filter((names) => names.length);
  return lists.length && lists.every((names) => names.length >= fewest) ? write(lists) : null;
}

// ---- Progress. `at` is -1 before the first question, and the number of questions after the last.
// An answer becomes a reply only with Next, so that one which a person left half done is not scored as wrong.
// A reply is never dropped after that, but only replaced by another whole answer.

function fresh() {
  const bytes = crypto.getRandomValues(new Uint8Array(4));
  const person = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return { person, at: -1, answers: [], replies: [], saved: null };
}

function restored() {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function remember() {
  try {
    localStorage.setItem(key, JSON.stringify(state));
  } catch {
    $("forgetful").hidden = false;
  }
}

let state = restored() ?? fresh();
let hasBegun = Boolean(state.saved); // until then the page greets, as the progress may be another person's
const question = () => (hasBegun ? questions[state.at] : undefined);
const answered = () => state.replies.filter(Boolean).length;
const control = () => CONTROLS[question().control];
const lists = () => (Array.isArray(state.answers[state.at]) ? structuredClone(state.answers[state.at]) : [[]]);
const reply = () => replyFor(state.answers[state.at], control());
const fileName = () => `replies-${state.person}.jsonl`;

// ---- Answering

function setAnswer(answer) {
  state.answers[state.at] = answer;
  remember();
  showAnswer();
}

/** Add a node to the open list, or take it out if it is there and `mayRemove`. */
function choose(name, mayRemove) {
  const closed = lists(), open = closed.pop();
  const others = open.filter((other) => other !== name);
  const changed = others.length === open.length ? [...open, name] : mayRemove ? others : open;
  setAnswer(changed.length === control().most ? [...closed, changed, []] : [...closed, changed]);
}

function takeBack() {
  const all = lists().filter((names) => names.length);
  all.at(-1)?.pop();
  setAnswer(all.length ? all : null);
}

/** The node that a word stands for: by its name, or in another case, or by its number alone, as 7 for E7. */
function nodeCalled(word) {
  const names = question().nodes.map(([name]) => name);
  const forms = [(name) => name, (name) => name.toLowerCase(), (name) => name.replace(/^[a-z](?=\d+$)/i, "")];
  const fitting = forms.map((form) => names.filter((name) => form(name) === form(word.trim())));
  return fitting.find((found) => found.length === 1)?.[0];
}

/** Add the names in the box, which may themselves hold commas or spaces. Gives whether all were known. */
function addTyped() {
  const text = $("typed").value;
  const splits = [[text], text.split(/[,[\]]/), text.split(/[\s,[\]]/)].map((words) => words.filter((w) => w.trim()));
  const words = splits.find((split) => split.every(nodeCalled));
  if (!words) {
    $("problem").textContent = `No node is called “${splits[2].find((word) => !nodeCalled(word))}”.`;
    return false;
  }
  $("typed").value = "";
  for (const word of words) choose(nodeCalled(word), false);
  return true;
}

function goOn() {
  if (question().nodes && !addTyped()) return;
  if (reply()) {
    state.replies[state.at] = reply();
    goTo(state.at + 1);
  } else if (question().control === "number") {
    $("problem").textContent = "Give a whole number, in digits.";
  } else {
    $("problem").textContent = lists().flat().length ? "That needs another node." : "Give an answer, or your best guess.";
  }
}

/** Leave a question without Next. A change to an earlier reply counts, if it is whole. */
function leaveFor(index) {
  state.replies[state.at] &&= reply() ?? state.replies[state.at];
  goTo(index);
}

function restart() {
  const warning = state.saved ? `Do you have ${fileName()}?` : "Nothing has been saved yet.";
  if (!confirm(`${warning} The answers will be cleared from this page.`)) return;
  state = fresh();
  goTo(-1);
}

function goTo(index) {
  hasBegun = true;
  state.at = index;
  remember();
  show();
}

/** Saving closes the quiz, so that every copy of one person's file has the same replies. */
function save() {
  state.saved ??= new Date().toISOString().slice(0, 19);
  const { person, replies, saved: date } = state;
  const lines = questions.map(({ line }, at) => JSON.stringify({ person, response: replies[at] ?? null, date, ...line }));
  const href = URL.createObjectURL(new Blob([lines.join("\n") + "\n"], { type: "application/jsonl" }));
  Object.assign(document.createElement("a"), { href, download: fileName() }).click();
  goTo(questions.length);
}

// ---- Showing

function button(text, onclick, label = text) {
  const made = Object.assign(document.createElement("button"), { type: "button", textContent: text, onclick });
  made.setAttribute("aria-label", label);
  return made;
}

function nodeButton([name, [left, top, right, bottom]]) {
  const made = button("", () => choose(name, true), name);
  const across = (pixels) => `calc(100% * ${pixels} / var(--width))`, down = (pixels) => `calc(100% * ${pixels} / var(--height))`;
  Object.assign(made.style, { left: across(left), top: down(top), width: across(right - left), height: down(bottom - top) });
  return made;
}

function choices() {
  const labelled = (text, answer) => Object.assign(button(text, () => setAnswer(answer)), { value: answer });
  const another = () => addTyped() && setAnswer([...lists().filter((names) => names.length), []]);
  return [
    ...(question().labels ?? []).map((label) => labelled(label, label)),
    ...(control().orNone ? [labelled("There is none", "No")] : []),
    ...(control().several ? [button("Add another", another)] : []),
  ];
}

/** A button for each part of the answer, which removes it: a node of a set, or else a whole path or edge. */
function chips() {
  const { joint } = control(), all = lists();
  const chip = (text, rest) => button(`${text} ×`, () => { setAnswer(rest); focusAnswer(); }, `Remove ${text}`);
  if (!joint) return all[0].map((name) => chip(name, [all[0].filter((other) => other !== name)]));
  const without = (at) => (at === all.length - 1 ? [...all.slice(0, -1), []] : all.filter((_, other) => other !== at));
  return all.flatMap((names, at) => (names.length ? [chip(names.join(` ${joint} `), without(at))] : []));
}

function showAnswer() {
  const answer = state.answers[state.at], earlier = state.replies[state.at], open = lists().at(-1);
  for (const node of $("nodes").children) node.setAttribute("aria-pressed", open.includes(node.getAttribute("aria-label")));
  for (const choice of $("choices").querySelectorAll("[value]")) choice.setAttribute("aria-pressed", choice.value === answer);
  $("chosen").replaceChildren(...chips());
  $("chosen").scrollTop = $("chosen").scrollHeight;
  $("problem").textContent = "";
  $("earlier").textContent = earlier && !reply() ? `Your answer stays ${earlier} until you give another.` : "";
  $("stop").hidden = !answered();
}

/** Show the whole picture, or else show it at its stored size, with a point of it (in fractions) in the middle. */
function showPicture(isWhole, [x, y] = [0.5, 0.5]) {
  const frame = $("frame"), image = $("image");
  frame.classList.toggle("whole", isWhole);
  $("zoom").textContent = isWhole ? "Zoom in" : "Zoom out";
  frame.scrollTo(x * image.width - frame.clientWidth / 2, y * image.height - frame.clientHeight / 2);
}

function showWelcome() {
  $("unfinished").hidden = $("afresh").hidden = state.at < 0;
  $("unfinished").textContent = `This quiz was begun in this browser, and has ${answered()} of ${questions.length} answers.`;
  $("start").textContent = state.at < 0 ? "Start" : "Those are mine: go on";
  $("start").focus();
}

/** On a touch screen, a box with the focus would bring up a keyboard over the picture. */
function focusAnswer() {
  const box = [$("typed"), $("written")].find((one) => !one.hidden);
  if (matchMedia("(pointer: coarse)").matches) return;
  (box ?? $("next")).focus();
}

function showQuestion() {
  const { prompt, png, nodes, control: kind } = question(), answer = state.answers[state.at];
  ["before", "question", "after"].forEach((part, at) => ($(part).textContent = prompt[at].trim()));
  $("place").textContent = `${state.at + 1} of ${questions.length}`;
  $("progress").value = state.at / questions.length;
  $("image").src = `data:image/png;base64,${png}`;
  $("nodes").replaceChildren(...(nodes ?? []).map(nodeButton));
  $("chosen").hidden = !nodes;
  $("choices").replaceChildren(...choices());
  $("hint").textContent = control().hint ?? "";
  $("keys").textContent = `${control().keys} The ↑ and ↓ keys scroll the picture; so do ← and → when you are not typing.`;
  $("typed").hidden = !nodes && kind !== "number";
  $("typed").inputMode = nodes ? "text" : "numeric";
  $("typed").placeholder = $("typed").ariaLabel = nodes ? "Node names" : "A number";
  $("written").hidden = kind !== "text";
  $("typed").value = $("written").value = nodes ? "" : (answer ?? "");
  $("back").disabled = state.at === 0;
  showAnswer();
  focusAnswer();
}

function showFinish() {
  $("verdict").textContent = state.saved ? "Thank you" : "Save your answers";
  $("outcome").textContent = state.saved
    ? `Look for ${fileName()} among your downloads, and send it to whoever gave you this quiz.`
    : `You answered ${answered()} of ${questions.length}. Once you have saved them, you cannot change your answers.`;
  $("short").hidden = Boolean(state.saved) || answered() >= levelNeeds;
  $("short").textContent = `A level needs the first ${levelNeeds} answers, so give ${levelNeeds - answered()} more to get one.`;
  $("save").textContent = state.saved ? "Save the file again" : "Save the file";
  $("command").textContent = `vgcure score ${fileName()}`;
  $("review").hidden = Boolean(state.saved);
  $("restart").hidden = !state.saved;
  // Not the button, or one Enter too many would save the answers and so close the quiz.
  $("verdict").tabIndex = -1;
  $("verdict").focus();
}

function show() {
  const screen = !hasBegun || state.at < 0 ? "welcome" : question() ? "asking" : "finish";
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== screen;
  ({ welcome: showWelcome, asking: showQuestion, finish: showFinish })[screen]();
}

// ---- Events

const ARROWS = { ArrowUp: [0, -80], ArrowDown: [0, 80], ArrowLeft: [-80, 0], ArrowRight: [80, 0] };

function onKey(event) {
  if (!question() || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const { key, target } = event, isTyping = target.matches("input, textarea") && target.value !== "";
  const label = question().labels?.find((one) => one[0].toLowerCase() === key.toLowerCase());
  const movesTheCaret = isTyping && (target === $("written") || ARROWS[key]?.[0]);
  if (key === "Enter" && !event.shiftKey && !target.matches("button")) {
    if (question().nodes && isTyping) addTyped();
    else if (!event.repeat) goOn();
  } else if (ARROWS[key] && !movesTheCaret) {
    $("frame").scrollBy(...ARROWS[key]);
  } else if (key === "Backspace" && question().nodes && !isTyping) {
    if (!event.repeat) takeBack();
  } else if (label) {
    setAnswer(label);
    $("next").focus();
  } else {
    return;
  }
  event.preventDefault();
}

document.onkeydown = onKey;
// A click leaves the focus in the answer, so that Enter goes on and does not undo the click.
$("nodes").onmousedown = $("choices").onmousedown = (event) => { event.preventDefault(); focusAnswer(); };
$("typed").oninput = $("written").oninput = ({ target }) => question().nodes || setAnswer(target.value);
$("answer").onsubmit = (event) => { event.preventDefault(); goOn(); };
$("image").onload = ({ target }) => {
  $("nodes").style.cssText = `--width: ${target.naturalWidth}; --height: ${target.naturalHeight}`;
  showPicture(matchMedia("(max-width: 899px), (max-height: 499px)").matches);
};
const isWhole = () => $("frame").classList.contains("whole");
$("image").onclick = ({ offsetX, offsetY, target }) => isWhole() && showPicture(false, [offsetX / target.width, offsetY / target.height]);
$("zoom").onclick = () => { showPicture(!isWhole()); focusAnswer(); };
$("start").onclick = () => goTo(Math.max(0, state.at));
$("back").onclick = () => leaveFor(state.at - 1);
$("stop").onclick = () => leaveFor(questions.length);
$("review").onclick = () => {
  const unanswered = questions.findIndex((_, at) => !state.replies[at]);
  goTo(unanswered < 0 ? questions.length - 1 : unanswered);
};
$("save").onclick = save;
$("restart").onclick = $("afresh").onclick = restart;
// Another tab with this quiz has gone on, and this one would otherwise overwrite its progress.
window.onstorage = (event) => { if (event.key === key) { state = restored() ?? fresh(); show(); } };
remember();
show();
