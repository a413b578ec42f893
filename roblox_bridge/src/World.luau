--!strict
-- Reads who is where. It asks afresh each time and listens to nothing, so it cannot miss a spawn, a death or a move.

local Cast = require(script.Parent.Cast)
local Log = require(script.Parent.Log)
local Runtime = require(script.Parent.Runtime)
local Text = require(script.Parent.Text)

local NPC_TAG = "RegularsNpc"
local NPC_PREFIX = "npc:"
local LONGEST_ID = Text.LONGEST_NAME - #NPC_PREFIX
local LONGEST_APPEARANCE = 500
local EDGE_OF_THE_WORLD = 1e7

-- A living player or NPC. `id` is the participant's id, and `instance` the Player or the NPC's model.
export type Body = { id: string, instance: Instance, position: Vector3, npcId: string? }
export type Bodies = { [string]: Body }
export type Who = { id: string, name: string?, appearance: string?, party: string? }

local World = {}
World.__index = World
World.NPC_TAG = NPC_TAG

type Fields =
	{ runtime: Runtime.Runtime, log: Log.Log, cast: Cast.Cast, bodies: Bodies, leaving: { [Player]: boolean } }
export type World = typeof(setmetatable({} :: Fields, World))

function World.new(runtime: Runtime.Runtime, log: Log.Log): World
	local fields: Fields = { runtime = runtime, log = log, cast = Cast.new(log), bodies = {}, leaving = {} }
	return setmetatable(fields, World)
end

function World.squaredDistance(from: Vector3, to: Vector3): number
	local offset = to - from
	return offset.X * offset.X + offset.Y * offset.Y + offset.Z * offset.Z
end

function World.playerId(player: Player): string
	return string.format("%d", player.UserId)
end

function World.npcParticipant(npcId: string): string
	return NPC_PREFIX .. npcId
end

function World.isPlayerId(id: string): boolean
	return string.sub(id, 1, #NPC_PREFIX) ~= NPC_PREFIX
end

-- The ids of the players among these participants, other than those in `except`.
function World.playersExcept(participants: { Who }, except: { string }): { string }
	local ids = {}
	for _, who in participants do
		if World.isPlayerId(who.id) and not table.find(except, who.id) then
			table.insert(ids, who.id)
		end
	end
	return ids
end

-- The NPC id that `value` stands for, or nil if it cannot be one. Ids become part of a URL's path.
function World.npcId(value: unknown): string?
	if type(value) ~= "string" and type(value) ~= "number" then
		return nil
	end
	local id = Text.trim(tostring(value))
	local length = utf8.len(id)
	local fits = length ~= nil and length <= LONGEST_ID
	return if fits and string.find(id, "[^.]") and not string.find(id, "[/%c]") then id else nil
end

-- The game's own party wins over Roblox's. "" is none.
function World.partyOf(player: Player): string
	local own = player:GetAttribute("RegularsParty")
	return if own == nil then player.PartyId else Text.clip(tostring(own or ""), Text.LONGEST_NAME)
end

function World.describe(self: World, id: string, instance: Instance): Who
	local who: Who = { id = id, appearance = Text.attribute(self.log, instance, "Appearance", LONGEST_APPEARANCE) }
	if instance:IsA("Player") then
		who.name, who.party = Text.clip(instance.DisplayName, Text.LONGEST_NAME), World.partyOf(instance)
	else
		who.name = self.cast:nameOf(instance)
	end
	return who
end

-- A Model with no PrimaryPart keeps its pivot where it was while its parts walk away.
local function frameOf(model: PVInstance, humanoid: Humanoid?): CFrame
	if not model:IsA("Model") or model.PrimaryPart then
		return model:GetPivot()
	elseif humanoid and humanoid.RootPart then
		return humanoid.RootPart.CFrame
	end
	return if model:FindFirstChildWhichIsA("BasePart", true) then (model:GetBoundingBox()) else model:GetPivot()
end

-- Nil for what is dead or not in the workspace, such as a template in ServerStorage.
local function positionOf(self: World, model: Instance?): Vector3?
	if not (model and model:IsA("PVInstance") and model:IsDescendantOf(self.runtime.workspace)) then
		return nil
	end
	local humanoid = model:FindFirstChildOfClass("Humanoid")
	-- A MaxHealth of 0 is the usual way to hide an NPC's health bar.
	if humanoid and humanoid.Health <= 0 and humanoid.MaxHealth > 0 then
		return nil
	end
	local position = frameOf(model, humanoid).Position
	-- Physics can fling a character to infinity or NaN, and both fail this test.
	return if math.abs(position.X) + math.abs(position.Y) + math.abs(position.Z) < EDGE_OF_THE_WORLD
		then position
		else nil
end

-- Gives what is wrong with a tagged instance, if anything is.
local function addNpc(self: World, bodies: Bodies, model: Instance): string?
	if not model:IsA("PVInstance") then
		return `{model:GetFullName()} is tagged {NPC_TAG}, but only a Model or a part can be an NPC.`
	end
	local position, npcId = positionOf(self, model), World.npcId(model:GetAttribute("NpcId"))
	if position == nil then
		return nil
	elseif npcId == nil then
		return `{model:GetFullName()} is tagged {NPC_TAG}, so it needs an NpcId attribute: `
			.. `text of up to {LONGEST_ID} characters, without a slash.`
	elseif model:GetAttribute("NpcOwner") ~= nil then
		if Cast.ownerOf(model) == nil then
			-- Erasing the owner would miss this NPC.
			return `The NpcOwner of "{npcId}" must be a player's UserId. Until then the NPC is ignored.`
		end
		-- This starts the filter, so that the name is ready by the time that anyone meets the NPC.
		self.cast:nameOf(model)
	end
	local id = World.npcParticipant(npcId)
	local isTaken, before = bodies[id] ~= nil, self.bodies[id]
	-- GetTagged has no fixed order, and the id must not hop between two models.
	if not isTaken or (before and before.instance == model) then
		bodies[id] = { id = id, instance = model, position = position, npcId = npcId }
	end
	return if isTaken then `Two NPCs have the NpcId "{npcId}", so one is ignored. Give each its own.` else nil
end

function World.look(self: World): Bodies
	local bodies: Bodies = {}
	local stillLeaving = {}
	for _, player in self.runtime.players:GetPlayers() do
		local position = positionOf(self, player.Character)
		if self.leaving[player] then
			stillLeaving[player] = true
		elseif position then
			local id = World.playerId(player)
			bodies[id] = { id = id, instance = player, position = position }
		end
	end
	for _, model in self.runtime.collection:GetTagged(NPC_TAG) do
		local problem = addNpc(self, bodies, model)
		if problem then
			self.log:once("npcs", problem)
		end
	end
	self.bodies, self.leaving = bodies, stillLeaving
	return bodies
end

-- The ids of the living NPCs, and what is wrong with other tagged instances.
function World.survey(self: World): ({ string }, { string })
	local bodies: Bodies, npcIds, problems = {}, {}, {}
	for _, model in self.runtime.collection:GetTagged(NPC_TAG) do
		local problem = addNpc(self, bodies, model)
		if problem then
			table.insert(problems, problem)
		end
	end
	for _, body in bodies do
		table.insert(npcIds, body.npcId :: string)
	end
	table.sort(npcIds)
	return npcIds, problems
end

-- PlayerRemoving fires while the player is still listed, and they must not be seen to come back.
function World.dismiss(self: World, player: Player)
	self.leaving[player] = true
	self.bodies[World.playerId(player)] = nil
end

function World.npc(self: World, npcId: string): Body?
	return self.bodies[World.npcParticipant(npcId)]
end

-- Whether the NPC and all these bodies are alive now, and within `radius` of it.
function World.areNear(self: World, npcId: string, bodies: Bodies, radius: number): boolean
	local npc = self:npc(npcId)
	local centre = if npc then positionOf(self, npc.instance) else nil
	if centre == nil then
		return false
	end
	for _, body in bodies do
		local instance = body.instance
		local position = positionOf(self, if instance:IsA("Player") then instance.Character else instance)
		if position == nil or World.squaredDistance(centre, position) > radius * radius then
			return false
		end
	end
	return true
end

-- The player with this participant id, if they are on this server.
function World.player(self: World, id: string): Player?
	local userId = tonumber(id)
	local player = if userId then self.runtime.players:GetPlayerByUserId(userId) else nil
	return if player and not self.leaving[player] then player else nil
end

return World
