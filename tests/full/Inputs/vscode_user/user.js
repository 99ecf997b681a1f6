// Does in the editor what a user would: types a slow line, saves, and takes the quick fix.
// What it saw goes to seen.json in the workspace.
"use strict";

const fs = require("fs");
const vscode = require("vscode");

async function until(look) {
    for (;;) {
        const seen = await look();
        if (seen)
            return seen;
        await new Promise(resolve => setTimeout(resolve, 100));
    }
}

const command = vscode.commands.executeCommand;
const findings = uri => vscode.languages.getDiagnostics(uri);
const ruleOf = finding => finding.code && (finding.code.value || finding.code);
const slowMath = uri => findings(uri).find(finding => ruleOf(finding) === "slow-math");

async function work(folder) {
    const uri = vscode.Uri.joinPath(folder, "wave.cl");
    const editor = await vscode.window.showTextDocument(uri);
    await until(async () => (await command("vscode.executeCodeLensProvider", uri)).length);
    const before = findings(uri).map(ruleOf);

    await editor.edit(edit => edit.insert(new vscode.Position(2, 0), "    x = sin(x);\n"));
    await editor.document.save();
    const finding = await until(() => slowMath(uri));
    const action = await until(async () =>
        (await command("vscode.executeCodeActionProvider", uri, finding.range, "quickfix"))
            .find(each => each.edit));

    await vscode.workspace.applyEdit(action.edit);
    await editor.document.save();
    await until(() => !slowMath(uri));
    return {language: editor.document.languageId, before, line: finding.range.start.line + 1};
}

exports.activate = async () => {
    const folder = vscode.workspace.workspaceFolders[0].uri;
    const seen = await work(folder).catch(error => ({error: String(error)}));
    fs.writeFileSync(`${folder.fsPath}/seen.part`, JSON.stringify(seen));
    fs.renameSync(`${folder.fsPath}/seen.part`, `${folder.fsPath}/seen.json`);
};
