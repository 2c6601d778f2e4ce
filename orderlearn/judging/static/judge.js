// The page holds the pair that it shows and the one after it, with their pictures decoded, so an
// answer waits only for the disk. Each answer names its pair, so several tabs cannot mix them up.
"use strict";

const KEYS = {
  ArrowLeft: "higher", ArrowDown: "similar", ArrowRight: "lower",
  s: "skip", u: "undo", Backspace: "undo",
};
const STOPPED = "Nothing was saved, because orderlearn judge has stopped. Run it again to go on.";
const element = (id) => document.getElementById(id);
const main = document.querySelector("main");

const answered = []; // This tab's answers, so that undo leaves those of another tab alone.
let hasAnswered = false;
let state, current, upcoming, asked = 0;

async function call(path, body) {
  const options = body && {
    method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body),
  };
  const response = await fetch(path, options).catch(() => { throw new Error(STOPPED); });
  const reply = await response.json().catch(() => ({ error: `${response.statusText}. Reload the page.` }));
  if (reply.error) throw new Error(reply.error);
  return reply;
}

function send(path, { pair, answer }) {
  return call(path, { first: pair[0].id, second: pair[1].id, answer });
}

function picture(size, { id, name }) {
  return Object.assign(new Image(), { src: `${size}/${id}`, alt: "", title: name });
}

async function withPictures(pair) {
  const pictures = pair.map((image) => picture("large", image));
  await Promise.all(pictures.map((image) => image.decode()));
  return pair.map((image, side) => ({ ...image, picture: pictures[side] }));
}

async function refresh() {
  const turn = ++asked;
  const reply = await call(`state?${(current ?? []).map(({ id }) => `showing=${id}`).join("&")}`);
  if (turn === asked) describe(state = reply);
  return reply;
}

// The server learns from a failed picture that its file is unreadable, and chooses another pair.
async function choosePair(tries = 20) {
  const { pair } = await refresh();
  return withPictures(pair).catch((error) => (tries ? choosePair(tries - 1) : Promise.reject(error)));
}

function show(pair) {
  current = pair;
  ["first", "second"].forEach((id, side) => {
    element(id).firstElementChild.replaceWith(pair[side].picture);
    element(id).lastElementChild.textContent = pair[side].name;
  });
  upcoming = choosePair();
  upcoming.catch(() => {}); // A failure is reported when the pair is needed.
}

function describe({ answers, order, in_order, stability, settled, images, waiting, last }) {
  element("order").replaceChildren(...order.map((image) => picture("small", image)));
  element("count").textContent = `${answers.toLocaleString()} ${answers === 1 ? "answer" : "answers"} saved`;
  element("meter").value = in_order;
  element("in-order").textContent = `about ${Math.round(100 * in_order)}% of pairs in order`;
  element("undo").disabled = !(hasAnswered ? answered.length : last.length);
  let text = "";
  if (waiting) {
    text = `Embedded ${(images - waiting).toLocaleString()} of ${images.toLocaleString()} images. You can judge meanwhile.`;
  } else if (settled) {
    text = `The order has settled: the last ${stability[0]} answers hardly changed it. You can stop.`;
  } else if (stability) {
    text = `The last ${stability[0]} answers still changed the order (ρ = ${stability[1].toFixed(3)} to the one before).`;
  }
  element("stability").textContent = text;
  element("stability").classList.toggle("settled", settled);
}

async function answer(choice) {
  if (current) {
    const given = { pair: current, answer: choice };
    await send("answer", given);
    answered.push(given);
    hasAnswered = true;
    current = null; // If no pair can follow, this one must not be answered twice.
  }
  show(await upcoming.catch(() => choosePair()));
}

async function undo() {
  // After a reload this tab has no history, and the file's last answer is taken back.
  const given = hasAnswered ? answered.at(-1) : (await refresh()).last[0];
  if (!given) return;
  await send("undo", given);
  answered.pop();
  show(await withPictures(given.pair));
}

async function run(work) {
  main.ariaBusy = "true";
  try {
    await work();
    element("error").hidden = true;
  } catch (error) {
    Object.assign(element("error"), { textContent: error.message, hidden: false });
  }
  main.ariaBusy = "false";
}

function act(action) {
  if (main.ariaBusy === "false") run(action === "undo" ? undo : () => answer(action));
}

document.addEventListener("keydown", (event) => {
  const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat) act(action); // A key that is held down must not answer unseen pairs.
});
for (const button of document.querySelectorAll("button")) {
  button.addEventListener("click", () => act(button.dataset.action));
}
setInterval(() => state?.waiting && refresh().catch(() => {}), 3000);
run(async () => show(await (upcoming = choosePair())));
