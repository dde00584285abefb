// Runs the Khronos validator over every .glb and .gltf in a folder: node validate.js INSTALL_FOLDER MODEL_FOLDER
"use strict";
const fs = require("fs");
const path = require("path");

const [installFolder, folder] = process.argv.slice(2);
const validator = require(path.resolve(installFolder, "node_modules", "gltf-validator"));
const read = (name) => new Uint8Array(fs.readFileSync(path.join(folder, name)));

async function main() {
    const names = fs.readdirSync(folder).filter((name) => /\.(glb|gltf)$/.test(name));
    let errors = 0;
    for (const name of names) {
        const { issues } = await validator.validateBytes(read(name), {
            externalResourceFunction: async (uri) => read(decodeURIComponent(uri)),
            maxIssues: 0,
        });
        errors += issues.numErrors;
        const serious = issues.messages.filter((issue) => issue.severity <= 1).sort((a, b) => a.severity - b.severity);
        for (const issue of serious.slice(0, 5)) {
            console.log(`${name}: ${issue.severity === 0 ? "error" : "warning"}: ${issue.pointer}: ${issue.message}`);
        }
    }
    console.log(`${names.length} files, ${errors} errors`);
    return names.length > 0 && errors === 0;
}

process.exitCode = 1;
main().then((passed) => { process.exitCode = passed ? 0 : 1; });
