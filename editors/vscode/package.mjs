// Builds enumlint.vsix. It takes its version from pyproject.toml.
import { readFileSync } from "node:fs";
import { createVSIX } from "@vscode/vsce";

const [, version] = /^version = "(.*)"/m.exec(readFileSync("../../pyproject.toml", "utf8"));
await createVSIX({
  version,
  updatePackageJson: false,
  packagePath: "enumlint.vsix",
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
