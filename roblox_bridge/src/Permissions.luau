--!strict
-- Roblox keeps some players apart, by age and by settings. An NPC must not carry words between them.

local Groups = require(script.Parent.Groups)
local Queue = require(script.Parent.Queue)
local World = require(script.Parent.World)

-- A player can block another at any time, so an answer is trusted only briefly.
local FRESH_S = 10
local LONGEST_WAIT_S = 5
-- Latecomers are checked against this many of an NPC's latest speakers. Beyond that, anyone absent counts as apart.
local MOST_SPEAKERS, ANYONE_ABSENT = 32, "*"
local POLL_S = 0.03

-- Whether each player, by id, may be told the speaker's words. One whose check failed is missing.
export type Verdicts = { [string]: boolean }

local Permissions = {}
Permissions.__index = Permissions

type Fields = {
	world: World.World,
	known: { [string]: boolean },
	knownSince: number,
	-- For each NPC: who has spoken there and when they first did, the latest speaker first.
	speakers: { [string]: { { id: string, since: number } } },
	hasMoreSpeakers: { [string]: boolean },
}
export type Permissions = typeof(setmetatable({} :: Fields, Permissions))

function Permissions.new(world: World.World): Permissions
	local fields: Fields = { world = world, known = {}, knownSince = 0, speakers = {}, hasMoreSpeakers = {} }
	return setmetatable(fields, Permissions)
end

local function mayChat(self: Permissions, speaker: string, listener: string): boolean?
	local runtime, key = self.world.runtime, `{speaker}>{listener}`
	if runtime.now() - self.knownSince > FRESH_S then
		self.known, self.knownSince = {}, runtime.now()
	end
	local known = self.known
	if known[key] == nil then
		local ok, allowed = pcall(function()
			return runtime.textChat:CanUsersChatAsync(tonumber(speaker) :: number, tonumber(listener) :: number)
		end)
		if ok then
			known[key] = allowed == true
		end
	end
	return known[key]
end

-- It yields. A player whose chat is off gets no text from TextChatService, and so must get none from an AI.
function Permissions.hasChat(self: Permissions, id: string): boolean
	local textChat = self.world.runtime.textChat
	local ok, allowed = pcall(textChat.CanUserChatAsync, textChat, tonumber(id) :: number)
	return ok and allowed == true
end

-- Starts asking Roblox about each listener, without yielding. Gives a function that waits for the verdicts.
function Permissions.check(self: Permissions, speaker: string, listeners: { World.Who }): () -> Verdicts
	local runtime = self.world.runtime
	local verdicts: Verdicts, asked, waiting = { [speaker] = true }, { [speaker] = true }, 0
	for _, who in listeners do
		if World.isPlayerId(who.id) and not asked[who.id] then
			asked[who.id] = true
			waiting += 1
			runtime.spawn(function()
				verdicts[who.id] = mayChat(self, speaker, who.id) :: any
				waiting -= 1
			end)
		end
	end
	local deadline = runtime.now() + LONGEST_WAIT_S
	return function()
		while waiting > 0 and runtime.now() < deadline do
			runtime.wait(POLL_S)
		end
		return verdicts
	end
end

-- The players who must be left out, or nil if that is not known of every listener.
function Permissions.leftOut(self: Permissions, verdicts: Verdicts, listeners: { World.Who }): { string }?
	local leftOut = {}
	for _, who in listeners do
		if verdicts[who.id] == false then
			table.insert(leftOut, who.id)
		elseif verdicts[who.id] == nil and World.isPlayerId(who.id) then
			self.world.log:sometimes("permissions", "Roblox did not say who may chat, so a line was kept private.")
			return nil
		end
	end
	return leftOut
end

-- Keeps a line from those who may not chat with the player `speaker`. If that is not known, only the speaker gets it.
function Permissions.restrict(self: Permissions, entry: Queue.Entry, speaker: string, verdicts: Verdicts)
	local leftOut = self:leftOut(verdicts, entry.audience or {})
	if leftOut == nil then
		entry.event.private_to = speaker
	elseif #leftOut > 0 then
		entry.event.left_out = leftOut
	end
end

-- It yields. For what is asked on a player's behalf: if a check fails, every other player is left out.
function Permissions.othersLeftOut(self: Permissions, speaker: string, listeners: { World.Who }): { string }
	return self:leftOut(self:check(speaker, listeners)(), listeners) or World.playersExcept(listeners, { speaker })
end

function Permissions.noteSpeaker(self: Permissions, npcId: string, id: string, at: number)
	local speakers = { { id = id, since = at } }
	for _, each in self.speakers[npcId] or {} do
		if each.id == id then
			speakers[1].since = math.min(at, each.since)
		elseif #speakers < MOST_SPEAKERS then
			table.insert(speakers, each)
		else
			self.hasMoreSpeakers[npcId] = true
		end
	end
	self.speakers[npcId] = speakers
end

-- It yields, and gives the service's `apart`: each player here with a speaker whose lines they missed and may not read.
-- Roblox cannot be asked about a speaker who has left the server, so those count as apart.
function Permissions.apart(self: Permissions, groups: Groups.Groups, npcId: string, isLasting: boolean): { { string } }
	local roster, speakers = groups:roster(npcId), table.clone(self.speakers[npcId] or {})
	local checks, apart, hasMore = {}, {}, self.hasMoreSpeakers[npcId]
	-- Any of those here may have spoken on another day, or too long ago. Each is paired with those who came later.
	for _, id in if isLasting or hasMore then World.playersExcept(roster, {}) else {} do
		table.insert(speakers, { id = id, since = groups.proximity:joinedAt(npcId, id) or 0 })
		if hasMore then
			table.insert(apart, { id, ANYONE_ABSENT })
		end
	end
	for _, speaker in speakers do
		local latecomers = {}
		for _, id in World.playersExcept(roster, { speaker.id }) do
			if (groups.proximity:joinedAt(npcId, id) or 0) >= speaker.since then
				table.insert(latecomers, { id = id })
			end
		end
		table.insert(
			checks,
			{ speaker = speaker.id, latecomers = latecomers, await = self:check(speaker.id, latecomers) }
		)
	end
	for _, check in checks do
		local verdicts = check.await()
		for _, who in check.latecomers do
			if not verdicts[who.id] then
				table.insert(apart, { who.id, check.speaker })
			end
		end
	end
	return apart
end

return Permissions
