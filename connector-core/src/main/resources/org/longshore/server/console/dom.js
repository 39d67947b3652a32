// Builds the page from elements and text nodes. No text is ever read as markup.

export const byId = id => document.getElementById(id);

/** element('p.quiet', 'text', child). Children that are false or missing are left out. */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const made = document.createElement(tag);
  made.classList.add(...classes);
  made.append(...children.flat().filter(child => child || child === 0));
  return made;
}

/** In a list that is drawn again, a button with the same key stands in for this one, so the key must say all that it does. */
export function button(selector, label, key, act) {
  const made = element(selector, label);
  made.dataset.key = key;
  // The second click of a double click would repeat the first, or press the button that has taken this one's place.
  made.addEventListener('click', event => event.detail < 2 && attempt(act));
  return made;
}

export function labelled(made, label) {
  made.setAttribute('aria-label', label);
  return made;
}

export function onSubmit(form, act) {
  byId(form).addEventListener('submit', event => {
    event.preventDefault();
    attempt(act);
  });
}

async function attempt(act) {
  try {
    await act();
  } catch (problem) {
    // The rest of a refusal is advice for whoever edits the config. Someone at the console needs another token.
    notify(problem.needsRole ? `${problem.message.split(/[;.] /)[0]}. Sign in with a token that has it.` : problem.message);
    if (problem.needsRole) askForToken();
  }
}

export function askForToken() {
  byId('token-form').hidden = false;
  byId('token').focus();
}

let fading;

export function notify(text) {
  byId('notice').textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => byId('notice').replaceChildren(), 10_000);
}

/** Changes only what differs, so that the focus, a selection or a click under way survives a refresh. */
export function show(parent, children) {
  const focused = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  patch(parent, children.flat().filter(Boolean));
  if (focused && !parent.contains(document.activeElement)) {
    [...parent.querySelectorAll('button')].find(other => other.dataset.key === focused)?.focus({ preventScroll: true });
  }
}

function patch(parent, children) {
  children.forEach((child, index) => {
    const old = parent.childNodes[index];
    if (!old) {
      parent.append(child);
    } else if (!old.isEqualNode(child)) {
      if (child instanceof HTMLElement && old.cloneNode().isEqualNode(child.cloneNode())) {
        patch(old, [...child.childNodes]);
      } else {
        old.replaceWith(child);
      }
    }
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}
