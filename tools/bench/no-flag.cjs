// Preloaded, it keeps the server from setting its V8 flag, so that the benchmark can show what the flag buys.
require("node:v8").setFlagsFromString = () => {};
