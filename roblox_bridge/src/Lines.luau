--!strict
-- The lines that a game writes itself: actions, milestones and an NPC's scripted words. None of them yields.

local Arguments = require(script.Parent.Arguments)
local Bridge = require(script.Parent.Bridge)
local Data = require(script.Parent.Data)
local Options = require(script.Parent.Options)
local World = require(script.Parent.World)

export type ActionOptions = { data: { [any]: any }?, endsScene: boolean?, private: boolean? }
export type SayOptions = { to: Player?, private: boolean? }

local ACTION_KINDS = { data = "table", endsScene = "boolean", private = "boolean" }
local SAY_KINDS = { to = "Instance", private = "boolean" }

local Lines = {}

local function describe(bridge: Bridge.Bridge, actor: any): World.Who
	if Arguments.isA(actor, "Player") then
		return World.describe(World.playerId(actor), actor)
	elseif type(actor) ~= "string" and not Arguments.isA(actor, "PVInstance") then
		-- A UserId would otherwise pass for the id of an NPC, and the deed would be credited to nobody.
		error(`the actor must be a Player, an NpcId or an NPC's model, not a {typeof(actor)}.`, 0)
	end
	local npcId = Arguments.npcId(actor)
	local body, id = bridge.world:npc(npcId), World.npcParticipant(npcId)
	return if body then World.describe(id, body.instance) else { id = id }
end

local function dataOf(bridge: Bridge.Bridge, data: { [any]: any }?): { [string]: any }?
	local plain = if data then Data.plain(bridge.runtime.http, data) else nil
	if data and plain == nil then
		bridge.log:sometimes("data", "An action was recorded without its data, which is over 8 KB or contains itself.")
	end
	return plain
end

function Lines.action(bridge: Bridge.Bridge, npc: any, actor: any, text: any, given: any, isMilestone: boolean): boolean
	local npcId = Arguments.npcId(npc)
	local options: ActionOptions = Options.check(given, ACTION_KINDS)
	local event = {
		type = "action",
		npc_id = npcId,
		who = describe(bridge, actor),
		text = Arguments.text(text),
		data = dataOf(bridge, options.data),
		ends_scene = options.endsScene or nil,
		milestone = isMilestone or nil,
		private_to = if options.private then Arguments.playerId(actor) else nil,
	}
	bridge.groups:refresh(npcId, event.who.id)
	bridge.groups:record(event)
	return true
end

function Lines.say(bridge: Bridge.Bridge, npc: any, text: any, given: any): boolean
	local npcId, words = Arguments.npcId(npc), Arguments.text(text)
	local options: SayOptions = Options.check(given, SAY_KINDS)
	if options.private and options.to == nil then
		error("a private line needs the option to: the Player who may see it.", 0)
	end
	local to = if options.to then Arguments.playerId(options.to) else nil
	bridge.groups:refresh(npcId, to)
	local privateTo = if options.private then to else nil
	bridge.groups:record({
		type = "chat",
		npc_id = npcId,
		who = describe(bridge, npcId),
		text = words,
		to = to,
		private_to = privateTo,
	})
	local audience: { World.Who } = if privateTo then { { id = privateTo } } else bridge.groups:roster(npcId)
	bridge.runtime.spawn(function()
		bridge.log:protect("Showing a line", bridge.speech.show, bridge.speech, npcId, words, audience, to)
	end)
	return true
end

return Lines
