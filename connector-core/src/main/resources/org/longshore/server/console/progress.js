// How far a task's run has come.

import { element, labelled } from './dom.js';
import { duration, number, size, visible } from './format.js';

export function progress(task, stage, now) {
  const bar = labelled(element('progress'), `Progress of ${task.name}`);
  const [done, total, allBytes] = [Number(stage.progress), Number(stage.maximum), Number(stage.maximumbytes)];
  const known = stage.estimated === 'true' && total > 0;
  const moving = task.state === 'running' && stage.status !== 'Waiting';
  const sending = moving ? Number(stage.sending) : 0;
  const share = allBytes > 0 ? Math.min(1, (Number(stage.bytes) + sending) / allBytes) : done / total;
  if (known) bar.value = share;
  // A count of files tells nothing of the time, since an unchanged one takes almost none.
  const left = known && moving && allBytes > 0 && share > 0 && Math.max(1, now - stage.started) * (1 - share) / share;
  return [
    element('p', `${stage.action}: ${number(done)}${known ? ` of ${number(total)}` : ''} files, ${size(stage.bytes)} landed`,
      sending > 0 && `, ${size(sending)} on its way`,
      left >= 1 && `, about ${duration(left)} left`),
    bar,
    stage.status === 'Waiting' && element('p.quiet', visible(stage.title)),
  ];
}
