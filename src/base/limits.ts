/** What a repository or a caller may ask of the server. docs/limits.md explains each. */
export const LIMITS = {
  fileBytes: 5 * 1024 * 1024,
  documents: 50_000,
  frontMatterBytes: 64 * 1024,
  queryCharacters: 1_000,
  callMilliseconds: 10_000,
  usualReplyTokens: 10_000,
  replyTokens: 20_000,
  replyCharacters: 50_000,
} as const;
