--!strict
-- An NPC's status: its own attributes first, then those of the zones that it stands in, smallest first,
-- and any fields of the game's own.

local Log = require(script.Parent.Log)
local Text = require(script.Parent.Text)
local World = require(script.Parent.World)

local ZONE_TAG = "RegularsZone"
local ZONES_FRESH_S = 1
local MOST_FREE_FIELDS = 16
local TEXT_FIELDS: { [string]: string } =
	{ Region = "region", Location = "location", CurrentAction = "current_action", SceneId = "scene_id" }

-- In the service's form. Every field is always there, because an empty one is what clears an old value.
export type Values = { [string]: string | number | boolean }
type Zone = { frame: CFrame, half: Vector3, volume: number, values: Values }

local BLANK: Values = { in_combat = false }
for _, field in TEXT_FIELDS do
	BLANK[field] = ""
end

local Status = {}
Status.__index = Status
Status.BLANK = table.freeze(BLANK)

type Fields = { log: Log.Log, zones: { Zone }, zonesReadAt: number, freeFields: { [string]: Values } }
export type Status = typeof(setmetatable({} :: Fields, Status))

function Status.new(log: Log.Log): Status
	local fields: Fields = { log = log, zones = {}, zonesReadAt = -math.huge, freeFields = {} }
	return setmetatable(fields, Status)
end

local function valuesOf(log: Log.Log, instance: Instance): Values
	local values: Values = {}
	for attribute, field in TEXT_FIELDS do
		local text = Text.attribute(log, instance, attribute, Text.LONGEST_NAME)
		if text then
			values[field] = text
		end
	end
	local inCombat = instance:GetAttribute("InCombat")
	if type(inCombat) == "boolean" then
		values.in_combat = inCombat
	end
	return values
end

local function zoneOf(log: Log.Log, part: BasePart): Zone
	local values, size = valuesOf(log, part), part.Size
	if next(values) == nil then
		values.location = Text.clip(part.Name, Text.LONGEST_NAME)
	end
	return { frame = part.CFrame, half = size / 2, volume = size.X * size.Y * size.Z, values = values }
end

local function zonesLargestFirst(self: Status): { Zone }
	local now = self.log.runtime.now()
	if now - self.zonesReadAt >= ZONES_FRESH_S then
		self.zones, self.zonesReadAt = {}, now
		for _, part in self.log.runtime.collection:GetTagged(ZONE_TAG) do
			if part:IsA("BasePart") and part:IsDescendantOf(self.log.runtime.workspace) then
				table.insert(self.zones, zoneOf(self.log, part))
			end
		end
		table.sort(self.zones, function(first: Zone, second: Zone)
			-- Zones of one size overlap at their borders, and the same one must win each time.
			if first.volume == second.volume then
				local from, to = first.frame.Position, second.frame.Position
				return if from.X ~= to.X then from.X < to.X elseif from.Z ~= to.Z then from.Z < to.Z else from.Y < to.Y
			end
			return first.volume > second.volume
		end)
	end
	return self.zones
end

local function contains(zone: Zone, position: Vector3): boolean
	local point, half = zone.frame:PointToObjectSpace(position), zone.half
	return math.abs(point.X) <= half.X and math.abs(point.Y) <= half.Y and math.abs(point.Z) <= half.Z
end

local function overlay(values: Values, over: Values)
	for field, value in over do
		values[field] = value
	end
end

-- A cleared field is kept as "", so that a resent status still clears it. It is removed when its room is needed.
function Status.set(self: Status, npcId: string, given: Values)
	local fields = table.clone(self.freeFields[npcId] or {})
	overlay(fields, given)
	local count, cleared = 0, {}
	for field, value in fields do
		if BLANK[field] ~= nil then
			error(`{field} comes from an attribute of the NPC, such as Location or InCombat. Set that instead.`, 0)
		elseif value == "" then
			table.insert(cleared, field)
		else
			count += 1
		end
	end
	if count > MOST_FREE_FIELDS then
		error(`an NPC can have {MOST_FREE_FIELDS} fields of the game's own. Clear one with "".`, 0)
	end
	for index = MOST_FREE_FIELDS - count + 1, #cleared do
		fields[cleared[index]] = nil
	end
	self.freeFields[npcId] = fields
end

function Status.of(self: Status, npc: World.Body): Values
	local values = table.clone(BLANK)
	for _, zone in zonesLargestFirst(self) do
		if contains(zone, npc.position) then
			overlay(values, zone.values)
		end
	end
	overlay(values, valuesOf(self.log, npc.instance))
	overlay(values, self.freeFields[npc.npcId :: string] or {})
	return values
end

function Status.same(first: Values, second: Values): boolean
	for field, value in first do
		if second[field] ~= value then
			return false
		end
	end
	return true
end

return Status
