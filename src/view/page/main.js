// The page's entry point. It creates the panels, and calls `refresh` after any news from the server or change of
// selection.

import { isBakedBody } from "./catalogue.js";
import { element, elementOf, isShortcut } from "./dom.js";
import { counted } from "./format.js";
import { Inspector } from "./inspector.js";
import { NameList } from "./name-list.js";
import { ProblemList, tally } from "./problems.js";
import { Project } from "./project.js";
import { followNews } from "./protocol.js";
import { badgeOf, SceneResults } from "./scene-results.js";
import { SceneView } from "./scene-view.js";
import { SelectionStore } from "./selection.js";
import { offerThemes } from "./theme.js";
import { TypeView } from "./type-view.js";
import { NOTHING, Viewport } from "./viewport.js";

/** @import { Entry } from "./catalogue.js" */
/** @import { News, Problem } from "./protocol.js" */
/** @import { Selected, Visit } from "./selection.js" */

let project = new Project();
/** The latest news from the server, or `null` while it is not connected. @type {News | null} */
let news = null;
let isRefreshing = false;
let isStale = false;

const viewport = new Viewport();
const selection = new SelectionStore(() => {
  list.show(project.catalogue, selection.now, project.problems.problems);
  refresh();
});
const list = new NameList(pick, (scene) => badgeOf(scene, sceneResults.of(scene), project));
const sceneResults = new SceneResults(
  () => selection.now.name,
  () => list.show(project.catalogue, selection.now, project.problems.problems),
);
const problemList = new ProblemList(showActionFor);
const inspector = new Inspector(
  selection,
  () => project.catalogue,
  (body) => (sceneView.isShowing ? sceneView.become(body) : selection.change({ body })),
);
const typeView = new TypeView(viewport, inspector);
const sceneView = new SceneView(viewport, inspector);

/** @param {Entry} entry @param {Visit | "compared"} how */
function pick(entry, how) {
  const { kind, name } = entry;
  if (how === "compared" && kind === "type" && selection.now.kind === "type" && !entry.isTemplate) {
    selection.change({ other: name === selection.now.other ? "" : name });
  } else {
    const body = isBakedBody(entry) ? name : selection.now.body;
    selection.change({ kind, name, body }, how === "compared" ? "chosen" : how);
  }
}

/** @param {Problem} problem */
function showActionFor(problem) {
  const { owner, node, part } = problem;
  const entry = owner && project.catalogue.find(owner.kind, owner.name);
  // With errors, the last good build may not have this model at all.
  if (node && (!entry || project.isOutOfDate)) return () => selection.change(fileOf(problem));
  if (!entry) return undefined;
  const statuses = part ? { statuses: part.status ? [part.status] : [] } : {};
  return () => selection.change({ kind: entry.kind, name: entry.name, ...statuses });
}

/** The selection that shows the model file of a faulty node. @param {Problem} problem @returns {Partial<Selected>} */
function fileOf({ node, owner }) {
  return { kind: "file", name: node?.model ?? "", owner: owner?.name ?? "" };
}

/**
 * Updates every panel. Only one refresh runs at a time, and any changes made meanwhile cause one more, so a slow
 * response never overwrites a newer one.
 */
async function refresh() {
  isStale = true;
  if (isRefreshing) return;
  isRefreshing = true;
  while (isStale && news) {
    isStale = false;
    try {
      await showAll(news);
      viewport.notify("failure", []);
    } catch (error) {
      // A save between two requests can make one fail. The news of that save is then on its way, and will clear this
      // notice.
      if (news && !isStale) viewport.notify("failure", [{ text: `This view is out of date: ${error}`, tone: "error" }]);
    }
  }
  isRefreshing = false;
}

/** @param {News} latest */
async function showAll(latest) {
  const current = project;
  await current.catchUp(latest);
  const { catalogue, problems } = current;
  showState();
  problemList.show(problems);
  sceneResults.follow(current);
  list.show(catalogue, selection.now, problems.problems);

  const { kind, name, owner } = selection.now;
  const nodeProblems = problems.problems.filter(({ node }) => node);
  const user = catalogue.find("type", owner) ?? catalogue.find("scene", owner);
  // A file stays in view until there is a good build to show its owner from.
  const isFaulty = nodeProblems.some(({ node }) => node?.model === name);
  const isFile = kind === "file" && (current.isOutOfDate ? isFaulty || (owner !== "" && !user) : isFaulty && !user);
  if (!name || (kind === "file" && !isFile)) {
    const next = (kind === "file" && user) || (catalogue.body(selection.now.body) ?? catalogue.entries.type[0]);
    if (next) return pick(next, "automatic");
    if (nodeProblems.length > 0) return selection.change(fileOf(nodeProblems[0]), "automatic");
  }

  const entry = catalogue.find(kind, name);
  element("inspector").hidden = !entry;
  document.title = [name, latest.project, "bodyc view"].filter(Boolean).join(" · ");
  if (entry?.kind === "scene") return sceneView.show(entry, current);
  sceneView.leave();
  if (entry) return typeView.show(entry, selection.now, current);
  if (isFile) return typeView.showFile(name, current);
  // The selection is kept, since the next save may bring it back.
  viewport.show(NOTHING, "");
  viewport.notify("subject", latest.good && name ? [{ text: `There is no ${kind} \`${name}\` now.` }] : []);
}

function showState() {
  const { problems, news: known } = project;
  const generating = news?.generating;
  const [className, textContent] = !news
    ? ["error", "Not connected"]
    : generating
      ? ["", `Generating collision: ${generating.done} of ${counted(generating.total, "model")}`]
      : known.revision === 0
        ? ["", "Compiling"]
        : [problems.errors ? "error" : problems.warnings ? "warning" : "good", tally(problems) || "Up to date"];
  Object.assign(element("state"), { className, textContent });
  if (news) element("project").textContent = news.project;

  const broken = known.good ? "This is the last good build." : "Nothing has compiled yet.";
  const text = !news
    ? "`bodyc view` has stopped. This page will follow it when it starts again."
    : known.good !== known.revision && broken;
  const isWaiting = generating && !problems.errors;
  const waiting = { text: "Collision is still being generated, so this view is not up to date." };
  viewport.notify("state", isWaiting ? [waiting] : text ? [{ text, tone: "error" }] : []);
}

const isReplaying = () => document.body.dataset.mode === "replay";

/** @type {Record<string, (() => void) | undefined>} */
const SHORTCUTS = {
  "/": () => elementOf(HTMLInputElement, "search").select(),
  "?": () => elementOf(HTMLDialogElement, "keys").showModal(),
  " ": () => isReplaying() && sceneView.timeline.toggle(),
  ",": () => isReplaying() && sceneView.timeline.seek(sceneView.timeline.tick - 1),
  ".": () => isReplaying() && sceneView.timeline.seek(sceneView.timeline.tick + 1),
  1: () => viewport.lookFrom("front"),
  2: () => viewport.lookFrom("side"),
  3: () => viewport.lookFrom("top"),
  c: () => element("other").focus(),
  f: () => viewport.lookFrom("home"),
  p: () => sceneView.toggleDriving(),
  t: () => element("theme").click(),
};

addEventListener("keydown", (event) => {
  const shortcut = isShortcut(event) && SHORTCUTS[event.key.toLowerCase()];
  if (!shortcut) return;
  event.preventDefault();
  shortcut();
});
element("show-keys").onclick = SHORTCUTS["?"] ?? null;
offerThemes(() => viewport.repaint());
followNews((received) => {
  // A restarted server counts its revisions from zero, so everything that was cached is dropped.
  if (received && !news) project = new Project();
  const isOnlyProgress = received && news && received.revision === news.revision && received.models === news.models;
  news = received;
  if (received && !isOnlyProgress) refresh();
  else showState();
});
