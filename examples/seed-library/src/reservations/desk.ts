import { holds } from "./hold.js";
import { joinList } from "./waiting-list.js";

const MAX_HOLDS = 5;

export class ReservationDesk {
  constructor(private readonly shelf: ReadonlyMap<string, number>) {}

  reserve(memberId: string, varietyId: string): void {
    const open = holds.filter(({ state }) => state === "waiting" || state === "ready");
    if (open.filter((hold) => hold.memberId === memberId).length >= MAX_HOLDS)
      throw new Error(`A member may have ${MAX_HOLDS} holds.`);
    const promised = open.filter((hold) => hold.varietyId === varietyId).length;
    if (promised < (this.shelf.get(varietyId) ?? 0)) holds.push({ memberId, varietyId, state: "ready" });
    else joinList(memberId, varietyId);
  }
}
