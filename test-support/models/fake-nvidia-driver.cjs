// For `node --require`: the process sees the device file of an NVIDIA driver.
const fs = process.getBuiltinModule("node:fs");
const { existsSync } = fs;
/** @param {import("node:fs").PathLike} path */
fs.existsSync = (path) => path === "/dev/nvidiactl" || existsSync(path);
process.getBuiltinModule("node:module").syncBuiltinESMExports();
