--!strict
-- What the game itself vouches for: news, status fields and a player's record, and a player's "forget me".

local Arguments = require(script.Parent.Arguments)
local Arrivals = require(script.Parent.Arrivals)
local Bridge = require(script.Parent.Bridge)
local Options = require(script.Parent.Options)

export type NewsOptions = { npc: Arguments.Npc?, seconds: number?, about: { Player }? }
export type ForgetOptions = { npc: Arguments.Npc?, records: boolean? }
export type News = { text: string, at: number }
-- `recorded` is true for what the game recorded, and false for what the player only said.
export type Fact = { text: string, kind: string, at: number, recorded: boolean, times: number }
export type About = { visits: number, records: Arrivals.Records, facts: { Fact } }

local NEWS_KINDS = { npc = "any", seconds = "number", about = "table" }
local FORGET_KINDS = { npc = "any", records = "boolean" }

local Records = {}

function Records.status(bridge: Bridge.Bridge, npc: any, fields: any): boolean
	-- It is sent with the next look at the status, so a value that changes every frame costs one event a second.
	bridge.groups.status:set(Arguments.npcId(npc), Arguments.values("fields", fields))
	return true
end

function Records.news(bridge: Bridge.Bridge, text: any, given: any): boolean
	local options: NewsOptions = Options.check(given, NEWS_KINDS)
	if options.seconds and not (options.seconds > 0 and options.seconds < math.huge) then
		error("seconds must be a number above 0.", 0)
	end
	local about = {}
	for _, player in options.about or {} do
		table.insert(about, Arguments.playerId(player))
	end
	bridge.queue:push({
		type = "news",
		text = Arguments.text(text),
		npc_id = if options.npc then Arguments.npcId(options.npc) else nil,
		for_s = options.seconds,
		about = about,
	})
	return true
end

function Records.latestNews(bridge: Bridge.Bridge, npc: any): ({ News }?, string?)
	local answer, reason = bridge.calls:get(Arguments.npcId(npc), "news")
	return if answer then answer.news else nil, reason
end

function Records.forget(bridge: Bridge.Bridge, player: any, given: any): boolean
	local options: ForgetOptions = Options.check(given, FORGET_KINDS)
	bridge.queue:push({
		type = "forget",
		who = { id = Arguments.playerId(player) },
		npc_id = if options.npc then Arguments.npcId(options.npc) else nil,
		records = options.records,
	})
	bridge.outbox:hurry()
	return true
end

function Records.about(bridge: Bridge.Bridge, npc: any, player: any): (About?, string?)
	local npcId, id = Arguments.npcId(npc), Arguments.playerId(player)
	local answer, reason = bridge.calls:get(npcId, "participants", id)
	if answer then
		return { visits = answer.visits, records = answer.records, facts = answer.facts }, nil
	elseif reason == "stranger" then
		local standing = { score = 0, tier = "neutral", reasons = {} }
		return { visits = 0, records = { values = {}, quests = {}, standing = standing }, facts = {} } :: any, nil
	end
	return nil, reason
end

return Records
