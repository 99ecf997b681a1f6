#!/usr/bin/env bash
# vsix.sh FOLDER VERSION: checks the VS Code extension's types, and packs it as FOLDER/kanalyze.vsix.
# It works on a copy, so that no node_modules/ appears in the checkout.
set -euo pipefail

source=$(realpath "$(dirname "$0")/../editors/vscode")
folder=$(realpath "$1")
mkdir -p "$folder/vscode"
cd "$folder/vscode"
cp "$source"/{extension.js,package.json,package-lock.json,README.md,.vscodeignore} .
npm ci --ignore-scripts --omit=optional --no-audit --no-fund --loglevel=error
npm pkg set "version=$2"
npx tsc --allowJs --checkJs --noEmit --strict --skipLibCheck --target es2020 --module commonjs \
    extension.js
npx vsce package --allow-missing-repository --skip-license --out "$folder/kanalyze.vsix" >/dev/null
