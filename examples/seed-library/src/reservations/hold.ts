export interface Hold {
  readonly memberId: string;
  readonly varietyId: string;
  state: "waiting" | "ready" | "collected" | "released";
  expiresAt?: Date;
}

/** Oldest first. */
export const holds: Hold[] = [];
