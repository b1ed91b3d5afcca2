import { Argument, type Command } from "commander";
import { codeFiles } from "../../base/code-cache.js";
import { sum } from "../../base/collections.js";
import { count } from "../../base/text.js";
import { cacheFolder, removeFiles } from "../../base/user-files.js";
import { outlookFiles } from "../../clients/hooks/outlook.js";
import { cacheFiles } from "../../project/disk-cache.js";
import { addCommand, onRun } from "../command.js";

export function addCache(program: Command): void {
  const command = addCommand(program, "cache", "Show or clear the disk cache", ["cache", "cache clear"]);
  onRun(
    command.addArgument(new Argument("[action]", "what to do").choices(["show", "clear"]).default("show")),
    (run) => {
      const files = cacheFiles();
      const cleared = command.processedArgs[0] === "clear";
      const result = {
        folder: cacheFolder(),
        catalogues: files.length,
        bytes: sum(files, ({ bytes }) => bytes),
        cleared,
      };
      if (cleared) removeFiles([...files, ...codeFiles(), ...outlookFiles()]);
      const amount = `${count(files.length, "index file")}, ${(result.bytes / 1024 / 1024).toFixed(1)} MB`;
      run.show(
        result,
        cleared
          ? `Removed ${amount} from ${result.folder}.`
          : `${result.folder}: ${amount}. Clearing it changes no answer.`,
      );
    },
  );
}
