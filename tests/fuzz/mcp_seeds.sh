# shellcheck shell=bash
meta='"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}'
values='{"flag":true,"switch":false,"text":"-a","count":3,"list":["--b","\uef80"],"paths":["--help"]}'
cat >handshake <<LINES
{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}
{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"name":"tool","arguments":$values,"_meta":{"progressToken":1}}}
{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"a"}}
{"jsonrpc":"2.0","id":2,"method":"ping"}
LINES
cat >stateless <<LINES
{"jsonrpc":"2.0","id":1,"method":"server/discover","params":{$meta}}
{"jsonrpc":"2.0","id":2,"method":"tools/list","params":{$meta}}
{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"tool","arguments":{"count":"all"},$meta}}
LINES
