--!strict
-- Turns the visits that the service reports into signals for the game.

local Groups = require(script.Parent.Groups)
local Text = require(script.Parent.Text)
local Transport = require(script.Parent.Transport)
local World = require(script.Parent.World)

export type Values = { [string]: string | number | boolean }
export type QuestState = "open" | "done" | "failed"
export type Records = {
	values: Values,
	quests: { { id: string, title: string, state: QuestState } },
	standing: {
		score: number,
		tier: "hostile" | "wary" | "neutral" | "friendly" | "devoted",
		reasons: { { text: string, change: number, at: number } },
	},
}

type Visit = {
	npcId: string,
	npc: Instance,
	firstMeeting: boolean,
	visits: number,
	awaySeconds: number?,
	greet: boolean,
	records: Records,
}
export type Arrival = Visit & { player: Player }
export type NpcArrival = Visit & { visitorId: string, visitor: Instance }

local Arrivals = {}
Arrivals.__index = Arrivals

type Fields = {
	groups: Groups.Groups,
	onPlayer: (Arrival) -> (),
	onNpc: (NpcArrival) -> (),
	-- What `greet` needs to know of each arrival that the game was given.
	greetings: { [Visit]: { id: string, who: World.Who } },
}
export type Arrivals = typeof(setmetatable({} :: Fields, Arrivals))

function Arrivals.new(groups: Groups.Groups, onPlayer: (Arrival) -> (), onNpc: (NpcArrival) -> ()): Arrivals
	local fields: Fields = {
		groups = groups,
		onPlayer = onPlayer,
		onNpc = onNpc,
		greetings = setmetatable({}, { __mode = "k" }) :: any,
	}
	return setmetatable(fields, Arrivals)
end

local function announce(
	self: Arrivals,
	reported: Transport.Answer,
	npc: World.Body,
	visitor: World.Body,
	greet: boolean
)
	local arrival: any = {
		npcId = reported.npc_id,
		npc = npc.instance,
		firstMeeting = reported.first_meeting,
		visits = reported.visits,
		awaySeconds = reported.away_s,
		greet = greet,
		records = reported.records,
	}
	self.greetings[arrival] = {
		id = Text.clip(`{reported.event_id}-greets-{visitor.id}`, Text.LONGEST_NAME),
		who = World.describe(visitor.id, visitor.instance),
	}
	if visitor.npcId then
		arrival.visitorId, arrival.visitor = visitor.npcId, visitor.instance
		self.onNpc(arrival)
	else
		arrival.player = visitor.instance
		self.onPlayer(arrival)
	end
end

-- After an outage a report can be old, so only those who are still there are announced, with their latest visit.
function Arrivals.receive(self: Arrivals, reports: { Transport.Answer })
	local latest: { [string]: Transport.Answer }, greets: { [string]: boolean } = {}, {}
	for _, reported in reports do
		local key = `{reported.npc_id}/{reported.id}`
		latest[key], greets[key] = reported, greets[key] or reported.greet
	end
	for _, reported in reports do
		local key = `{reported.npc_id}/{reported.id}`
		local npc = self.groups.world:npc(reported.npc_id)
		local visitor = self.groups.proximity:members(reported.npc_id)[reported.id]
		if npc and visitor and latest[key] == reported then
			announce(self, reported, npc, visitor, greets[key])
		end
	end
end

return Arrivals
