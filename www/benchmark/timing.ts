/** A batch must last much longer than one tick of the browser's clock, which can be a millisecond. */
const SHORTEST_BATCH_MILLISECONDS = 12;
const WARMING_ROUNDS = 3;
const TIMED_ROUNDS = 7;

type Work = () => unknown;

/** Holds each result, so that no engine can drop the work that made it. */
const sink: unknown[] = [];

function timeOneCall(work: Work, calls: number): number {
  const start = performance.now();
  for (let i = 0; i < calls; i++) sink[0] = work();
  return (performance.now() - start) / calls;
}

/** How many calls fill a batch. */
function batchSize(work: Work): number {
  let calls = 1;
  while (timeOneCall(work, calls) * calls < SHORTEST_BATCH_MILLISECONDS) calls *= 2;
  return calls;
}

/** The median milliseconds of one call of each. They take turns, so that a busy moment costs them alike. */
export async function timeInTurns(works: Work[], onProgress: (share: number) => Promise<void>): Promise<number[]> {
  const sides = works.map((work) => ({ work, calls: 1, times: [] as number[] }));
  const rounds = WARMING_ROUNDS + TIMED_ROUNDS;
  for (let round = 0; round < rounds; round++) {
    for (const side of sides) {
      if (round < WARMING_ROUNDS) side.calls = batchSize(side.work);
      else side.times.push(timeOneCall(side.work, side.calls));
    }
    await onProgress((round + 1) / rounds);
  }
  return sides.map(({ times }) => times.sort((a, b) => a - b)[TIMED_ROUNDS >> 1] ?? Number.NaN);
}
