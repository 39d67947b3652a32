// Answers "where is my file?", with a list of matches or with all that is known of one file.

import { all, call, identifierOf } from './actions.js';
import { askForToken, button, byId, element, labelled, onSubmit } from './dom.js';
import { download } from './download.js';
import { counted, size, time, visible } from './format.js';
import { follow, go } from './place.js';

const TONES = {
  landed: 'good', verified: 'good', consumed: 'good', archived: 'good', stored: 'good', sending: 'busy', failed: 'bad', parked: 'bad', lost: 'bad',
};
let latestRequest = 0;
let asker;

export function setUpSearch() {
  onSubmit('why-form', () => go({ find: byId('why-path').value }));
  follow(['find'], place => place.find ? search(place.find, false) : close());
}

function close() {
  latestRequest++;
  if (!byId('why').hidden) {
    byId('why').hidden = true;
    asker?.focus();
  }
}

async function search(text, Check) {
  const request = ++latestRequest;
  const card = byId('why');
  const heading = element('div.heading', element('h2.name', visible(text)), button('button', 'Close', 'close', () => go({ find: null })));
  const waiting = element('p.quiet', Check ? 'Asking the target…' : 'Searching…');
  if (!card.contains(document.activeElement)) asker = document.activeElement;
  card.replaceChildren(heading, waiting);
  card.hidden = false;
  // The page moves now and never when the answer comes, by when the user may be looking at something else.
  scrollTo(0, 0);
  card.focus({ preventScroll: true });
  const parts = await call('Why', { Path: text, Check }, 0).then(answer, problem => {
    if (problem.needsRole) askForToken();
    return [element('p.bad', visible(problem.message))];
  });
  if (request === latestRequest) waiting.replaceWith(...parts.flat().filter(Boolean));
}

function answer(data) {
  const files = all(data, 'document');
  // Several tasks can each have something to say of one file.
  const isOneFile = new Set(files.map(pathOf)).size === 1;
  return [
    isOneFile ? files.map(details) : [element('p.quiet', counted(files.length, 'file')), element('ul.rows', files.map(match))],
    data.note && element('p.warn', data.note.$),
  ];
}

const pathOf = file => file.source ?? file.reference;
const badge = file => element(`span.badge.${TONES[file.status] ?? 'warn'}`, file.status);

function match(file) {
  const path = pathOf(file);
  return element('li',
    element('div',
      button('button.link.name', visible(path), 'match', () => go({ find: path })),
      element('p.quiet', visible(all(file, 'line')[0].$.replace(path, 'It')))),
    badge(file));
}

function details(file) {
  const events = all(file, 'event');
  const versions = all(file, 'version').reverse();
  const hasCopy = file.hascopy === 'true';
  return element('div',
    all(file, 'line').map((line, index) => element('p', index === 0 && [badge(file), ' '], visible(line.$))),
    hasCopy && element('p', button('button', 'Check at the target', 'check', () => search(file.source, true))),
    (hasCopy || file.status === 'stored' || versions.length > 0) && element('div',
      element('h3', 'Versions'),
      element('ul.rows',
        hasCopy && version(file, 'The copy at the target', { Version: 'Last' }),
        file.status === 'stored' && version(file, 'The current file', {}),
        versions.map(held => version(file,
          `${held.place === 'trash' ? 'In the trash' : 'Earlier version'}: ${size(held.size)}, current until ${time(Date.parse(held.at) / 1000)}`,
          { Version: held.at })))),
    file.versionsunknown && element('p.warn', visible(file.versionsunknown.$)),
    events.length > 0 && element('h3', 'Latest events'),
    events.map(event => element('p.name.quiet', visible(event.$))));
}

function version(file, text, parameters) {
  const path = pathOf(file);
  const save = () => download({ Identifier: identifierOf(file.task, path), ...parameters }, path.split('/').at(-1));
  return element('li', element('span', text), labelled(button('button.link', 'Download', 'version', save), `Download: ${text}`));
}
