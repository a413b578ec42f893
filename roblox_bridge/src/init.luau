--!strict
-- Regulars: tag an NPC, and it remembers. Require this from a server script and call `Regulars.start`.

local Api = require(script.Api)
local Arrivals = require(script.Arrivals)
local Chat = require(script.Chat)
local Options = require(script.Options)
local Runtime = require(script.Runtime)

export type Arrival = Arrivals.Arrival
export type NpcArrival = Arrivals.NpcArrival
export type Line = Chat.Line
export type Options = Options.Given

return Api.new(Runtime.roblox())
