--!strict
-- Reads who an NPC is from its attributes. The name of an NPC with an owner was chosen by a player, so it is filtered.

local Filter = require(script.Parent.Filter)
local Log = require(script.Parent.Log)
local Text = require(script.Parent.Text)

-- The fields of the service's `npc` event.
export type Identity = { name: string?, template: string?, owner: string? }

local Cast = {}
Cast.__index = Cast

-- `passed` is nil while the filter works, and if it failed or hid any of the name.
type Fields = { log: Log.Log, names: { [Instance]: { chosen: string, passed: string? } } }
export type Cast = typeof(setmetatable({} :: Fields, Cast))

function Cast.new(log: Log.Log): Cast
	local fields: Fields = { log = log, names = setmetatable({}, { __mode = "k" }) :: any }
	return setmetatable(fields, Cast)
end

-- The UserId in NpcOwner, or nil if that is not set or is no UserId.
function Cast.ownerOf(model: Instance): string?
	local owner = model:GetAttribute("NpcOwner")
	local text = if type(owner) == "number" and owner % 1 == 0 then string.format("%d", owner) else owner
	return if type(text) == "string" then string.match(text, "^%s*(%-?[1-9]%d*)%s*$") else nil
end

-- What others call the NPC. It does not yield: a player's choice gives nil until the filter has passed it.
function Cast.nameOf(self: Cast, model: Instance): string?
	local chosen = Text.attribute(self.log, model, "NpcName", Text.LONGEST_NAME)
		or Text.clip(model.Name, Text.LONGEST_NAME)
	if model:GetAttribute("NpcOwner") == nil then
		return chosen
	elseif self.names[model] == nil or self.names[model].chosen ~= chosen then
		-- Roblox filters text only for an author who is on this server.
		local owner = self.log.runtime.players:GetPlayerByUserId(tonumber(Cast.ownerOf(model) or "") or 0)
		if owner == nil then
			return nil
		end
		local name = { chosen = chosen, passed = nil :: string? }
		self.names[model] = name
		self.log.runtime.spawn(function()
			name.passed = if Filter.forEveryone(self.log, chosen, owner) == chosen then chosen else nil
		end)
	end
	return self.names[model].passed
end

-- A model's own name is often "Rig", so only NpcName becomes the name by which the NPC knows itself.
function Cast.identityOf(self: Cast, model: Instance): Identity
	return {
		name = if Text.attribute(self.log, model, "NpcName", Text.LONGEST_NAME) then self:nameOf(model) else nil,
		template = Text.attribute(self.log, model, "NpcTemplate", Text.LONGEST_NAME),
		owner = Cast.ownerOf(model),
	}
end

return Cast
