import { type Hold, holds } from "./hold.js";

const waitingFor = (varietyId: string): Hold[] =>
  holds.filter((hold) => hold.varietyId === varietyId && hold.state === "waiting");

export function joinList(memberId: string, varietyId: string): void {
  holds.push({ memberId, varietyId, state: "waiting" });
}

export function placeInLine(memberId: string, varietyId: string): number {
  return waitingFor(varietyId).findIndex((hold) => hold.memberId === memberId) + 1;
}

export function leaveList(memberId: string, varietyId: string): void {
  for (const hold of waitingFor(varietyId)) if (hold.memberId === memberId) hold.state = "released";
}

export function firstInLine(varietyId: string): Hold | undefined {
  return waitingFor(varietyId)[0];
}

export function offerToNext(varietyId: string): void {
  const hold = firstInLine(varietyId);
  if (hold) hold.state = "ready";
}
