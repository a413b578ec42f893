--!strict
-- Checks what a game passes to a call. These throw, and the Api turns that into a warning.

local Text = require(script.Parent.Text)
local World = require(script.Parent.World)

-- An NPC's id, or its model.
export type Npc = string | Instance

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
	return Text.clip(text, Text.LONGEST_LINE)
end

return Arguments
