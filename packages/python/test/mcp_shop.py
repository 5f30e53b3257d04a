import shop
from mcp.server import MCPServer

server = MCPServer("shop")
server.tool()(shop.issue_refund)
server.tool()(shop.crash)
server.run()
