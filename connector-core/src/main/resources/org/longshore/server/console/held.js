// The deletes that the guard holds, and the question that comes before they are allowed.

import { button, byId, element } from './dom.js';
import { counted, number, visible } from './format.js';
import { run } from './runs.js';

/** name draws the name of one item. */
export function heldDeletes(task, items, name) {
  const count = counted(task.allowable, 'delete');
  return [
    element('div.heading',
      element('div',
        element('h3', `${task.name} `, element('span.badge.warn', `${number(task.held)} held`)),
        [...new Set(items.map(item => item.message))].map(reason =>
          element('p', `The files below are gone from the source. Their copies stay, because ${visible(reason)}.`)),
        Number(task.allowable) < Number(task.held) &&
          element('p', 'The deletes of a root that is missing cannot be allowed. Mount or create it, and sync again.')),
      task.allowable > 0 && button('button.danger', `Allow ${count}…`, `allow ${task.name} ${task.allowable} ${task.lastheld}`, async () => {
        if (await confirmed(`Allow ${count} of the task ${task.name}? The landed copies go to the target's trash.`)) {
          await run('Synchronize', task, { AllowDeletes: true, Reviewed: task.lastheld });
        }
      })),
    element('ul.rows', items.map(item => element('li', name(item)))),
  ];
}

function confirmed(question) {
  const dialog = byId('confirm');
  byId('question').textContent = question;
  dialog.returnValue = 'no';
  dialog.showModal();
  return new Promise(answer => dialog.addEventListener('close', () => answer(dialog.returnValue === 'yes'), { once: true }));
}
