import { onTestFinished } from "vitest";
import { LIMITS } from "../../src/base/limits.js";

/** Changes limits and waits until the test ends: in this process, and in those that the test starts from now on. */
export function setLimits(limits) {
  const before = { ...LIMITS };
  process.env.SPECBRIEF_TEST_LIMITS = JSON.stringify(Object.assign(LIMITS, limits));
  onTestFinished(() => void Object.assign(LIMITS, before));
}
