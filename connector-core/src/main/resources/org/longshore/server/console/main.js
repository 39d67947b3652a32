// Asks for the overview again and again, and hands its parts to the page's sections.

import { all, call, one } from './actions.js';
import { showFresh, showStale } from './banner.js';
import { askForToken, byId, show } from './dom.js';
import { showFiles } from './files.js';
import { number } from './format.js';
import { showRuns, showThroughput } from './history.js';
import { showOutstanding } from './outstanding.js';
import { setUpSearch } from './search.js';
import { setUpSignIn } from './signin.js';
import { showTasks } from './tasks.js';

const PAUSE_MILLIS = 1000;

// A hidden tab goes on asking, because its title still shows.
const HIDDEN_PAUSE_MILLIS = 5000;
let wasRefused = false;

async function draw() {
  const overview = await call('Overview');
  const connector = one(overview, 'connector');
  const tasks = all(overview, 'task');
  const now = Number(connector.time);
  byId('connector').textContent = `${connector.name} connector ${connector.version}`;
  byId('queue').textContent = [
    connector.queued > 0 && `${number(connector.queued)} queued`,
    connector.paused === 'true' && 'the queue is paused',
  ].filter(Boolean).join(', ');
  byId('refused-reload').hidden = !connector.refusedreload;
  show(byId('refused-reload'), [new Text(`The edited config was refused, and the one before it is in use: ${connector.refusedreload ?? ''}`)]);
  byId('history').hidden = !tasks.some(task => task.target);
  showTasks(tasks, now);
  showThroughput(all(overview.throughput, 'sample'), now);
  showRuns(all(overview.runs, 'run'));
  await showOutstanding(tasks, now, refresh);
  showFresh(connector, tasks);
  const isFirst = byId('page').hidden;
  byId('page').hidden = byId('why-form').hidden = false;
  showFiles(tasks);
  if (isFirst) setUpSearch();
}

async function refresh() {
  try {
    await draw();
    wasRefused = false;
  } catch (problem) {
    showStale(problem);
    // The form opens once, so that it stays closed when the user closes it.
    if (problem.needsRole && !wasRefused) askForToken();
    wasRefused ||= problem.needsRole;
  }
}

setUpSignIn(refresh);

// One loop, whose turns never overlap.
for (;;) {
  await refresh();
  await new Promise(done => setTimeout(done, document.hidden ? HIDDEN_PAUSE_MILLIS : PAUSE_MILLIS));
}
