// Fetches what the tasks have left undone, and lists the lost, failed and waiting files.

import { all, call } from './actions.js';
import { button, byId, element, labelled, show } from './dom.js';
import { duration, number, sentence, visible } from './format.js';
import { heldDeletes } from './held.js';
import { go } from './place.js';
import { run } from './runs.js';

const FIRST_PAGE = 5;
const MOST = 10_000;
const wanted = new Map();

export async function showOutstanding(tasks, now, refresh) {
  const lists = (kinds, draw) => Promise.all(tasks.flatMap(task =>
    kinds.filter(kind => task[kind] > 0).map(async kind => {
      const key = `${kind} ${task.name}`;
      const MaxResults = wanted.get(key) ?? FIRST_PAGE;
      const items = all(await call('Outstanding', { ConfigSection: task.name, Kind: kind, MaxResults }), 'item');
      const rest = task[kind] - items.length;
      const more = rest > 0 && element('p.quiet', `${number(rest)} more. `, MaxResults < MOST && button('button.link', 'Show more', `more ${key}`, () => {
        wanted.set(key, Math.min(MOST, (wanted.get(key) ?? FIRST_PAGE) * 20));
        return refresh();
      }));
      return element('div', draw(task, kind, items), more);
    })));
  const [troubled, held] = await Promise.all([
    lists(['lost', 'failed', 'waiting'], (task, kind, items) => files(task, kind, items, now)),
    lists(['held'], (task, kind, items) => heldDeletes(task, items, name)),
  ]);
  byId('outstanding').hidden = troubled.length === 0;
  byId('held').hidden = held.length === 0;
  show(byId('outstanding-tasks'), troubled);
  show(byId('held-tasks'), held);
}

function name(item) {
  return button('button.link.name', visible(item.reference), `why ${item.task} ${item.path}`, () => go({ find: item.reference }));
}

function files(task, kind, items, now) {
  const failed = kind === 'failed';
  return [
    element('div.heading',
      element('h3', `${task.name} `, element(`span.badge.${kind === 'waiting' ? 'warn' : 'bad'}`, `${number(task[kind])} ${kind}`)),
      failed && labelled(
        button('button', 'Retry all', `retry ${task.name} ${task.lastfailed}`, () => run('Retry', task, { Reviewed: task.lastfailed })),
        `Retry all of ${task.name}`)),
    element('ul.rows', items.map(item => element('li',
      element('div',
        item.reference && name(item),
        element('p', item.deleting === 'true' && 'The delete of its copy failed. ', sentence(item.message)),
        element('p.quiet', `For ${duration(now - item.since)}`, item.outlook && `; ${item.outlook}`)),
      failed && item.reference && retry(task, item)))),
  ];
}

function retry(task, item) {
  const label = item.deleting === 'true' ? 'Retry the delete' : 'Retry';
  return labelled(
    button('button', label, `${label} ${task.name} ${task.lastfailed} ${item.path}`,
      () => run('Retry', task, { Path: item.reference, Reviewed: task.lastfailed })),
    `${label} ${visible(item.reference)}`);
}
