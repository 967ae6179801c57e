// Runs converted models under plain Node: a request and its reply are one line of JSON each.
const fs = require("fs");
const path = require("path");
const tf = require("@tensorflow/tfjs-core");
const { loadGraphModel } = require("@tensorflow/tfjs-converter");
require("@tensorflow/tfjs-backend-cpu");

let model;

async function load(folder) {
  const json = JSON.parse(fs.readFileSync(path.join(folder, "model.json"), "utf8"));
  const read = (groups) => {
    const data = Buffer.concat(groups.flatMap((group) => group.paths).map((name) => fs.readFileSync(path.join(folder, name))));
    return [groups.flatMap((group) => group.weights), data.buffer.slice(data.byteOffset, data.byteOffset + data.length)];
  };
  model?.dispose();
  model = undefined;
  model = await loadGraphModel({ load: () => tf.io.getModelArtifactsForJSON(json, read) });
  return {};
}

// Tensors travel as their bytes, and strings as a list of those, in base64.
function tensor({ dtype, shape, data }) {
  const bytes = (text) => new Uint8Array(Buffer.from(text, "base64"));
  if (dtype === "string") return tf.tensor(data.map(bytes), shape, "string");
  if (dtype === "complex64") return tf.complex(...data.map((part) => tensor({ dtype: "float32", shape, data: part })));
  return tf.tensor(new { float32: Float32Array, int32: Int32Array, bool: Uint8Array }[dtype](bytes(data).buffer), shape, dtype);
}

async function message(result) {
  const text = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength).toString("base64");
  const { dtype, shape } = result;
  if (dtype === "string") return { dtype, shape, data: (await result.bytes()).map(text) };
  const Items = { int32: Int32Array, bool: Uint8Array }[dtype] ?? Float32Array;
  return { dtype, shape, data: text(Items.from(await result.data())) };
}

async function run(inputs, outputs) {
  const given = Object.fromEntries(Object.entries(inputs).map(([name, each]) => [name, tensor(each)]));
  const results = await model.executeAsync(given, outputs);
  return { outputs: await Promise.all([results].flat().map(message)) };
}

console.log = console.warn = () => {};
(async () => {
  for await (const line of require("readline").createInterface({ input: process.stdin })) {
    const { folder, inputs, outputs } = JSON.parse(line);
    const reply = await (folder ? load(folder) : run(inputs, outputs)).catch((error) => ({ error: String(error.message ?? error) }));
    process.stdout.write(JSON.stringify(reply) + "\n");
  }
})();
