--!strict
-- Roblox keeps some players apart, by age and by settings. An NPC must not carry words between them.

local Queue = require(script.Parent.Queue)
local World = require(script.Parent.World)

-- A player can block another at any time, so an answer is trusted only briefly.
local FRESH_S = 10
local LONGEST_WAIT_S = 5
local POLL_S = 0.03

-- Whether each player, by id, may be told the speaker's words. One whose check failed is missing.
export type Verdicts = { [string]: boolean }

local Permissions = {}
Permissions.__index = Permissions

type Fields = { world: World.World, known: { [string]: boolean }, knownSince: number }
export type Permissions = typeof(setmetatable({} :: Fields, Permissions))

function Permissions.new(world: World.World): Permissions
	local fields: Fields = { world = world, known = {}, knownSince = 0 }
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

return Permissions
