# The differential tests need this release of Node.
from_conda node-26 nodejs=26
node --version

# Real MCP servers and published API documents.
export CODEMODE_NPM_DIR=$cache/npm
mkdir -p "$CODEMODE_NPM_DIR"
cp .ci/package.json "$CODEMODE_NPM_DIR"
(cd "$CODEMODE_NPM_DIR" && npm install --ignore-scripts --no-audit --no-fund)
