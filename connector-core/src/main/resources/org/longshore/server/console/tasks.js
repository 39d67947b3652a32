// The list of tasks, each with its state and its troubles.

import { all, one } from './actions.js';
import { button, byId, element, labelled, show } from './dom.js';
import { counted, duration, sentence, size, time, visible } from './format.js';
import { progress } from './progress.js';
import { run, stop } from './runs.js';

const TONES = { running: 'busy', queued: 'busy', down: 'bad', failing: 'bad', idle: 'good' };
const GRAVE = ['storage_down', 'target_down', 'lost', 'failing', 'parked'];
const BUSY = ['running', 'waiting', 'paused', 'queued'];

export function showTasks(tasks, now) {
  show(byId('tasks'), tasks.map(task => {
    const stage = one(task, 'stage');
    return element('li',
      element('div',
        element('h3', task.name, ' ', element(`span.badge.${TONES[task.state] ?? 'warn'}`, task.state)),
        all(task, 'root').map(root => element('p.name.quiet', visible(root.$), task.target && ` → ${task.target}`))),
      element('div',
        all(task, 'trouble').map(trouble => element(`p.${GRAVE.includes(trouble.kind) ? 'bad' : 'warn'}`, sentence(trouble.$))),
        stage && task.target || stage?.status === 'Waiting' ? progress(task, stage, now) : resting(task, now),
        all(task, 'recenterror').slice(0, 5).map(error => element('p.quiet', `Error at ${time(error.time)}: ${visible(error.$)}`))),
      element('div.buttons', task.target && control(task)));
  }));
}

function resting(task, now) {
  const totals = element('p.quiet',
    `Since the start: ${counted(task.landed, 'file')} landed, ${size(task.bytes)}, ${counted(task.errors, 'error')}`);
  const last = task.lastsuccess && `${duration(now - task.lastsuccess)} ago`;
  if (!task.target) {
    const isWell = all(task, 'trouble').length === 0;
    return task.writable === 'true'
      ? [(last || isWell) && element('p', last ? `Last file ${last}` : 'Ready for files'), totals]
      : element('p', 'Read-only, and sends nowhere');
  }
  const next = task.nextrun ? `Next run in ${duration(task.nextrun - now)}, at ${time(task.nextrun)}` : 'No run is scheduled';
  return [
    element('p', task.watching === 'true' && 'Watching. ', next),
    element('p.quiet', last ? `Last run with no error ${last}` : 'No run without errors yet'),
    totals,
  ];
}

function control(task) {
  return BUSY.includes(task.state)
    ? labelled(button('button', 'Stop', `stop ${task.name}`, () => stop(task)), `Stop ${task.name}`)
    : labelled(button('button', 'Sync now', `run ${task.name}`, () => run('Synchronize', task)), `Sync now: ${task.name}`);
}
