--!strict
-- Checks what a game passes to a call. These throw, and the public function turns that into a warning.

local Text = require(script.Parent.Text)
local World = require(script.Parent.World)

-- An NPC's id, or its model.
export type Npc = string | Instance

-- The service's limits for a record or a status field.
local LONGEST_KEY, LONGEST_VALUE = 64, 200

local Arguments = {}

function Arguments.isA(value: unknown, className: string): boolean
	return typeof(value) == "Instance" and (value :: Instance):IsA(className)
end

function Arguments.npcId(npc: any): string
	local npcId = World.npcId(if Arguments.isA(npc, "Instance") then npc:GetAttribute("NpcId") else npc)
	if npcId == nil then
		local hint = if type(npc) == "table" then " Call it with a dot, not a colon." else ""
		error(`the NPC must be an NpcId or a model that has one, but this {typeof(npc)} is neither.{hint}`, 0)
	end
	return npcId
end

function Arguments.playerId(player: any): string
	if not Arguments.isA(player, "Player") then
		error(
			`expected a Player, but got a {if Arguments.isA(player, "Instance")
				then player.ClassName
				else typeof(player)}.`,
			0
		)
	end
	return World.playerId(player)
end

function Arguments.text(text: any): string
	if type(text) ~= "string" or Text.isBlank(text) then
		error("the text must be a string that is not empty.", 0)
	end
	local whole = Text.clip(text, Text.LONGEST_LINE + 1)
	if (utf8.len(whole) or 0) > Text.LONGEST_LINE then
		error(`the text can have at most {Text.LONGEST_LINE} characters.`, 0)
	end
	return whole
end

local function isShortText(value: unknown, limit: number): boolean
	return type(value) == "string" and (utf8.len(value) or math.huge) <= limit
end

function Arguments.number(name: string, value: any): number
	if type(value) ~= "number" or value ~= value or math.abs(value) == math.huge then
		error(`{name} must be a finite number.`, 0)
	end
	return value
end

function Arguments.key(name: string, value: any): string
	if not isShortText(value, LONGEST_KEY) or Text.isBlank(value) then
		error(`{name} must be text of 1 to {LONGEST_KEY} characters.`, 0)
	end
	return value
end

function Arguments.value(name: string, value: any): string | number | boolean
	if type(value) == "number" then
		return Arguments.number(name, value)
	elseif type(value) ~= "boolean" and not isShortText(value, LONGEST_VALUE) then
		error(`{name} must be a number, a boolean or text of up to {LONGEST_VALUE} characters.`, 0)
	end
	return value
end

-- Throws for a table with named keys, which would otherwise pass for an empty list.
function Arguments.list(name: string, given: { [any]: any }): { any }
	for key in given do
		if type(key) ~= "number" then
			error(`{name} must be a list, such as \{ mira, otto }.`, 0)
		end
	end
	return given
end

-- A copy, so that the game may change its table while the event waits.
function Arguments.values(name: string, given: any, check: ((string, any) -> any)?): { [string]: any }
	if type(given) ~= "table" then
		error(`{name} must be a table, such as \{ debt = 120 }.`, 0)
	end
	local values = {}
	for key, value in given do
		values[Arguments.key(`each key of {name}`, key)] = (check or Arguments.value)(`{name}.{key}`, value)
	end
	return values
end

return Arguments
