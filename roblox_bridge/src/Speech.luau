--!strict
-- Shows an NPC's words to the players who may see them.

local Filter = require(script.Parent.Filter)
local Options = require(script.Parent.Options)
local Text = require(script.Parent.Text)
local World = require(script.Parent.World)

local GUI_NAME = "RegularsSpeech"

local Speech = {}
Speech.__index = Speech
Speech.BUBBLES_ARE_OFF = "Chat bubbles are off, so nobody sees what NPCs say. "
	.. "Under TextChatService, select BubbleChatConfiguration and tick Enabled."

type Fields = { world: World.World, options: Options.Options }
export type Speech = typeof(setmetatable({} :: Fields, Speech))

function Speech.new(world: World.World, options: Options.Options): Speech
	local fields: Fields = { world = world, options = options }
	return setmetatable(fields, Speech)
end

-- Gives the player the client script, and gives the remote that it listens to.
-- A PlayerGui reaches only its own player, and needs nothing to be installed outside this package.
local function remoteOf(self: Speech, player: Player): RemoteEvent?
	local runtime, playerGui = self.world.runtime, player:FindFirstChildOfClass("PlayerGui")
	if playerGui == nil then
		return nil
	end
	local existing = playerGui:FindFirstChild(GUI_NAME)
	if existing then
		return existing:FindFirstChildOfClass("RemoteEvent")
	end
	local gui, remote = runtime.create("ScreenGui"), runtime.create("RemoteEvent")
	gui.Name, gui.ResetOnSpawn = GUI_NAME, false
	remote.Name, remote.Parent = "Say", gui
	-- Roblox would otherwise queue whatever a client fires at it.
	remote.OnServerEvent:Connect(function() end)
	runtime.bubbles:Clone().Parent = gui
	gui.Parent = playerGui
	return remote
end

-- The AI notice stays up from then on.
function Speech.showNotice(self: Speech, player: Player)
	local remote: any = remoteOf(self, player)
	if remote then
		remote.Parent:SetAttribute("Notice", self.options.notice)
	end
end

function Speech.hasBubbles(self: Speech): boolean
	local configuration = self.world.runtime.textChat:FindFirstChildOfClass("BubbleChatConfiguration")
	return configuration ~= nil and configuration.Enabled
end

local function playersAmong(self: Speech, ids: { string }): { Player }
	local players = {}
	for _, id in ids do
		local player = self.world:player(id)
		if player then
			table.insert(players, player)
		end
	end
	return players
end

-- It yields, and gives the filtered text or a reason. The filter takes the first of the viewers for its author.
function Speech.show(
	self: Speech,
	npcId: string,
	text: string,
	viewers: { string },
	isByAi: boolean?
): (string?, string?)
	local author = playersAmong(self, viewers)[1]
	if not author then
		return nil, "gone"
	end
	local filtered = Filter.forEveryone(self.world.log, text, author)
	if filtered == nil then
		return nil, "filter_failed"
	end
	local npc, players = self.world:npc(npcId), playersAmong(self, viewers)
	if npc == nil or #players == 0 then
		return nil, "gone"
	end
	if not self:hasBubbles() then
		self.world.log:once("bubbles", Speech.BUBBLES_ARE_OFF)
	end
	for _, player in players do
		if isByAi or self.options.noticeOnSay then
			self:showNotice(player)
		end
		local remote = remoteOf(self, player)
		if remote then
			remote:FireClient(player, npc.instance, Text.escape(filtered))
		end
	end
	return filtered, nil
end

return Speech
