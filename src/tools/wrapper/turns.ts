/**
 * Makes calls take effect in the order in which they arrived. Those that share run side by side. One that does not
 * waits for all before it, and all after it wait for it.
 */
export class Turns {
  private lastAlone: Promise<unknown> = Promise.resolve();
  private readonly unfinished = new Set<Promise<unknown>>();

  take<T>(shares: boolean, work: () => Promise<T>): Promise<T> {
    const result = (shares ? this.lastAlone : Promise.all(this.unfinished)).then(work);
    const finish = (): boolean => this.unfinished.delete(finished);
    const finished: Promise<unknown> = result.then(finish, finish);
    if (!shares) {
      this.lastAlone = finished;
      this.unfinished.clear();
    }
    this.unfinished.add(finished);
    return result;
  }
}
