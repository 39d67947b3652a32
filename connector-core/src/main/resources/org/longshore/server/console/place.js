// Keeps the open folder and the search in the address, so that Back, a reload and a bookmark all work.

const listeners = [];
const current = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** Changes some keys of the place. One that is set to nothing is removed. */
export function go(changes, { replace = false } = {}) {
  const place = new URLSearchParams(Object.entries({ ...current(), ...changes }).filter(([, value]) => value));
  const isNew = `${place}` !== `${new URLSearchParams(current())}`;
  if (isNew) history[replace ? 'replaceState' : 'pushState'](null, '', `#${place}`);
  // Asking again for what is shown loads it again.
  tell(listener => listener.keys.some(key => key in changes));
}

/** Calls draw now, and whenever one of these keys changes. */
export function follow(keys, draw) {
  const listener = { keys, draw };
  listeners.push(listener);
  tell(other => other === listener);
}

function tell(isConcerned) {
  const place = current();
  for (const listener of listeners) {
    const state = JSON.stringify(listener.keys.map(key => place[key]));
    if (state !== listener.state || isConcerned(listener)) {
      listener.state = state;
      listener.draw(place);
    }
  }
}

history.scrollRestoration = 'manual';
addEventListener('hashchange', () => tell(() => false));
