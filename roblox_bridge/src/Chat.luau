--!strict
-- Turns a chat message into one filtered line for each NPC in earshot.

local Filter = require(script.Parent.Filter)
local Groups = require(script.Parent.Groups)
local Queue = require(script.Parent.Queue)
local Text = require(script.Parent.Text)
local World = require(script.Parent.World)

local REMEMBERED_MESSAGES = 500
local UNHEARD_CHANNELS = { "^RBXWhisper", "^RBXTeam", "^RBXSystem" }

-- `npcIds` holds all who heard it, nearest first, and `npcId` is the nearest.
export type Line = { player: Player, text: string, npcId: string, npcIds: { string }, private: boolean }
type Entries = { [string]: Queue.Entry }

local Chat = {}
Chat.__index = Chat

type Fields = {
	groups: Groups.Groups,
	onHeard: (Line) -> (),
	-- The messages seen, in two generations, so that forgetting the old ones costs nothing.
	recent: { [string]: boolean },
	older: { [string]: boolean },
	recentCount: number,
	entries: { [Line]: Entries },
}
export type Chat = typeof(setmetatable({} :: Fields, Chat))

function Chat.new(groups: Groups.Groups, onHeard: (Line) -> ()): Chat
	local fields: Fields = {
		groups = groups,
		onHeard = onHeard,
		recent = {},
		older = {},
		recentCount = 0,
		entries = setmetatable({}, { __mode = "k" }) :: any,
	}
	return setmetatable(fields, Chat)
end

-- Roblox calls back once for each recipient.
local function isNew(self: Chat, key: string): boolean
	if self.recent[key] or self.older[key] then
		return false
	end
	if self.recentCount >= REMEMBERED_MESSAGES then
		self.older, self.recent, self.recentCount = self.recent, {}, 0
	end
	self.recent[key] = true
	self.recentCount += 1
	return true
end

local function isForNpcs(channel: TextChannel): boolean
	for _, pattern in UNHEARD_CHANNELS do
		if string.find(channel.Name, pattern) then
			return false
		end
	end
	return not channel.DirectChatRequester
end

local function inEarshot(self: Chat, id: string): { string }
	self.groups:scan(id)
	local world, npcIds, distances = self.groups.world, self.groups.proximity:around(id), {}
	for _, npcId in npcIds do
		distances[npcId] = World.squaredDistance(world.bodies[id].position, (world:npc(npcId) :: World.Body).position)
	end
	table.sort(npcIds, function(first: string, second: string)
		return if distances[first] == distances[second] then first < second else distances[first] < distances[second]
	end)
	return npcIds
end

local function filterAndRelease(self: Chat, line: Line, entries: Entries)
	local queue = self.groups.queue
	local filtered = Filter.forEveryone(queue.log, line.text, line.player)
	local isWhole = filtered ~= nil
	for _, entry in entries do
		if filtered then
			isWhole = queue:release(entry, filtered) and isWhole
		else
			queue:finish({ entry }, "dropped")
		end
	end
	if filtered and isWhole then
		line.text, self.entries[line] = filtered, entries
		self.onHeard(line)
	end
end

-- It does not yield. The lines take their place in the queue now, and get their text when the filter answers.
function Chat.hear(self: Chat, message: TextChatMessage)
	local source, channel, world = message.TextSource, message.TextChannel, self.groups.world
	if not (source and channel and isNew(self, `{source.UserId}:{message.MessageId}`)) then
		return
	end
	-- A channel that names an NPC is a private talk with it.
	local confidant = channel:GetAttribute("NpcId")
	local player = world:player(string.format("%d", source.UserId))
	local text = Text.clip(Text.unescape(message.Text), Text.LONGEST_LINE)
	if player == nil or Text.isBlank(text) or not isForNpcs(channel) then
		return
	end

	local who = World.describe(World.playerId(player), player)
	local npcIds, entries = {}, {}
	for _, npcId in inEarshot(self, who.id) do
		if confidant == nil or npcId == World.npcId(confidant) then
			local privateTo = if confidant ~= nil then who.id else nil
			entries[npcId] = self.groups:record({ type = "chat", npc_id = npcId, who = who, private_to = privateTo })
			table.insert(npcIds, npcId)
		end
	end
	if #npcIds > 0 then
		local line = { player = player, text = text, npcId = npcIds[1], npcIds = npcIds, private = confidant ~= nil }
		world.runtime.spawn(filterAndRelease, self, line, entries)
	end
end

-- What this NPC recorded of a line from the `heard` signal.
function Chat.entryOf(self: Chat, line: Line, npcId: string): Queue.Entry?
	local entries = self.entries[line]
	return if entries then entries[npcId] else nil
end

return Chat
