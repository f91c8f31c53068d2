// Lists and calls every tool of the server that the arguments start, with the official TypeScript client.

import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: "official-client", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
const uncalled = new Set((await client.listTools()).tools.map((tool) => tool.name));

async function call(name, input = {}) {
  const result = await client.callTool({ name, arguments: input });
  assert.ok(uncalled.delete(name) && !result.isError, JSON.stringify(result));
  return result.structuredContent;
}

assert.equal((await call("status")).covered, false);
assert.match((await call("background")).text, /Raise the dose/);
const [{ label }] = (await call("changes")).items;
assert.match((await call("block", { label })).diff, /\+Take 10 mg/);
const [{ id }] = (await call("threads")).items;
assert.match((await call("thread", { id })).text, /Why ten\?/);
const assessment = { id, assessment: "question", confidence: 0.9, evidence: [], explanation: "The label says so." };
assert.equal((await call("submit_assessments", { assessments: [assessment] })).threads[0].disposition, "answer");
await call("reply");
await call("submit_findings", { findings: [{ path: "guide.md", line: 13, body: "It may freeze." }] });
assert.equal((await call("publish")).outcome, "findings");
assert.deepEqual([...uncalled], []);
await client.close();
