// The form that asks for a token. A token is kept only once the connector has said that it knows it.

import { post, SHORT_PATIENCE } from './actions.js';
import { canBeAToken, saveToken, signOut } from './caller.js';
import { askForToken, byId, onSubmit } from './dom.js';

export function setUpSignIn(signedIn) {
  byId('sign-out').addEventListener('click', signOut);
  byId('sign-in').addEventListener('click', askForToken);
  byId('token-cancel').addEventListener('click', close);
  byId('token-form').addEventListener('keydown', event => event.key === 'Escape' && close());
  onSubmit('token-form', async () => {
    const token = byId('token').value.trim();
    const problem = await problemWith(token);
    byId('token-problem').textContent = problem;
    if (problem) {
      byId('token').select();
    } else {
      saveToken(token);
      close();
      await signedIn();
    }
  });
}

async function problemWith(token) {
  if (!canBeAToken(token)) return 'That is no token: it has a space, a curly quote or another character that no token has.';
  const answer = await post({ action: 'GetVersion' }, { token, patience: SHORT_PATIENCE });
  return answer.headers.get('Longshore-Unknown-Token') === 'true'
    ? 'The connector does not know that token. Check that it is whole, and has no quotes around it.'
    : '';
}

function close() {
  byId('token-form').reset();
  byId('token-problem').textContent = '';
  byId('token-form').hidden = true;
}
