// Starts and stops a task's runs, and says how they went.

import { all, call, one, Silence } from './actions.js';
import { isStale } from './banner.js';
import { notify } from './dom.js';
import { counted, number, visible } from './format.js';

const POLL_MILLIS = 500;
const underWay = new Set();

/** Queues a fetch action on the task. The same request is not made again while it is under way. */
export async function run(FetchAction, task, parameters = {}) {
  const request = JSON.stringify([FetchAction, task.name, parameters]);
  if (underWay.has(request)) return;
  underWay.add(request);
  try {
    const Token = (await order('Fetch', { FetchAction, ConfigSection: task.name, ...parameters })).token.$;
    notify(`${task.name}: started.`);
    notify(`${task.name}: ${visible(inWords(await endOf(Token)))}.`);
  } finally {
    underWay.delete(request);
  }
}

export async function stop(task) {
  await order('StopRuns', { ConfigSection: task.name });
  notify(`${task.name} is stopping.`);
}

async function order(action, parameters) {
  if (isStale()) throw new Error('Nothing was done, because the page has lost touch with the connector.');
  try {
    return await call(action, parameters);
  } catch (problem) {
    throw problem instanceof Silence ? new Error(`${problem.message} It may still act on this when it is back.`) : problem;
  }
}

async function endOf(Token) {
  for (;;) {
    await new Promise(done => setTimeout(done, POLL_MILLIS));
    try {
      const status = one((await call('QueueInfo', { QueueAction: 'getStatus', Token })).actions, 'action');
      if (status.process_end_time) return status;
    } catch (problem) {
      // The banner tells of a connector that is away, and the queue outlasts a restart.
      if (!(problem instanceof Silence)) throw problem;
    }
  }
}

function inWords(status) {
  if (status.error || status.status.$ === 'Cancelled') return status.error?.$ ?? 'cancelled';
  const counts = one(status.documentcounts, 'documentcount') ?? {};
  return [
    `${number(Number(counts.added ?? 0) + Number(counts.updated ?? 0))} landed, ${number(counts.deleted)} deleted, ${counted(counts.errors ?? 0, 'error')}`,
    counts.held ? `, ${counted(counts.held, 'delete')} held` : '',
    ...all(status, 'note').slice(0, counts.held ? 0 : 1).map(note => `; ${note.$}`),
  ].join('');
}
