--!strict
-- What a game can ask of an NPC. Each of these yields, and gives an answer, or nil and a reason.

local Arguments = require(script.Parent.Arguments)
local Arrivals = require(script.Parent.Arrivals)
local Bridge = require(script.Parent.Bridge)
local Chat = require(script.Parent.Chat)
local Options = require(script.Parent.Options)
local Text = require(script.Parent.Text)
local World = require(script.Parent.World)

export type ContextOptions = { query: string?, speaker: Player?, maxChars: number? }
export type RecallOptions = { limit: number? }
export type Context = { text: string, sources: { string }, private: boolean }
export type Memory = { id: string, at: number, who: { id: string, name: string }, text: string, score: number }
export type Reply = { text: string, private: boolean }

local CONTEXT_KINDS = { query = "string", speaker = "Instance", maxChars = "number" }
local RECALL_KINDS = { limit = "number" }

local Questions = {}

-- The answer depends on who is there, so the service must first hear of whoever has just come or gone.
local function catchUp(bridge: Bridge.Bridge, npcId: string, speaker: string?)
	bridge.groups:refresh(npcId, speaker)
	bridge.groups:reportStatus(npcId)
end

function Questions.context(bridge: Bridge.Bridge, npc: any, given: any): (Context?, string?)
	local npcId = Arguments.npcId(npc)
	local options: ContextOptions = Options.check(given, CONTEXT_KINDS)
	local speaker = if options.speaker then Arguments.playerId(options.speaker) else nil
	catchUp(bridge, npcId, speaker)
	local answer, reason = bridge.calls:ask(npcId, "context", {
		query = if options.query then Text.clip(options.query, Text.LONGEST_LINE) else nil,
		speaker_id = speaker,
		max_chars = options.maxChars,
	})
	if answer == nil then
		return nil, reason
	end
	return { text = answer.text, sources = answer.sources, private = answer.private ~= false }, nil
end

function Questions.recall(bridge: Bridge.Bridge, npc: any, query: any, given: any): ({ Memory }?, string?)
	local npcId = Arguments.npcId(npc)
	local options: RecallOptions = Options.check(given, RECALL_KINDS)
	local body = { query = Arguments.text(query), limit = options.limit }
	catchUp(bridge, npcId)
	local answer, reason = bridge.calls:ask(npcId, "recall", body)
	return if answer then answer.results else nil, reason
end

local function speak(
	bridge: Bridge.Bridge,
	npcId: string,
	player: Player,
	audience: { World.Who },
	body: { [string]: any }
): (Reply?, string?)
	local id = World.playerId(player)
	if bridge.world:player(id) == nil then
		return nil, "gone"
	end
	catchUp(bridge, npcId)
	-- The notice is due when the conversation starts, not when the answer comes.
	bridge.speech:prepare(player)
	local answer, reason = bridge.calls:ask(npcId, "reply", body)
	if answer == nil then
		return nil, reason
	elseif answer.text == nil then
		local why = `{answer.skipped}. {answer.detail or ""}`
		bridge.log:sometimes(`skipped {answer.skipped}`, `The service skipped a reply by {npcId}: {why}`)
		return nil, tostring(answer.skipped)
	end
	-- Public only where the service says so.
	local isPrivate = answer.private ~= false
	local viewers: { World.Who } = { { id = id } }
	for _, who in audience do
		-- The answer was made for those in the group, so one who has walked off may not be meant to see it.
		if not isPrivate and who.id ~= id and bridge.groups:has(npcId, who.id) then
			table.insert(viewers, who)
		end
	end
	local shown, problem = bridge.speech:show(npcId, answer.text :: string, viewers, id)
	return if shown then { text = shown, private = isPrivate } else nil, problem
end

function Questions.reply(bridge: Bridge.Bridge, line: Chat.Line, npc: any): (Reply?, string?)
	local entry = if type(line) == "table" and line.npcId
		then bridge.chat:entryOf(line, Arguments.npcId(npc or line.npcId))
		else nil
	if entry == nil then
		error("it needs a line from Regulars.heard, and an NPC that heard it.", 0)
	end
	return speak(bridge, entry.event.npc_id, line.player, entry.audience or {}, { line = entry.event })
end

function Questions.greet(bridge: Bridge.Bridge, arrival: Arrivals.Arrival): (Reply?, string?)
	local greetingId = bridge.arrivals.greetingIds[arrival]
	if greetingId == nil then
		error("it needs an arrival from Regulars.arrived.", 0)
	end
	local npcId, who = arrival.npcId, World.describe(World.playerId(arrival.player), arrival.player)
	catchUp(bridge, npcId)
	if not arrival.greet then
		return nil, "greeted_lately"
	elseif not bridge.groups:has(npcId, who.id) then
		return nil, "gone"
	end
	return speak(bridge, npcId, arrival.player, bridge.groups:roster(npcId), { greet = { id = greetingId, who = who } })
end

return Questions
