// Starts `kanalyze lsp` for kernels and shaders. All the work is the server's.
"use strict";

const vscode = require("vscode");
const {LanguageClient} = require("vscode-languageclient/node");

const LANGUAGES = ["opencl", "hip", "cuda-cpp", "hlsl", "glsl"];

/** @returns {Promise<LanguageClient | undefined>} nothing if the server can't be started */
async function startClient() {
    const settings = vscode.workspace.getConfiguration("kanalyze");
    const command = settings.get("path", "kanalyze");
    const client = new LanguageClient(
        "kanalyze",
        {command, args: ["lsp", ...settings.get("arguments", [])]},
        {documentSelector: LANGUAGES.map(language => ({scheme: "file", language}))});
    try {
        await client.start();
        return client;
    } catch (error) {
        vscode.window.showErrorMessage(
            `Can't start "${command} lsp" (${error}). Install kanalyze, or set kanalyze.path.`);
        return undefined;
    }
}

/** @param {vscode.ExtensionContext} context */
function activate(context) {
    let running = startClient();
    const stop = () => running.then(client => client && client.dispose());
    const restart = () => {
        running = stop().then(startClient, startClient);
    };
    context.subscriptions.push(
        {dispose: stop},
        vscode.commands.registerCommand("kanalyze.restart", restart),
        vscode.workspace.onDidChangeConfiguration(change => {
            if (change.affectsConfiguration("kanalyze"))
                restart();
        }));
}

module.exports = {activate};
