// Says in the banner and in the tab's title whether the page is up to date, and whether all is well.

import { all, Silence } from './actions.js';
import { byId } from './dom.js';
import { time } from './format.js';

let name = 'Longshore';
let lastAnswer;

export function showFresh(connector, tasks) {
  name = `Longshore ${connector.name} connector`;
  lastAnswer = Date.now() / 1000;
  const unwell = [
    connector.refusedreload && 'Config',
    ...tasks.filter(task => all(task, 'trouble').length > 0).map(task => task.name),
  ].filter(Boolean);
  document.title = unwell.length === 0 ? name : `⚠ ${unwell.join(', ')} – ${name}`;
  byId('trouble').hidden = true;
  byId('page').classList.remove('stale');
}

export function showStale(problem) {
  const text = problem.message + (lastAnswer ? `${problem.message.includes('\n') ? '\n' : ' '}What is shown is from ${time(lastAnswer)}.` : '');
  if (byId('trouble').textContent !== text) byId('trouble').textContent = text;
  document.title = `⚠ ${problem instanceof Silence ? 'No answer' : 'No status'} – ${name}`;
  byId('trouble').hidden = false;
  byId('page').classList.add('stale');
}

export const isStale = () => byId('page').classList.contains('stale');
