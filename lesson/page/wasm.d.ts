// The build makes engine.wasm, and esbuild puts its bytes into the script.
declare module "*.wasm" {
    const bytes: Uint8Array;
    export default bytes;
}
