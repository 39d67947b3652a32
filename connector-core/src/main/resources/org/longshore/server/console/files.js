// The browser of the tasks' roots. It holds one page of a folder at a time.

import { all, call, identifierOf } from './actions.js';
import { askForToken, button, byId, element, labelled, show } from './dom.js';
import { download } from './download.js';
import { size, time, visible } from './format.js';
import { follow, go } from './place.js';

const PAGE = 100;
const TYPING_PAUSE = 300;
let latestRequest = 0;
let typing;
let typed;
let roots;

const open = (task, folder) => go({ task, folder, after: null, filter: null });
const child = (folder, name) => `${folder.replace(/\/$/, '')}/${name}`;

/** Takes the tasks of each overview, since a reload of the config can change their roots. */
export function showFiles(tasks) {
  const before = roots;
  roots = tasks.flatMap(task => all(task, 'root').map(root => ({ task, reference: root.$ })));
  if (!before) {
    byId('filter').addEventListener('input', () => {
      clearTimeout(typing);
      typing = setTimeout(() => {
        typed = byId('filter').value;
        go({ filter: typed, after: null }, { replace: true });
      }, TYPING_PAUSE);
    });
    follow(['task', 'folder', 'after', 'filter'], draw);
  } else if (byId('filter').hidden) {
    show(byId('files'), rootRows());
  }
}

const rootRows = () => roots.map(({ task, reference }) => folderRow(task, reference, reference, task.name));

async function draw(place) {
  const request = ++latestRequest;
  const root = roots.find(({ task, reference }) => task.name === place.task && child(place.folder ?? '', '').startsWith(child(reference, '')));
  // Back can change the place while the box has the focus, and that is no typing.
  const isTyping = document.activeElement === byId('filter') && (place.filter ?? '') === typed;
  typed = undefined;
  if (!isTyping) {
    clearTimeout(typing);
    byId('filter').value = place.filter ?? '';
  }
  byId('filter').hidden = !root;
  byId('browser').classList.toggle('open', Boolean(root));
  drawTrail(root, place.folder);
  byId('files').replaceChildren(...root ? [element('li.quiet', 'Loading…')] : rootRows());
  // The page moves now and never when the answer comes, by when the user may be looking at something else.
  if (!isTyping && (request > 1 || (root && !place.find))) {
    byId('browser').scrollIntoView();
    byId('trail').focus({ preventScroll: true });
  }
  if (root) {
    const rows = await rowsOf(root.task, place).catch(problem => {
      if (problem.needsRole) askForToken();
      return [element('li.bad', visible(problem.message))];
    });
    if (request === latestRequest) byId('files').replaceChildren(...rows);
  }
}

function drawTrail(root, folder) {
  const steps = [{ name: 'Roots' }];
  if (root) {
    steps.push({ name: root.reference, folder: root.reference });
    for (const name of folder.slice(root.reference.length).split('/').filter(Boolean)) {
      steps.push({ name, folder: child(steps.at(-1).folder, name) });
    }
  }
  byId('trail').replaceChildren(...steps.map(step =>
    button('button.link', visible(step.name), 'trail', () => open(step.folder && root.task.name, step.folder))));
  byId('trail').lastChild.setAttribute('aria-current', 'location');
}

async function rowsOf(task, { folder, after, filter }) {
  const data = await call('Fetch', {
    FetchAction: 'Identifiers',
    Sync: true,
    ConfigSection: task.name,
    ParentIdentifiers: identifierOf(task.name, folder),
    ShowExcluded: true,
    // The one entry more tells whether there is a next page.
    PageSize: PAGE + 1,
    AfterIdentifier: after ? identifierOf(task.name, child(folder, after)) : '',
    NameContains: filter ?? '',
  }, 0);
  const entries = all(data, 'identifiers').flatMap(group => all(group, 'identifier'));
  return [
    ...all(data.tasks, 'failed').map(failed => element('li.bad', visible(`${failed.reference}: ${failed.message}`))),
    ...entries.slice(0, PAGE).map(entry => entry.type === 'Directory'
      ? folderRow(task, child(folder, entry.name), entry.name, '')
      : fileRow(task, child(folder, entry.name), entry)),
    entries.length === 0 && element('li.quiet', filter ? 'No name here has that text.' : 'Nothing is here.'),
    (after || entries.length > PAGE) && element('li', element('div.buttons',
      after && button('button', 'First page', 'first', () => go({ after: null })),
      entries.length > PAGE && button('button', 'Next page', 'next', () => go({ after: entries[PAGE - 1].name })))),
  ].filter(Boolean);
}

function folderRow(task, reference, name, note) {
  return element('li',
    element('div', button('button.link.name', visible(child(name, '')), `folder ${task.name} ${reference}`, () => open(task.name, reference))),
    element('span.quiet', note));
}

function fileRow(task, reference, file) {
  const name = visible(file.name);
  return element('li',
    element('span.name', name),
    element('span.quiet', file.attributes.includes('excluded') && 'left out by a filter, ', `${size(file.size)}, ${time(file.modified)}`),
    (task.target || task.writable === 'true') &&
      labelled(button('button.link', 'Details', 'why', () => go({ find: reference })), `Details of ${name}`),
    labelled(button('button.link', 'Download', 'download', () => download({ Identifier: file.$ }, file.name)), `Download ${name}`));
}
