/** What `work` gives, or what `late` gives or throws once the time is up. The work goes on either way. */
export function within<T, U>(work: Promise<T>, milliseconds: number, late: () => U): Promise<T | U> {
  let timer: NodeJS.Timeout;
  const timeUp = new Promise((resolve) => {
    timer = setTimeout(resolve, Math.max(0, milliseconds));
  });
  return Promise.race([work, timeUp.then(late)]).finally(() => clearTimeout(timer));
}
