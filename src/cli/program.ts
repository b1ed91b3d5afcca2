export async function runCommandLine(_args: string[]): Promise<void> {}
